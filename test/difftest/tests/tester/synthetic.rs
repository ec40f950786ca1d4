//! Made-up inputs, and the record of what they reach.

use wavelift_difftest::{Coverage, FaultKind, Inputs, Launch, Module, Verdict, compare};

use crate::{assert_mismatch, compared_bytes, module, returning};

fn launch(work_items: u32, seed: u64) -> Launch {
    Launch::new("k", [work_items, 1, 1], Inputs::Synthetic { seed })
}

#[test]
fn both_sides_see_the_same_memory_whatever_types_they_read_it_as() {
    let through_pointer = |ty: &str, offset: u32| {
        let body = format!(
            "%table = getelementptr i8, ptr addrspace(1) %in, i32 -4096
             %p = load ptr, ptr addrspace(1) %table
             %q = getelementptr i8, ptr %p, i32 {offset}
             %x = load {ty}, ptr %q
             store {ty} %x, ptr addrspace(1) %dst"
        );
        module(&body, "")
    };
    let (reference, launch) = (through_pointer("double", 0), launch(3, 1));
    assert_eq!(compared_bytes(compare(&reference, &through_pointer("<2 x i32>", 0), &launch)), 24);
    assert_mismatch(compare(&reference, &through_pointer("double", 8), &launch), "arg0");
}

#[test]
fn a_reference_that_races_is_discarded() {
    let writing = |value: &str| module(&format!("store i32 {value}, ptr addrspace(1) %out"), "");
    let verdict =
        |value: &str, items: u32| compare(&writing(value), &writing(value), &launch(items, 1));
    assert!(matches!(verdict("%lane", 3), Verdict::Discarded(f) if f.kind == FaultKind::Race));
    assert_eq!(compared_bytes(verdict("%lane", 1)), 4);
    assert_eq!(compared_bytes(verdict("77", 3)), 4);
}

#[test]
fn a_search_is_given_the_value_that_it_looks_for() {
    let search = |factor: u32| {
        let body = format!(
            "%odd = or i32 %own, 1
             %hash = mul i32 %odd, {factor}
             %at = getelementptr [8 x i32], ptr addrspace(1) %in, i32 9, i32 1
             %digest = load i32, ptr addrspace(1) %at
             %found = icmp eq i32 %hash, %digest
             br i1 %found, label %report, label %end
             report: store i32 999, ptr addrspace(1) %dst
             br label %end \n end:"
        );
        module(&body, "")
    };
    let (right, wrong) = (search(0x1234_5677), search(0x1234_5679));
    let finds = |&seed: &u64| compared_bytes(compare(&right, &right, &launch(1, seed))) > 0;
    let seed = (0..16).find(finds).unwrap();
    assert_mismatch(compare(&right, &wrong, &launch(1, seed)), "not 000003e7");
}

#[test]
fn coverage_counts_marked_instructions_in_runs_that_compare_something() {
    let marked = |ending: &str| {
        let body = format!(
            "%r = add i32 %lane, 1, !wavelift.rewritten !0
             %second = icmp eq i32 %lane, 1
             br i1 %second, label %rare, label %end
             rare: %x = add i32 1, 1, !wavelift.rewritten !0
             br label %end \n end: {ending}"
        );
        module(&body, "!0 = !{}")
    };
    let reached = |kernel: &Module, work_items: u32| {
        let mut coverage = Coverage::new(kernel, "k").unwrap();
        compared_bytes(coverage.compare(kernel, &launch(work_items, 1)));
        (coverage.reached(), coverage.marked())
    };
    assert_eq!(reached(&marked(&returning("")), 1), (1, 2));
    assert_eq!(reached(&marked(&returning("")), 2), (2, 2));
    assert_eq!(reached(&marked(""), 2), (0, 2));
}
