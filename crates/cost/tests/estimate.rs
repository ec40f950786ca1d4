//! Estimates for small listings whose time can be worked out by hand.

use wavelift_cost::{Counts, Kernel, Trips, analyse};

/// A module whose last function is the kernel.
fn module(cpu: &str, functions: &[(&str, &str)]) -> String {
    let mut text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{cpu}\"\n");
    for (at, (name, body)) in functions.iter().enumerate() {
        text += &format!(".type {name},@function\n{name}:\n; %bb.0: ; %entry\n{body}\n");
        if at + 1 == functions.len() {
            text += &format!(".amdhsa_kernel {name}\n");
        }
        text += &format!(".Lfunc_end{at}:\n; codeLenInByte = 100\n; ScratchSize: 16\n");
    }
    text + "; Occupancy: 8\n.amdgpu_metadata\n  - .group_segment_fixed_size: 512\n\
            .private_segment_fixed_size: 16\n.sgpr_count: 20\n.sgpr_spill_count: 1\n\
            .vgpr_count: 30\n.vgpr_spill_count: 2\n"
}

fn kernel(cpu: &str, functions: &[(&str, &str)]) -> Kernel {
    analyse(&module(cpu, functions), &Counts::new()).unwrap().remove(0)
}

fn trips(before: &str, body: &str) -> Trips {
    let text = format!("{before}\n.LBB0_1:\n{body}\n.LBB0_9:\ns_endpgm");
    kernel("gfx942", &[("k", &text)]).functions[0].blocks.iter().find_map(|b| b.trips).unwrap()
}

#[test]
fn a_rolled_loop_stores_as_much_as_its_unrolled_form() {
    let store = "scratch_store_dword off, v0, s1\n";
    let unrolled = kernel("gfx942", &[("k", &(store.repeat(20) + "s_endpgm"))]);
    let rolled = format!(
        "s_mov_b32 s1, 0\n.LBB0_1:\n{store}s_add_i32 s1, s1, 4\ns_cmpk_lg_i32 s1, 0x50\n\
         s_cbranch_scc1 .LBB0_1\n; %bb.2:\ns_endpgm"
    );
    assert_eq!(unrolled.demand.l1, 20.0 * 16.0);
    assert_eq!(kernel("gfx942", &[("k", &rolled)]).demand.l1, unrolled.demand.l1);
}

#[test]
fn counters_of_any_form_give_trip_counts() {
    let down = "s_add_i32 s0, s0, -2\ns_cmp_gt_i32 s0, -5\ns_cbranch_scc1 .LBB0_1";
    assert_eq!(trips("s_movk_i32 s0, 0x64", down), Trips::Exactly(53));
    let halving = "s_lshr_b32 s0, s0, 1\ns_cbranch_scc1 .LBB0_1";
    assert_eq!(trips("s_mov_b32 s0, 64", halving), Trips::Exactly(7));
    let wide = "s_add_u32 s2, s2, 7\ns_addc_u32 s3, s3, 0\n\
                v_cmp_lt_u64_e32 vcc, s[2:3], v[0:1]\ns_cbranch_vccnz .LBB0_1";
    let start = "s_mov_b64 s[2:3], -4\nv_mov_b32_e32 v0, 0xbb1\nv_mov_b32_e32 v1, 0";
    assert_eq!(trips(start, wide), Trips::Exactly(429));
    let spilled = "v_readlane_b32 s4, v9, 3\ns_add_i32 s4, s4, 1\nv_writelane_b32 v9, s4, 3\n\
                   s_cmp_eq_u32 s4, 12\ns_load_dword s4, s[0:1], 0x4\ns_cbranch_scc0 .LBB0_1";
    assert_eq!(trips("s_mov_b32 s0, 0\nv_writelane_b32 v9, s0, 3", spilled), Trips::Exactly(12));
}

