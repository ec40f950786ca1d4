//! Changes that remove a refusal, so that more objects can be promoted.

pub mod calls;
mod compounds;
pub mod copy;
mod dry_run;
mod fields;
mod holders;
pub mod inline;
mod listener;
mod normalise;
mod pointer_copies;
mod static_frame;

pub use holders::Prepared;
pub use listener::{Listener, Nobody};

use crate::config::{Config, Scope};
use crate::llvm::{Change, PassContext};
use anyhow::Result;
use wavelift_model::Goal;

pub fn run(
    context: &mut PassContext,
    config: &Config,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let later = |copy: &mut PassContext| follow_addresses(copy, config, &Nobody).map(drop);
    let change = normalise::run(context, config, listener, later)?;
    let prepared = follow_addresses(context, config, listener)?;
    Ok(Prepared { change: change.max(prepared.change), ..prepared })
}

/// Into callees, and into the objects that hold them.
fn follow_addresses(
    context: &mut PassContext,
    config: &Config,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let mut change = Change::None;
    if config.goal == Goal::NoScratch && config.scope == Scope::AnyHome {
        change = change.max(inline::free_escaping_objects(context, config, listener)?);
    }
    let prepared = holders::promote(context, config, listener)?;
    if (config.goal == Goal::NoScratch || config.tries_variants) && config.scope == Scope::AnyHome {
        change = change.max(calls::run(context, config, listener)?);
    }
    Ok(Prepared { change: change.max(prepared.change), ..prepared })
}
