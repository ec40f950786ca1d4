//! Estimates for small listings whose time can be worked out by hand.

use wavelift_cost::{Counts, Kernel, analyse};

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

fn trips(before: &str, body: &str) -> f64 {
    let text = format!("{before}\n.LBB0_1:\n{body}\n.LBB0_9:\ns_endpgm");
    let blocks = kernel("gfx942", &[("k", &text)]).functions.remove(0).blocks;
    blocks.iter().find(|block| block.heads_loop).unwrap().runs.round()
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
    assert_eq!(trips("s_movk_i32 s0, 0x64", down), 53.0);
    let halving = "s_lshr_b32 s0, s0, 1\ns_cbranch_scc1 .LBB0_1";
    assert_eq!(trips("s_mov_b32 s0, 64", halving), 7.0);
    let wide = "s_add_u32 s2, s2, 7\ns_addc_u32 s3, s3, 0\n\
                v_cmp_lt_u64_e32 vcc, s[2:3], v[0:1]\ns_cbranch_vccnz .LBB0_1";
    let start = "s_mov_b64 s[2:3], -4\nv_mov_b32_e32 v0, 0xbb1\nv_mov_b32_e32 v1, 0";
    assert_eq!(trips(start, wide), 429.0);
    let spilled = "v_readlane_b32 s4, v9, 3\ns_add_i32 s4, s4, 1\nv_writelane_b32 v9, s4, 3\n\
                   s_cmp_eq_u32 s4, 12\ns_load_dword s4, s[0:1], 0x4\ns_cbranch_scc0 .LBB0_1";
    assert_eq!(trips("s_mov_b32 s0, 0\nv_writelane_b32 v9, s0, 3", spilled), 12.0);
}

#[test]
fn a_long_loop_is_sampled_and_counts_in_full() {
    let body = |step: u32| {
        format!("s_add_i32 s0, s0, {step}\ns_cmp_lg_u32 s0, 0x3b9aca00\ns_cbranch_scc1 .LBB0_1")
    };
    assert_eq!([1, 8].map(|step| trips("s_mov_b32 s0, 0", &body(step))), [1e9, 1.25e8]);
}

#[test]
fn a_divergent_loop_lasts_as_long_as_its_slowest_lane() {
    let body = "v_subrev_u32_e32 v1, 1, v1\nv_cmp_ge_i32_e32 vcc, 0, v1\ns_or_b64 s[2:3], vcc, s[2:3]\n\
                s_andn2_b64 exec, exec, s[2:3]\ns_cbranch_execnz .LBB0_1";
    let start = |scale| format!("s_mov_b64 s[2:3], 0\nv_mul_u32_u24_e32 v1, {scale}, v0");
    assert_eq!([1, 1000].map(|scale| trips(&start(scale), body)), [63.0, 63_000.0]);
}

#[test]
fn a_ray_query_gives_the_same_data_whatever_its_registers_held() {
    let trips = [("0", "[v[2:3], v4]"), ("0xc8", "v[2:13]")].map(|(old, address)| {
        let query = format!(
            "v_mov_b32 v20, {old}\nimage_bvh64_intersect_ray v[20:23], {address}, s[4:7]\n\
             v_readfirstlane_b32 s0, v20\ns_and_b32 s0, s0, 0xff"
        );
        trips(&query, "s_add_i32 s0, s0, -1\ns_cmp_gt_i32 s0, 0\ns_cbranch_scc1 .LBB0_1")
    });
    assert!(trips[0] == trips[1] && trips[0] > 1.0, "{trips:?}");
}

#[test]
fn scalar_and_vector_loads_agree_at_a_misaligned_address() {
    let vector = "global_load_dword v1, v0, s[4:5]\nv_readfirstlane_b32 s0, v1";
    let trips = ["s_load_dword s0, s[4:5], 0x0", vector].map(|load| {
        let start = format!("s_mov_b64 s[4:5], 7\nv_mov_b32 v0, 0\n{load}\ns_and_b32 s0, s0, 0x7f");
        trips(&start, "s_add_i32 s0, s0, -1\ns_cmp_gt_i32 s0, 0\ns_cbranch_scc1 .LBB0_1")
    });
    assert!(trips[0] == trips[1] && trips[0] > 1.0, "{trips:?}");
}

#[test]
fn a_loop_that_nothing_ends_is_left() {
    assert_eq!(trips("", "s_cmp_eq_u32 s0, s0\ns_cbranch_scc1 .LBB0_1"), 256.0);
}

#[test]
fn a_bound_gives_the_same_trips_from_any_home() {
    let body = "v_subrev_u32_e32 v1, 1, v1\nv_cmp_lt_i32_e32 vcc, 0, v1\ns_cbranch_vccnz .LBB0_1";
    let through = |home: &str| {
        let load = "v_lshlrev_b32_e32 v3, 2, v0\nglobal_load_dword v2, v3, s[0:1]\nv_and_b32_e32 v2, 31, v2";
        trips(&format!("{load}\n{home}"), body)
    };
    let in_a_register = through("v_mov_b32_e32 v1, v2");
    assert!(in_a_register > 16.0);
    for home in [
        "scratch_store_byte off, v2, off offset:7\nscratch_load_ushort v1, off, off offset:7",
        "s_clause 0x0 ; 4-byte Folded Spill\nscratch_store_b32 off, v2, off\n\
         scratch_load_b32 v1, off, off ; 4-byte Folded Reload",
        "ds_write2st64_b32 v3, v0, v2 offset1:2\nds_read_b32 v1, v3 offset:512",
        "s_mov_b32 s4, 3\ns_set_gpr_idx_on s4, gpr_idx(DST)\nv_mov_b32_e32 v8, v2\n\
         s_set_gpr_idx_off\nv_mov_b32_e32 v1, v11",
        "s_mov_b32 m0, 2\nv_movrels_b32_e32 v1, v0",
        "v_lshlrev_b16_e32 v4, 8, v2\nv_or_b32_sdwa v1, v4, v9 dst_sel:DWORD \
         dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD",
    ] {
        assert_eq!(through(home), in_a_register, "{home}");
    }
}

