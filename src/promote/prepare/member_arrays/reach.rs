//! Finds, on a copy, the bytes of an object that each subscripted access may touch.

use super::source::{accesses, called, is_access, is_member_subscript, picks_from, reached};
use crate::llvm::{
    Builder, Change, Function, Opcode, PassContext, Shape, Value, Weak, backward_slice,
    forward_slice,
};
use crate::promote::analysis;
use crate::promote::object::{MemoryIntrinsic, Object, limits};
use crate::promote::prepare::listener::Nobody;
use crate::promote::prepare::{holders, inline};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;

const SUBSCRIPT: &str = "wavelift.subscript";

/// For some of the [`accesses`], by their place, the bytes of one alloca that they may touch.
pub type Reaches = BTreeMap<usize, Range<u32>>;

/// For each of the allocas at those places that the analysis can follow.
pub fn of_allocas(copy: &mut PassContext, places: &[usize]) -> Result<Vec<(usize, Reaches)>> {
    let allocas: Vec<Weak> = analysis::entry_allocas(copy.function()).map(Weak::new).collect();
    for (place, access) in accesses(copy.function()).into_iter().enumerate() {
        access.set_label(place);
    }
    let builder = Builder::new(copy.function());
    let subscripts = reached(copy.function()).flat_map(Function::instructions);
    subscripts.filter(|&it| is_member_subscript(it)).for_each(|it| builder.tag(it, SUBSCRIPT));
    drop(builder);

    flatten(copy)?;
    let mut subscripted: FxHashSet<usize> =
        clamp_subscripts(copy).into_iter().filter_map(Value::label).collect();
    copy.forget_analyses(Change::Instructions);
    for _ in 1..limits::ROUNDS {
        let cells = analysis::cells(copy)?;
        // The survey will not see these, and the same source may index an array elsewhere.
        let all = cells.iter().flat_map(|cell| cell.loads.iter().chain(&cell.stores));
        all.filter_map(|it| it.label()).for_each(|it| _ = subscripted.remove(&it));
        if cells.is_empty() || !holders::promote_cells(copy, &Nobody)? {
            break;
        }
    }
    let objects = analysis::survey(copy)?.objects;
    let of_alloca = |&place: &usize| {
        let alloca = allocas[place].get(copy)?;
        let is_alone = |it: &&Object| matches!(&it.members[..], [one] if one.alloca == alloca);
        let object = objects.iter().find(is_alone)?;
        let mut reaches = Reaches::new();
        for access in &object.accesses {
            let (source, starts) = (access.instruction.label()?, access.starts?);
            let first = u32::try_from(starts.first).ok()?;
            let end = u32::try_from(starts.last()).ok()? + access.extent.bytes(copy.module());
            let reach = reaches.entry(source).or_insert(first..end);
            *reach = reach.start.min(first)..reach.end.max(end);
        }
        accesses_beside_copies(object)
            .into_iter()
            .filter_map(Value::label)
            .for_each(|it| _ = reaches.remove(&it));
        reaches.retain(|source, reach| subscripted.contains(source) && reach.start < reach.end);
        Some((place, reaches))
    };
    Ok(places.iter().filter_map(of_alloca).collect())
}

/// Inlines the calls that take a pointer, as far as the limits allow.
fn flatten(copy: &mut PassContext) -> Result<()> {
    for call in reached(copy.function()).flat_map(Function::instructions) {
        if let Some(callee) = called(call) {
            call.set_operand(call.operand_count() - 1, callee.value());
        }
    }
    let most = inline::most_instructions(copy.function());
    for _ in 0..limits::SOURCE_CALL_DEPTH {
        copy.run_passes("sroa")?;
        let can_inline = |it: Function| !it.value().is_interposable() && copy.can_inline(it);
        let takes_pointer = |call: &Value| {
            (0..call.argument_count()).any(|n| call.operand(n).ty().pointer_space().is_some())
        };
        let calls = copy.function().calls_of_definitions().filter(takes_pointer);
        let calls: Vec<Value> = calls.filter(|it| it.callee().is_some_and(can_inline)).collect();
        if calls.is_empty() || !inline::fits(copy.function(), calls.iter().copied(), most) {
            break;
        }
        for call in calls.into_iter().map(Weak::new).collect::<Vec<_>>() {
            copy.inline(&call);
        }
    }
    Ok(())
}

/// Whether an address lies at or after its base, in the same element.
fn is_part(address: Value) -> bool {
    let is_field =
        || address.gep_offset().is_some_and(|it| it.terms.is_empty() && it.constant >= 0);
    match address.opcode() {
        Opcode::Gep => picks_from(address).is_some() || is_field(),
        opcode => opcode == Opcode::AddrSpaceCast,
    }
}

/// Only those whose element is accessed, as the address past the last one may be taken. Gives the accesses.
fn clamp_subscripts(copy: &PassContext) -> Vec<Value<'_>> {
    let (builder, mut accesses) = (Builder::new(copy.function()), Vec::new());
    for gep in copy.function().instructions().filter(|it| it.has_tag(SUBSCRIPT)) {
        let Some(Shape::Array { length, .. }) = picks_from(gep) else { continue };
        let parts = forward_slice([gep], is_part);
        let is_plain = |user: Value| {
            let is_stored = user.opcode() == Opcode::Store && parts.contains(&user.operand(0));
            parts.contains(&user) || is_access(user) && !is_stored
        };
        if parts.iter().flat_map(|it| it.users()).all(is_plain) {
            accesses.extend(parts.iter().flat_map(|it| it.users()).filter(|&it| is_access(it)));
            builder.before(gep);
            gep.set_operand(2, builder.umin(gep.operand(2), length as i64 - 1));
        }
    }
    accesses
}

/// Those of the other variables that are copied from or to. LLVM may drop such a copy, and send them to
/// bytes of the object that were not noted for them.
fn accesses_beside_copies<'ir>(object: &Object<'ir>) -> Vec<Value<'ir>> {
    let alloca = object.members[0].alloca;
    let is_copy =
        |it: &Value| MemoryIntrinsic::of(*it).is_some_and(|it| it != MemoryIntrinsic::Fill);
    let copies = alloca.block().function().instructions().filter(is_copy);
    let is_derived = |it: Value| it.ty().pointer_space().is_some() && it.opcode() != Opcode::Load;
    let bases = backward_slice(copies.flat_map(|it| it.operands().take(2)), is_derived).into_iter();
    let variables = bases.filter(|&it| analysis::is_private_alloca(it) && it != alloca);
    let users = forward_slice(variables, is_derived).into_iter().flat_map(Value::users);
    users.filter(|&it| is_access(it)).collect()
}
