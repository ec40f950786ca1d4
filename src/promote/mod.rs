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
mod frames;
pub mod hand_back;
mod joins;
mod judge;
mod narrow_vectors;
mod object;
mod prepare;
pub mod preview;
mod remarks;
mod rewrite;
mod trial;

use crate::config::{Config, opt_out};
use crate::llvm::{Change, PassContext};
use crate::shield;
use anyhow::Result;
use judge::Verdict;
use remarks::{Remarks, Reporter};
use wavelift_model::{Bytes, Goal};

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    let has_home = config.allows_registers || config.allows_lds;
    let (config, verdict) = match has_home && analysis::has_objects(context.function()) {
        true => judge::decide(context, config).map(|(config, verdict)| (config, Some(verdict)))?,
        false => (config.clone(), None),
    };
    let pass = Some(config.scope.pass_name());
    let change = match verdict {
        None => Change::None,
        Some(Verdict::LeaveToStock) => {
            tell_of_leaving(context, &config)?;
            hand_back::prepare(context, &config, pass)
        }
        Some(verdict) => match promote(context, &config, verdict)? {
            Change::None => Change::None,
            change => {
                opt_out::note_promotion(context.function());
                change.max(shield::frame::after_last_round(context))
            }
        },
    };
    if !config.defers {
        return Ok(change);
    }
    // Stock LLVM's early pass may have made vectors.
    context.forget_analyses(change);
    let change = change.max(shield::for_vectors(context, pass));
    Ok(match config.goal {
        Goal::Speed => change,
        Goal::NoScratch => {
            let change = change.max(narrow_vectors::expand(context, &config));
            let change = change.max(frames::inline(context, &config));
            change.max(joins::select(context, &config))
        }
    })
}

fn tell_of_leaving(context: &PassContext, config: &Config) -> Result<()> {
    let reporter = Reporter::new(context, config);
    // A pin that is not honoured gets a warning, which needs no listener.
    let has_pins =
        context.function().instructions().any(|i| i.intrinsic() == Some("var.annotation"));
    if reporter.has_listener || has_pins {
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
