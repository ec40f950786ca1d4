//! Each fault, next to the nearest program that has none.

use wavelift_difftest::FaultKind::{self, *};
use wavelift_difftest::{Launch, Module, run};

use crate::{assert_results, module, try_run};

/// `$` in the template is first `good`, then `bad`.
#[track_caller]
fn assert_only_second_faults(kind: FaultKind, template: &str, [good, bad]: [&str; 2]) {
    let attempt = |filler: &str| {
        let text = template.replace('$', filler);
        let (body, rest) = text.split_once("---").unwrap_or((&text, ""));
        try_run(body, rest).err()
    };
    assert_eq!(attempt(good).map(|fault| fault.to_string()), None);
    assert_eq!(attempt(bad).map(|fault| fault.kind), Some(kind));
}

const ARRAY: &str = "%a = alloca [4 x i32], align 4, addrspace(5)\n";

#[test]
fn a_branch_on_poison_or_undef() {
    let branch = "br i1 %c, label %next, label %next \n next:";
    let overflow = format!("%x = add $ i32 %lane, -2 \n %c = icmp eq i32 %x, 0 \n {branch}");
    assert_only_second_faults(UndefinedUse, &overflow, ["nsw", "nuw"]);
    let unset = format!("{ARRAY} $ \n %c = load i1, ptr addrspace(5) %a \n {branch}");
    assert_only_second_faults(UndefinedUse, &unset, ["store i1 1, ptr addrspace(5) %a", ""]);
}

#[test]
fn an_undefined_address() {
    let template = "%p = getelementptr i32, ptr addrspace(1) %dst, i32 $
                    store i32 0, ptr addrspace(1) %p";
    assert_only_second_faults(UndefinedUse, template, ["1", "poison"]);
    assert_only_second_faults(UndefinedUse, template, ["1", "undef"]);
}

#[test]
fn leaving_an_object_is_allowed_only_without_inbounds() {
    let template = format!(
        "{ARRAY} %far = getelementptr $ i8, ptr addrspace(5) %a, i32 -50000000
         %back = getelementptr i8, ptr addrspace(5) %far, i32 50000004
         store i32 0, ptr addrspace(5) %back"
    );
    assert_only_second_faults(UndefinedUse, &template, ["", "inbounds"]);
}

#[test]
fn an_access_past_either_end() {
    let access = "%p = getelementptr i32, ptr addrspace(5) %a, i32 $
                  %x = load i32, ptr addrspace(5) %p";
    assert_only_second_faults(OutOfBounds, &format!("{ARRAY}{access}"), ["3", "4"]);
    assert_only_second_faults(OutOfBounds, &format!("{ARRAY}{access}"), ["0", "-1"]);
    let global = "call void @llvm.memset.p1.i32(ptr addrspace(1) %dst, i8 0, i32 $, i1 0)";
    assert_only_second_faults(OutOfBounds, global, ["64", "65"]);
    let lds = "store i$ 0, ptr addrspace(3) @g, align 4 --- @g = addrspace(3) global i32 poison";
    assert_only_second_faults(OutOfBounds, lds, ["32", "64"]);
}

#[test]
fn reaching_one_object_from_another() {
    let template = format!(
        "{ARRAY} %b = alloca i32, addrspace(5)
         %from = ptrtoint ptr addrspace(5) $ to i32
         %to = ptrtoint ptr addrspace(5) %b to i32
         %gap = sub i32 %to, %from
         %p = getelementptr i8, ptr addrspace(5) $, i32 %gap
         store i32 0, ptr addrspace(5) %p"
    );
    assert_only_second_faults(OutOfBounds, &template, ["%b", "%a"]);
}

#[test]
fn a_store_outside_the_lifetime() {
    let template = format!(
        "{ARRAY} call void @llvm.lifetime.start.p5(ptr addrspace(5) %a) \n $
         store i32 0, ptr addrspace(5) %a"
    );
    let end = "call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)";
    assert_only_second_faults(OutOfBounds, &template, ["", end]);
}

#[test]
fn more_alignment_than_the_object_has() {
    let template = format!("{ARRAY} store i64 0, ptr addrspace(5) %a, align $");
    assert_only_second_faults(Misaligned, &template, ["4", "8"]);
}

#[test]
fn a_write_past_the_end_of_a_vector() {
    let template =
        "%i = urem i32 %lane, $ \n %v = insertelement <4 x i32> zeroinitializer, i32 1, i32 %i";
    assert_only_second_faults(VectorIndex, template, ["4", "5"]);
}

#[test]
fn a_read_past_the_end_of_a_vector_gives_poison() {
    let template = "%i = urem i32 %lane, $ \n %v = extractelement <4 x i32> splat (i32 1), i32 %i \n %q = udiv i32 7, %v";
    assert_only_second_faults(UndefinedUse, template, ["4", "5"]);
}

