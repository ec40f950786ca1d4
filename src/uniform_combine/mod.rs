//! Folds wave intrinsics whose operands are the same in every active lane.
//!
//! A round decides all its folds from the uniformity analysis, and then makes them, because a new
//! instruction would read as uniform. Uniformity is asked of the *use*: a value that is uniform
//! in a loop differs from lane to lane after a divergent exit.
//!
//! A fold may replace a result outside the loop that computes it. That is sound, as each lane
//! sees the operand and the result of its own last trip.

mod apply;
mod decide;
mod fold;
mod full_wave;
mod hazards;
mod permute;
mod remarks;

pub use remarks::NAME;

use crate::llvm::{Change, PassContext, Value, options};
use fold::{BALLOT, Fold, PERMUTE, fold_of_uniform};

/// Their fold is not always a gain, so the default pipelines leave it to a trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permutes {
    Fold,
    Keep,
}

fn is_wanted() -> bool {
    options::WAVE_COMBINE.given() != Some(false)
}

fn calls(context: &PassContext, is_candidate: impl Fn(&str) -> bool) -> bool {
    context.function().instructions().filter_map(Value::intrinsic).any(is_candidate)
}

pub fn can_fold_permutes(context: &PassContext) -> bool {
    let is_permute = |(_, fold): &(Value, Fold)| matches!(fold, Fold::Permute { .. });
    is_wanted()
        && calls(context, |name| name == PERMUTE)
        && decide::decide(context, Permutes::Fold).iter().any(is_permute)
}

pub fn run(context: &mut PassContext, permutes: Permutes) -> Change {
    let is_candidate = |name: &str| match name {
        PERMUTE => permutes == Permutes::Fold,
        _ => name == BALLOT || fold_of_uniform(name).is_some(),
    };
    let mut change = Change::None;
    while is_wanted() && calls(context, is_candidate) {
        let folds = decide::decide(context, permutes);
        if folds.is_empty() {
            break;
        }
        remarks::report(context, &folds);
        let (folded, extent) = apply::build(context, &folds);
        context.forget_analyses(extent);
        // A ballot that has lost its last use is left for the next round, which reports it.
        context.erase(folded);
        change = change.max(extent);
    }
    change
}
