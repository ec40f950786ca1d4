//! Gives the private objects the homes of a plan, or leaves them to stock LLVM.

use crate::choose::plans;
use crate::choose::recipe::{Homes, Job, Recipe};
use crate::choose::trials::{self, Role, Trials};
use crate::config::Config;
use crate::llvm::{Change, PassContext, Value, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::estimate::{self, Estimate};
use crate::promote::object::{Reason, Refusal};
use crate::promote::prepare::{self, Nobody, Preparations};
use crate::promote::remarks::{Remarks, Reporter};
use crate::promote::rewrite;
use crate::shield;
use crate::stock::{late, switch, withheld};
use anyhow::{Result, ensure};
use wavelift_model::{Bytes, Goal};
use wavelift_plan::Outlook;

/// The forecast errs most in kernels of more instructions.
const LARGE_KERNEL: usize = 1000;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let recipes = plans::with_homes(trials, &Recipe::STOCK)?;
    if recipes.is_none() {
        // Without a copy the baseline fails too, which leaves the choice to the forecast.
        let _ = trials.baseline()?;
    }
    Ok(recipes.unwrap_or_default())
}

pub fn untried(trials: &mut Trials) -> Result<Recipe> {
    if trials::role(trials.context.function()) == Some(Role::Stock) {
        return Ok(Recipe::STOCK);
    }
    let Config { goal, leaves_to_stock, .. } = trials.config;
    let frees = goal == Goal::NoScratch;
    let stock = Recipe { selects_for_vectors: frees && leaves_to_stock, ..Recipe::STOCK };
    let preparations = if frees { Preparations::ALL } else { Preparations::PLAIN };
    let base = Recipe { preparations, homes: Homes::Forecast, ..stock.clone() };
    if !leaves_to_stock {
        return Ok(base);
    }
    let Some(recipes) = plans::with_homes(trials, &base)? else { return Ok(base) };
    let is_taken =
        |it: &Recipe| it.plan().is_some_and(|plan| plan.outlook >= enough_untried(trials));
    Ok(recipes.into_iter().find(is_taken).unwrap_or(stock))
}

/// How sure of a gain the forecast must be, where no compile can confirm it.
fn enough_untried(trials: &Trials) -> Outlook {
    let function = trials.context.function();
    if trials::role(function) == Some(Role::FirstPlan) {
        Outlook::Possible
    } else if trials.rule().keeps_waves {
        Outlook::Required
    } else if function.is_kernel() {
        let is_large = CallGraph::of(function).instruction_count() > LARGE_KERNEL;
        if is_large { Outlook::Sure } else { Outlook::Likely }
    } else {
        // The forecast does not see what a callee's registers cost its kernels.
        Outlook::Harmless
    }
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let Job { config, recipe, advice } = job;
    let has_objects = analysis::has_objects(context.function());
    match recipe.homes {
        _ if !config.has_a_home() => return Ok(Change::None),
        Homes::Unchosen => return Ok(Change::None),
        // The early pass may have taken a kernel's objects, and its pressure is still of interest.
        _ if !has_objects && !config.leaves_to_stock => return Ok(Change::None),
        _ if !has_objects => return tell_of_leaving(context, job).map(|()| Change::None),
        Homes::Stock if config.leaves_to_stock => {
            if let Some(change) = late::hand_back(context, config)? {
                return tell_of_leaving(context, job).map(|()| change);
            }
        }
        _ => {}
    }
    let is_stock = matches!(recipe.homes, Homes::Stock);
    let out_of_reach = if is_stock { out_of_stocks_reach(context)? } else { Vec::new() };
    let prepared = prepare::run(context, config, recipe.preparations, &Remarks(config))?;
    let mut estimate =
        estimate::of(context, config, analysis::survey(context)?, prepared.register_bytes);
    forget_stock_homes(context, &mut estimate, &out_of_reach);
    // The plan may count on less pressure, and its trial has confirmed that.
    if let Homes::Planned(it) = &recipe.homes
        && it.problem.pressure.len() == estimate.problem.pressure.len()
    {
        estimate.problem.pressure.clone_from(&it.problem.pressure);
    }
    let (problem, reporter) = (&estimate.problem, Reporter::new(context, config));
    let plan = match &recipe.homes {
        Homes::Planned(it)
            if problem.has_objects_of(&it.problem)
                && wavelift_plan::check(problem, &it.plan).is_ok() =>
        {
            it.plan.clone()
        }
        // The analysis is deterministic, but the rest of the module may tell it more.
        Homes::Planned(_) => {
            ensure!(!config.checks_plans, "the plan does not fit '{}'", context.function().name());
            reporter.stale_plan();
            wavelift_plan::as_stock(problem)
        }
        Homes::Stock => wavelift_plan::as_stock(problem),
        _ => wavelift_plan::choose(problem),
    };
    if is_stock
        && config.leaves_to_stock
        && let Some(rest) = late::without_its_share(context, config, &estimate, &plan)
    {
        reporter.promoted(&estimate, &rest);
        let change = rewrite::build(context, config, estimate, &rest)?.finish(context);
        return tell_of_leaving(context, job).map(|()| change.max(prepared.change));
    }
    if config.checks_plans && !is_stock {
        wavelift_plan::check_pins(problem, &plan)?;
    }
    reporter.outcome(&estimate, &plan, advice);
    let change =
        prepared.change.max(rewrite::build(context, config, estimate, &plan)?.finish(context));
    if change != Change::None {
        switch::note_promotion(context.function());
    }
    Ok(change)
}

