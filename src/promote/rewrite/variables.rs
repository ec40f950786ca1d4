//! What the new homes inherit from their allocas: lifetimes and debug information.

use super::registers;
use super::storage::Storage;
use crate::llvm::{Builder, Value};
use crate::promote::object::{Marker, Object};
use index_vec::IndexSlice;
use rustc_hash::FxHashMap;
use wavelift_plan::PartitionId;

/// A variable that holds bytes of one alloca only.
struct Heir<'ir> {
    variable: Value<'ir>,
    /// From the start of the alloca.
    at: u32,
    /// The bytes from there that it holds without a gap.
    bytes: u32,
    is_tail: bool,
}

pub fn inherit(
    builder: &Builder,
    object: &Object,
    partitions: &IndexSlice<PartitionId, [Storage]>,
) {
    let mut heirs: FxHashMap<Value, Vec<Heir>> = FxHashMap::default();
    for (partition, storage) in object.partitions.iter().zip(partitions) {
        let in_registers = storage.variables().into_iter().map(|held| (held, false));
        for ((variable, slots), is_tail) in in_registers.chain(storage.tail().map(|it| (it, true)))
        {
            let [first, last] =
                [slots.start, slots.end - 1].map(|n| object.slot_offset(partition, n));
            let member = &object.members[object.member_at(first)];
            let is_dense = partition.period * object.cell_bytes == partition.slot_bytes;
            let bytes = partition.slot_bytes * if is_dense { slots.len() as u32 } else { 1 };
            if member.bytes.contains(&first) && member.bytes.contains(&last) {
                let heir = Heir { variable, at: first - member.bytes.start, bytes, is_tail };
                heirs.entry(member.alloca).or_default().push(heir);
            }
        }
    }
    let heirs_of = |alloca| heirs.get(&alloca).into_iter().flatten();

    // Without this, a value would seem to live from one trip of an outer loop to the next.
    for marker in &object.markers {
        if let Marker::Lifetime { call, alloca } = *marker {
            builder.before(call);
            for heir in heirs_of(alloca) {
                match heir.is_tail {
                    // So that the tails of stacks that live apart share the frame, as the stacks did.
                    true => builder.mark_like(call, heir.variable),
                    false => registers::clear(builder, heir.variable),
                }
            }
        }
    }
    for member in &object.members {
        for source in member.alloca.variables() {
            heirs_of(member.alloca)
                .for_each(|h| source.declare_fragment(h.variable, h.at, h.bytes, h.is_tail));
        }
        member.alloca.forget_variables();
    }
}
