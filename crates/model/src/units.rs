//! Counts that must not be mixed up.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub const ZERO: Self = Self(0);
            pub const MAX: Self = Self(u32::MAX);

            pub fn saturating_sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }

            pub fn round_up(self, granule: Self) -> Self {
                Self(self.0.checked_next_multiple_of(granule.0).unwrap_or(u32::MAX))
            }

            pub fn round_down(self, granule: Self) -> Self {
                Self(self.0 - self.0 % granule.0)
            }
        }

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Mul<u32> for $name {
            type Output = Self;
            fn mul(self, times: u32) -> Self {
                Self(self.0 * times)
            }
        }

        impl Div<u32> for $name {
            type Output = Self;
            fn div(self, shares: u32) -> Self {
                Self(self.0 / shares)
            }
        }

        /// How many times the other fits.
        impl Div for $name {
            type Output = u32;
            fn div(self, other: Self) -> u32 {
                self.0 / other.0
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
                all.fold(Self::ZERO, Add::add)
            }
        }

        impl From<$name> for f64 {
            fn from(count: $name) -> f64 {
                count.0.into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }
    };
}

unit!(Bytes);
unit!(
    /// Vector registers: each holds one dword of every lane.
    Registers
);
unit!(
    /// Work-items.
    Lanes
);
unit!(
    /// Waves on one SIMD.
    Waves
);

impl Bytes {
    pub const DWORD: Bytes = Bytes(4);

    /// The registers that hold so many bytes of each lane.
    pub fn registers(self) -> Registers {
        Registers(self.0.div_ceil(4))
    }

    /// What a work-group takes if each of its lanes takes this much.
    pub fn for_each(self, lanes: Lanes) -> Bytes {
        Bytes(self.0.saturating_mul(lanes.0))
    }

    /// One lane's share.
    pub fn among(self, lanes: Lanes) -> Bytes {
        self / lanes.0
    }
}

impl Registers {
    /// What they hold of one lane.
    pub fn bytes(self) -> Bytes {
        Bytes(self.0.saturating_mul(4))
    }
}
