//! How fast each generation's units are.
//!
//! No figure here was measured by this project. Each is marked with its source, or as assumed:
//!
//! - MT4G: `sample_results/` of <https://github.com/caps-tum/mt4g>. Bandwidths are derived from its
//!   totals.
//! - gpu-benches: `gpu-cache/mi210.txt` and `gpu-strides/mi210.txt` of
//!   <https://github.com/te42kyfo/gpu-benches>, and for an RX 7600
//!   <https://github.com/RRZE-HPC/gpu-benches/issues/19>.
//! - Profiler: "Pipeline descriptions" in the manual of the ROCm Compute Profiler.
//! - Mesa: its `aco_statistics.cpp` and `ac_gpu_info.c`.
//! - LLVM: its scheduling model.

use crate::processor::{Generation, Processor};

/// Times are in cycles, and bandwidths in bytes a cycle for one compute unit.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub wave_size: f64,
    /// Between two instructions of one wave. A wait state lasts as long.
    pub issue: f64,
    /// For which a plain instruction holds its unit, as one SIMD sees it.
    pub valu: f64,
    pub salu: f64,
    /// How many times as long as a plain one these take. The multiply is of 32-bit integers.
    pub multiply_factor: f64,
    pub conversion_factor: f64,
    pub wide_shift_factor: f64,
    pub double_factor: f64,
    /// From a result's issue to its use, where the code has to ask for the wait.
    pub valu_latency: f64,
    /// The SIMDs that share an LDS pipe, an L1 and a path to L2.
    pub simds_per_cu: f64,
    pub lds_banks: usize,
    pub lds_latency: f64,
    pub(crate) lds_read: f64,
    pub(crate) lds_write: f64,
    /// What a lane's address adds to a store, where both go through one port.
    pub(crate) lds_address_bytes: f64,
    pub(crate) l1_bytes: f64,
    pub line_bytes: f64,
    pub l1_latency: f64,
    pub(crate) l1: f64,
    pub l2_latency: f64,
    pub(crate) l2_read: f64,
    pub(crate) l2_write: f64,
}

/// MT4G's figures are for an MI300X.
#[rustfmt::skip]
pub(crate) const CDNA3: Rates = Rates {
    wave_size: 64.0,
    issue: 4.0,             // Mesa
    valu: 4.0,              // Profiler, Mesa
    salu: 4.0,              // Profiler
    multiply_factor: 1.0,   // LLVM, Mesa
    conversion_factor: 4.0, // LLVM, Mesa
    wide_shift_factor: 1.0, // LLVM, Mesa
    double_factor: 1.0,     // LLVM, Mesa
    valu_latency: 4.0,      // LLVM
    simds_per_cu: 4.0,      // Profiler, LLVM
    lds_banks: 32,          // Profiler
    lds_latency: 51.0,      // MT4G
    lds_read: 128.0,        // Profiler
    lds_write: 128.0,       // Profiler
    lds_address_bytes: 4.0, // Profiler
    l1_bytes: 32768.0,      // MT4G, ROCm's table of GPU specifications
    line_bytes: 128.0,      // MT4G
    l1_latency: 116.0,      // MT4G
    l1: 64.0,               // assumed from gpu-benches, MI210
    l2_latency: 288.0,      // MT4G
    l2_read: 24.0,          // MT4G
    l2_write: 11.0,         // MT4G
};

/// From MT4G, for an MI210.
const CDNA2: Rates = Rates {
    lds_latency: 50.0,
    l1_bytes: 16384.0,
    line_bytes: 64.0,
    l1_latency: 124.0,
    l2_latency: 302.0,
    l2_write: 15.0,
    ..CDNA3
};

/// MT4G's figures are for an MI100. The bandwidth of L1 is assumed to be that of the MI210.
#[rustfmt::skip]
const GCN: Rates = Rates {
    multiply_factor: 4.0,   // LLVM, Mesa
    wide_shift_factor: 2.0, // LLVM, Mesa
    double_factor: 4.0,     // assumed
    l1_latency: 136.0,      // MT4G
    l2_latency: 344.0,      // MT4G
    l2_read: 15.0,          // MT4G
    l2_write: 13.0,         // MT4G
    ..CDNA2
};

/// From MT4G, for an MI350P, which writes 75 bytes of data a cycle to LDS in stores of 16. The
/// number of banks is second-hand, and one report finds 64 only for reads of 8 or 16 bytes.
const CDNA4: Rates = Rates {
    lds_banks: 64,
    lds_latency: 48.0,
    lds_read: 220.0,
    lds_write: 94.0,
    l1_latency: 112.0,
    l1: 105.0,
    l2_latency: 256.0,
    l2_read: 48.0,
    l2_write: 22.0,
    ..CDNA3
};

/// L1 stands for AMD's L0. Its size and bandwidth are from gpu-benches, and the banks from AMD's
/// RDNA3 instruction set manual. All else about memory is assumed to be as on gfx942.
#[rustfmt::skip]
const RDNA3: Rates = Rates {
    wave_size: 32.0,
    issue: 1.0,             // Mesa
    valu: 1.0,              // Mesa
    salu: 1.0,              // assumed
    multiply_factor: 4.0,   // LLVM, Mesa
    conversion_factor: 1.0, // LLVM, Mesa
    wide_shift_factor: 2.0, // LLVM, Mesa
    double_factor: 32.0,    // Mesa, and LLVM's latencies
    valu_latency: 5.0,      // LLVM
    simds_per_cu: 2.0,      // LLVM
    lds_address_bytes: 0.0, // assumed
    ..CDNA3
};

/// From Mesa, and ROCm's table of GPU specifications. The bandwidth of L1 is assumed.
const RDNA2: Rates = Rates { double_factor: 16.0, l1_bytes: 16384.0, ..RDNA3 };

impl Rates {
    pub fn of(processor: &Processor) -> Rates {
        let rates = match processor.generation {
            Generation::Gcn => GCN,
            Generation::Cdna2 => CDNA2,
            Generation::Cdna3 => CDNA3,
            Generation::Cdna4 => CDNA4,
            Generation::Rdna2 => RDNA2,
            Generation::Rdna3 => RDNA3,
        };
        let wave_size = f64::from(processor.traits.wave_size);
        Rates { wave_size, valu: rates.valu * wave_size / rates.wave_size, ..rates }
    }
}
