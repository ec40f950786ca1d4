//! Decides whether the plugin helped or hurt a kernel, by the aims of the goal.

use serde::Serialize;

use crate::code_object::Figures;
use crate::options::Goal;

/// Under `speed`, a wave may be given up only for an estimated cost this low.
const RATIO_WORTH_A_WAVE: f64 = 0.85;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Regression {
    Cost,
    NewScratch,
    MoreScratch,
    VgprSpills,
    OccupancyFloor,
    OccupancyUnpaid,
}

impl Regression {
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

pub fn cost_ratio(stock: &Figures, wavelift: &Figures) -> f64 {
    // A kernel whose body is `unreachable` has no instructions.
    wavelift.estimated_cost.max(1.0) / stock.estimated_cost.max(1.0)
}

/// `tolerance` is the change of estimated cost that counts as none, as a fraction.
pub fn judge(
    stock: &Figures,
    wavelift: &Figures,
    goal: Goal,
    tolerance: f64,
) -> (Verdict, Vec<Regression>) {
    let ratio = cost_ratio(stock, wavelift);
    let less_scratch = wavelift.scratch < stock.scratch;
    let more_scratch = wavelift.scratch > stock.scratch;
    let speed = goal == Goal::Speed;
    let floor = stock.occupancy.min(stock.max_occupancy / 2);
    let tests = [
        // Under `no-scratch` the user has chosen to pay for scratch that goes.
        (Regression::Cost, ratio > 1.0 + tolerance && (speed || !less_scratch)),
        (Regression::NewScratch, more_scratch && stock.scratch == 0),
        (Regression::MoreScratch, more_scratch && stock.scratch > 0 && !speed),
        (Regression::VgprSpills, speed && wavelift.vgpr_spills > stock.vgpr_spills),
        (Regression::OccupancyFloor, speed && wavelift.occupancy < floor),
        (
            Regression::OccupancyUnpaid,
            speed && wavelift.occupancy < stock.occupancy && ratio > RATIO_WORTH_A_WAVE,
        ),
    ];
    let regressions: Vec<_> =
        tests.into_iter().filter_map(|(kind, found)| found.then_some(kind)).collect();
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
    use super::Regression::*;
    use super::*;

    fn figures(scratch: u64, occupancy: u64, estimated_cost: f64) -> Figures {
        Figures { scratch, occupancy, max_occupancy: 8, estimated_cost, ..Figures::default() }
    }

    #[test]
    fn speed_trades_waves_only_for_a_real_gain() {
        let against_stock = |after| judge(&figures(64, 8, 100.0), &after, Goal::Speed, 0.05);
        assert_eq!(against_stock(figures(64, 8, 104.0)), (Verdict::Unchanged, vec![]));
        assert_eq!(against_stock(figures(0, 4, 80.0)), (Verdict::Helped, vec![]));
        assert_eq!(against_stock(figures(0, 8, 106.0)), (Verdict::Hurt, vec![Cost]));
        assert_eq!(against_stock(figures(0, 7, 90.0)).1, [OccupancyUnpaid]);
        assert_eq!(against_stock(figures(0, 3, 10.0)).1, [OccupancyFloor]);
        assert_eq!(
            against_stock(Figures { vgpr_spills: 1, ..figures(8, 8, 50.0) }).1,
            [VgprSpills]
        );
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
