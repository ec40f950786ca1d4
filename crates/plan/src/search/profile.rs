//! Register pressure along a function. To raise a span, or find its peak, takes logarithmic time.

use std::ops::RangeInclusive;

/// A segment tree. Node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
pub struct Profile {
    first_leaf: usize,
    /// The highest value under a node, but for what was added to the nodes above it.
    peak: Vec<i64>,
    /// What was added to all of a node's span at once.
    added: Vec<i64>,
}

impl Profile {
    pub fn new(values: &[u32]) -> Profile {
        let first_leaf = values.len().next_power_of_two();
        let zeros = vec![0; 2 * first_leaf];
        let mut profile = Profile { first_leaf, peak: zeros.clone(), added: zeros };
        for (leaf, &value) in profile.peak[first_leaf..].iter_mut().zip(values) {
            *leaf = value.into();
        }
        (1..first_leaf).rev().for_each(|node| profile.refresh(node));
        profile
    }

    fn refresh(&mut self, node: usize) {
        self.peak[node] = self.peak[2 * node].max(self.peak[2 * node + 1]) + self.added[node];
    }

    fn leaves(&self, span: RangeInclusive<usize>) -> (usize, usize) {
        (self.first_leaf + span.start(), self.first_leaf + span.end())
    }

    fn raise(&mut self, node: usize, amount: i64) {
        self.peak[node] += amount;
        self.added[node] += amount;
    }

    /// Climbs from both ends. Whatever hangs between the two paths lies inside the span.
    pub fn add(&mut self, span: RangeInclusive<usize>, amount: i64) {
        let (mut left, mut right) = self.leaves(span);
        self.raise(left, amount);
        if right != left {
            self.raise(right, amount);
        }
        while left > 1 {
            let are_apart = left / 2 != right / 2;
            if are_apart && left % 2 == 0 {
                self.raise(left + 1, amount);
            }
            if are_apart && right % 2 == 1 {
                self.raise(right - 1, amount);
            }
            (left, right) = (left / 2, right / 2);
            self.refresh(left);
            self.refresh(right);
        }
    }

    pub fn peak_in(&self, span: RangeInclusive<usize>) -> u32 {
        let (mut left, mut right) = self.leaves(span);
        let (mut left_peak, mut right_peak) = (self.peak[left], self.peak[right]);
        while left > 1 {
            let are_apart = left / 2 != right / 2;
            if are_apart && left % 2 == 0 {
                left_peak = left_peak.max(self.peak[left + 1]);
            }
            if are_apart && right % 2 == 1 {
                right_peak = right_peak.max(self.peak[right - 1]);
            }
            (left, right) = (left / 2, right / 2);
            left_peak += self.added[left];
            right_peak += self.added[right];
        }
        left_peak.max(right_peak) as u32
    }

    pub fn peak(&self) -> u32 {
        self.peak[1] as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_peak_matches_a_plain_list() {
        for length in 1..=13 {
            let mut plain: Vec<u32> = (0..length).map(|at| at * 7 % 5).collect();
            let mut profile = Profile::new(&plain);
            let length = plain.len();
            let spans = || (0..length).flat_map(|a| (a..length).map(move |b| a..=b));
            for sign in [1, -1] {
                for (number, span) in (0..).zip(spans()) {
                    let amount = sign * (number * 11 % 9);
                    profile.add(span.clone(), amount.into());
                    for value in &mut plain[span] {
                        *value = value.checked_add_signed(amount).unwrap();
                    }
                    for span in spans() {
                        let expected = *plain[span.clone()].iter().max().unwrap();
                        assert_eq!(profile.peak_in(span), expected);
                    }
                    assert_eq!(profile.peak(), *plain.iter().max().unwrap());
                }
            }
        }
    }
}