#[test]
fn a_counter_in_a_vgpr_is_followed_under_any_mask() {
    let start = "s_and_saveexec_b64 s[0:1], vcc\n; %bb.7:\nv_mov_b32_e32 v7, 0";
    let body = "v_add_u32_e32 v7, 1, v7\nv_cmp_ne_u32_e32 vcc, 5, v7\ns_cbranch_vccnz .LBB0_1";
    assert_eq!(trips(start, body), Trips::Exactly(5));
}

#[test]
fn a_counter_bounds_a_loop_that_lanes_may_leave_early() {
    let body = |bound| {
        format!(
            "s_add_i32 s0, s0, 1\ns_cmp_eq_u32 s0, {bound}\ns_cselect_b64 s[4:5], -1, 0\n\
             v_cmp_eq_u32_e32 vcc, 0, v1\ns_or_b64 s[4:5], vcc, s[4:5]\n\
             s_or_b64 s[2:3], s[4:5], s[2:3]\ns_andn2_b64 exec, exec, s[2:3]\n\
             s_cbranch_execnz .LBB0_1"
        )
    };
    let start = "s_mov_b32 s0, 0\ns_mov_b64 s[2:3], 0";
    assert_eq!(trips(start, &body("40")), Trips::AtMost(40));
    assert_eq!(trips(start, &body("100000")), Trips::Unknown);
    assert_eq!(trips(start, &body("s9")), Trips::Unknown);
}

#[test]
fn an_overwritten_counter_is_not_trusted() {
    let body = "s_add_i32 s0, s0, 1\ns_load_dwordx2 s[0:1], s[2:3], 0x8\ns_cmp_lg_u32 s0, 5\n\
                s_cbranch_scc1 .LBB0_1";
    assert_eq!(trips("s_mov_b32 s0, 0", body), Trips::Unknown);
}

#[test]
fn unknown_loops_count_eight_a_level_even_through_a_far_branch() {
    let body = ".LBB0_1:\nv_nop\n.LBB0_2:\ns_cbranch_vccnz .LBB0_2\n; %bb.3:\n\
                s_cbranch_scc0 .LBB0_5\n; %bb.4:\ns_getpc_b64 s[0:1]\n.Lpost_getpc0:\n\
                s_add_u32 s0, s0, (.LBB0_1-.Lpost_getpc0)&4294967295\n\
                s_addc_u32 s1, s1, (.LBB0_1-.Lpost_getpc0)>>32\n\
                s_setpc_b64 s[0:1]\n.LBB0_5:\ns_endpgm";
    let blocks = kernel("gfx942", &[("k", body)]).functions.remove(0).blocks;
    assert_eq!(
        blocks.iter().map(|block| block.runs).collect::<Vec<_>>()[..4],
        [1.0, 8.0, 64.0, 8.0]
    );
}

#[test]
fn a_callee_counts_at_each_call_site() {
    let address = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, \"f; g\"@gotpcrel32@lo+4\n\
                   s_addc_u32 s5, s5, \"f; g\"@gotpcrel32@hi+12\n\
                   s_load_dwordx2 s[6:7], s[4:5], 0x0";
    let call = "s_swappc_b64 s[30:31], s[6:7]";
    let recursive = format!("ds_read_b128 v[0:3], v40\n{address}\n{call}\ns_setpc_b64 s[30:31]");
    let caller =
        format!("{address}\n.LBB1_1:\n{call}\ns_cbranch_vccz .LBB1_1\n; %bb.2:\n{call}\ns_endpgm");
    let functions = [("\"f; g\"", &*recursive), ("unused", "s_setpc_b64 s[30:31]"), ("k", &caller)];
    let kernel = kernel("gfx942", &functions);
    assert_eq!(kernel.demand.lds, 9.0 * demand("ds_read_b128 v[0:3], v40").lds);
    assert_eq!(kernel.functions[1].name, "f; g");
    assert_eq!(kernel.resources.code_size, 200);
}

