//! How often the lanes of a wave reach past the first slots of an array, into its tail.

use crate::timing;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tail {
    /// The share of the accesses at which some lane is there.
    pub odds: f64,
    /// The share of the active lanes that are there at such an access.
    pub lanes: f64,
}

impl Tail {
    /// For a stack of `slots`. Its depth is taken to fall off exponentially, at the rate that keeps
    /// lanes as close together as [`timing::drift`] has them.
    pub fn of_stack(head: f64, slots: f64, active_lanes: f64) -> Tail {
        Tail::of_lanes((-2.0 * head / timing::drift(slots)).exp(), active_lanes)
    }

    /// If each lane is there by its own chance.
    pub fn of_lanes(chance: f64, active_lanes: f64) -> Tail {
        let odds = (1.0 - (1.0 - chance).powf(active_lanes)).max(chance).max(f64::MIN_POSITIVE);
        Tail { odds, lanes: chance / odds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_head_leaves_fewer_waves_and_fewer_lanes_in_the_tail() {
        let [short, long] = [8.0, 32.0].map(|head| Tail::of_stack(head, 128.0, 64.0));
        assert!(short.odds > 0.99 && (0.3..0.35).contains(&short.lanes));
        assert!(long.odds < 0.55 && long.lanes < 0.03);
    }
}
