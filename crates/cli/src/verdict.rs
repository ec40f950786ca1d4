//! What the report says of a kernel: the model's verdict, or why there is none.

use serde::{Serialize, Serializer};
use wavelift_model::{self as model, Goal, Outcome, Regression};

/// In the order of the report: worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Hurt,
    FreedButSlower,
    Helped,
    Unchanged,
    /// What was measured is unchanged, but the kernel calls code that was not.
    NotJudged,
    /// Only one side has the kernel.
    NotCompared,
}

impl From<model::Verdict> for Verdict {
    fn from(verdict: model::Verdict) -> Self {
        match verdict {
            model::Verdict::Hurt => Verdict::Hurt,
            model::Verdict::FreedButSlower => Verdict::FreedButSlower,
            model::Verdict::Helped => Verdict::Helped,
            model::Verdict::Unchanged => Verdict::Unchanged,
        }
    }
}

pub fn goal_name<S: Serializer>(goal: &Goal, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(goal.name())
}

pub fn regression_names<S: Serializer>(all: &[Regression], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(all.iter().map(|regression| regression.name()))
}

/// Whether the kernel is slower in one scenario only, or faster in one only.
pub fn scenarios_disagree(stock: &Outcome, ours: &Outcome, tolerance: f64) -> bool {
    let trend = |ratio: f64| (ratio > 1.0 + tolerance, ratio < 1.0 - tolerance);
    trend(ours.time_ratio(stock)) != trend(ours.time_ratio_if_scratch_hits(stock))
}

#[cfg(test)]
mod tests {
    use super::*;
    use wavelift_model::timing::Cycles;

    #[test]
    fn a_gain_that_needs_scratch_to_miss_is_told_of() {
        let timed = |scratch_hits, scratch_competes| Outcome {
            cycles: Cycles { scratch_hits, scratch_competes },
            ..Outcome::default()
        };
        assert!(scenarios_disagree(&timed(40.0, 100.0), &timed(50.0, 50.0), 0.05));
        assert!(!scenarios_disagree(&timed(40.0, 100.0), &timed(30.0, 30.0), 0.05));
    }
}
