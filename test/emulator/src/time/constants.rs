//! Every constant of the time model. None was measured by this project.
//!
//! Each is marked with its source, or as assumed. `crates/model/src/rates.rs` lists the sources.

use crate::Processor;

/// Times are in cycles. A "CU" is the compute unit: the SIMDs that share a vector L1.
pub struct Constants {
    pub simds_per_cu: u32,
    pub max_waves_per_simd: u32,
    /// Lanes times registers, for one SIMD.
    pub vector_register_file: u32,
    /// Lanes times registers.
    pub vector_register_granule: u32,
    /// For one SIMD, if they can run out.
    pub sgpr_file: Option<u32>,
    pub lds_bytes_per_cu: u32,
    pub lds_granule: u32,
    /// Each work-group of more than one wave holds a barrier.
    pub barriers_per_cu: u32,

    /// Between two instructions of one wave. A wait state lasts as long.
    pub issue: f64,
    pub valu_lanes_per_cycle: f64,
    /// How many times as long as a plain VALU instruction these take.
    pub multiply_factor: f64,
    pub conversion_factor: f64,
    pub wide_shift_factor: f64,
    pub transcendental_factor: f64,
    pub double_factor: f64,
    /// From a result's issue to its use, where `s_delay_alu` says that a wave waits for it.
    pub valu_latency: f64,
    pub transcendental_latency: f64,
    /// The SIMDs that share a scalar ALU, which takes one instruction a cycle.
    pub simds_per_salu: f64,
    pub taken_branch_latency: f64,
    pub scalar_load_latency: f64,

    /// Each serves one dword a cycle.
    pub lds_banks: usize,
    /// What a lane's address adds to a store, where both go through one port.
    pub lds_address_bytes: usize,
    pub lds_latency: f64,

    pub l1_bytes: f64,
    pub line_bytes: u64,
    pub l1_bytes_per_cycle: f64,
    pub l1_cycles_per_line: f64,
    pub l1_latency: f64,
    pub l2_latency: f64,
    /// For one CU.
    pub l2_read_bytes_per_cycle: f64,
    pub l2_write_bytes_per_cycle: f64,
    /// A store sends L2 each block of this size that it touches.
    pub l2_write_granule: u64,
}

#[rustfmt::skip]
const GFX942: Constants = Constants {
    simds_per_cu: 4,                    // ROCm Compute Profiler manual
    max_waves_per_simd: 8,              // ROCm Compute Profiler manual
    vector_register_file: 512 * 64,     // LLVM
    vector_register_granule: 8 * 64,    // LLVM
    sgpr_file: Some(800),               // LLVM
    lds_bytes_per_cu: 64 << 10,         // LLVM
    lds_granule: 512,                   // LLVM
    barriers_per_cu: 16,                // LLVM
    issue: 4.0,                         // ROCm Compute Profiler manual
    valu_lanes_per_cycle: 16.0,         // ROCm Compute Profiler manual
    multiply_factor: 1.0,               // LLVM
    conversion_factor: 4.0,             // LLVM
    wide_shift_factor: 1.0,             // LLVM
    transcendental_factor: 4.0,         // LLVM
    double_factor: 1.0,                 // LLVM
    valu_latency: 4.0,                  // LLVM: hidden by the issue interval
    transcendental_latency: 16.0,       // LLVM: hidden likewise
    simds_per_salu: 4.0,                // ROCm Compute Profiler manual
    taken_branch_latency: 32.0,         // LLVM
    scalar_load_latency: 48.0,          // MT4G, MI300X
    lds_banks: 32,                      // CDNA3 ISA manual
    lds_address_bytes: 4,               // ROCm Compute Profiler manual
    lds_latency: 51.0,                  // MT4G, MI300X
    l1_bytes: 32768.0,                  // MT4G, MI300X
    line_bytes: 128,                    // MT4G, MI300X
    l1_bytes_per_cycle: 64.0,           // assumed from gpu-benches, MI210: 60
    l1_cycles_per_line: 1.0,            // assumed from gpu-benches, MI210: up to 64 a wave
    l1_latency: 116.0,                  // MT4G, MI300X
    l2_latency: 288.0,                  // MT4G, MI300X
    l2_read_bytes_per_cycle: 24.0,      // derived from MT4G, MI300X
    l2_write_bytes_per_cycle: 11.0,     // derived from MT4G, MI300X
    l2_write_granule: 64,               // assumed
};

/// AMD calls this processor's first vector cache L0. The level between it and L2 is left out.
#[rustfmt::skip]
const GFX1100: Constants = Constants {
    simds_per_cu: 2,                    // LLVM
    max_waves_per_simd: 16,             // LLVM
    vector_register_file: 1536 * 32,    // LLVM
    vector_register_granule: 24 * 32,   // LLVM
    sgpr_file: None,                    // LLVM
    lds_bytes_per_cu: 64 << 10,         // LLVM
    lds_granule: 1024,                  // Mesa
    barriers_per_cu: 16,                // LLVM
    issue: 1.0,                         // Mesa
    valu_lanes_per_cycle: 32.0,         // Mesa
    multiply_factor: 4.0,               // Mesa
    conversion_factor: 1.0,             // Mesa
    wide_shift_factor: 2.0,             // Mesa
    transcendental_factor: 4.0,         // Mesa
    double_factor: 32.0,                // derived from LLVM's latency
    valu_latency: 5.0,                  // LLVM
    transcendental_latency: 10.0,       // LLVM
    simds_per_salu: 1.0,                // assumed
    taken_branch_latency: 32.0,         // LLVM
    scalar_load_latency: 48.0,          // assumed: as gfx942
    lds_banks: 32,                      // RDNA3 ISA manual: 64 for two CUs
    lds_address_bytes: 0,               // assumed
    lds_latency: 51.0,                  // assumed: as gfx942
    l1_bytes: 32768.0,                  // gpu-benches, RX 7600
    line_bytes: 128,                    // assumed: as gfx942
    l1_bytes_per_cycle: 64.0,           // derived from gpu-benches, RX 7600
    l1_cycles_per_line: 1.0,            // assumed: as gfx942
    l1_latency: 116.0,                  // assumed: as gfx942
    l2_latency: 288.0,                  // assumed: as gfx942
    l2_read_bytes_per_cycle: 24.0,      // assumed: as gfx942
    l2_write_bytes_per_cycle: 11.0,     // assumed: as gfx942
    l2_write_granule: 64,               // assumed
};

impl Constants {
    pub const fn of(processor: Processor) -> &'static Self {
        match processor {
            Processor::Gfx942 => &GFX942,
            Processor::Gfx1100 => &GFX1100,
        }
    }
}