#[test]
fn a_table_is_read_with_its_contents() {
    let load = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, table@rel32@lo+8\n\
                s_addc_u32 s5, s5, table@rel32@hi+16\ns_load_dword s0, s[4:5], 0x0";
    let body = ".LBB0_1:\ns_add_i32 s0, s0, -1\ns_cmp_lg_u32 s0, 0\ns_cbranch_scc1 .LBB0_1";
    let table =
        ".type table,@object\ntable:\n.zero 4\n.ascii \"\\115\\000\"\n.short 0\n.size table, 8\n";
    let text = table.to_owned() + &module("gfx942", &[("k", &format!("{load}\n{body}"))]);
    let kernel = analyse(&text, &Counts::new()).unwrap().remove(0);
    assert_eq!(kernel.functions[0].blocks[1].runs, 77.0);
}

#[test]
fn what_no_input_reaches_counts_a_little_even_through_a_far_branch() {
    let body = "s_cmp_eq_u32 s0, s0\ns_cbranch_scc1 .LBB0_5\n.LBB0_1:\ns_cbranch_scc0 .LBB0_5\n\
                ; %bb.4:\ns_getpc_b64 s[0:1]\n.Lpost_getpc0:\n\
                s_add_u32 s0, s0, (.LBB0_1-.Lpost_getpc0)&4294967295\n\
                s_addc_u32 s1, s1, (.LBB0_1-.Lpost_getpc0)>>32\n\
                s_setpc_b64 s[0:1]\n.LBB0_5:\ns_endpgm";
    let blocks = kernel("gfx942", &[("k", body)]).functions.remove(0).blocks;
    assert_eq!((blocks[1].heads_loop, blocks[1].runs), (true, 8.0 / 256.0));
}

#[test]
fn a_callee_counts_at_each_call_site() {
    let address = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, \"f; g\"@gotpcrel32@lo+4\n\
                   s_addc_u32 s5, s5, \"f; g\"@gotpcrel32@hi+12\n\
                   s_load_dwordx2 s[6:7], s[4:5], 0x0";
    let call = "s_swappc_b64 s[30:31], s[6:7]";
    let recursive = format!("ds_read_b128 v[0:3], v40\n{address}\n{call}\ns_setpc_b64 s[30:31]");
    let caller = format!(
        "{address}\n.LBB1_1:\n{call}\ns_add_i32 s40, s40, 1\ns_cmp_lg_u32 s40, 8\n\
             s_cbranch_scc1 .LBB1_1\n; %bb.2:\n{call}\ns_endpgm"
    );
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
    let body = ".LBB0_1: ; %loop\ns_cbranch_scc1 .LBB0_5\n; %bb.2: ; %rare\ns_mov_b32 s0, 32\n\
                .LBB0_3: ; =>This Inner Loop Header: Depth=2\ns_lshr_b32 s0, s0, 1\ns_cmp_lg_u32 s0, 1\ns_cbranch_scc1 .LBB0_3\n\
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
    assert_eq!(runs, [1.0, 100.0, 3.0, 15.0, 3.0, 100.0, 1.0, 1.0]);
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
    assert!(from_data > 3.5 * fixed && from_data <= 4.0 * fixed);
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

#[test]
fn lds_conflicts_follow_from_the_lanes_own_addresses() {
    let lds = |index: &str| {
        demand(&format!("{index}\nv_lshlrev_b32_e32 v1, 2, v1\nds_read_b32 v2, v1")).lds
    };
    let plain = lds("v_mov_b32_e32 v1, v0");
    assert_eq!(lds("v_and_b32_e32 v1, 15, v0"), plain);
    assert_eq!(lds("v_lshrrev_b32_e32 v1, 4, v0"), plain);
    assert_eq!(lds("v_lshlrev_b32_e32 v1, 3, v0"), 8.0 * plain);
    assert_eq!(demand("v_lshlrev_b32_e32 v1, 2, v0\nds_write_b32 v1, v2").lds, 2.0 * plain);
}

#[test]
fn generations_differ_in_their_multiplies_and_doubles() {
    let factor = |cpu, instruction: &str| {
        let valu = |body: &str| kernel(cpu, &[("k", body)]).demand.valu;
        (valu(instruction) / valu("v_mov_b32_e32 v1, v0")).round()
    };
    let cpus = ["gfx906", "gfx90a", "gfx1030", "gfx1100"];
    assert_eq!(cpus.map(|cpu| factor(cpu, "v_mul_lo_u32 v1, v0, v0")), [4.0, 1.0, 4.0, 4.0]);
    assert_eq!(
        cpus.map(|cpu| factor(cpu, "v_add_f64 v[2:3], v[0:1], 1.0")),
        [4.0, 1.0, 16.0, 32.0]
    );
}
