//! Work-items, divergence and the operations between lanes.

use wavelift_difftest::{FaultKind, Launch, run};

use crate::{assert_results, first_dwords, launch, module, returning, try_run};

/// Sets `%active` to the number of lanes that run it together.
const COUNT_ACTIVE: &str = "%votes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
    %count = call i64 @llvm.ctpop.i64(i64 %votes)
    %active = trunc i64 %count to i32";

#[test]
fn the_wave_size_follows_the_processor_and_its_features() {
    for (attributes, size) in [
        (r#""target-cpu"="gfx942""#, 64),
        (r#""target-cpu"="gfx1100""#, 32),
        (r#""target-cpu"="gfx1100" "target-features"="+wavefrontsize64""#, 64),
    ] {
        let body = format!("{COUNT_ACTIVE} \n %r = add i32 %active, 0");
        assert_results(&body, &format!("attributes #0 = {{ {attributes} }}"), |_| size);
    }
}

#[test]
fn ids_and_sizes_have_three_dimensions() {
    let body = "%y = call i32 @llvm.amdgcn.workitem.id.y()
        %z = call i32 @llvm.amdgcn.workitem.id.z()
        %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %width.at = getelementptr i8, ptr addrspace(4) %packet, i32 4
        %width16 = load i16, ptr addrspace(4) %width.at
        %width = zext i16 %width16 to i32
        %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %height.at = getelementptr i8, ptr addrspace(4) %implicit, i32 14
        %height16 = load i16, ptr addrspace(4) %height.at
        %height = zext i16 %height16 to i32
        %rows = mul i32 %z, %height
        %row = add i32 %rows, %y
        %start = mul i32 %row, %width
        %at = getelementptr [16 x i32], ptr addrspace(1) %dst, i32 %start
        %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
        %in.wave = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
        store i32 %in.wave, ptr addrspace(1) %at";
    let outcome = run(&module(body, ""), &Launch::out_in("k", [5, 3, 7], 1)).unwrap();
    assert_eq!(first_dwords(&outcome), (0..105).map(|id| id % 64).collect::<Vec<_>>());
}

#[test]
fn an_inactive_lane_holds_what_it_is_set_to() {
    let body = |middle: &str| {
        format!(
            "%takes = icmp ult i32 %lane, 32
             br i1 %takes, label %read, label %done
             read:
             %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 77)
             %got = {middle}
             %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %got)
             br label %done
             done:
             %r = phi i32 [ 0, %entry ], [ %whole, %read ]"
        )
    };
    for (from, value) in [(5, 5), (63, 77)] {
        let read = format!("call i32 @llvm.amdgcn.readlane.i32(i32 %filled, i32 {from})");
        assert_results(&body(&read), "", |lane| if lane < 32 { value } else { 0 });
    }
    let fault = try_run(&body("add i32 %filled, 1"), "").unwrap_err();
    assert_eq!(fault.kind, FaultKind::Unsupported);
}

#[test]
fn empty_assembly_passes_its_tied_operand_on() {
    assert_results(r#"%r = call i32 asm "", "=v,0"(i32 %lane)"#, "", |lane| lane);
    assert_results(r#"%r = call i32 asm "", "=s,0"(i32 9)"#, "", |_| 9);
}

/// Lane `n` makes `n % 4 + 1` trips.
fn divergent_loop(inside: &str, after: &str) -> String {
    format!(
        "%last = and i32 %lane, 3
         br label %loop
         loop:
         %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
         {inside}
         %next = add i32 %trip, 1
         %more = icmp ult i32 %trip, %last
         br i1 %more, label %loop, label %after
         after:
         {after}"
    )
}

#[test]
fn lanes_leave_a_loop_one_by_one_and_wait_at_its_exit() {
    let result = "%r = add i32 %active, 0";
    assert_results(&divergent_loop(COUNT_ACTIVE, result), "", |lane| 64 - 16 * (lane % 4));
    assert_results(&divergent_loop("", &format!("{COUNT_ACTIVE}\n{result}")), "", |_| 64);
}

#[test]
fn a_block_is_counted_once_for_each_time_that_a_wave_runs_it() {
    let body = divergent_loop("", "ret void \n never:");
    let outcome = run(&module(&body, ""), &launch(65)).unwrap();
    let counts: Vec<_> = outcome.blocks.iter().map(|b| (b.block.as_str(), b.runs)).collect();
    assert_eq!(counts, [("entry", 2), ("loop", 4 + 1), ("after", 2), ("never", 0)]);
}

#[test]
fn lanes_on_different_back_edges_start_the_next_trip_together() {
    let body = format!(
        "%odd = trunc i32 %lane to i1
         br label %head
         head:
         %again = phi i1 [ false, %entry ], [ true, %left ], [ true, %right ]
         {COUNT_ACTIVE}
         br i1 %again, label %end, label %fork
         fork: br i1 %odd, label %left, label %right
         left: br label %head
         right: br label %head
         end: %r = add i32 %active, 0"
    );
    assert_results(&body, "", |_| 64);
}

#[test]
fn an_irreducible_loop_runs_and_reconverges() {
    let body = format!(
        "%odd = trunc i32 %lane to i1
         br i1 %odd, label %a, label %b
         a: %x = phi i32 [ %lane, %entry ], [ %doubled, %b ]
         %raised = add i32 %x, 3
         br label %b
         b: %y = phi i32 [ %lane, %entry ], [ %raised, %a ]
         %doubled = shl i32 %y, 1
         %small = icmp ult i32 %doubled, 100
         br i1 %small, label %a, label %end
         end: {COUNT_ACTIVE}
         %r = mul i32 %doubled, %active"
    );
    assert_results(&body, "", |lane| {
        let first = 2 * (lane + 3 * (lane % 2));
        64 * std::iter::successors(Some(first), |x| Some(2 * (x + 3))).find(|&x| x >= 100).unwrap()
    });
}

#[test]
fn phis_take_their_values_at_once() {
    let swap =
        "%a = phi i32 [ 1, %entry ], [ %b, %loop ] \n %b = phi i32 [ 2, %entry ], [ %a, %loop ]";
    assert_results(&divergent_loop(swap, "%r = add i32 %b, 0"), "", |lane| 2 - lane % 2);
}

#[test]
fn a_barrier_orders_the_waves() {
    let body = "%p = getelementptr i32, ptr addrspace(3) @lds, i32 %lane
        store i32 %lane, ptr addrspace(3) %p
        call void @llvm.amdgcn.s.barrier()
        %other = sub i32 63, %lane
        %q = getelementptr i32, ptr addrspace(3) @lds, i32 %other
        %r = load i32, ptr addrspace(3) %q";
    let rest = r#"@lds = addrspace(3) global [64 x i32] poison
        attributes #0 = { "target-cpu"="gfx1030" }"#;
    assert_results(body, rest, |lane| 63 - lane);
}

#[test]
fn atomics_run_in_lane_order() {
    let body = "%r = atomicrmw add ptr addrspace(1) @g, i32 2 seq_cst";
    assert_results(body, "@g = addrspace(1) global i32 1", |lane| 1 + 2 * lane);
    let body = "%pair = cmpxchg ptr addrspace(1) @g, i32 %lane, i32 99 seq_cst seq_cst
                %r = extractvalue { i32, i1 } %pair, 0";
    assert_results(body, "@g = addrspace(1) global i32 5", |lane| if lane <= 5 { 5 } else { 99 });
}

/// Lanes 2 to 63 make the call, and the others give 1000.
fn without_two_lanes(call: &str) -> String {
    format!(
        "%takes.part = icmp uge i32 %lane, 2
         br i1 %takes.part, label %some, label %all
         some: %lower = sub i32 %lane, 1
         %lower.bytes = shl i32 %lower, 2
         %x = call i32 @llvm.amdgcn.{call}
         br label %all
         all: %r = phi i32 [ %x, %some ], [ 1000, %entry ]"
    )
}

#[test]
fn wave_intrinsics_see_only_active_lanes() {
    let check = |call: &str, expected: fn(u32) -> u32| {
        assert_results(&without_two_lanes(call), "", |l| if l < 2 { 1000 } else { expected(l) });
    };
    check("readfirstlane.i32(i32 %lane)", |_| 2);
    check("readlane.i32(i32 %lane, i32 40)", |_| 40);
    check("writelane.i32(i32 7, i32 40, i32 %lane)", |lane| if lane == 40 { 7 } else { lane });
    check("icmp.i32.i32(i32 %lane, i32 5, i32 36)", |_| 0b11100);
    check("wave.reduce.add.i32(i32 1, i32 0)", |_| 62);
    check("wave.reduce.umin.i32(i32 %lane, i32 0)", |_| 2);
    check("wave.shuffle.i32(i32 %lane, i32 70)", |_| 6);
    check("ds.bpermute(i32 %lower.bytes, i32 %lane)", |lane| if lane == 2 { 0 } else { lane - 1 });
    check("update.dpp.i32(i32 99, i32 %lane, i32 273, i32 7, i32 15, i1 0)", |lane| {
        if lane == 2 || lane % 16 == 0 || lane >= 48 { 99 } else { lane - 1 }
    });
    assert_results("%r = call i32 @llvm.amdgcn.permlane64.i32(i32 %lane)", "", |lane| lane ^ 32);
}

#[test]
fn reading_an_inactive_lane_is_undefined() {
    for call in ["readlane.i32(i32 5, i32 1)", "wave.shuffle.i32(i32 5, i32 %lower)"] {
        let outcome = try_run(&returning(&without_two_lanes(call)), "").unwrap();
        assert_eq!(outcome.buffers[0].defined[2 * 64], 0, "{call}");
    }
}

#[test]
fn byte_permutes_in_inline_assembly() {
    let body = r#"%r = call i32 asm "V_PERM_B32 $0, $1, $2, $3;", "=v,v,v,v"
        (i32 u0x44332211, i32 %lane, i32 u0x0d0c0500)"#;
    assert_results(body, "", |lane| 0xff00_2200 | lane);
}
