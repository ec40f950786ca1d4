//! Each kind of fault, beside the nearest program that is free of it.

use wavelift_emulator::FaultKind::{self, *};

use crate::{CDNA, Kernel, RDNA};

/// `body` has `$` where the two programs differ.
#[track_caller]
fn expect(kernel: Kernel, body: &str, [good, bad]: [&str; 2], kind: FaultKind) {
    let fault = |text| kernel.run(&body.replace('$', text)).err().map(|fault| fault.kind);
    assert_eq!([fault(good), fault(bad)], [None, Some(kind)]);
}

#[test]
fn an_unknown_opcode_or_modifier_is_named() {
    let unknown = |name: &str| UnknownOpcode(name.to_owned());
    expect(CDNA, "$ v2, v0, v0, v0", ["v_fma_f32", "v_cubeid_f32"], unknown("v_cubeid_f32"));
    expect(CDNA, "v_mad_u32_u24 v2, v0, v0, v0 $", ["", "clamp"], unknown("v_mad_u32_u24"));
}

#[test]
fn what_is_not_code_cannot_run() {
    expect(CDNA, ".long $", ["0xbf800000", "0xffffffff"], IllegalInstruction);
    expect(CDNA, "s_branch $", ["0", "30000"], IllegalInstruction);
}

#[test]
fn registers_end_where_the_descriptor_says() {
    expect(RDNA, "v_mov_b32 $, 0", ["v7", "v8"], RegisterOutOfRange);
    expect(CDNA, "s_mov_b32 $, 0", ["s15", "s16"], RegisterOutOfRange);
    expect(
        Kernel { vgprs: 4, ..CDNA },
        "v_accvgpr_read_b32 v2, $",
        ["a3", "a4"],
        RegisterOutOfRange,
    );
}

#[test]
fn an_index_may_not_leave_the_registers() {
    expect(RDNA, "s_mov_b32 m0, $; v_movreld_b32 v2, v0", ["5", "6"], RegisterOutOfRange);
    let indexed = "s_set_gpr_idx_on $, gpr_idx(DST); v_mov_b32 v2, v0";
    expect(CDNA, indexed, ["5", "6"], RegisterOutOfRange);
}

#[test]
fn each_memory_has_an_end() {
    expect(CDNA, "ds_write_b32 v1, v0 offset:$", ["0", "4"], LdsOutOfRange);
    expect(CDNA, "scratch_load_dword v2, off, off offset:$", ["12", "16"], ScratchOutOfRange);
    expect(CDNA, "global_load_dword v2, v1, s[6:7] offset:$", ["3840", "3844"], GlobalOutOfRange);
    expect(CDNA, "s_load_dword s8, s[0:1], $", ["12", "16"], GlobalOutOfRange);
}

#[test]
fn a_flat_address_is_checked_in_its_own_space() {
    let flat = "s_mov_b64 s[8:9], src_private_base; v_mov_b32 v3, s9; v_mov_b32 v2, $
                flat_store_dword v[2:3], v0";
    expect(RDNA, flat, ["12", "16"], ScratchOutOfRange);
}

#[test]
fn arguments_are_read_only() {
    let store = "v_mov_b32 v2, 0; global_store_dword v2, v0, $";
    expect(CDNA, store, ["s[4:5]", "s[0:1]"], GlobalOutOfRange);
}

#[test]
fn vector_loads_finish_in_order() {
    let loads = "global_load_dword v2, v1, s[6:7]; global_load_dword v3, v1, s[6:7]
                 s_waitcnt vmcnt(1); v_mov_b32 $";
    expect(CDNA, loads, ["v4, v2", "v4, v3"], MissingWait);
    expect(CDNA, loads, ["v2, 0", "v3, 0"], MissingWait);
}

#[test]
fn a_store_counts_with_loads_only_on_cdna() {
    let body = "global_load_dword v2, v1, s[6:7]; global_store_dword v1, v0, s[4:5]
                s_waitcnt vmcnt($); v_mov_b32 v3, v2";
    expect(CDNA, body, ["1", "2"], MissingWait);
    expect(RDNA, body, ["0", "1"], MissingWait);
}

#[test]
fn a_store_of_one_half_waits_only_for_that_half() {
    let loads = "global_load_d16_u8 v2, v1, s[6:7]; global_load_d16_hi_u8 v2, v1, s[6:7]
                 s_waitcnt vmcnt(1); global_store_$ v1, v2, s[4:5]";
    expect(RDNA, loads, ["b8", "d16_hi_b8"], MissingWait);
    expect(RDNA, loads, ["b16", "b32"], MissingWait);
}

#[test]
fn scalar_loads_finish_in_any_order() {
    let loads = "s_load_dword s8, s[6:7], 0; s_load_dword s9, s[6:7], 4
                 s_waitcnt lgkmcnt($); v_mov_b32 v2, s8";
    expect(CDNA, loads, ["0", "1"], MissingWait);
}

#[test]
fn lds_has_its_own_counter() {
    let body = "ds_read_b32 v2, v1; s_waitcnt $(0); v_mov_b32 v3, v2";
    expect(CDNA, body, ["lgkmcnt", "vmcnt"], MissingWait);
}

#[test]
fn a_trap_and_an_endless_loop_are_faults() {
    expect(CDNA, "$ 2", ["s_nop", "s_trap"], Trap);
    expect(CDNA, "s_branch $", ["0", "-1"], StepLimit);
}

#[test]
fn a_launch_must_fit_the_hardware() {
    let fault = |kernel: Kernel| kernel.run("").err().map(|fault| fault.kind);
    let wide = |vgprs| Kernel { vgprs, work_items: 1024, ..CDNA };
    assert_eq!([128, 136].map(wide).map(fault), [None, Some(BadLaunch)]);
}

#[test]
fn registers_and_memory_start_as_noise() {
    for body in ["", "v_mov_b32 v2, s9", "ds_read_b32 v2, v1", "scratch_load_dword v2, off, off"] {
        assert_ne!(CDNA.values_with_noise(body, 1), CDNA.values_with_noise(body, 2), "{body}");
    }
}
