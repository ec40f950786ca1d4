//! Time on a full GPU, in the cycles in which a SIMD finishes one wave:
//!
//! ```text
//! cycles a wave = max(load on the busiest unit, (one wave's latency + its time on L2) / resident waves)
//! ```
//!
//! Loads and latency are means over all waves. A unit that several SIMDs share gives each an equal
//! part of its time. Global memory misses L1 the first time that a group reads a line, and nothing
//! misses L2.

use crate::processor::{Family, Processor};
use crate::rates::CDNA3;
pub use crate::rates::Rates;
use crate::units::{Bytes, Lanes, Registers, Waves};
use std::ops::{AddAssign, Mul};

// The forecast is too coarse to tell the generations' memories apart, and takes these for all.
pub const LDS_LATENCY: f64 = CDNA3.lds_latency;
pub const L1_LATENCY: f64 = CDNA3.l1_latency;
pub const L2_LATENCY: f64 = CDNA3.l2_latency;
pub const LDS_BANKS: u64 = CDNA3.lds_banks as u64;
pub const LINE_BYTES: f64 = CDNA3.line_bytes;

/// From MT4G for gfx942 and gfx950, and assumed for the others.
pub const SCALAR_LOAD_LATENCY: f64 = 48.0;
/// These two are from LLVM's scheduling model.
pub const TAKEN_BRANCH_LATENCY: f64 = 32.0;
pub const TRANSCENDENTAL_FACTOR: f64 = 4.0;

/// How many of 32 lanes that each pick a bank at random are expected in the fullest one.
pub const RANDOM_CONFLICTS: f64 = 3.5;

/// A store sends L2 each block of this size that it touches. The size is assumed.
pub const WRITE_BLOCK_BYTES: f64 = 64.0;

/// Each work-group of more than one wave holds one.
const BARRIERS_PER_CU: u32 = 16;

/// What one wave asks of the units, in cycles, and how long it would take with a SIMD to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    pub valu: f64,
    pub salu: f64,
    pub lds: f64,
    pub l1: f64,
    pub l2_read: f64,
    pub l2_write: f64,
    /// On top of those, if no access to scratch hits L1.
    pub scratch_l2_read: f64,
    pub scratch_l2_write: f64,
    /// If scratch always hits L1, and if it never does.
    pub latency: [f64; 2],
    /// The dwords that its instructions read from global memory, as a measure of the work that is done.
    pub reads: f64,
}

/// It is not known how L1 treats scratch, so time has two scenarios.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Cycles {
    pub scratch_hits: f64,
    /// With every resident wave for L1, which writes through. This is the one that is reported.
    pub scratch_competes: f64,
}

impl Rates {
    /// What so many plain vector instructions ask for.
    pub fn vector_instructions(&self, count: f64) -> Demand {
        Demand { valu: self.valu, latency: [self.valu; 2], ..Demand::default() } * count.max(0.0)
    }

    pub fn scalar_instruction(&self) -> Demand {
        Demand { salu: self.salu, latency: [self.issue; 2], ..Demand::default() }
    }

    /// The cycles for which a load of so many bytes a lane holds LDS, if no banks conflict.
    pub fn lds_cycles(&self, bytes: f64) -> f64 {
        self.wave_size * bytes.max(4.0) / self.lds_read
    }

    /// The same for a store.
    pub fn lds_store_cycles(&self, bytes: f64) -> f64 {
        self.wave_size * (bytes.max(4.0) + self.lds_address_bytes) / self.lds_write
    }

    /// The same for L1, which looks up one line a cycle, as gpu-benches finds on an MI210.
    pub fn l1_cycles(&self, bytes: f64, lines: f64) -> f64 {
        (self.wave_size * bytes.max(4.0) / self.l1).max(lines)
    }

    /// For so many times [`LINE_BYTES`].
    pub fn l2_read_load(&self, lines: f64) -> f64 {
        self.simds_per_cu * lines * LINE_BYTES / self.l2_read
    }

