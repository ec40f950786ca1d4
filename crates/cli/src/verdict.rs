//! Decides whether the plugin helped or hurt a kernel, by the aims of the goal.

use crate::code_object::Figures;
use serde::{Serialize, Serializer};
use wavelift_model::{Goal, Regression, Waves};

/// In the order of the report: worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Hurt,
    Helped,
    Unchanged,
    /// Only one side has the kernel.
    NotCompared,
}

pub fn goal_name<S: Serializer>(goal: &Goal, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(goal.name())
}

pub fn regression_names<S: Serializer>(all: &[Regression], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(all.iter().map(|regression| regression.name()))
}

/// `tolerance` is the change of estimated cost that counts as none, as a fraction.
pub fn judge(
    stock: &Figures,
    wavelift: &Figures,
    goal: Goal,
    tolerance: f64,
) -> (Verdict, Vec<Regression>) {
    let wave_slots = Waves(stock.max_occupancy as u32);
    let (stock, wavelift) = (&stock.outcome, &wavelift.outcome);
    let regressions = goal.regressions(stock, wavelift, wave_slots, tolerance);
    let (ratio, less_scratch) = (wavelift.cost_ratio(stock), wavelift.scratch < stock.scratch);
    let verdict = if !regressions.is_empty() {
        Verdict::Hurt
    } else if less_scratch || ratio < 1.0 - tolerance || wavelift.occupancy > stock.occupancy {
        Verdict::Helped
    } else {
        Verdict::Unchanged
    };
    (verdict, regressions)
}

#[cfg(test)]
mod tests {
    use super::*;
    use wavelift_model::Regression::*;
    use wavelift_model::{Bytes, Outcome};

    fn figures(scratch: u32, occupancy: u32, cost: f64) -> Figures {
        let outcome =
            Outcome { scratch: Bytes(scratch), occupancy: Waves(occupancy), vgpr_spills: 0, cost };
        Figures { outcome, max_occupancy: 8, ..Figures::default() }
    }

    #[test]
    fn speed_trades_waves_only_for_a_real_gain() {
        let against_stock = |after| judge(&figures(64, 8, 100.0), &after, Goal::Speed, 0.05);
        assert_eq!(against_stock(figures(64, 8, 104.0)), (Verdict::Unchanged, vec![]));
        assert_eq!(against_stock(figures(0, 4, 80.0)), (Verdict::Helped, vec![]));
        assert_eq!(against_stock(figures(0, 8, 106.0)), (Verdict::Hurt, vec![Cost]));
        assert_eq!(against_stock(figures(0, 7, 90.0)).1, [OccupancyUnpaid]);
        assert_eq!(against_stock(figures(0, 3, 10.0)).1, [OccupancyFloor]);
        let mut spilling = figures(8, 8, 50.0);
        spilling.outcome.vgpr_spills = 1;
        assert_eq!(against_stock(spilling).1, [VgprSpills]);
    }

    #[test]
    fn no_scratch_is_judged_by_scratch() {
        let against_stock = |after| judge(&figures(64, 8, 100.0), &after, Goal::NoScratch, 0.05);
        assert_eq!(against_stock(figures(0, 1, 300.0)), (Verdict::Helped, vec![]));
        assert_eq!(against_stock(figures(68, 8, 50.0)).1, [MoreScratch]);
        assert_eq!(against_stock(figures(64, 8, 300.0)).1, [Cost]);
    }

    #[test]
    fn new_scratch_hurts_under_either_goal() {
        for goal in [Goal::Speed, Goal::NoScratch] {
            assert_eq!(
                judge(&figures(0, 8, 100.0), &figures(4, 8, 50.0), goal, 0.05).1,
                [NewScratch]
            );
        }
    }
}
