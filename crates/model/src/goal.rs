//! The goals, and the occupancy that each may give up.

use crate::units::Waves;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    NoScratch,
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

    /// The lowest occupancy that any gain justifies, on a processor with so many slots for waves.
    pub fn floor(self, wave_slots: Waves) -> Waves {
        match self {
            Goal::Speed => wave_slots / 2,
            Goal::NoScratch => Waves(1),
        }
    }

    /// The same for a large gain in compiled code, or for an end to its spills.
    pub fn lowest(self, wave_slots: Waves) -> Waves {
        (self.floor(wave_slots) / 2).max(Waves(1))
    }
}
