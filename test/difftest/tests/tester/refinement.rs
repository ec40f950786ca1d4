//! What a candidate may and may not change.

use wavelift_difftest::{FaultKind, Verdict, compare};

use crate::{assert_mismatch, compared_bytes, launch, module, returning, verdict};

fn storing(value: &str) -> String {
    format!("store {value}, ptr addrspace(1) %dst")
}

#[test]
fn a_defined_result_must_stay_defined_and_equal() {
    let zero = storing("i32 0");
    assert_eq!(compared_bytes(verdict(&zero, &zero)), 4 * 64);
    assert_mismatch(
        verdict(&zero, &storing("i32 256")),
        "arg0 has 00000100 at byte 0, not 00000000",
    );
    assert_mismatch(verdict(&zero, &storing("i32 undef")), "uuuuuuuu");
    assert_mismatch(verdict(&zero, &storing("i32 poison")), "pppppppp");
    assert_mismatch(verdict(&zero, &returning("%r = freeze i32 poison")), "not 00000000");
}

#[test]
fn a_write_may_be_neither_added_nor_dropped() {
    assert_mismatch(verdict("", &storing("i32 1")), "arg0");
    assert_mismatch(verdict(&storing("i32 1"), ""), "arg0");
    let writing = |value: u32| {
        module(&format!("store i32 {value}, ptr addrspace(1) @g"), "@g = addrspace(1) global i32 0")
    };
    assert_mismatch(compare(&writing(1), &writing(2), &launch(1)), "@g has 00000002");
}

#[test]
fn anything_refines_undef_poison_and_a_frozen_value() {
    let frozen = returning("%f = freeze i32 undef \n %r = mul i32 %f, 3");
    for reference in [storing("i32 undef"), storing("i32 poison"), frozen] {
        assert_eq!(compared_bytes(verdict(&reference, &storing("i32 7"))), 0);
    }
}

#[test]
fn a_reference_that_branches_on_a_frozen_value_is_discarded() {
    let body = "%c = freeze i1 poison \n br i1 %c, label %a, label %a \n a:";
    assert!(
        matches!(verdict(body, ""), Verdict::Discarded(f) if f.kind == FaultKind::UndefinedUse)
    );
    assert_eq!(compared_bytes(verdict("", body)), 0);
}

#[test]
fn undef_is_tracked_by_the_bit_through_memory() {
    let reference = returning(
        "%a = alloca i32, addrspace(5)
         store i8 90, ptr addrspace(5) %a
         %word = load i32, ptr addrspace(5) %a
         %r = shl i32 %word, 4",
    );
    assert_eq!(compared_bytes(verdict(&reference, &storing("i32 u0xfffff5a0"))), 2 * 64);
    assert_mismatch(verdict(&reference, &storing("i32 u0x4a0")), "not uuuuu5a0");
}

#[test]
fn poison_spreads_in_a_register_but_not_in_memory() {
    let reference = storing("<2 x i16> <i16 5, i16 poison>");
    let packed = |second: &str| {
        returning(&format!(
            "%second = {second}
             %v = insertelement <2 x i16> <i16 5, i16 0>, i16 %second, i32 1
             %r = bitcast <2 x i16> %v to i32"
        ))
    };
    assert_eq!(compared_bytes(verdict(&reference, &packed("freeze i16 poison"))), 2 * 64);
    assert_mismatch(
        verdict(&reference, &packed("add i16 poison, 0")),
        "pppppppp at byte 0, not pppp0005",
    );
}

#[test]
fn a_bitcast_keeps_the_bytes_even_if_elements_straddle_each_other() {
    let words = "<3 x i32> <i32 u0x01020304, i32 u0xf5060708, i32 u0x090a0b0c>";
    let cast = format!("%x = bitcast {words} to <2 x i48> \n {}", storing("<2 x i48> %x"));
    assert_eq!(compared_bytes(verdict(&storing(words), &cast)), 12 * 64);
}