#[test]
fn only_the_scratch_descriptor_makes_a_buffer_scratch() {
    let first = "buffer_load_dword v0, off, s[0:3], 0";
    let other = "buffer_load_dword v0, v0, s[8:11], 0 offen";
    let moved = "s_mov_b64 s[10:11], s[2:3]\ns_mov_b64 s[8:9], s[0:1]\ns_add_u32 s8, s8, s7";
    let is_scratch = |cpu, load: &str| kernel(cpu, &[("k", load)]).demand.scratch_l2_read > 0.0;
    assert!(is_scratch("gfx90a", first) && !is_scratch("gfx90a", other));
    assert!(!is_scratch("gfx90a", &format!("{moved}\n{first}")));
    assert!(is_scratch("gfx90a", &format!("{moved}\n{other}")));
    assert!(!is_scratch("gfx942", first));
}

#[test]
fn counts_reach_the_blocks_that_the_code_generator_added() {
    let body = ".LBB0_1: ; %loop\ns_cbranch_scc1 .LBB0_5\n; %bb.2: ; %rare\nv_nop\n\
                .LBB0_3: ; =>This Inner Loop Header: Depth=2\ns_cbranch_execnz .LBB0_3\n\
                ; %bb.4:\nv_nop\n.LBB0_5: ; %latch\ns_cbranch_scc1 .LBB0_1\n\
                ; %bb.6:\nv_nop\n; %bb.7: ; %exit\ns_endpgm";
    let text = module("gfx942", &[("k", body)]);
    let counts = |blocks: &[(&str, f64)]| {
        Counts::from([("k".into(), blocks.iter().map(|&(name, n)| (name.into(), n)).collect())])
    };
    let measured =
        [("entry", 4.0), ("loop", 400.0), ("rare", 12.0), ("latch", 400.0), ("exit", 4.0)];
    let kernel = analyse(&text, &counts(&measured)).unwrap().remove(0);
    let runs: Vec<f64> = kernel.functions[0].blocks.iter().map(|block| block.runs).collect();
    assert_eq!(runs, [1.0, 100.0, 3.0, 24.0, 3.0, 100.0, 1.0, 1.0]);
    assert!(
        analyse(&text, &counts(&[("other", 1.0)])).unwrap_err().to_string().contains("entry block")
    );
}

#[test]
fn reads_resources_and_names_what_is_missing() {
    let resources = kernel("gfx1100", &[("k", "s_endpgm")]).resources;
    assert_eq!(
        (resources.scratch, resources.lds, resources.vgprs, resources.sgprs),
        (16, 512, 30, 20)
    );
    assert_eq!((resources.vgpr_spills, resources.occupancy, resources.max_occupancy), (2, 8, 16));

    let error = |text: &str| analyse(text, &Counts::new()).unwrap_err().to_string();
    let text = module("gfx1100", &[("k", "s_endpgm")]);
    assert_eq!(error(&text.replace("; Occupancy: 8", "")), "cannot read Occupancy of `k`");
    assert!(error(&text.replace("; %bb.0: ; %entry", "")).contains("verbosely"));
    assert!(error("movl %eax, %ebx").contains("not assembly for amdgcn"));
}

fn demand(body: &str) -> wavelift_model::timing::Demand {
    kernel("gfx942", &[("k", &format!("{body}\ns_endpgm"))]).demand
}

#[test]
fn wait_states_take_time_but_no_unit() {
    let (without, with) = (demand(""), demand("s_nop 4"));
    assert_eq!(with.latency[0] - without.latency[0], 5.0 * 4.0);
    assert_eq!((with.valu, with.salu), (without.valu, without.salu));
}

