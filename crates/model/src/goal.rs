//! The goals, and what each promises against stock LLVM.

use crate::timing::Cycles;
use crate::units::{Bytes, Waves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    NoScratch,
}

/// The figures of a compiled kernel that the aims speak of, at one size of launch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub scratch: Bytes,
    pub vgpr_spills: u32,
    /// Waves a SIMD.
    pub occupancy: f64,
    pub cycles: Cycles,
}

/// An aim that a kernel misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regression {
    Time,
    NewScratch,
    MoreScratch,
    VgprSpills,
    OccupancyFloor,
    OccupancyUnpaid,
}

impl Outcome {
    pub fn time_ratio(&self, stock: &Outcome) -> f64 {
        self.cycles.over(stock.cycles).scratch_competes
    }

    pub fn time_ratio_if_scratch_hits(&self, stock: &Outcome) -> f64 {
        self.cycles.over(stock.cycles).scratch_hits
    }

    pub fn is_freed(&self, stock: &Outcome) -> bool {
        self.scratch == Bytes::ZERO && stock.scratch > Bytes::ZERO
    }
}

impl Goal {
    pub const ALL: [Goal; 2] = [Goal::Speed, Goal::NoScratch];

    pub fn name(self) -> &'static str {
        match self {
            Goal::Speed => "speed",
            Goal::NoScratch => "no-scratch",
        }
    }

    pub fn from_name(name: &str) -> Option<Goal> {
        Goal::ALL.into_iter().find(|goal| goal.name() == name)
    }

    /// The lowest occupancy that it allows, on a processor with so many slots for waves.
    pub fn floor(self, stock: Waves, wave_slots: Waves) -> Waves {
        match self {
            Goal::Speed => stock.min(wave_slots / 2),
            Goal::NoScratch => Waves(1),
        }
    }

    /// `tolerance` is the rise in time that counts as none, as a fraction.
    pub fn regressions(
        self,
        stock: &Outcome,
        ours: &Outcome,
        wave_slots: Waves,
        tolerance: f64,
    ) -> Vec<Regression> {
        let is_slower = ours.time_ratio(stock) > 1.0 + tolerance;
        let more_scratch = ours.scratch > stock.scratch;
        let speed = self == Goal::Speed;
        let loses_waves = speed && ours.occupancy < stock.occupancy;
        let floor = self.floor(wave_slots, wave_slots).into();
        let tests = [
            // Under `no-scratch` the user has chosen to pay, but only for a kernel that is freed.
            (Regression::Time, is_slower && (speed || !ours.is_freed(stock))),
            (Regression::NewScratch, more_scratch && stock.scratch == Bytes::ZERO),
            (Regression::MoreScratch, more_scratch && stock.scratch > Bytes::ZERO && !speed),
            (Regression::VgprSpills, speed && ours.vgpr_spills > stock.vgpr_spills),
            (Regression::OccupancyFloor, loses_waves && ours.occupancy < floor),
            (Regression::OccupancyUnpaid, loses_waves && is_slower),
        ];
        tests.into_iter().filter_map(|(kind, found)| found.then_some(kind)).collect()
    }

    /// Whether the first of two outcomes serves the goal better. Times must differ by that fraction.
    pub fn prefers(self, first: &Outcome, second: &Outcome, margin: f64) -> bool {
        let ratio = first.cycles.over(second.cycles);
        match self {
            Goal::NoScratch if first.scratch != second.scratch => first.scratch < second.scratch,
            _ => ratio.scratch_competes.min(ratio.scratch_hits) < 1.0 - margin,
        }
    }
}

impl Regression {
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "cost",
            Self::NewScratch => "new-scratch",
            Self::MoreScratch => "more-scratch",
            Self::VgprSpills => "vgpr-spills",
            Self::OccupancyFloor => "occupancy-floor",
            Self::OccupancyUnpaid => "occupancy-unpaid",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Time => "slower",
            Self::NewScratch => "new scratch",
            Self::MoreScratch => "more scratch",
            Self::VgprSpills => "more VGPR spills",
            Self::OccupancyFloor => "occupancy under the floor",
            Self::OccupancyUnpaid => "occupancy lost for no gain",
        }
    }
}
