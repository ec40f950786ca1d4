//! Whether a forecast shows a gain, given how far forecasts err.

use crate::plan::Outlook;
use wavelift_model::Goal;
use wavelift_model::timing::Cycles;

/// The margins on the forecast ratio of times, if scratch competes for L1. They come from the `Trial`
/// remarks of the tuning kernels: about five in six plans under the first gain once compiled, and two
/// in three under the second.
const SURE_GAIN: f64 = 0.6;
const LIKELY_GAIN: f64 = 0.97;

/// A ratio up to the first is no loss, and one up to the second may be the estimate's error. A plan
/// past the third is not worth a trial.
const NO_LOSS: f64 = 1.005;
const DOUBTFUL_LOSS: f64 = 1.15;
const HOPELESS: f64 = 1.5;

/// What the forecast says of a draft, against stock LLVM.
pub struct Evidence {
    /// Each scenario's ratio of times, at its worst size of launch.
    pub ratio: Cycles,
    /// The same, if the estimate of registers errs either way.
    pub worst: Cycles,
    /// The reported scenario's ratio at its best size of launch.
    pub best: f64,
    pub frees: bool,
    pub keeps_waves: bool,
    /// It takes no more registers, and no more vector work but for finding its LDS.
    pub adds_nothing: bool,
    /// The back end may spill, or pass the floor.
    pub is_near_limit: bool,
    pub stock_spills: bool,
    pub heads: Heads,
}

/// Where the stacks that have a tail in scratch keep their first slots. Their gain rests on a guess
/// at how deep they grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heads {
    None,
    InLds,
    /// The selects cost as much for one active lane as for all, and scratch does not.
    InRegisters,
}

impl Evidence {
    pub fn outlook(&self, goal: Goal) -> Outlook {
        // Under `no-scratch` the user has no wish to keep scratch in case it is fast.
        let slower = |ratio: Cycles| match goal {
            Goal::Speed => ratio.scratch_hits.max(ratio.scratch_competes),
            Goal::NoScratch => ratio.scratch_competes,
        };
        let (gain, loss) = (self.ratio.scratch_competes, slower(self.ratio));
        let frees_at_no_wave = self.frees && self.keeps_waves;
        let is_safe =
            slower(self.worst) <= NO_LOSS && !self.is_near_limit && self.heads == Heads::None;
        // Where scratch costs that much, the forecast is too kind to it in the other scenario.
        let is_likely = (frees_at_no_wave || gain <= LIKELY_GAIN) && loss <= NO_LOSS
            || gain <= SURE_GAIN && loss <= DOUBTFUL_LOSS;
        let is_tempting = self.frees || self.best <= LIKELY_GAIN;
        let is_possible = is_tempting && gain * loss <= HOPELESS * HOPELESS;
        if is_safe && frees_at_no_wave && self.adds_nothing {
            Outlook::Harmless
        } else if is_safe && self.worst.scratch_competes <= SURE_GAIN {
            Outlook::Sure
        } else if is_likely && !self.stock_spills && self.heads < Heads::InRegisters {
            Outlook::Likely
        } else if is_possible {
            Outlook::Possible
        } else {
            Outlook::NoGain
        }
    }
}
