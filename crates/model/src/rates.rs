//! How fast each generation's units are.
//!
//! No figure here was measured by this project. `docs/time.md` gives the source of each, or says
//! that it is assumed.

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

pub(crate) const CDNA3: Rates = Rates {
    wave_size: 64.0,
    issue: 4.0,
    valu: 4.0,
    salu: 4.0,
    multiply_factor: 1.0,
    conversion_factor: 4.0,
    wide_shift_factor: 1.0,
    double_factor: 1.0,
    valu_latency: 4.0,
    simds_per_cu: 4.0,
    lds_banks: 32,
    lds_latency: 51.0,
    lds_read: 128.0,
    lds_write: 128.0,
    lds_address_bytes: 4.0,
    l1_bytes: 32768.0,
    line_bytes: 128.0,
    l1_latency: 116.0,
    l1: 64.0,
    l2_latency: 288.0,
    l2_read: 24.0,
    l2_write: 11.0,
};

const CDNA2: Rates = Rates {
    lds_latency: 50.0,
    l1_bytes: 16384.0,
    line_bytes: 64.0,
    l1_latency: 124.0,
    l2_latency: 302.0,
    l2_write: 15.0,
    ..CDNA3
};

const GCN: Rates = Rates {
    multiply_factor: 4.0,
    wide_shift_factor: 2.0,
    double_factor: 4.0,
    l1_latency: 136.0,
    l2_latency: 344.0,
    l2_read: 15.0,
    l2_write: 13.0,
    ..CDNA2
};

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

const RDNA3: Rates = Rates {
    wave_size: 32.0,
    issue: 1.0,
    valu: 1.0,
    salu: 1.0,
    multiply_factor: 4.0,
    conversion_factor: 1.0,
    wide_shift_factor: 2.0,
    double_factor: 32.0,
    valu_latency: 5.0,
    simds_per_cu: 2.0,
    lds_address_bytes: 0.0,
    ..CDNA3
};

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
