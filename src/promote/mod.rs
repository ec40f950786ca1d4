//! Gives each private object its cheapest home.
//!
//! A private pointer is an object and a byte offset. [`analysis`] finds the objects and splits them
//! into partitions that no access can tell apart, [`estimate`] states them as a problem, the planner
//! gives each partition a home, and [`rewrite`] turns each access into one to those homes. That is
//! sound because the analysis refuses an object unless it sees every use of its address, so nothing
//! else can reach the bytes.

mod analysis;
pub mod early;
mod estimate;
mod judge;
mod object;
mod prepare;
pub mod preview;
mod remarks;
mod rewrite;
mod trial;

pub use judge::is_safe_with_stock;

use crate::config::{Config, opt_out};
use crate::llvm::{Change, PassContext};
use crate::shield;
use anyhow::Result;
use judge::Verdict;
use remarks::{Remarks, Reporter};
use wavelift_model::Bytes;

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    let has_home = config.allows_registers || config.allows_lds;
    let has_objects = context.function().instructions().any(analysis::is_private_alloca);
    let change =
        if has_home && has_objects { judge_and_act(context, config)? } else { Change::None };
    if change != Change::None {
        opt_out::note_promotion(context.function());
    } else if config.defers {
        return Ok(shield::for_vectors(context, Some(config.scope.pass_name())));
    }
    Ok(change)
}

fn judge_and_act(context: &mut PassContext, config: &Config) -> Result<Change> {
    if let Some((config, verdict)) = judge::with_variants(context, config)? {
        return promote(context, &config, verdict);
    }
    match judge::verdict(context, config)? {
        Verdict::LeaveToStock => leave(context, config),
        verdict => promote(context, config, verdict),
    }
}

fn leave(context: &PassContext, config: &Config) -> Result<Change> {
    let reporter = Reporter::new(context, config);
    // A pin that is not honoured gets a warning, which needs no listener.
    let has_pins =
        context.function().instructions().any(|i| i.intrinsic() == Some("var.annotation"));
    if reporter.has_listener || has_pins {
        let estimate = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO);
        reporter.left_to_stock(&estimate, &wavelift_plan::choices(&estimate.problem).as_stock);
    }
    Ok(Change::None)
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
