//! Decides whether the plugin helped or hurt a kernel, by the aims of the goal.

use serde::{Serialize, Serializer};
use wavelift_model::{Goal, Outcome, Regression, Waves};

/// In the order of the report: worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Hurt,
    /// What `no-scratch` was asked for, at a price.
    FreedButSlower,
    Helped,
    Unchanged,
    /// What was measured is unchanged, but the kernel calls code that was not.
    NotJudged,
    /// Only one side has the kernel.
    NotCompared,
}

pub fn goal_name<S: Serializer>(goal: &Goal, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(goal.name())
}

pub fn regression_names<S: Serializer>(all: &[Regression], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(all.iter().map(|regression| regression.name()))
}

#[derive(Clone, Copy)]
pub struct Judge {
    pub goal: Goal,
    pub wave_slots: Waves,
    /// The change of time that counts as none, as a fraction.
    pub tolerance: f64,
}

impl Judge {
    pub fn judge(self, stock: &Outcome, ours: &Outcome) -> (Verdict, Vec<Regression>) {
        let regressions = self.goal.regressions(stock, ours, self.wave_slots, self.tolerance);
        let verdict = match self.trend(ours.time_ratio(stock)) {
            _ if !regressions.is_empty() => Verdict::Hurt,
            1 => Verdict::FreedButSlower,
            0 if !ours.is_freed(stock) => Verdict::Unchanged,
            _ => Verdict::Helped,
        };
        (verdict, regressions)
    }

    /// Whether the kernel is slower in one scenario only, or faster in one only.
    pub fn scenarios_disagree(self, stock: &Outcome, ours: &Outcome) -> bool {
        self.trend(ours.time_ratio(stock)) != self.trend(ours.time_ratio_if_scratch_hits(stock))
    }

    fn trend(self, ratio: f64) -> i8 {
        i8::from(ratio > 1.0 + self.tolerance) - i8::from(ratio < 1.0 - self.tolerance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use wavelift_model::Bytes;
    use wavelift_model::Regression::*;
    use wavelift_model::timing::Cycles;

    fn outcome(scratch: u32, occupancy: f64, time: f64) -> Outcome {
        let cycles = Cycles { scratch_hits: time, scratch_competes: time };
        Outcome { scratch: Bytes(scratch), occupancy, vgpr_spills: 0, cycles }
    }

    fn judge(goal: Goal) -> Judge {
        Judge { goal, wave_slots: Waves(8), tolerance: 0.05 }
    }

    #[test]
    fn speed_is_judged_by_time_and_keeps_its_floor() {
        let against_stock = |ours| judge(Goal::Speed).judge(&outcome(64, 8.0, 100.0), &ours);
        assert_eq!(against_stock(outcome(32, 7.0, 104.0)), (Verdict::Unchanged, vec![]));
        assert_eq!(against_stock(outcome(0, 4.0, 90.0)), (Verdict::Helped, vec![]));
        assert_eq!(against_stock(outcome(0, 8.0, 106.0)), (Verdict::Hurt, vec![Time]));
        assert_eq!(against_stock(outcome(0, 7.0, 106.0)).1, [Time, OccupancyUnpaid]);
        assert_eq!(against_stock(outcome(0, 3.5, 10.0)).1, [OccupancyFloor]);
        assert_eq!(
            against_stock(Outcome { vgpr_spills: 1, ..outcome(8, 8.0, 50.0) }).1,
            [VgprSpills]
        );
    }

    #[test]
    fn no_scratch_may_be_slower_only_if_it_frees_the_kernel() {
        let against_stock = |ours| judge(Goal::NoScratch).judge(&outcome(64, 8.0, 100.0), &ours);
        assert_eq!(against_stock(outcome(0, 1.0, 100.0)), (Verdict::Helped, vec![]));
        assert_eq!(against_stock(outcome(0, 1.0, 300.0)), (Verdict::FreedButSlower, vec![]));
        assert_eq!(against_stock(outcome(8, 1.0, 300.0)), (Verdict::Hurt, vec![Time]));
        assert_eq!(against_stock(outcome(68, 8.0, 50.0)).1, [MoreScratch]);
    }

    #[test]
    fn new_scratch_hurts_under_either_goal() {
        for goal in Goal::ALL {
            assert_eq!(
                judge(goal).judge(&outcome(0, 8.0, 100.0), &outcome(4, 8.0, 50.0)).1,
                [NewScratch]
            );
        }
    }

    #[test]
    fn a_gain_that_needs_scratch_to_miss_is_told_of() {
        let stock = Outcome {
            cycles: Cycles { scratch_hits: 40.0, scratch_competes: 100.0 },
            ..outcome(64, 8.0, 0.0)
        };
        assert!(judge(Goal::Speed).scenarios_disagree(&stock, &outcome(0, 8.0, 50.0)));
        assert!(!judge(Goal::Speed).scenarios_disagree(&stock, &outcome(0, 8.0, 30.0)));
    }
}
