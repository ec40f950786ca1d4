//! Changes that remove a refusal, so that more objects can be promoted.

mod arguments;
pub mod calls;
mod compounds;
pub mod copy;
mod dry_run;
mod fields;
mod flags;
pub mod foreign;
mod guards;
mod holders;
pub mod inline;
mod listener;
pub mod member_arrays;
mod normalise;
mod pointer_copies;
mod static_frame;

pub use holders::{Prepared, holds_an_address};
pub use listener::{Listener, Nobody};
pub use normalise::may_split_fields;

use crate::config::{Config, Scope};
use crate::llvm::{Change, PassContext};
use crate::promote::analysis;
use anyhow::Result;

/// Those that may cost time, and so are part of a recipe. The others are made wherever they free an
/// object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Preparations {
    pub splits_fields: bool,
    pub makes_variants: bool,
    pub inlines: bool,
    pub guards_stacks: bool,
    pub packs_flags: bool,
}

impl Preparations {
    pub const PLAIN: Self = Self {
        splits_fields: false,
        makes_variants: false,
        inlines: false,
        guards_stacks: false,
        packs_flags: false,
    };
    /// All that can free an object.
    pub const ALL: Self =
        Self { splits_fields: true, makes_variants: true, inlines: true, ..Self::PLAIN };
}

pub fn run(
    context: &mut PassContext,
    config: &Config,
    wanted: Preparations,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let later = |copy: &mut PassContext| follow_addresses(copy, config, wanted, &Nobody).map(drop);
    let mut change = normalise::run(context, config, wanted.splits_fields, listener, later)?;
    let prepared = follow_addresses(context, config, wanted, listener)?;
    if wanted.packs_flags {
        change = change.max(flags::run(context, listener)?);
    }
    if wanted.guards_stacks {
        change = change.max(guards::run(context, listener)?);
    }
    Ok(Prepared { change: change.max(prepared.change), ..prepared })
}

/// Those of guards and packing that would change an object, each as a set by itself.
pub fn reshapings(context: &PassContext) -> Result<Vec<Preparations>> {
    let objects = analysis::survey(context)?.objects;
    let guards_stacks = objects.iter().any(|it| guards::applies_to(context, it));
    let packs_flags = objects.iter().any(|it| flags::packing(context, it).is_some());
    let plain = Preparations::PLAIN;
    let sets = [Preparations { guards_stacks, ..plain }, Preparations { packs_flags, ..plain }];
    Ok(sets.into_iter().filter(|&it| it != plain).collect())
}

/// Into callees, and into the objects that hold them.
fn follow_addresses(
    context: &mut PassContext,
    config: &Config,
    wanted: Preparations,
    listener: &dyn Listener,
) -> Result<Prepared> {
    let mut change = Change::None;
    if wanted.inlines && config.scope == Scope::AnyHome {
        change = change.max(inline::free_escaping_objects(context, config, listener)?);
    }
    let prepared = holders::promote(context, config, listener)?;
    if config.scope == Scope::AnyHome {
        change = change.max(foreign::run(context, config, listener)?);
        change = change.max(arguments::run(context, listener)?);
    }
    if wanted.makes_variants && config.scope == Scope::AnyHome {
        change = change.max(calls::run(context, config, listener)?);
    }
    Ok(Prepared { change: change.max(prepared.change), ..prepared })
}
