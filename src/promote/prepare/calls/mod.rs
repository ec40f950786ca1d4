//! Frees the objects that are passed to calls which stay calls.
//!
//! A call is given a *variant* of its callee: a new internal function, in which a local *stand-in*
//! takes the place of each of the caller's allocas, and a pointer argument is only an offset. So
//! both functions are left with ordinary objects. The stand-in's contents travel [`in_registers`],
//! or else it and the alloca are the same rows [`in_lds`].
//!
//! That is sound if the call is the only way to the object. So the caller must show every other use
//! of its address, and a [`summary`] must show that none of its callees keeps it. The callee itself
//! is never changed, as other functions may call it.

mod crossing;
mod in_lds;
mod in_registers;
mod job;
mod returns;
mod summary;
mod variant;
mod window;

use super::copy;
use super::dry_run::{self, Hopeless};
use super::listener::{Listener, Nobody};
use crate::config::Config;
use crate::llvm::{Change, PassContext, Value};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::object::limits;
use anyhow::Result;
use in_lds::Sharing;
use job::Job;
pub use variant::VARIANT_SUFFIX;

pub fn run(context: &mut PassContext, config: &Config, listener: &dyn Listener) -> Result<Change> {
    if !may_apply(context) || !config.may_add_functions {
        return Ok(Change::None);
    }
    // Each callee is copied for its summary, and again for its variant.
    let fuel = 2 * limits::growth(CallGraph::of(context.function()).instruction_count());
    let config = &copy::config(context, config);
    let cross = |context: &mut PassContext, hopeless: &Hopeless, listener: &dyn Listener| {
        let job = &mut Job::new(config, fuel);
        returns::shorten(job, context, hopeless)?;
        let shortened = job.variants.len();
        let by_value = in_registers::pass(job, context, hopeless, listener)?;
        let sharing = in_lds::share(job, context, hopeless, listener)?;
        job.discard_unused(context, shortened);
        Ok(match sharing {
            Sharing::Nothing => by_value,
            Sharing::Done => true,
            Sharing::Failed => false,
        })
    };
    let all = Hopeless::default();
    let Some(hopeless) = dry_run::attempt(context, config, |copy| cross(copy, &all, &Nobody))?
    else {
        return Ok(Change::None);
    };
    cross(context, &hopeless, listener)?;
    Ok(Change::ControlFlow)
}

/// Whether an address goes to a defined function. Most never do, and a copy is costly.
pub fn may_apply(context: &PassContext) -> bool {
    let is_call = |user: Value| user.callee().is_some_and(|callee| !callee.is_declaration());
    analysis::addresses(context.function()).iter().flat_map(|address| address.users()).any(is_call)
}
