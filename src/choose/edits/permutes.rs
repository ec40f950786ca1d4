//! Folds the permutes that have a uniform lane or value.
//!
//! That moves their work from the LDS to the ALUs, which loses where those are the busier units.

use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::llvm::{Change, PassContext};
use crate::uniform_combine::{self, Permutes};
use anyhow::Result;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let can_fold = uniform_combine::can_fold_permutes(trials.context);
    Ok(Vec::from_iter(can_fold.then(|| Recipe { folds_permutes: true, ..trials.leanest() })))
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    Ok(match job.recipe.folds_permutes {
        true => uniform_combine::run(context, Permutes::Fold),
        false => Change::None,
    })
}
