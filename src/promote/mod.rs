//! Gives each private object its cheapest home.
//!
//! A private pointer is an object and a byte offset. [`analysis`] finds the objects and splits them
//! into partitions that no access can tell apart, [`estimate`] states them as a problem, the planner
//! gives each partition a home, and [`rewrite`] turns each access into one to those homes. That is
//! sound because the analysis refuses an object unless it sees every use of its address, so nothing
//! else can reach the bytes.

pub mod analysis;
pub mod estimate;
mod frames;
mod joins;
mod judge;
mod narrow_vectors;
pub mod object;
pub mod prepare;
pub mod preview;
pub mod remarks;
mod rewrite;
pub mod trial;

use crate::config::Config;
use crate::llvm::{Change, PassContext, Value};
use crate::shield;
use crate::stock::{late, switch, withheld};
use anyhow::Result;
use judge::Verdict;
use remarks::{Remarks, Reporter};
use wavelift_model::{Bytes, Goal};

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    let tidied = switch::unseal(context).max(withheld::track(context));
    let mut change = place_objects(context, config)?;
    context.forget_analyses(change);
    if config.defers && config.goal == Goal::NoScratch {
        for step in [narrow_vectors::expand, frames::inline, joins::select] {
            change = change.max(step(context, config));
        }
    }
    if change == Change::None {
        return Ok(tidied);
    }
    // A pass that is run by name may be the last.
    context.forget_analyses(change);
    Ok(change.max(shield::raise_all(context)))
}

fn place_objects(context: &mut PassContext, config: &Config) -> Result<Change> {
    let has_home = config.allows_registers || config.allows_lds;
    if !has_home || !analysis::has_objects(context.function()) {
        // The early pass may have taken a kernel's objects, and its pressure is still of interest.
        if has_home && config.defers {
            tell_of_leaving(context, config)?;
        }
        return Ok(Change::None);
    }
    let (config, verdict) = judge::decide(context, config)?;
    if matches!(verdict, Verdict::LeaveToStock) {
        let change = late::hand_back(context, &config)?;
        tell_of_leaving(context, &config)?;
        return Ok(change);
    }
    let change = promote(context, &config, verdict)?;
    if change != Change::None {
        switch::note_promotion(context.function());
    }
    Ok(change)
}

fn tell_of_leaving(context: &PassContext, config: &Config) -> Result<()> {
    let reporter = Reporter::new(context, config);
    // A pin that is not honoured gets a warning, which needs no listener.
    let is_pin = |i: Value| i.intrinsic() == Some("var.annotation");
    if reporter.has_listener || context.function().instructions().any(is_pin) {
        let estimate = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO);
        reporter.left_to_stock(&estimate, &wavelift_plan::choices(&estimate.problem).as_stock);
    }
    Ok(())
}

fn promote(context: &mut PassContext, config: &Config, verdict: Verdict) -> Result<Change> {
    let prepared = prepare::run(context, config, &Remarks(config))?;
    let survey = analysis::survey(context)?;
    let estimate = estimate::of(context, config, survey, prepared.register_bytes);
    let problem = &estimate.problem;
    let plan = match verdict {
        // The analysis is deterministic, but the rest of the module may tell it more.
        Verdict::Promote(judged, plan)
            if problem.has_objects_of(&judged) && wavelift_plan::check(problem, &plan).is_ok() =>
        {
            plan
        }
        Verdict::ImitateStock => {
            wavelift_plan::choices(problem).as_stock.strictly_as_stock(problem)
        }
        _ => wavelift_plan::choose(problem),
    };
    if config.checks_plans {
        wavelift_plan::check_pins(problem, &plan)?;
    }
    Reporter::new(context, config).outcome(&estimate, &plan);
    let rewrite = rewrite::build(context, config, estimate, &plan)?;
    Ok(prepared.change.max(rewrite.finish(context)))
}
