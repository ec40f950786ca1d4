//! How kernels are launched: finds the sizes in host code, bounds kernels by them, and tells of the
//! spills that come from having no bound.

mod bound;
mod host;
mod previews;
mod remarks;
mod spills;

pub use host::find;

use crate::config::Config;
use crate::llvm::{Change, PassContext};
use anyhow::Result;
use previews::Previews;

/// Runs just before promotion. Only then do the pressure and the objects show what a bound is
/// worth, and all that depends on it is still to come: the plan, the attributor and the allocator.
pub fn settle_bound(context: &mut PassContext, config: &mut Config) -> Result<Change> {
    if !context.function().is_kernel() {
        return Ok(Change::None);
    }
    let mut previews = Previews::default();
    let change = bound::apply(context, config, &mut previews)?;
    if context.wants_remarks(config.scope.pass_name()) {
        spills::report(context, config, &mut previews)?;
    }
    Ok(change)
}
