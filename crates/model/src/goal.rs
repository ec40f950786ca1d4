//! The goals, and what each promises against stock LLVM.

use crate::units::{Bytes, Waves};

/// Under `speed`, occupancy is given up only for a cost of at most this share.
pub const WORTH_A_WAVE: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    NoScratch,
}

/// The figures of a compiled kernel that the aims speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub scratch: Bytes,
    pub vgpr_spills: u32,
    pub occupancy: Waves,
    pub cost: f64,
}

/// An aim that a kernel misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regression {
    Cost,
    NewScratch,
    MoreScratch,
    VgprSpills,
    OccupancyFloor,
    OccupancyUnpaid,
}

impl Outcome {
    pub fn cost_ratio(&self, stock: &Outcome) -> f64 {
        // A kernel whose body is `unreachable` has no instructions.
        self.cost.max(1.0) / stock.cost.max(1.0)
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

    /// `tolerance` is the rise in cost that counts as none, as a fraction.
    pub fn regressions(
        self,
        stock: &Outcome,
        ours: &Outcome,
        wave_slots: Waves,
        tolerance: f64,
    ) -> Vec<Regression> {
        let ratio = ours.cost_ratio(stock);
        let more_scratch = ours.scratch > stock.scratch;
        let speed = self == Goal::Speed;
        let loses_waves = speed && ours.occupancy < stock.occupancy;
        let tests = [
            // Under `no-scratch` the user has chosen to pay for scratch that goes.
            (Regression::Cost, ratio > 1.0 + tolerance && (speed || ours.scratch >= stock.scratch)),
            (Regression::NewScratch, more_scratch && stock.scratch == Bytes::ZERO),
            (Regression::MoreScratch, more_scratch && stock.scratch > Bytes::ZERO && !speed),
            (Regression::VgprSpills, speed && ours.vgpr_spills > stock.vgpr_spills),
            (
                Regression::OccupancyFloor,
                loses_waves && ours.occupancy < self.floor(stock.occupancy, wave_slots),
            ),
            (Regression::OccupancyUnpaid, loses_waves && ratio > WORTH_A_WAVE),
        ];
        tests.into_iter().filter_map(|(kind, found)| found.then_some(kind)).collect()
    }

    /// Whether the first of two outcomes serves the goal better.
    pub fn prefers(self, first: &Outcome, second: &Outcome) -> bool {
        if self == Goal::NoScratch && first.scratch != second.scratch {
            return first.scratch < second.scratch;
        }
        match first.occupancy.cmp(&second.occupancy) {
            std::cmp::Ordering::Less => first.cost <= WORTH_A_WAVE * second.cost,
            std::cmp::Ordering::Equal => first.cost < second.cost,
            std::cmp::Ordering::Greater => second.cost > WORTH_A_WAVE * first.cost,
        }
    }
}

impl Regression {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::NewScratch => "new-scratch",
            Self::MoreScratch => "more-scratch",
            Self::VgprSpills => "vgpr-spills",
            Self::OccupancyFloor => "occupancy-floor",
            Self::OccupancyUnpaid => "occupancy-unpaid",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Cost => "higher estimated cost",
            Self::NewScratch => "new scratch",
            Self::MoreScratch => "more scratch",
            Self::VgprSpills => "more VGPR spills",
            Self::OccupancyFloor => "occupancy under the floor",
            Self::OccupancyUnpaid => "occupancy lost for too little gain",
        }
    }
}
