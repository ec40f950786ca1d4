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
pub mod preview;
mod remarks;
mod rewrite;
mod trial;

use crate::config::Config;
use crate::llvm::{Change, PassContext};
use anyhow::Result;
use remarks::{Remarks, Reporter};

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    let has_home = config.allows_registers || config.allows_lds;
    if !has_home || !context.function().instructions().any(analysis::is_private_alloca) {
        return Ok(Change::None);
    }
    let prepared = prepare::run(context, config, &Remarks(config))?;
    let tried = trial::best(context, config, prepared.register_bytes)?;

    let survey = analysis::survey(context)?;
    let estimate = estimate::of(context, config, survey, prepared.register_bytes);
    let plan = tried.unwrap_or_else(|| wavelift_plan::choose(&estimate.problem));
    if config.checks_plans {
        wavelift_plan::check_pins(&estimate.problem, &plan)?;
    }
    Reporter::new(context, config).outcome(&estimate, &plan);
    let rewrite = rewrite::build(context, config, estimate, &plan)?;
    Ok(prepared.change.max(rewrite.finish(context)))
}