    pub fn l2_write_load(&self, blocks: f64) -> f64 {
        self.simds_per_cu * blocks * WRITE_BLOCK_BYTES / self.l2_write
    }

    /// The blocks of `block_bytes` that a dword of scratch touches, if the `active` share of the
    /// lanes each pick one of `choices` dwords at random. Scratch interleaves the lanes' dwords.
    pub fn scratch_blocks(&self, block_bytes: f64, choices: f64, active: f64) -> f64 {
        let lanes_in_block = block_bytes / 4.0;
        self.wave_size / lanes_in_block * distinct(choices, lanes_in_block * active)
    }
}

/// How many of `choices` things are expected to be hit by so many random draws.
pub fn distinct(choices: f64, draws: f64) -> f64 {
    choices.max(1.0) * (1.0 - (1.0 - 1.0 / choices.max(1.0)).powf(draws))
}

/// After a random walk of half of `steps`, lanes are as close as if they chose from so many places.
pub fn drift(steps: f64) -> f64 {
    (1.25 * steps.sqrt()).min(steps)
}

impl Cycles {
    /// The ratio in each scenario. A kernel whose body is `unreachable` takes no time.
    pub fn over(self, other: Cycles) -> Cycles {
        Cycles {
            scratch_hits: self.scratch_hits.max(1.0) / other.scratch_hits.max(1.0),
            scratch_competes: self.scratch_competes.max(1.0) / other.scratch_competes.max(1.0),
        }
    }

    pub fn max(self, other: Cycles) -> Cycles {
        Cycles {
            scratch_hits: self.scratch_hits.max(other.scratch_hits),
            scratch_competes: self.scratch_competes.max(other.scratch_competes),
        }
    }
}

impl Demand {
    /// The loads and the latency, if no access to scratch hits L1.
    pub fn named(&self) -> [(&'static str, f64); 7] {
        [
            ("valu", self.valu),
            ("salu", self.salu),
            ("lds", self.lds),
            ("l1", self.l1),
            ("l2_read", self.l2_read + self.scratch_l2_read),
            ("l2_write", self.l2_write + self.scratch_l2_write),
            ("latency", self.latency[1]),
        ]
    }

    /// For a kernel of which each lane uses `scratch`.
    pub fn cycles(&self, rates: &Rates, resident_waves: f64, scratch: Bytes) -> Cycles {
        let share = rates.l1_bytes / (rates.simds_per_cu * resident_waves).max(1.0);
        let misses = (1.0 - share / (f64::from(scratch) * rates.wave_size)).max(0.0);
        let on_chip = self.valu.max(self.salu).max(self.lds).max(self.l1);
        let time = |read: f64, write: f64, latency: f64| {
            let (read, write) = (self.l2_read + read, self.l2_write + write);
            // While its data passes through L2, only other waves can compute.
            on_chip.max(read).max(write).max((latency + read + write) / resident_waves)
        };
        let [fastest, slowest] = self.latency;
        Cycles {
            scratch_hits: time(0.0, 0.0, fastest),
            scratch_competes: time(
                misses * self.scratch_l2_read,
                self.scratch_l2_write,
                fastest + misses * (slowest - fastest),
            ),
        }
    }
}

impl AddAssign for Demand {
    fn add_assign(&mut self, other: Demand) {
        self.valu += other.valu;
        self.salu += other.salu;
        self.lds += other.lds;
        self.l1 += other.l1;
        self.l2_read += other.l2_read;
        self.l2_write += other.l2_write;
        self.scratch_l2_read += other.scratch_l2_read;
        self.scratch_l2_write += other.scratch_l2_write;
        self.reads += other.reads;
        self.latency = [0, 1].map(|scenario| self.latency[scenario] + other.latency[scenario]);
    }
}

impl Mul<f64> for Demand {
    type Output = Demand;

