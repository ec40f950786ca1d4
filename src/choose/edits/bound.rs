//! `-wavelift-launches`: gives a listed kernel the bound of its largest launch.
//!
//! A bound frees registers and LDS, but the back end then takes them at the price of waves, and the
//! runtime rejects any larger launch. So it is never given without a trial.

use crate::choose::plans;
use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::{Trials, Tried};
use crate::config::{self, Effort, Launch, SizeSource};
use crate::llvm::{Change, PassContext, Remark, RemarkKind};
use crate::promote::analysis::CallGraph;
use crate::promote::remarks::Reporter;
use anyhow::Result;
use wavelift_model::{Lanes, Outcome};

/// A bound cannot be taken back, so it waits for a link that may show it to do harm.
pub fn on_offer(trials: &Trials) -> Option<Lanes> {
    let waits = || CallGraph::of(trials.context.function()).waits_for_link();
    trials.config.launch.offered_bound().filter(|_| !waits())
}

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let Some(bound) = on_offer(trials) else { return Ok(Vec::new()) };
    if !may_gain(trials)? {
        return Ok(Vec::new());
    }
    let bare = Recipe { bound: Some(bound), ..Recipe::STOCK };
    let mut recipes = plans::with_homes(trials, &bare)?.unwrap_or_default();
    recipes.push(bare);
    Ok(recipes)
}

fn may_gain(trials: &mut Trials) -> Result<bool> {
    Ok(plans::has_objects(trials)
        || plans::may_spill(trials.context, &trials.config)?
            && trials.baseline()?.map_or(true, |all| !all.iter().all(Outcome::is_free)))
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let Some(bound) = job.recipe.bound else { return Ok(Change::None) };
    config::set_bound(context.function(), bound);
    job.config.launch = Launch::of(context)?;
    Ok(Change::Instructions)
}

/// Says whether a listed kernel gets its bound, and why.
pub fn report(trials: &mut Trials, chosen: &Recipe) -> Result<()> {
    let reporter = Reporter::new(trials.context, &trials.config);
    let launch = &trials.config.launch;
    if let Some(listed) = launch.forbidden_shape() {
        let source = match launch.sizes {
            SizeSource::Required([x, y, z]) => format!("requires a work-group of {x}x{y}x{z}"),
            _ => format!("has a bound of {}", launch.target.group_size),
        };
        reporter.emit(reporter.about_kernel(RemarkKind::Warning, "BoundConflict").text(format!(
            " {source} in its source, which wins, but the launches file has {listed}; such a \
             launch fails at run time"
        )));
    }
    // None is offered in a link either, if the compile has given it.
    if let Some(bound) = launch.offered_bound().filter(|_| reporter.has_listener) {
        let remark = verdict(trials, chosen, bound)?;
        Reporter::new(trials.context, &trials.config).emit(remark);
    }
    Ok(())
}

fn verdict(trials: &mut Trials, chosen: &Recipe, bound: Lanes) -> Result<Remark> {
    // A recipe from the file has had no trial.
    if chosen.bound.is_some() && trials.tried.is_empty() {
        trials.consider(chosen.clone())?;
    }
    let is_tried = trials.tried.iter().any(|it| it.recipe.bound.is_some());
    let stock = if is_tried { trials.baseline()?.ok() } else { None };
    let is_idle = !may_gain(trials)?;
    let reporter = Reporter::new(trials.context, &trials.config);
    let best = trials.best_where(|it| it.recipe.bound.is_some()).zip(stock);
    let (kind, reason) = match &best {
        Some((best, stock)) if chosen.bound.is_some() => {
            let remark = reporter.about_kernel(RemarkKind::Passed, "Bounded");
            return Ok((remark.text(" gets a bound of ").field("Bound", bound))
                .text(" from the launches file, so a larger launch will fail: ")
                .field("Reason", changes(stock, best)));
        }
        Some((best, stock)) if !best.comparison.regressions.is_empty() => {
            let loss = best.comparison.regressions[0].describe();
            (RemarkKind::Missed, format!("it would be hurt ({loss}), as {}", changes(stock, best)))
        }
        _ if !is_idle && on_offer(trials).is_none() => {
            (RemarkKind::Missed, "the time of a function that it calls is not known".into())
        }
        _ if is_idle || trials.config.effort != Effort::Forecast => {
            (RemarkKind::Analysis, "it has nothing to gain".into())
        }
        _ => (RemarkKind::Missed, "it cannot be compiled alone, to learn the effect".into()),
    };
    let remark = reporter.about_kernel(kind, "NotBounded").text(" does not get its bound of ");
    Ok(remark.field("Bound", bound).text(": ").field("Reason", reason))
}

/// At the largest launch.
pub fn changes(stock: &[Outcome], tried: &Tried) -> String {
    let (stock, ours) = stock.iter().zip(&tried.code.outcomes).next_back().expect("a size");
    let rounded = |waves: f64| (waves * 100.0).round() / 100.0;
    let course = |old: f64, new: f64| match old == new {
        true => format!("stays at {old}"),
        false => format!("goes from {old} to {new}"),
    };
    let mut text = format!(
        "scratch {} bytes, occupancy {} waves, and modelled time becomes {:.2} of what it was \
         ({:.2} if scratch hits L1)",
        course(stock.scratch.into(), ours.scratch.into()),
        course(rounded(stock.occupancy), rounded(ours.occupancy)),
        ours.time_ratio(stock),
        ours.time_ratio_if_scratch_hits(stock)
    );
    text.extend(
        tried.recipe.least_waves.map(|it| format!(", with registers capped for {it} waves")),
    );
    text
}
