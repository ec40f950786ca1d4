//! How kernels are launched: finds the sizes in host code, bounds kernels by them, and tells of the
//! spills that come from having no bound.

mod bound;
mod host;
mod remarks;
mod spills;

pub use host::find;

use crate::config::Config;
use crate::llvm::{Change, PassContext};
use anyhow::Result;

/// Runs just before promotion. Only then do the pressure and the objects show what a bound is
/// worth, and all that depends on it is still to come: the plan, the attributor and the allocator.
pub fn settle_bound(context: &mut PassContext, config: &mut Config) -> Result<Change> {
    if !context.function().is_kernel() {
        return Ok(Change::None);
    }
    let change = bound::apply(context, config)?;
    if context.wants_remarks(config.scope.pass_name()) {
        spills::report(context, config)?;
    }
    Ok(change)
}
