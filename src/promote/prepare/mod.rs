//! Changes that remove a refusal, so that more objects can be promoted.

pub mod calls;
mod compounds;
mod dry_run;
mod holders;
pub mod inline;
mod listener;
mod normalise;
mod pointer_copies;
mod static_frame;

pub use holders::Prepared;
pub use listener::Listener;

use crate::config::{Config, Scope};
use crate::llvm::PassContext;
use anyhow::Result;
use wavelift_model::Goal;

pub fn run(
    context: &mut PassContext,
    config: &Config,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let mut change = normalise::run(context, config, listener)?;
    if config.goal == Goal::NoScratch && config.scope == Scope::AnyHome {
        change = change.max(inline::free_escaping_objects(context, config, listener)?);
    }
    let prepared = holders::promote(context, config, listener)?;
    if config.goal == Goal::NoScratch && config.scope == Scope::AnyHome {
        change = change.max(calls::run(context, config, listener)?);
    }
    Ok(Prepared { change: change.max(prepared.change), ..prepared })
}
