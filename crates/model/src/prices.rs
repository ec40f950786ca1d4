//! The price of an instruction, in plain vector instructions. The figures approximate throughput
//! in a compute unit.

pub const LDS_DWORD: u32 = 2;
pub const SCRATCH_DWORD: u32 = 8;

/// Lanes at different addresses are not coalesced.
pub const DIVERGENT_SCRATCH_DWORD: u32 = 32;

/// What missing L1 does to the price of scratch: L2 reads at less than half its rate, and writes at a sixth.
pub const MISS_FACTOR: f64 = 4.0;

/// Arithmetic cannot name an AGPR. So a read moves each slot that it may touch out of one, and a write
/// moves it back too.
pub const AGPR_MOVES: f64 = 1.5;

/// The trips that a loop is taken to make when nothing is known.
pub const ASSUMED_TRIPS: u32 = 8;

/// The same for the forecast, in which too few would let the code around a loop hide its work.
pub const FORECAST_TRIPS: u32 = 24;

/// A larger bound on a loop with other exits is a safety net, and says little of its trips.
pub const LARGEST_TELLING_BOUND: u32 = 256;

/// Of a wave of 64 lanes, less than one is expected to take a branch that is rarer than this.
pub const RARE: f64 = 1.0 / 64.0;
