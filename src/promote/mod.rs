//! Gives each private object its cheapest home.
//!
//! A private pointer is an object and a byte offset. [`analyse`] finds the objects and splits them
//! into pieces that no access can tell apart, [`plan`] gives each piece a home, and [`rewrite`]
//! turns each access into one to those homes. That is sound because the analysis refuses an object
//! unless it sees every use of its address, so nothing else can reach the bytes.

mod analyse;
mod describe;
mod holders;
mod inline;
mod layout;
mod limits;
mod model;
mod offsets;
mod plan;
mod pointer_vectors;
mod refusal;
mod rehearsal;
mod remarks;
mod rewrite;
mod stock;
mod trial;
mod work_group;

use crate::llvm::{Change, Host};
use crate::options::{Goal, Options};
use analyse::{LdsObstacle, Survey};
use anyhow::Result;
use plan::Problem;
use remarks::Reporter;

pub fn run(host: &Host, options: &Options) -> Result<Change> {
    let has_home = options.registers || options.lds;
    if !has_home || !host.function().instructions().any(analyse::is_private_alloca) {
        return Ok(Change::None);
    }
    let reporter = Reporter::new(host, options);
    let mut change = pointer_vectors::take_apart(host, options)?;
    if options.goal == Goal::NoScratch && options.beyond_registers {
        change = change.max(inline::free_escaping_objects(host, options, &reporter)?);
    }
    let study = Study::of(host, options, Some(&reporter))?;
    let mut plan = plan::choose(&study.problem);
    if options.trial_codegen {
        plan = trial::best(host, &study.problem, plan)?;
    }
    reporter.outcome(&study, &plan);
    Ok(change.max(study.change).max(rewrite::apply(host, study.survey, &plan)))
}

/// A function, analysed to the point where only the choice of homes is left.
struct Study {
    survey: Survey,
    problem: Problem,
    lds_obstacle: Option<LdsObstacle>,
    /// What it took to get there.
    change: Change,
}

impl Study {
    fn of(host: &Host, options: &Options, reporter: Option<&Reporter>) -> Result<Study> {
        let mut change = Change::None;
        let (mut round, mut spent) = (1, 0);
        loop {
            let survey = analyse::survey(host)?;
            let (mut problem, lds_obstacle) = describe::problem(host, &survey, options);
            problem.register_bytes = problem.register_bytes.saturating_sub(spent);
            let study = Study { survey, problem, lds_obstacle, change };
            match holders::plan(&study.survey, &study.problem) {
                Some(plan) if round < limits::ROUNDS => {
                    reporter.inspect(|reporter| reporter.promoted(&study, &plan));
                    spent += plan.register_bytes(&study.problem);
                    change = change.max(rewrite::apply(host, study.survey, &plan));
                    round += 1;
                }
                _ => return Ok(study),
            }
        }
    }
}
