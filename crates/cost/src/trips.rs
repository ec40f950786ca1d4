//! The trips of a loop.

use wavelift_model::prices;

/// What the machine code says of a loop's trip count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trips {
    Exactly(u32),
    /// A counter ends the loop, but something else may end it sooner.
    AtMost(u32),
    Unknown,
}

impl Trips {
    /// The factor by which the loop's blocks are weighted.
    pub fn weight(self) -> f64 {
        match self {
            // A bound counts in full, as the copies of the same loop would once unrolled.
            Self::Exactly(trips) | Self::AtMost(trips) => trips.into(),
            Self::Unknown => prices::ASSUMED_TRIPS.into(),
        }
    }
}
