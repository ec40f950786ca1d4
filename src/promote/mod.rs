//! Gives each private object its cheapest home.
//!
//! A private pointer is an object and a byte offset. [`analysis`] finds the objects and splits them
//! into partitions that no access can tell apart, [`estimate`] states them as a problem, the planner
//! gives each partition a home, and [`rewrite`] turns each access into one to those homes. That is
//! sound because the analysis refuses an object unless it sees every use of its address, so nothing
//! else can reach the bytes.

mod analysis;
mod estimate;
mod object;
mod prepare;
mod remarks;
mod rewrite;
mod trial;

use crate::config::Config;
use crate::llvm::{Change, PassContext};
use anyhow::Result;
use remarks::Reporter;

pub fn run(context: &PassContext, config: &Config) -> Result<Change> {
    let has_home = config.allows_registers || config.allows_lds;
    if !has_home || !context.function().instructions().any(analysis::is_private_alloca) {
        return Ok(Change::None);
    }
    let reporter = Reporter::new(context, config);
    let prepared = prepare::run(context, config, &reporter)?;

    let survey = analysis::survey(context)?;
    let estimate = estimate::of(context, config, survey, prepared.register_bytes);
    let mut plan = wavelift_plan::choose(&estimate.problem);
    if config.trial_codegen {
        plan = trial::best(context, config, &estimate, plan)?;
    }
    if config.checks_plans {
        wavelift_plan::check_pins(&estimate.problem, &plan)?;
    }
    reporter.outcome(&estimate, &plan);
    Ok(prepared.change.max(rewrite::apply(context, config, estimate, &plan)?))
}
