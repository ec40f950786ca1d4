//! Gives the copies of stored addresses their types back.
//!
//! LLVM copies a small record as one integer, and clears it with one. The partition would then hold
//! integers, and an address in it would come apart into halves that the analysis cannot follow.

use crate::llvm::{Builder, DeadInstructions, Module, Opcode, PassContext, Type, Value};
use crate::promote::object::{Access, Extent, Object, layout};
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_plan::PartitionId;

/// The pointer that starts in each partition, going by the accesses that name its type.
fn pointer_types(module: Module, holder: &Object) -> FxHashMap<PartitionId, Type> {
    let mut types = FxHashMap::default();
    for access in &holder.accesses {
        for (at, ty) in layout::pointers_in(module, access) {
            let found = access.slices.binary_search_by_key(&at, |slice| slice.at);
            if let Some(found) = found.ok().filter(|_| !module.is_non_integral(ty)) {
                types.entry(access.slices[found].partition).or_insert(ty);
            }
        }
    }
    types
}

/// An access that names no pointer, as pointers and dwords. `None` unless it covers a pointer.
fn pieces(
    module: Module,
    types: &FxHashMap<PartitionId, Type>,
    access: &Access,
) -> Option<Vec<(u32, Type)>> {
    let Extent::Typed(ty) = access.extent else { return None };
    if ty.is_aggregate()
        || ty.scalar().pointer_space().is_some()
        || !module.bit_size(ty.scalar()).is_multiple_of(32)
        || !access.instruction.is_simple_access()
    {
        return None;
    }
    let (mut pieces, mut at, end) = (Vec::new(), 0, module.store_size(ty) as u32);
    while at < end {
        let slice = &access.slices[access.slices.binary_search_by_key(&at, |s| s.at).ok()?];
        let piece = types.get(&slice.partition).copied().unwrap_or(module.int(32));
        pieces.push((at, piece));
        at += module.store_size(piece) as u32;
    }
    (at == end && pieces.iter().any(|(_, ty)| ty.pointer_space().is_some())).then_some(pieces)
}

/// The instructions that it has replaced, if there are any.
pub fn retype(context: &PassContext, holders: &[&Object]) -> Option<DeadInstructions> {
    let (module, builder) = (context.module(), Builder::new(context.function()));
    let (mut dead, mut done) = (DeadInstructions::default(), FxHashSet::default());
    for holder in holders {
        let types = pointer_types(module, holder);
        for access in &holder.accesses {
            let Some(pieces) = pieces(module, &types, access) else { continue };
            let instruction = access.instruction;
            let is_copy = |user: Value| user.opcode() == Opcode::Store && user.is_simple_access();
            let (stores, values): (Vec<Value>, Option<Vec<Value>>) = if access.writes {
                let constant = |&(at, ty): &_| module.read_constant(instruction.operand(0), ty, at);
                (vec![instruction], pieces.iter().map(constant).collect())
            } else if instruction.users().all(is_copy) {
                builder.before(instruction);
                let load = |&(at, ty): &(u32, Type)| {
                    let (address, alignment) = builder.address_within(instruction, at);
                    Some(builder.load(ty, address, alignment, false))
                };
                (instruction.users().collect(), pieces.iter().map(load).collect())
            } else {
                continue;
            };
            let Some(values) = values else { continue };
            for &store in &stores {
                builder.before(store);
                for (&(at, _), &value) in pieces.iter().zip(&values) {
                    let (address, alignment) = builder.address_within(store, at);
                    builder.store(value, address, alignment, false);
                }
            }
            let replaced = stores.into_iter().chain([instruction]);
            replaced.filter(|&old| done.insert(old)).for_each(|old| dead.erase(old));
        }
    }
    (!done.is_empty()).then_some(dead)
}
