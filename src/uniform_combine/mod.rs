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
mod hazards;
mod permute;
mod remarks;

pub use remarks::NAME;

use crate::llvm::{Change, PassContext, Value};
use fold::{BALLOT, PERMUTE, fold_of_uniform};

pub fn run(context: &mut PassContext) -> Change {
    let is_candidate =
        |name: &str| [BALLOT, PERMUTE].contains(&name) || fold_of_uniform(name).is_some();
    let mut change = Change::None;
    while context.function().instructions().filter_map(Value::intrinsic).any(is_candidate) {
        let folds = decide::decide(context);
        if folds.is_empty() {
            break;
        }
        remarks::report(context, &folds);
        let folded = apply::build(context, &folds);
        // A ballot that has lost its last use is left for the next round, which reports it.
        context.erase(folded);
        change = Change::Instructions;
    }
    change
}