/// The allocas that only a preparation of ours can free.
fn out_of_stocks_reach(context: &PassContext) -> Result<Vec<Weak>> {
    let is_ours = |it: &Refusal| matches!(it.reason, Reason::Dynamic | Reason::AddressStored);
    let refused = analysis::survey(context)?.refused.into_iter();
    let allocas = refused.filter(|it| it.refusals.iter().any(is_ours)).flat_map(|it| it.allocas);
    Ok(allocas.filter(|&it| !withheld::is_withheld(it)).map(Weak::new).collect())
}

/// Stock LLVM leaves such objects in scratch, so moving them is a change that needs a trial.
fn forget_stock_homes(context: &PassContext, estimate: &mut Estimate, allocas: &[Weak]) {
    let allocas: Vec<Value> = allocas.iter().filter_map(|it| it.get(context)).collect();
    for (object, stated) in estimate.survey.objects.iter().zip(&mut estimate.problem.objects) {
        if object.members.iter().all(|it| allocas.contains(&it.alloca)) {
            stated.stock_home = None;
        }
    }
}

fn tell_of_leaving(context: &PassContext, job: &Job) -> Result<()> {
    let reporter = Reporter::new(context, &job.config);
    // A pin that is not honoured gets a warning, which needs no listener.
    let is_pin = |i: Value| i.intrinsic() == Some("var.annotation");
    if reporter.has_listener || context.function().instructions().any(is_pin) {
        let estimate = estimate::of(context, &job.config, analysis::survey(context)?, Bytes::ZERO);
        reporter.left_to_stock(&estimate, wavelift_plan::as_stock(&estimate.problem), job.advice);
    }
    Ok(())
}

/// Moves what stock LLVM would, and says nothing, as the remarks have told of those homes already.
pub fn take_back(context: &mut PassContext, config: &Config) -> Result<Change> {
    // Promotion has reported a bad annotation.
    let Ok(out_of_reach) = out_of_stocks_reach(context) else { return Ok(Change::None) };
    let prepared = prepare::run(context, config, Preparations::PLAIN, &Nobody)?;
    let mut estimate =
        estimate::of(context, config, analysis::survey(context)?, prepared.register_bytes);
    forget_stock_homes(context, &mut estimate, &out_of_reach);
    let plan = wavelift_plan::as_stock(&estimate.problem);
    let change =
        prepared.change.max(rewrite::build(context, config, estimate, &plan)?.finish(context));
    if change != Change::None {
        switch::note_promotion(context.function());
        return Ok(change.max(shield::raise_all(context)));
    }
    Ok(change)
}
