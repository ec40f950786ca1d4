//! Notes which member array each indexed access stays in, for the objects that point into themselves.
//!
//! In optimised IR an index without a known bound may reach every field, the self-pointer among them.
//! C and C++ keep a subscript inside its array, but only clang's own output shows the arrays. So a copy
//! of that is inlined, its subscripts are clamped, and the analysis gives each access its bytes. The
//! real accesses then get access groups, and their alloca the range of each. No code changes.

use super::listener::Nobody;
use super::{holders, inline};
use crate::llvm::{
    AccessGroup, Builder, Change, Function, Opcode, PassContext, Sandbox, Shape, Value, Weak,
    backward_slice, forward_slice,
};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::object::{MemoryIntrinsic, Object, limits};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;

const SUBSCRIPT: &str = "wavelift.subscript";

/// For some of the [`accesses`], by their place, the bytes of one alloca that they may touch.
type Reaches = BTreeMap<usize, Range<u32>>;

pub fn note(context: &mut PassContext) -> Result<Change> {
    let allocas = analysis::entry_allocas(context.function());
    let places: Vec<usize> =
        allocas.enumerate().filter(|it| may_hold_own_address(it.1)).map(|it| it.0).collect();
    let instructions = || reached(context.function()).flat_map(Function::instructions);
    if places.is_empty() || !instructions().any(is_member_subscript) {
        return Ok(Change::None);
    }
    let Some(mut copy) = Sandbox::new(context, definitions) else { return Ok(Change::None) };
    let all = reaches(&mut copy, &places)?;
    drop(copy);

    let accesses = accesses(context.function());
    let allocas: Vec<Value> = analysis::entry_allocas(context.function()).collect();
    for (place, reaches) in all {
        let ranges: Vec<(AccessGroup, Range<u32>)> = (joined(reaches.values().cloned().collect()))
            .map(|range| (context.module().new_access_group(), range))
            .collect();
        for (access, reach) in reaches {
            let found = ranges.iter().find(|(_, range)| range.contains(&reach.start));
            accesses[access].add_access_group(found.expect("a range around each").0);
        }
        allocas[place].set_group_ranges(&ranges);
    }
    Ok(Change::Instructions)
}

/// clang calls a constructor by an alias, which only the optimiser resolves.
fn called(call: Value<'_>) -> Option<Function<'_>> {
    let operand = call.is_any_call().then(|| call.operand(call.operand_count() - 1))?;
    call.callee().or(operand.aliased_function()).filter(|it| !it.is_declaration())
}

/// The function, and those that it calls as far down as they are inlined.
fn reached(function: Function<'_>) -> impl Iterator<Item = Function<'_>> {
    let (mut all, mut seen, mut next) = (vec![function], FxHashSet::from_iter([function]), 0);
    for _ in 0..limits::SOURCE_CALL_DEPTH {
        let callers = all[std::mem::replace(&mut next, all.len())..].to_vec();
        let callees = callers.into_iter().flat_map(Function::instructions).filter_map(called);
        all.extend(callees.filter(|&it| seen.insert(it)));
    }
    all.into_iter()
}

fn definitions(function: Function<'_>) -> Option<Vec<Value<'_>>> {
    let (functions, mut all) = (reached(function).collect::<Vec<_>>(), Vec::new());
    let is_reached: FxHashSet<&Function> = functions.iter().collect();
    for &it in &functions {
        let calls =
            it.instructions().filter(|&it| called(it).is_some_and(|it| is_reached.contains(&it)));
        all.extend(calls.map(|call| call.operand(call.operand_count() - 1)));
        all.push(it.value());
        all.extend(CallGraph::own(it).definitions()?);
    }
    Some(all)
}

fn is_access(instruction: Value) -> bool {
    matches!(instruction.opcode(), Opcode::Load | Opcode::Store)
        || MemoryIntrinsic::of(instruction).is_some()
}

/// In the same order in a copy.
fn accesses(function: Function<'_>) -> Vec<Value<'_>> {
    reached(function).flat_map(Function::instructions).filter(|&it| is_access(it)).collect()
}

/// Overlapping ranges share a group, so that it survives when LLVM merges their accesses.
fn joined(mut ranges: Vec<Range<u32>>) -> impl Iterator<Item = Range<u32>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    ranges.into_iter()
}

/// A quick guess for unoptimised code, where each pointer passes through a variable. The type tag shows
/// that the source is C or C++, and that it has not asked for lax rules.
fn may_hold_own_address(alloca: Value) -> bool {
    if !matches!(alloca.allocated_type().shape(), Shape::Struct { .. }) {
        return false;
    }
    let (mut pending, mut seen, mut stores) = (vec![alloca], FxHashSet::default(), Vec::new());
    while let Some(pointer) = pending.pop().filter(|_| seen.len() < limits::TRACED_POINTERS) {
        if pointer.ty().pointer_space().is_none() || !seen.insert(pointer) {
            continue;
        }
        for user in pointer.users() {
            match user.opcode() {
                Opcode::Load => {}
                Opcode::Store if user.operand(0) != pointer => {}
                Opcode::Store if is_pointer_variable(user.operand(1)) => {
                    pending
                        .extend(user.operand(1).users().filter(|it| it.opcode() == Opcode::Load));
                }
                Opcode::Store => stores.push(user),
                _ => pending.push(user),
            }
            if let Some(callee) = called(user) {
                let given = user.operands().zip(callee.parameters());
                pending.extend(given.filter(|it| it.0 == pointer).map(|it| it.1));
            }
        }
    }
    stores.iter().any(|store| store.has_tag("tbaa") && seen.contains(&store.operand(1)))
}

fn is_pointer_variable(address: Value) -> bool {
    let is_cast = address.opcode() == Opcode::AddrSpaceCast;
    let alloca = if is_cast { address.operand(0) } else { address };
    alloca.opcode() == Opcode::Alloca && alloca.allocated_type().pointer_space().is_some()
}

/// The type in which a GEP picks a part, if it does not step over its base.
fn picks_from(gep: Value) -> Option<Shape> {
    let picks = gep.is_instruction()
        && gep.opcode() == Opcode::Gep
        && gep.operand_count() == 3
        && gep.operand(1).as_unsigned() == Some(0);
    picks.then(|| gep.gep_source_type().shape())
}

/// `record.array[i]`, in the form that InstCombine ends. Programs do run past a row of a matrix, and
/// past an array of one element, so those do not count.
fn is_member_subscript(gep: Value) -> bool {
    matches!(picks_from(gep), Some(Shape::Array { length: 2.., .. }))
        && gep.operand(2).ty().integer_bits() >= Some(32)
        && gep.gep_offset().is_some_and(|it| it.in_bounds && !it.terms.is_empty())
        && matches!(picks_from(gep.operand(0)), Some(Shape::Struct { .. }))
}

/// For each of the allocas at those places that the analysis can follow.
fn reaches(copy: &mut PassContext, places: &[usize]) -> Result<Vec<(usize, Reaches)>> {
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
