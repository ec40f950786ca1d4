//! What the idioms and the fuzzers seldom reach.

use wavelift_difftest::{Launch, Module};
use wavelift_emulator::{CodeObject, Expected, Processor, Verdict};

use crate::{CDNA, Kernel, RDNA, clang};

/// Each statement reads `a`, `b` and `c`, and writes `r`.
const STATEMENTS: [&str; 22] = [
    "r = U(F(a) / F(b))",
    "r = U(__builtin_fmaf(F(a), F(b), 3.5f) - __builtin_floorf(F(c) / 8))",
    "r = U(__builtin_fminf(__builtin_fmaxf(F(a) / 4096, 0), 1))",
    "r = __builtin_isnormal(as_float(a)) + 2 * __builtin_isinf(as_float(b << 23))",
    "r = as_ulong((double)(int)a / ((double)b + 1)) >> 9",
    "r = (long)((double)(int)a * 1000.25 - b)",
    "r = as_ushort(H(a) * H(b)) + as_ushort((half)(H(c) + 1))",
    "r = as_uint((half2)(H(a), H(b)) * (half2)(H(c), -H(a)) + (half2)(2, 1))",
    "r = U(__builtin_fmaf(H(a), H(b), F(c)))",
    "float2 p = (float2)(F(a), F(b)) * (float2)(F(c), 2) + 1; r = U(p.x) ^ U(p.y)",
    "r = as_uint((as_ushort2(a) + as_ushort2(b).yx) * as_ushort2(c) >> (ushort)3)",
    "r = as_uint(__builtin_elementwise_max(as_short2(a), as_short2(b)) - (short2)(7, -3))",
    "r = a / (b | 1) + (int)a % (int)(c >> 9 | 1)",
    "r = ((ulong)a << 32 | b) / (c | 1)",
    "r = (long)(int)a * (int)b + c >> 20",
    "r = __builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat((int)a, (int)c)",
    "r = __builtin_clz(a | 1) + __builtin_ctz(b | 1 << 31) + __builtin_bitreverse32(c)",
    "r = __builtin_bswap32(a) + __builtin_rotateleft32(b, c)",
    "r = as_char4(a).y * as_uchar4(b).w + as_short2(c).y",
    "r = in[0] / (in[1] | 1) + __builtin_popcount(in[2]) + ((int)in[3] << 5 >> 20)",
    "local uint s; s = 0; SYNC; __sync_fetch_and_add(&s, a); SYNC; r = s",
    "__sync_fetch_and_max((global int *)out + 1, a); r = __sync_val_compare_and_swap(&out[id], 0, b)",
];

const PRELUDE: &str = "
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define F(x) ((float)(int)(x | 1) / 65536)
    #define H(x) ((half)(char)x)
    #define U as_uint
    #define SYNC __builtin_amdgcn_fence(__ATOMIC_RELEASE, \"workgroup\"); \\
        __builtin_amdgcn_s_barrier(); __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, \"workgroup\")\n";

#[test]
fn compiled_arithmetic_agrees_with_its_ir() {
    let kernels = STATEMENTS.iter().enumerate().map(|(index, statement)| {
        format!(
            "kernel void k{index}(global uint *out, global const uint *in) {{
               uint id = 16 * __builtin_amdgcn_workitem_id_x(), r;
               uint a = in[id], b = in[id + 1], c = in[id + 2];
               {statement};
               out[id + 2] = r;
             }}\n"
        )
    });
    let source = kernels.fold(PRELUDE.to_owned(), |source, kernel| source + &kernel);
    let options = ["-xcl", "-O2", "-ffp-contract=off", "-cl-fp32-correctly-rounded-divide-sqrt"];
    let unoptimised =
        [&options[..], &["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]].concat();
    let mut failures = Vec::new();
    for processor in Processor::ALL {
        let reference = Module::parse(&clang(processor, &source, &unoptimised)).unwrap();
        let object = CodeObject::parse(&clang(processor, &source, &options)).unwrap();
        for (index, statement) in STATEMENTS.iter().enumerate() {
            let launch = Launch::out_in(&format!("k{index}"), [200, 1, 1], 1);
            let verdict = Expected::of(&reference, &launch).expect(statement).check(&object, 1);
            if verdict != Verdict::Same {
                failures.push(format!("{processor:?} {statement}: {verdict}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn both_halves_of_a_dual_instruction_read_first() {
    let swap = "v_mov_b32 v2, 1; v_mov_b32 v3, 2; v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2
                v_lshl_or_b32 v2, v2, 4, v3";
    assert_eq!(RDNA.values(swap)[0], 0x21);
}

#[test]
fn only_cdna_clears_the_high_half() {
    let [cdna, rdna] = [(CDNA, "v_add_u16 v2, 1, v2"), (RDNA, "v_add_nc_u16 v2, 1, v2")]
        .map(|(kernel, add)| kernel.values(&format!("v_mov_b32 v2, 0x70005; {add}"))[0]);
    assert_eq!([cdna, rdna], [6, 0x70006]);
}

#[test]
fn a_dpp_lane_without_a_source_keeps_its_value_or_reads_zero() {
    let shifted = |control| {
        CDNA.values(&format!("v_mov_b32 v2, 63; v_mov_b32_dpp v2, v0 row_shr:1 {control}"))
    };
    assert_eq!(shifted("")[14..18], [13, 14, 63, 16]);
    assert_eq!(shifted("bound_ctrl:1")[14..18], [13, 14, 0, 16]);
    assert_eq!(shifted("row_mask:0x1 bank_mask:0xf")[14..18], [13, 14, 63, 63]);
}

#[test]
fn a_permute_reads_zero_from_an_inactive_lane() {
    let next = "s_mov_b64 exec, 7; ds_bpermute_b32 v2, v1, v0 offset:4";
    assert_eq!(CDNA.values(next)[..3], [1, 2, 0]);
}

#[test]
fn a_barrier_holds_the_first_wave_until_the_second_has_stored() {
    let exchange = "ds_write_b32 v1, v0; s_waitcnt lgkmcnt(0); s_barrier
                    v_xor_b32 v2, 128, v1; ds_read_b32 v2, v2";
    let values = Kernel { work_items: 64, ..RDNA }.values(exchange);
    assert_eq!([values[1], values[33]], [33, 1]);
}
