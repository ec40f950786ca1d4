//! The one loop that tries recipes, and the budget of its work.

use super::recipe::{Homes, Recipe};
use super::trials::{Failure, Trials, Tried};
use crate::config::Effort;
use crate::promote::analysis::CallGraph;
use anyhow::Result;
use wavelift_model::Goal;

/// Of plans that differ only in their homes, so many are tried under `speed` and under `no-scratch`,
/// but past the first no more than have so many instructions in all. Counting work and not seconds
/// keeps a build reproducible.
const MOST_PLANS_FOR_SPEED: usize = 3;
const MOST_PLANS_FOR_NO_SCRATCH: usize = 8;
const INSTRUCTIONS_FOR_PLANS: usize = 40_000;

/// Once `speed` has a plan, another is tried only if it is forecast to take this share of its time.
const PROMISING: f64 = 0.95;

/// A plan that loses by less than this ratio may have a twin that wins.
const CLEAR_LOSS: f64 = 1.1;

/// Plans are alike if one has at least this share of the bytes that the other has in registers.
const ALIKE_IN_REGISTERS: f64 = 0.75;

pub fn best(trials: &mut Trials) -> Result<Recipe> {
    if trials.config.effort == Effort::Forecast {
        return (trials.point.untried)(trials);
    }
    for propose in trials.point.proposers {
        for recipe in propose(trials)? {
            if is_worth_trying(trials, &recipe) {
                trials.consider(recipe)?;
            }
        }
    }
    if let Some(failure) = trials.baseline_failure() {
        return without_baseline(trials, failure);
    }
    let has_left_stock = trials.has_left_stock();
    if has_left_stock && !trials.tried.is_empty() && !trials.tried.iter().any(Tried::is_accepted) {
        trials.consider(Recipe::STOCK)?;
    }
    let best =
        trials.best_where(|it| it.is_accepted() || it.recipe.follows_pins() || has_left_stock);
    Ok(best.map_or(Recipe::STOCK, |it| it.recipe.clone()))
}

fn is_worth_trying(trials: &Trials, recipe: &Recipe) -> bool {
    let siblings = || trials.tried.iter().filter(|it| it.recipe.is_sibling(recipe));
    let (most, share) = match (trials.config.effort, trials.config.goal) {
        (Effort::Exhaustive, _) => return true,
        (_, Goal::Speed) => (MOST_PLANS_FOR_SPEED, PROMISING),
        (_, Goal::NoScratch) => (MOST_PLANS_FOR_NO_SCRATCH, f64::INFINITY),
    };
    let Some(plan) = recipe.plan() else { return true };
    let size = CallGraph::of(trials.context.function()).instruction_count();
    let has_budget = siblings().count() < (INSTRUCTIONS_FOR_PLANS / size).clamp(1, most);
    let may_beat = |it: &Tried| plan.mean_ratio < share * it.comparison.mean;
    let repeats_a_loss = siblings().any(|it| has_clearly_lost(it) && are_alike(&it.recipe, recipe));
    has_budget
        && siblings().filter(|it| it.is_accepted()).all(may_beat)
        && !(repeats_a_loss && trials.config.goal == Goal::Speed)
}

fn has_clearly_lost(tried: &Tried) -> bool {
    let worst = tried.comparison.worst;
    !tried.is_accepted() && worst.scratch_competes.max(worst.scratch_hits) > CLEAR_LOSS
}

/// Whether two plans are so close that the second would fail as the first has.
fn are_alike(first: &Recipe, second: &Recipe) -> bool {
    let (Homes::Planned(first), Homes::Planned(second)) = (&first.homes, &second.homes) else {
        return false;
    };
    let is_near = |a: f64, b: f64, share: f64| a.min(b) > share * a.max(b);
    let [a, b] = [first, second].map(|it| f64::from(it.plan.register_bytes(&it.problem)));
    is_near(first.plan.mean_ratio, second.plan.mean_ratio, PROMISING)
        && is_near(a, b, ALIKE_IN_REGISTERS)
}

/// The forecast decides, but for a recipe that the code generator rejects where it takes stock's.
fn without_baseline(trials: &mut Trials, failure: Failure) -> Result<Recipe> {
    let effort = std::mem::replace(&mut trials.config.effort, Effort::Forecast);
    let recipe = (trials.point.untried)(trials)?;
    trials.config.effort = effort;
    let is_worse =
        failure == Failure::NoFigures && matches!(trials.measure(&recipe)?, Err(Failure::Rejected));
    trials.config.effort = Effort::Forecast;
    Ok(if is_worse { Recipe::STOCK } else { recipe })
}