#[test]
fn an_input_that_an_attribute_disclaims() {
    for (attribute, read) in [
        ("workitem-id-y", "i32 @llvm.amdgcn.workitem.id.y()"),
        ("workitem-id-z", "i32 @llvm.amdgcn.workitem.id.z()"),
        ("dispatch-ptr", "ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()"),
        ("implicitarg-ptr", "ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()"),
    ] {
        let template = format!("%x = call {read} --- attributes #0 = {{ \"amdgpu-no-$\" }}");
        assert_only_second_faults(StaleAttribute, &template, ["workitem-id-x", attribute]);
    }
    let in_callee = r#"call void @f() --- attributes #0 = { "amdgpu-no-$" }
        define void @f() { %x = call i32 @llvm.amdgcn.workitem.id.x()  ret void }"#;
    assert_only_second_faults(StaleAttribute, in_callee, ["workitem-id-y", "workitem-id-x"]);
}

#[test]
fn other_undefined_behaviour() {
    let overlap = "%p = getelementptr i8, ptr addrspace(1) %dst, i32 4
        call void @llvm.$.p1.p1.i32(ptr addrspace(1) %p, ptr addrspace(1) %dst, i32 8, i1 0)";
    let constant = "store i32 1, ptr addrspace(1) @g --- @g = addrspace(1) $ i32 0";
    for (template, fillers) in [
        ("%x = udiv i32 1, $", ["1", "%lane"]),
        ("%x = sdiv i128 -170141183460469231731687303715884105728, $", ["-2", "-1"]),
        ("call void @llvm.assume(i1 $)", ["true", "false"]),
        ("br i1 $, label %a, label %b \n a: unreachable \n b:", ["false", "true"]),
        (overlap, ["memmove", "memcpy"]),
        (constant, ["global", "constant"]),
    ] {
        assert_only_second_faults(UndefinedBehaviour, template, fillers);
    }
}

#[test]
fn an_endless_loop() {
    let template = "br label %loop \n loop: br i1 $, label %loop, label %end \n end:";
    assert_only_second_faults(StepLimit, template, ["false", "true"]);
}

#[test]
fn what_is_not_modelled_fails_only_when_it_is_reached() {
    let template = "br i1 $, label %a, label %b
                    a: %x = fadd fp128 undef, undef  br label %b \n b:";
    assert_only_second_faults(Unsupported, template, ["false", "true"]);
}

#[test]
fn a_launch_that_does_not_fit() {
    let template = r#"--- attributes #0 = { "amdgpu-flat-work-group-size"="1,$" }"#;
    assert_only_second_faults(BadLaunch, template, ["64", "63"]);
    let fault = run(&module("", ""), &Launch::out_in("other", [1, 1, 1], 1)).unwrap_err();
    assert_eq!(fault.to_string(), "BadLaunch: there is no kernel @other");
}

#[test]
fn bad_ir_is_an_error_that_names_the_cause() {
    let error = |text: &str| Module::parse(text.as_bytes()).err().unwrap().to_string();
    assert!(error("\ndefine nonsense").contains(":2:8: error: expected type"));
    assert!(error("define i32 @f() { %x = add i32 %x, 1  ret i32 %x }").contains("invalid IR"));
}

#[test]
fn pointers_survive_memory_integers_and_flat_casts() {
    let body = format!(
        "{ARRAY} %slot = alloca ptr, addrspace(5)
         %flat = addrspacecast ptr addrspace(5) %a to ptr
         store ptr %flat, ptr addrspace(5) %slot
         %bits = load i64, ptr addrspace(5) %slot
         %moved = add i64 %bits, 8
         %p = inttoptr i64 %moved to ptr
         store i32 %lane, ptr %p
         %third = getelementptr i32, ptr addrspace(5) %a, i32 2
         %r = load i32, ptr addrspace(5) %third"
    );
    assert_results(&body, "", |lane| lane);
    let null = "%p = addrspacecast ptr null to ptr addrspace(5)
                %r = ptrtoint ptr addrspace(5) %p to i32";
    assert_results(null, "", |_| u32::MAX);
}

#[test]
fn a_callee_has_its_own_copy_of_a_byval_argument() {
    let body = format!(
        "{ARRAY} store i32 %lane, ptr addrspace(5) %a
         %old = call i32 @clear(ptr addrspace(5) byval(i32) %a)
         %kept = load i32, ptr addrspace(5) %a
         %r = add i32 %old, %kept"
    );
    let clear = "define i32 @clear(ptr addrspace(5) byval(i32) %p) {
        %x = load i32, ptr addrspace(5) %p  store i32 0, ptr addrspace(5) %p  ret i32 %x }";
    assert_results(&body, clear, |lane| 2 * lane);
}

#[test]
fn the_largest_alignment_is_not_taken_for_none() {
    let access = format!("{ARRAY} store i32 1, ptr addrspace(5) %a, align $");
    assert_only_second_faults(Misaligned, &access, ["4", "4294967296"]);
    let object = "%a = alloca i32, align $, addrspace(5)";
    assert_only_second_faults(Unsupported, object, ["4096", "4294967296"]);
}

#[test]
fn empty_members_take_no_slots_however_many_they_are() {
    let ty = "{ [4000 x [4000 x [4000 x {}]]], i32 }";
    let body = format!(
        "%all = insertvalue {ty} zeroinitializer, i32 %lane, 1
         %same = insertvalue {ty} %all, {{}} zeroinitializer, 0, 7, 8, 9
         %r = extractvalue {ty} %same, 1"
    );
    assert_results(&body, "", |lane| lane);
}
