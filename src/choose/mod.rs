//! Chooses what is done to a function, by compiling copies of it.
//!
//! A [`Recipe`] says all that is done, and the empty one is stock LLVM. Each of the [`edits`] proposes
//! recipes, [`Trials`] compiles them, and the model's `compare` says which is best. The same `apply`
//! builds each trial and the real function, so what was measured is what ships.
//!
//! That happens at two points. Before loops are unrolled, the choice is which arrays to keep from
//! stock LLVM's early pass. All else is chosen once the optimiser is done.

mod advice;
mod edits;
mod plans;
mod recipe;
mod report;
mod search;
mod stored;
mod trials;

pub use stored::note_code;

use crate::config::{Config, Effort};
use crate::llvm::{Change, Function, Module, PassContext, Pipeline, Value, Weak};
use crate::promote::remarks::Advice;
use crate::shield;
use crate::stock::{late, switch, vectors, withheld};
use anyhow::Result;
use recipe::{Job, Recipe};
use trials::{Point, Trials};

/// `level` is that of `-O` in the pipeline that follows, without which there is no trial.
pub fn early(context: &mut PassContext, config: &Config, level: Option<u32>) -> Result<Change> {
    if !vectors::are_allowed(config) || trials::role(context.function()).is_some() {
        return Ok(Change::None);
    }
    let has_trials = level.is_some() && context.function().is_kernel();
    let config = Config {
        effort: if has_trials { config.effort } else { Effort::Forecast },
        ..config.clone()
    };
    let point = Point { pipeline: Pipeline::Default(level.unwrap_or_default()), ..edits::EARLY };
    let mut trials = Trials::new(context, &config, point);
    let withheld = match stored::current(trials.context)? {
        Some(stored) => stored.withhold,
        None => search::best(&mut trials)?.withheld,
    };
    trials.pass_on(&withheld);
    // The late point offers the bound again, and has its own plans.
    let recipe = Recipe { withheld, ..Recipe::STOCK };
    (point.apply)(context, &mut Job { config, recipe: &recipe, advice: &Advice::default() })
}

pub fn late(context: &mut PassContext, config: &Config) -> Result<Change> {
    let tidied = switch::unseal(context).max(withheld::track(context));
    let mut trials = Trials::new(context, config, edits::LATE);
    let replayed = stored::replay(&mut trials)?;
    let is_replayed = replayed.is_some();
    let recipe = replayed.map_or_else(|| search::best(&mut trials), Ok)?;
    let advice = match stored::list(&trials, &recipe) {
        true => Advice::default(),
        false if is_replayed => report::on_replay(&mut trials, &recipe)?,
        false => report::on_choice(&mut trials, &recipe)?,
    };
    let config = trials.config.clone();
    trials::forget_early_choice(context.function());
    stored::forget_code(context.function());
    Ok(tidied.max(edits::apply(context, &mut Job { config, recipe: &recipe, advice: &advice })?))
}

/// At the end of a pipeline. A function that was left to stock LLVM's late pass may since have taken
/// a shape that it gets wrong. If that cannot be repaired, it gets stock's homes from us.
pub fn finish(context: &mut PassContext, config: Option<&Config>) -> Result<Change> {
    let mut change = withheld::stop_tracking(context);
    stored::forget_code(context.function());
    let is_ours = switch::can_release(context.function());
    // Without a valid setting, stock promotion crashes even where it has nothing to do.
    if let Some(config) = config.filter(|_| is_ours) {
        if let Some(repaired) = late::hand_back(context, config)? {
            if repaired != Change::None {
                context.forget_analyses(repaired);
                change = change.max(shield::raise_all(context));
            }
            switch::release(context);
            return Ok(change.max(Change::Instructions));
        }
        if config.leaves_to_stock {
            change = change.max(edits::homes::take_back(context, config)?);
        }
    }
    Ok(change.max(switch::seal(context, context.function())))
}

/// Callees come before the kernels that they are judged with. They go by name, so that their order
/// in the module changes nothing.
pub fn order(module: Module) -> Vec<Weak> {
    let mut functions: Vec<Function> =
        module.functions().filter(|it| !it.is_declaration()).collect();
    functions.sort_by_cached_key(|function| {
        let is_called = function.value().users().any(Value::is_any_call);
        (!is_called, is_called.then(|| function.name()))
    });
    functions.into_iter().map(|function| Weak::new(function.value())).collect()
}
