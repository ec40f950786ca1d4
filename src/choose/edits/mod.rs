//! The things that a recipe can do. Each file proposes its edit and applies it, and none judges it.

pub mod bound;
mod cap;
pub mod frames;
pub mod homes;
mod narrow_vectors;
mod permutes;
mod preparations;
mod selects;
mod vectors;
mod withhold;

use super::recipe::{Homes, Job};
use super::trials::Point;
use crate::llvm::{Change, PassContext, Pipeline};
use crate::shield;
use anyhow::Result;

type Edit = fn(&mut PassContext, &mut Job) -> Result<Change>;

pub const EARLY: Point = Point {
    proposers: &[withhold::propose],
    untried: withhold::untried,
    apply: |context, job| in_turn(context, job, &[withhold::apply, bound::apply]),
    pipeline: Pipeline::Default(3),
};

/// A tie goes to the earlier recipe, so the edits that cost the user least come first.
pub const LATE: Point = Point {
    proposers: &[
        homes::propose,
        bound::propose,
        cap::propose,
        preparations::propose,
        vectors::propose,
        narrow_vectors::propose,
        frames::propose,
        selects::propose,
        permutes::propose,
    ],
    untried: homes::untried,
    apply,
    pipeline: Pipeline::Passes(
        "function(wavelift-uniform-intrinsic-combine<defer>),amdgpu-attributor,\
         function(wavelift-shield,wavelift-release<defer>),globaldce",
    ),
};

const EDITS: &[Edit] = &[
    bound::apply,
    cap::apply,
    vectors::apply,
    homes::apply,
    narrow_vectors::apply,
    frames::apply,
    selects::apply,
    permutes::apply,
];

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let change = in_turn(context, job, EDITS)?;
    // A pass that is run by name may be the last.
    let is_planned = !matches!(job.recipe.homes, Homes::Unchosen);
    Ok(if change != Change::None && is_planned {
        change.max(shield::raise_all(context))
    } else {
        change
    })
}

fn in_turn(context: &mut PassContext, job: &mut Job, edits: &[Edit]) -> Result<Change> {
    let mut all = Change::None;
    for edit in edits {
        let change = edit(context, job)?;
        context.forget_analyses(change);
        all = all.max(change);
    }
    Ok(all)
}
