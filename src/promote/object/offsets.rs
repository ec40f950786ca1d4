//! Sets of byte offsets: the lattice that the analysis solves over a pointer web.

use num_integer::{Integer, gcd};
use wavelift_plan::StridedInterval;

/// Stands for "no bound". Far outside 32 bits, and far from overflowing 64.
pub const UNBOUNDED: i64 = 1 << 40;

/// The address at which a promoted object pretends to lie: well aligned, and far from each null.
pub const BASE_ADDRESS: i64 = 1 << 24;

/// A flat address has the aperture in its bits from here up.
pub const APERTURE_SHIFT: u32 = 48;

/// The offsets `stride × q + remainder` from `low` to `high`. A stride of 0 is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offsets {
    pub stride: i64,
    pub remainder: i64,
    pub low: i64,
    pub high: i64,
    /// The arithmetic may have passed 2³², so `q` is right only modulo `2³² / stride`.
    pub wraps: bool,
}

fn bounded(value: i128) -> i64 {
    value.clamp((-UNBOUNDED).into(), UNBOUNDED.into()) as i64
}

impl Offsets {
    pub fn constant(offset: i64) -> Self {
        Self { stride: 0, remainder: offset, low: offset, high: offset, wraps: false }
    }

    /// `scale × index`, for a positive scale and an index whose `known` low bits are `bits`.
    pub fn scaled(scale: i64, (known, bits): (u32, u64), low: i64, high: i64) -> Self {
        let times = |index: i64| bounded(i128::from(scale) * i128::from(index));
        let (stride, remainder) = (scale << known, scale * bits as i64);
        Self { stride, remainder, low: times(low), high: times(high), wraps: false }
    }

    fn normalised(mut self) -> Self {
        if self.wraps {
            // Only a power of two divides 2³².
            self.stride = gcd(self.stride, 1 << 30);
            (self.low, self.high) = (-UNBOUNDED, UNBOUNDED);
        }
        if self.stride != 0 {
            self.remainder = self.remainder.rem_euclid(self.stride);
        }
        self
    }

    pub fn plus(self, other: Self) -> Self {
        // An unbounded end stays so, or two of them could cancel.
        let add = |a: i64, b: i64, end: i64| match a == end || b == end {
            true => end,
            false => bounded((a + b).into()),
        };
        Self {
            stride: gcd(self.stride, other.stride),
            remainder: self.remainder + other.remainder,
            low: add(self.low, other.low, -UNBOUNDED),
            high: add(self.high, other.high, UNBOUNDED),
            wraps: self.wraps || other.wraps,
        }
        .normalised()
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            stride: gcd(gcd(self.stride, other.stride), self.remainder - other.remainder),
            remainder: self.remainder,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            wraps: self.wraps || other.wraps,
        }
        .normalised()
    }

    /// For arithmetic that is poison unless it ends from `low` to `high`.
    pub fn confined(self, low: i64, high: i64) -> Self {
        if self.wraps || self.stride == 0 {
            return self;
        }
        Self { low: self.low.clamp(low, high), high: self.high.clamp(low, high), ..self }
    }

    /// For arithmetic that is done in 32 bits, and may wrap.
    pub fn truncated(self) -> Self {
        let fits = i32::try_from(self.low).is_ok() && i32::try_from(self.high).is_ok();
        Self { wraps: self.wraps || !fits, ..self }.normalised()
    }

    /// Whether every address is exact and positive as an `i32`, so that it orders as its offset does.
    pub fn stays_near(self) -> bool {
        !self.wraps && self.low > -BASE_ADDRESS && self.high <= i64::from(i32::MAX) - BASE_ADDRESS
    }

    /// The members from `low` to `high` that are multiples of `alignment`, if there are any.
    pub fn members(self, low: i64, high: i64, alignment: i64) -> Option<StridedInterval> {
        let (low, high) = (low.max(self.low), high.min(self.high));
        let stride = self.stride.max(1);
        let lowest = low + (self.remainder - low).rem_euclid(stride);
        let aligned = (0..alignment).map(|n| lowest + n * stride).find(|at| at % alignment == 0);
        // If no member is aligned, the claim is false, and is better ignored than exploited.
        let (first, step) =
            aligned.map_or((lowest, stride), |first| (first, stride.lcm(&alignment)));
        let count = (first <= high).then(|| (high - first) / step + 1)?;
        Some(StridedInterval::new(first, if count == 1 { 0 } else { step as u32 }, count as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn any_multiple(scale: i64) -> Offsets {
        Offsets::scaled(scale, (0, 0), i32::MIN.into(), i32::MAX.into())
    }

    #[test]
    fn a_field_of_an_array_of_structs_is_one_column() {
        let field = any_multiple(12).plus(Offsets::constant(8)).confined(0, 48);
        assert_eq!(field.members(0, 44, 4), Some(StridedInterval::new(8, 12, 4)));
    }

    #[test]
    fn arithmetic_that_may_wrap_keeps_only_a_power_of_two() {
        let wrapped = any_multiple(12).truncated();
        assert!(wrapped.wraps);
        assert_eq!(wrapped.members(0, 20, 1), Some(StridedInterval::new(0, 4, 6)));
    }

    #[test]
    fn two_constants_join_to_their_distance() {
        let either = Offsets::constant(4).join(Offsets::constant(28));
        assert_eq!(either.members(0, 60, 4), Some(StridedInterval::new(4, 24, 2)));
    }

    #[test]
    fn alignment_thins_out_a_byte_index() {
        assert_eq!(any_multiple(1).members(1, 16, 4), Some(StridedInterval::new(4, 4, 4)));
    }

    #[test]
    fn a_range_outside_the_object_has_no_members() {
        assert_eq!(Offsets::scaled(4, (0, 0), 20, 30).members(0, 60, 4), None);
    }
}
