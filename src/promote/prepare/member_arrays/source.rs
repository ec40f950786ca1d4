//! Reads code in the form that clang gives it.

use crate::llvm::{Function, Opcode, Shape, Value};
use crate::promote::analysis::CallGraph;
use crate::promote::object::{MemoryIntrinsic, limits};
use rustc_hash::FxHashSet;

/// clang calls a constructor by an alias, which only the optimiser resolves.
pub fn called(call: Value<'_>) -> Option<Function<'_>> {
    let operand = call.is_any_call().then(|| call.operand(call.operand_count() - 1))?;
    call.callee().or(operand.aliased_function()).filter(|it| !it.is_declaration())
}

/// The function, and those that it calls as far down as they are inlined.
pub fn reached(function: Function<'_>) -> impl Iterator<Item = Function<'_>> {
    let (mut all, mut seen, mut next) = (vec![function], FxHashSet::from_iter([function]), 0);
    for _ in 0..limits::SOURCE_CALL_DEPTH {
        let callers = all[std::mem::replace(&mut next, all.len())..].to_vec();
        let callees = callers.into_iter().flat_map(Function::instructions).filter_map(called);
        all.extend(callees.filter(|&it| seen.insert(it)));
    }
    all.into_iter()
}

pub fn definitions(function: Function<'_>) -> Option<Vec<Value<'_>>> {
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

pub fn is_access(instruction: Value) -> bool {
    matches!(instruction.opcode(), Opcode::Load | Opcode::Store)
        || MemoryIntrinsic::of(instruction).is_some()
}

/// In the same order in a copy.
pub fn accesses(function: Function<'_>) -> Vec<Value<'_>> {
    reached(function).flat_map(Function::instructions).filter(|&it| is_access(it)).collect()
}

/// A quick guess for unoptimised code, where each pointer passes through a variable. The type tag shows
/// that the source is C or C++, and that it has not asked for lax rules.
pub fn may_hold_own_address(alloca: Value) -> bool {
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
pub fn picks_from(gep: Value) -> Option<Shape> {
    let picks = gep.is_instruction()
        && gep.opcode() == Opcode::Gep
        && gep.operand_count() == 3
        && gep.operand(1).as_unsigned() == Some(0);
    picks.then(|| gep.gep_source_type().shape())
}

/// `record.array[i]`, which InstCombine does not leave in this form. Programs do run past a row of a matrix, and
/// past an array of one element, so those do not count.
pub fn is_member_subscript(gep: Value) -> bool {
    matches!(picks_from(gep), Some(Shape::Array { length: 2.., .. }))
        && gep.operand(2).ty().integer_bits() >= Some(32)
        && gep.gep_offset().is_some_and(|it| it.in_bounds && !it.terms.is_empty())
        && matches!(picks_from(gep.operand(0)), Some(Shape::Struct { .. }))
}