#[test]
fn a_select_ignores_the_arm_that_it_does_not_choose() {
    let choosing = |arm: bool| returning(&format!("%r = select i1 {arm}, i32 %own, i32 poison"));
    assert_eq!(compared_bytes(verdict(&storing("i32 %own"), &choosing(true))), 4 * 64);
    assert_mismatch(verdict(&storing("i32 %own"), &choosing(false)), "pppppppp");
}

#[test]
fn each_broken_promise_gives_poison() {
    for (template, flag) in [
        ("%r = add $ i32 -1, 1", "nuw"),
        ("%r = mul $ i32 65536, 32768", "nsw"),
        ("%r = shl $ i32 1, 31", "nsw"),
        ("%r = lshr $ i32 3, 1", "exact"),
        ("%r = or $ i32 3, 1", "disjoint"),
        ("%r = zext $ i8 -1 to i32", "nneg"),
        ("%r = trunc $ i64 -1 to i32", "nuw"),
        ("%r = trunc $ i128 2147483648 to i32", "nsw"),
        ("%c = icmp $ ult i32 1, -1 \n %r = zext i1 %c to i32", "samesign"),
    ] {
        let [plain, flagged] = ["", flag].map(|flag| returning(&template.replace('$', flag)));
        assert_mismatch(verdict(&plain, &flagged), "has pppppppp");
    }
}

#[test]
fn starting_a_lifetime_forgets_the_contents() {
    let start = "call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)";
    let body = |between: &str| {
        returning(&format!(
            "%a = alloca i32, addrspace(5) \n {start} \n store i32 1, ptr addrspace(5) %a
             {between} \n %r = load i32, ptr addrspace(5) %a"
        ))
    };
    assert_mismatch(verdict(&body(""), &body(start)), "uuuuuuuu");
}

#[test]
fn a_nan_may_change_its_payload_but_must_stay_a_nan() {
    let nan = format!("%x = fdiv float 0.0, 0.0 \n {}", storing("float %x"));
    assert_eq!(compared_bytes(verdict(&nan, &storing("i32 -1"))), 2 * 64);
    assert_mismatch(verdict(&nan, &storing("float 0.0")), "arg0");
}

#[test]
fn volatile_accesses_keep_their_order_and_width() {
    let accessing = |accesses: &[&str]| {
        let lines = accesses.iter().map(|access| format!("{access}, ptr addrspace(5) %a\n"));
        format!("%a = alloca i32, addrspace(5)\n{}", lines.collect::<String>())
    };
    let (store, load) = ("store volatile i32 0", "%x = load volatile i32");
    let reference = accessing(&[store, load]);
    assert_eq!(compared_bytes(verdict(&reference, &reference)), 0);
    for (candidate, complaint) in [
        ([store, "%x = load i32"], "access 1 of work-item 0 is absent"),
        ([load, store], "is a load of 4 bytes, not a store of 4 bytes"),
        ([store, "%x = load volatile i16"], "is a load of 2 bytes"),
    ] {
        assert_mismatch(verdict(&reference, &accessing(&candidate)), complaint);
    }
}

#[test]
fn added_lds_may_not_be_shared_even_across_a_barrier() {
    let using = |neighbour: u32| {
        let body = format!(
            "%p = getelementptr i32, ptr addrspace(3) @k.wavelift.lds, i32 %lane
             store i32 0, ptr addrspace(3) %p
             call void @llvm.amdgcn.s.barrier()
             %other = xor i32 %lane, {neighbour}
             %q = getelementptr i32, ptr addrspace(3) @k.wavelift.lds, i32 %other
             %r = load i32, ptr addrspace(3) %q"
        );
        module(&returning(&body), "@k.wavelift.lds = addrspace(3) global [128 x i32] poison")
    };
    let (plain, launch) = (module(&storing("i32 0"), ""), launch(128));
    assert_eq!(compared_bytes(compare(&plain, &using(0), &launch)), 4 * 128);
    assert_mismatch(compare(&plain, &using(64), &launch), "SharedLdsSlot: work-items 64 and 0");
    // LDS that the reference has too is the kernel's own to share.
    assert_eq!(compared_bytes(compare(&using(64), &using(64), &launch)), 4 * 128);
}
