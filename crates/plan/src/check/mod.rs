//! Accepts or rejects a plan for a problem, whoever made it. It shares no code with the search, and
//! says nothing of whether the plan is a good one.

mod homes;
mod pins;
mod resources;
mod violation;

pub use pins::check_pins;
pub use violation::Violation;

use crate::plan::Plan;
use crate::problem::Problem;

/// Whether the plan can be carried out, computes the same values, and keeps its budgets and the
/// user's limits.
pub fn check(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    homes::check(problem, plan)?;
    resources::check(problem, plan)
}
