//! Keeps from stock LLVM's early pass the arrays that have a far better home than a vector.
//!
//! That also changes what is unrolled and split, so a trial of it goes through the whole pipeline.

use super::bound;
use crate::choose::recipe::{Homes, Job, Recipe};
use crate::choose::trials::Trials;
use crate::config::Config;
use crate::llvm::{Change, Module, PassContext, Value};
use crate::promote::{analysis, estimate};
use crate::stock::early::{self, Prospect};
use anyhow::Result;
use rustc_hash::FxHashSet;
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{Home, Segment};

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let (context, config, bound) = (&*trials.context, &trials.config, bound::on_offer(trials));
    let mut recipes: Vec<Recipe> = Vec::new();
    for bound in [None].into_iter().chain(bound.map(Some)) {
        let launch =
            bound.map_or(config.launch.clone(), |it| config.launch.with_bound(context, it));
        let withheld = preferred(context, &Config { launch, ..config.clone() })?;
        if !withheld.is_empty() && recipes.iter().all(|it| it.withheld != withheld) {
            recipes.push(Recipe { withheld, bound, homes: Homes::Forecast, ..Recipe::STOCK });
        }
    }
    // The gain may all lie in the other objects.
    let allocas = analysis::entry_allocas(context.function());
    let mut prospects = allocas.map(|alloca| early::prospect(context, config, alloca));
    if !recipes.is_empty() && prospects.any(|it| it == Prospect::Refused) {
        recipes.insert(0, Recipe { homes: Homes::Forecast, ..Recipe::STOCK });
    }
    Ok(recipes)
}

pub fn untried(trials: &mut Trials) -> Result<Recipe> {
    let withheld = preferred(trials.context, &trials.config)?;
    let is_safe = !withheld.is_empty() && !trials.rule().keeps_waves;
    Ok(if is_safe { Recipe { withheld, ..Recipe::STOCK } } else { Recipe::STOCK })
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    early::run(context, &job.config, &job.recipe.withheld)
}

fn preferred(context: &PassContext, config: &Config) -> Result<Vec<usize>> {
    if is_for_thin_link(context.module()) {
        return Ok(Vec::new());
    }
    let (mut places, mut in_memory) = (Vec::new(), None);
    for (place, alloca) in analysis::entry_allocas(context.function()).enumerate() {
        let is_preferred = match early::prospect(context, config, alloca) {
            // `no-scratch` withholds those without a trial.
            Prospect::ThroughStack => config.goal == Goal::Speed,
            Prospect::Divergent => match &in_memory {
                Some(known) => known,
                None => in_memory.insert(better_in_memory(context, config)?),
            }
            .contains(&alloca),
            _ => false,
        };
        places.extend(is_preferred.then_some(place));
    }
    Ok(places)
}

/// Such a compile ends before the arrays could be placed, and no trial has the passes of its link. clang
/// sets the first flag for any LTO, and clears the second for a full one.
fn is_for_thin_link(module: Module) -> bool {
    module.integer_flag("EnableSplitLTOUnit").is_some() && module.integer_flag("ThinLTO") != Some(0)
}

/// The allocas of which the planner would put something in LDS or a table, as the function stands.
fn better_in_memory<'ir>(
    context: &'ir PassContext,
    config: &Config,
) -> Result<FxHashSet<Value<'ir>>> {
    let estimate = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO);
    let plan = wavelift_plan::choose(&estimate.problem);
    let is_memory =
        |home: &Home| *home == Home::Table || home.segments().iter().any(Segment::is_lds);
    let objects = estimate.survey.objects.iter().zip(&plan.objects);
    let moved = objects.filter(|(_, plan)| plan.homes().any(is_memory));
    Ok(moved.flat_map(|(object, _)| &object.members).map(|member| member.alloca).collect())
}
