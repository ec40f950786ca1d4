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
mod summary;
mod variant;
mod window;

use super::dry_run::{self, Hopeless};
use super::listener::{Listener, Nobody};
use crate::config::Config;
use crate::llvm::{Change, Function, PassContext, Value};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::estimate;
use crate::promote::object::limits;
use anyhow::Result;
use in_lds::Sharing;
use job::Job;
use rustc_hash::FxHashSet;
use wavelift_model::Goal;

pub fn run(context: &mut PassContext, config: &Config, listener: &dyn Listener) -> Result<Change> {
    let Some(fuel) = fuel(context, config.goal) else { return Ok(Change::None) };
    // A copy lacks the other kernels' variables, and so cannot tell.
    let allows_lds = config.allows_lds && !estimate::is_lds_laid_out(context);
    let config = &Config { allows_lds, ..config.clone() };
    let cross = |context: &mut PassContext, hopeless: &Hopeless, listener: &dyn Listener| {
        let job = &mut Job::new(config, fuel);
        let by_value = in_registers::pass(job, context, hopeless, listener)?;
        Ok(match in_lds::share(job, context, hopeless, listener)? {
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

/// `None` if no address goes to a callee that is small enough. That is usual, and a copy is costly.
fn fuel(context: &PassContext, goal: Goal) -> Option<usize> {
    let addresses = analysis::addresses(context.function());
    let users = addresses.iter().flat_map(|address| address.users());
    let callees: FxHashSet<Function> = users.filter_map(Value::callee).collect();
    let defined = callees.into_iter().filter(|callee| !callee.is_declaration());
    let least = defined.map(|callee| callee.instructions().count()).min()?;
    // Beside a long callee, the accesses that a variant saves are seldom worth the time to compile it.
    let most = limits::growth(match goal {
        Goal::Speed => 0,
        Goal::NoScratch => CallGraph::of(context.function()).instruction_count(),
    });
    // Each callee is copied for its summary, and again for its variant.
    (least < most).then_some(2 * most)
}
