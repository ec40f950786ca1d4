//! Caps the registers of a kernel that gets a bound.
//!
//! The back end takes all the registers that a bound allows before it spills one. Some spills at
//! two waves can be faster than none at one.

use crate::choose::plans;
use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::config::{self, Launch};
use crate::llvm::{Change, PassContext};
use anyhow::Result;
use wavelift_model::{Goal, Waves};

/// The occupancies that are tried, from the next above the bare bound's.
const STEPS: usize = 2;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let target = &trials.config.launch.target;
    let (lowest, unbounded) = (Goal::Speed.lowest(target.processor.wave_slots), target.min_waves);
    let bounded = trials.best_where(|it| it.recipe.bound.is_some());
    let Some(bounded) = bounded.filter(|_| !config::asks_for_waves(trials.context.function()))
    else {
        return Ok(Vec::new());
    };
    let (bound, has_plan) = (bounded.recipe.bound, bounded.recipe.plan().is_some());
    let reached = bounded.code.kernels[0].resources.occupancy as u32;
    let mut recipes = Vec::new();
    for waves in (lowest.0.max(reached + 1)..=unbounded.0).take(STEPS) {
        let bare = Recipe { bound, least_waves: Some(Waves(waves)), ..Recipe::STOCK };
        let plans = if has_plan { plans::with_homes(trials, &bare)? } else { None };
        recipes.push(plans.into_iter().flatten().next().unwrap_or(bare));
    }
    Ok(recipes)
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let Some(waves) = job.recipe.least_waves else { return Ok(Change::None) };
    config::set_least_waves(context.function(), Some(waves));
    job.config.launch = Launch::of(context)?;
    Ok(Change::Instructions)
}