#[test]
fn a_flat_access_counts_as_scratch_if_its_address_is_private() {
    let through = |base| {
        demand(&format!(
            "s_mov_b64 s[0:1], {base}\nv_mov_b32_e32 v2, 0\nv_mov_b32_e32 v3, s1\n\
             flat_store_dword v[2:3], v0"
        ))
    };
    let direct = demand("scratch_store_dword off, v0, off");
    assert!(direct.scratch_l2_write > 0.0);
    assert_eq!(through("src_private_base").scratch_l2_write, direct.scratch_l2_write);
    assert_eq!(through("s[4:5]").scratch_l2_write, 0.0);
}

#[test]
fn a_scratch_address_in_a_vgpr_costs_by_how_far_the_lanes_differ() {
    let store =
        |address| demand(&format!("{address}\nscratch_store_dword v1, v0, off")).scratch_l2_write;
    let fixed = demand("scratch_store_dword off, v0, off").scratch_l2_write;
    assert_eq!(store("v_mov_b32_e32 v1, s4"), fixed);
    let from_data = store("global_load_dword v1, v0, s[0:1]\nv_and_b32_e32 v1, 12, v1");
    assert!(from_data > 3.9 * fixed && from_data <= 4.0 * fixed);
}

#[test]
fn a_spilled_address_is_still_coalesced() {
    let address = "v_lshlrev_b32_e32 v1, 2, v0";
    let spill = "scratch_store_dword off, v1, off offset:8\nv_mov_b32_e32 v1, 0\n\
                 scratch_load_dword v1, off, off offset:8";
    let store = "global_store_dword v1, v0, s[0:1]";
    let direct = demand(&format!("{address}\n{store}"));
    assert_eq!(demand(&format!("{address}\n{spill}\n{store}")).l2_write, direct.l2_write);
}

/// The expected runs of the block that reads scratch, behind a branch on `v1` with a head of 32 slots.
fn runs_of_tail(top: &str, head: &str) -> f64 {
    let text = format!(
        "{top}\nv_cmp_lt_u32_e32 vcc, 31, v1\ns_and_saveexec_b64 s[0:1], vcc\n\
         s_xor_b64 s[0:1], exec, s[0:1]\ns_cbranch_execz .LBB0_2\n\
         ; %bb.1: ; %tail\nscratch_load_dword v2, v1, off\n\
         .LBB0_2:\ns_andn2_saveexec_b64 s[0:1], s[0:1]\n; %bb.3:\n{head}\n\
         ; %bb.4:\ns_or_b64 exec, exec, s[0:1]\ns_endpgm"
    );
    let blocks = kernel("gfx942", &[("k", &text)]).functions.remove(0).blocks;
    blocks.iter().find(|block| block.ir_name.as_deref() == Some("tail")).unwrap().runs
}

#[test]
fn the_tail_of_a_short_stack_is_seldom_run() {
    let drifting = "v_cmp_eq_u32_e32 vcc, 0, v0\nv_cndmask_b32_e64 v1, 1, 40, vcc";
    assert!(runs_of_tail(drifting, "ds_read_b32 v2, v3") < 0.1);
    assert_eq!(runs_of_tail(drifting, "v_mov_b32_e32 v2, 0"), 1.0);
    assert_eq!(runs_of_tail("global_load_dword v1, v0, s[0:1]", "ds_read_b32 v2, v3"), 1.0);
}

#[test]
fn a_join_brings_back_only_the_lanes_that_came_to_its_branch() {
    let count_under = |outer: &str| {
        let body = format!(
            "{outer}\ns_and_saveexec_b64 s[2:3], s[8:9]\ns_or_b64 exec, exec, s[2:3]\n\
             v_add_u32_e32 v7, 1, v7\ns_mov_b64 exec, -1\n\
             v_cmp_ne_u32_e32 vcc, 5, v7\ns_cbranch_vccnz .LBB0_1"
        );
        trips("v_mov_b32_e32 v7, 0", &body)
    };
    assert_eq!(count_under(""), Trips::Exactly(5));
    assert_eq!(count_under("s_and_saveexec_b64 s[0:1], s[10:11]"), Trips::Unknown);
}
