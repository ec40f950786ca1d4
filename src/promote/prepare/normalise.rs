//! Brings the uses of objects into the forms that the analysis knows best, where that frees them.

use super::dry_run::{self, Hopeless};
use super::listener::{Listener, Nobody};
use super::{compounds, fields, pointer_copies, static_frame};
use crate::config::{Config, Effort};
use crate::llvm::{Change, DeadInstructions, Opcode, PassContext, Value, Weak};
use crate::promote::analysis::{self, Survey};
use crate::promote::object::{Object, Reason, layout, limits};
use anyhow::Result;
use rustc_hash::FxHashSet;
use wavelift_model::Goal;

/// The changes that are not always wanted.
#[derive(Clone, Copy)]
struct Allowed {
    splits: bool,
    hoists: bool,
}

/// An object may be free only after the preparations that come `later`.
pub fn run(
    context: &mut PassContext,
    config: &Config,
    splits: bool,
    listener: &dyn Listener,
    later: impl FnOnce(&mut PassContext) -> Result<()>,
) -> Result<Change> {
    // A fixed size has no forecast against stock LLVM's frame.
    let is_judged = context.function().is_kernel() || config.effort != Effort::Forecast;
    let allowed = Allowed { splits, hoists: is_judged || config.goal == Goal::NoScratch };
    if !may_apply(context, allowed)? {
        return Ok(Change::None);
    }
    let all = Hopeless::default();
    let prepare = |copy: &mut PassContext| {
        let is_changed = rounds(copy, allowed, &all, &Nobody)?;
        is_changed.then(|| later(copy)).transpose()?;
        Ok(is_changed)
    };
    let Some(hopeless) = dry_run::attempt(context, config, prepare)? else {
        return Ok(Change::None);
    };
    Ok(if rounds(context, allowed, &hopeless, listener)? {
        Change::ControlFlow
    } else {
        Change::None
    })
}

/// Most functions have nothing of the kind, and a copy is costly.
fn may_apply(context: &PassContext, allowed: Allowed) -> Result<bool> {
    let is_dynamic = |i: Value| analysis::is_private_alloca(i) && i.static_alloca_size().is_none();
    let is_kept = |user: Value| match user.opcode() {
        Opcode::Regroup | Opcode::Store => true,
        _ => user.ty().vector_length().is_some() && user.opcode() != Opcode::Load,
    };
    let addresses = analysis::addresses(context.function());
    let is_kept_in = |&address: &Value| {
        let is_held = |user: Value| user.opcode() != Opcode::Store || user.operand(0) == address;
        address.users().any(|user| is_kept(user) && is_held(user))
    };
    Ok(allowed.hoists && context.function().instructions().any(is_dynamic)
        || addresses.iter().any(is_kept_in)
        || allowed.splits && may_split_fields(context)?)
}

pub fn may_split_fields(context: &PassContext) -> Result<bool> {
    Ok(analysis::addresses(context.function()).into_iter().any(fields::may_choose)
        && analysis::survey(context)?.objects.iter().any(fields::applies_to))
}

/// Whether anything changed. One change may show the need for another.
fn rounds(
    context: &mut PassContext,
    allowed: Allowed,
    hopeless: &Hopeless,
    listener: &dyn Listener,
) -> Result<bool> {
    for round in 0..limits::NORMALISING_ROUNDS {
        let Some((dead, built)) = step(context, allowed, hopeless, listener)? else {
            return Ok(round > 0);
        };
        context.forget_analyses(Change::ControlFlow);
        let orphans = context.erase(dead);
        context.erase_if_dead(built.iter().rev().chain(&orphans));
    }
    Ok(true)
}

/// The old instructions and the new.
fn step(
    context: &PassContext,
    allowed: Allowed,
    hopeless: &Hopeless,
    listener: &dyn Listener,
) -> Result<Option<(DeadInstructions, Vec<Weak>)>> {
    let Survey { order, objects, mut refused } = analysis::survey(context)?;
    let hopeless = hopeless.allocas(context);
    refused.retain(|object| !hopeless.contains(&object.allocas[0]));
    let allocas = refused.iter().flat_map(|object| object.allocas.iter().copied());
    if let Some(dead) =
        static_frame::hoist(context, &order, allocas.filter(|_| allowed.hoists), listener)
    {
        return Ok(Some((dead, Vec::new())));
    }

    let refusals = || refused.iter().flat_map(|object| &object.refusals);
    let stored: FxHashSet<Value> =
        refusals().filter(|r| r.reason == Reason::AddressStored).map(|r| r.at).collect();
    let is_holder = |o: &&Object| o.accesses.iter().any(|a| stored.contains(&a.instruction));
    let holders: Vec<&Object> = objects.iter().filter(is_holder).collect();
    let reads = holders.iter().flat_map(|holder| &holder.accesses).filter(|access| !access.writes);
    let loaded = reads.filter(|read| !layout::pointers_in(context.module(), read).is_empty());
    let seeds = refusals().map(|r| r.at).filter(|at| at.opcode() != Opcode::Load);
    let seeds = seeds.chain(loaded.map(|read| read.instruction)).collect();
    let hopeful = objects.iter().filter(|object| !hopeless.contains(&object.members[0].alloca));
    Ok(compounds::take_apart(context, &order, seeds)
        .or_else(|| Some((pointer_copies::retype(context, &holders)?, Vec::new())))
        .or_else(|| fields::split(context, hopeful.filter(|_| allowed.splits))))
}