    fn mul(self, runs: f64) -> Demand {
        Demand {
            valu: self.valu * runs,
            salu: self.salu * runs,
            lds: self.lds * runs,
            l1: self.l1 * runs,
            l2_read: self.l2_read * runs,
            l2_write: self.l2_write * runs,
            scratch_l2_read: self.scratch_l2_read * runs,
            scratch_l2_write: self.scratch_l2_write * runs,
            reads: self.reads * runs,
            latency: self.latency.map(|latency| latency * runs),
        }
    }
}

impl Processor {
    /// The mean waves on a SIMD at one size of launch. Only whole work-groups are placed, and a
    /// launch that succeeds has at least one.
    pub fn resident_waves(
        &self,
        registers: Registers,
        most: Waves,
        lds: Bytes,
        size: Lanes,
    ) -> f64 {
        let (waves, simds) = (self.waves_in_group(size), self.shared_simds);
        let slots = self.registers.waves_with(registers).min(most).min(self.most_waves());
        let units = simds / Rates::of(self).simds_per_cu as u32;
        let by_barriers = if waves > 1 { units * BARRIERS_PER_CU } else { u32::MAX };
        let groups = (slots.0 * simds / waves).min(self.groups_with(lds)).min(by_barriers);
        f64::from(groups.max(1) * waves) / f64::from(simds)
    }

    /// The waves a SIMD for which the scalar registers leave room. Each has 16 for the trap handler.
    /// See llvm/llvm-project#201342, and ROCm/rocm-systems#10618 for the effect on a gfx942.
    pub fn waves_by_sgprs(&self, sgprs: u32) -> Waves {
        match self.traits.family {
            Family::Gcn | Family::Cdna => Waves(800 / (sgprs.next_multiple_of(16) + 16)),
            _ => Waves::MAX,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::IsaVersion;

    fn gfx942() -> Processor {
        Processor::new(IsaVersion::parse("gfx942").unwrap().traits())
    }

    #[test]
    fn lds_for_a_large_group_starves_a_small_one() {
        let waves =
            |size| gfx942().resident_waves(Registers(16), Waves(8), Bytes(32_768), Lanes(size));
        assert_eq!([1024, 256, 64].map(waves), [8.0, 2.0, 0.5]);
    }

    #[test]
    fn few_waves_cannot_hide_latency() {
        let demand = Demand { valu: 100.0, latency: [400.0; 2], ..Demand::default() };
        let time =
            |waves| demand.cycles(&Rates::of(&gfx942()), waves, Bytes::ZERO).scratch_competes;
        assert_eq!([8.0, 4.0, 1.0].map(time), [100.0, 100.0, 400.0]);
    }

    #[test]
    fn one_wave_cannot_compute_while_it_streams() {
        let demand =
            Demand { valu: 300.0, l2_read: 400.0, latency: [300.0; 2], ..Demand::default() };
        let time = |waves| demand.cycles(&Rates::of(&gfx942()), waves, Bytes::ZERO).scratch_hits;
        assert_eq!([1.0, 2.0, 8.0].map(time), [700.0, 400.0, 400.0]);
    }

    #[test]
    fn scalar_registers_cost_a_wave_from_81_and_another_from_97() {
        assert_eq!([80, 81, 96, 97].map(|sgprs| gfx942().waves_by_sgprs(sgprs).0), [8, 7, 7, 6]);
    }

    #[test]
    fn scratch_misses_as_far_as_it_outgrows_a_waves_share() {
        let demand = Demand { l1: 10.0, scratch_l2_read: 100.0, ..Demand::default() };
        let time = |bytes| demand.cycles(&Rates::of(&gfx942()), 8.0, Bytes(bytes));
        assert_eq!(time(16), Cycles { scratch_hits: 10.0, scratch_competes: 10.0 });
        assert_eq!(time(64), Cycles { scratch_hits: 10.0, scratch_competes: 75.0 });
    }
}
