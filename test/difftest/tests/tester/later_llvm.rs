//! The spellings of LLVM 23 and 24 mean what those versions mean by them.

use super::*;

#[test]
fn floats_keep_their_bits() {
    for (ty, literal, bits) in [
        ("float", "1.000000e-01", 0x3dcc_cccd),
        ("float", "f0x3DCCCCCE", 0x3dcc_ccce),
        ("float", "-inf", 0xff80_0000),
        ("float", "+nan(0x1)", 0x7fc0_0001),
        ("float", "+snan(0x1)", 0x7f80_0001),
        ("half", "9.997550e-02", 0x2e66),
        ("half", "-5.960460e-08", 0x8001),
        ("half", "-qnan", 0xfe00),
        ("bfloat", "1.000980e-01", 0x3dcd),
    ] {
        let body = match ty {
            "float" => format!("%r = bitcast float {literal} to i32"),
            _ => format!("%h = bitcast {ty} {literal} to i16\n %r = zext i16 %h to i32"),
        };
        assert_results(&body, "", |_| bits);
    }
}

#[test]
fn a_literal_has_the_type_of_its_instruction() {
    let body = "%half = uitofp contract nsz i32 %lane to double
                %sum = fadd double %half, f0x4000000000000000
                %r = fptoui double %sum to i32";
    assert_results(body, "", |lane| lane + 2);
}

#[test]
fn new_attributes_are_passed_over() {
    let callee = "define i32 @seven(ptr dead_on_return(4) %p) noipa nooutline \
        denormal_fpenv(float: preservesign) memory(read, target_mem: none) { ret i32 7 }";
    assert_results("%r = call i32 @seven(ptr null)", callee, |_| 7);
}

#[test]
fn the_high_half_of_a_product() {
    let body = |sign| format!("%r = call i32 @llvm.{sign}mulh.i32(i32 %lane, i32 -1)");
    let rest = "declare i32 @llvm.umulh.i32(i32, i32)\n declare i32 @llvm.smulh.i32(i32, i32)";
    assert_results(&body('u'), rest, |lane| lane.saturating_sub(1));
    assert_results(&body('s'), rest, |lane| if lane == 0 { 0 } else { u32::MAX });
}

#[test]
fn a_domain_of_alias_scopes_may_have_a_flag() {
    let body = "%r = load i32, ptr addrspace(1) @seven, !alias.scope !0";
    let rest = "@seven = addrspace(1) constant i32 7\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n\
                !2 = distinct !{!2, i1 true, !\"f\"}";
    assert_results(body, rest, |_| 7);
}
