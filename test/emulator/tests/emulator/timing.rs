//! The time model, on programs whose costs can be worked out from the manual's constants.

use wavelift_emulator::Timing;

use crate::{CDNA, Kernel, RDNA};

fn timing(kernel: Kernel, body: &str) -> Timing {
    kernel.run(body).unwrap().timing
}

#[test]
fn resident_waves_follow_registers_lds_and_the_launch() {
    let resident = |kernel| timing(kernel, "").resident_waves;
    let by_registers = [64, 72, 256].map(|vgprs| resident(Kernel { vgprs, ..CDNA }));
    assert_eq!(by_registers, [8.0, 7.0, 2.0]);
    let by_registers = [96, 104, 256].map(|vgprs| resident(Kernel { vgprs, lds: 0, ..RDNA }));
    assert_eq!(by_registers, [16.0, 12.0, 5.0]);
    let by_launch =
        [1024, 256, 64].map(|work_items| resident(Kernel { lds: 32 << 10, work_items, ..CDNA }));
    assert_eq!(by_launch, [8.0, 2.0, 0.5]);
}

#[test]
fn lanes_conflict_on_a_bank_but_share_a_dword() {
    let conflicts =
        ["v_mov_b32 v2, v1", "v_mov_b32 v2, 0", "v_lshlrev_b32 v2, 4, v1"].map(|address| {
            let body = format!("{address}; ds_read_b32 v3, v2");
            timing(Kernel { lds: 4096, ..CDNA }, &body).counts.lds_conflict_cycles
        });
    assert_eq!(conflicts, [0.0, 0.0, 2.0 * 15.0]);
}

#[test]
fn scratch_touches_two_lines_at_one_offset_and_a_line_a_lane_at_many() {
    let lines = ["v_mov_b32 v2, 8", "v_mov_b32 v2, v1"].map(|address| {
        let body = format!("{address}; scratch_load_dword v3, v2, off");
        timing(Kernel { scratch: 256, ..CDNA }, &body).counts.scratch_lines
    });
    assert_eq!(lines, [2.0, 64.0]);
}

#[test]
fn scratch_reaches_l2_only_when_it_competes_and_outgrows_its_share() {
    let body = |dwords: u32| {
        let stores =
            (0..dwords).map(|i| format!("scratch_store_dword off, v0, off offset:{};", 4 * i));
        stores.collect::<String>() + "s_waitcnt 0; scratch_load_dword v2, off, off; s_waitcnt 0"
    };
    // 32 waves share 32 KiB, so each keeps four dwords a lane.
    let [fits, spills] = [4, 5].map(|dwords| timing(Kernel { scratch: 32, ..CDNA }, &body(dwords)));
    assert_eq!([fits, spills].map(|own| own.counts.scratch_missed_lines), [0.0, 2.0]);
    assert_eq!(spills.scratch_hits.loads.l2_read + spills.scratch_hits.loads.l2_write, 0.0);
    assert!(spills.scratch_competes.loads.l2_read > 0.0);
    assert!(spills.scratch_competes.latency > spills.scratch_hits.latency);
}

#[test]
fn wait_states_cost_latency_which_other_waves_hide() {
    let body = "v_mov_b32 v2, 0; s_nop 3;".repeat(100);
    let [full, sparse] = [8, 256].map(|vgprs| timing(Kernel { vgprs, ..CDNA }, &body));
    assert_eq!(full.counts.wait_states, 400.0);
    assert_eq!((full.scratch_hits.bound, full.scratch_hits.cycles), ("valu", 4.0 * 101.0));
    let sparse = sparse.scratch_hits;
    assert_eq!((sparse.bound, sparse.cycles), ("latency", sparse.latency / 2.0));
}

#[test]
fn loads_that_are_awaited_together_overlap() {
    let latency = |wait| {
        let body = format!("ds_read_b32 v2, v1; {wait}; ds_read_b32 v3, v1; s_waitcnt lgkmcnt(0)");
        timing(CDNA, &body).scratch_hits.latency
    };
    assert!(latency("s_waitcnt lgkmcnt(0)") > latency("s_nop 0") + 40.0);
}

#[test]
fn an_lds_store_also_sends_its_address() {
    let load = |access| timing(CDNA, access).scratch_hits.loads.lds;
    assert_eq!(["ds_read_b32 v2, v1", "ds_write_b32 v1, v0"].map(load), [8.0, 16.0]);
}
