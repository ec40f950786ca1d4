//! Sets of integers: the slots that an access may touch, and the positions at which a value lives.

use std::ops::Range;

/// `first`, `first + step`, and so on, `count` times. With a count of 1 the step is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StridedInterval {
    pub first: i64,
    pub step: u32,
    pub count: u32,
}

impl StridedInterval {
    pub fn new(first: i64, step: u32, count: u32) -> Self {
        assert!(count > 0);
        Self { first, step: if count == 1 { 0 } else { step }, count }
    }

    pub fn nth(self, ordinal: u32) -> i64 {
        self.first + i64::from(self.step) * i64::from(ordinal)
    }

    pub fn last(self) -> i64 {
        self.nth(self.count - 1)
    }

    /// The ordinals of the members that lie in `range`.
    pub fn ordinals_in(self, range: &Range<u32>) -> Range<u32> {
        let count_below = |bound: u32| {
            let distance = (i64::from(bound) - self.first).max(0) as u64;
            distance.div_ceil(self.step.max(1).into()).min(self.count.into()) as u32
        };
        count_below(range.start)..count_below(range.end)
    }
}

/// Positions in the function, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    pub fn at(position: u32) -> Span {
        Span { first: position, last: position }
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    pub fn hull(self, other: Span) -> Span {
        Span { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_found_by_their_values() {
        let slots = StridedInterval::new(3, 4, 5);
        assert_eq!(slots.ordinals_in(&(4..16)), 1..4);
        assert!(slots.ordinals_in(&(20..30)).is_empty());
        assert_eq!(StridedInterval::new(7, 0, 1).ordinals_in(&(7..8)), 0..1);
    }
}
