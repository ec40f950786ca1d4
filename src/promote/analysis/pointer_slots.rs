//! Keeps partitions that hold only pointers typed as pointers.
//!
//! A pointer that passes through an integer loses its provenance, and some address spaces forbid
//! the cast. Splitting has put each dword of a pointer in a partition of its own. Where every access
//! treats those partitions as one pointer, the first takes the others over.

use crate::llvm::{Module, Type, Value};
use crate::promote::object::{
    Access, Extent, MemoryIntrinsic, Object, Reason, Refusal, Slice, layout,
};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use wavelift_plan::PartitionId;

/// A pointer type, and the partition that holds each of its dwords.
struct PointerSlot {
    ty: Type,
    partitions: Vec<PartitionId>,
    is_valid: bool,
    is_copied_in: bool,
    is_copied_out: bool,
}

/// The accesses, by instruction and operand.
type Sides<'a, 'ir> = FxHashMap<(Value<'ir>, u32), &'a Access<'ir>>;

/// The partitions of the first `words` slices, if those are whole dwords, one after another.
fn dword_partitions(slices: &[Slice], words: usize) -> Option<Vec<PartitionId>> {
    let run = slices.get(..words)?;
    let is_next_dword = |(word, slice): (u32, &Slice)| {
        (slice.at, slice.bytes, slice.byte) == (run[0].at + 4 * word, 4, Some(0))
            && slice.slots == run[0].slots
    };
    (0..).zip(run).all(is_next_dword).then(|| run.iter().map(|slice| slice.partition).collect())
}

pub fn retype<'ir>(
    module: Module<'ir>,
    object: &mut Object<'ir>,
    may_merge: bool,
) -> Result<(), Refusal<'ir>> {
    let pointers: Vec<_> = object.accesses.iter().map(|a| layout::pointers_in(module, a)).collect();
    if pointers.iter().all(Vec::is_empty) {
        return Ok(());
    }
    if may_merge && !object.is_volatile {
        let slots = find(module, object, &pointers);
        merge(object, &slots);
    }
    check_non_integral(module, object, &pointers)
}

fn find(module: Module, object: &Object, pointers: &[Vec<(u32, Type)>]) -> Vec<PointerSlot> {
    let mut slots: Vec<PointerSlot> = Vec::new();
    let mut owners: IndexVec<PartitionId, Option<usize>> =
        index_vec![None; object.partitions.len()];
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        for &(at, ty) in pointers {
            let from = access.slices.partition_point(|slice| slice.at < at);
            let words = module.store_size(ty).div_ceil(4) as usize;
            if let Some(partitions) = dword_partitions(&access.slices[from..], words)
                && partitions.is_sorted_by(|a, b| a < b)
                && partitions.iter().all(|&partition| owners[partition].is_none())
            {
                partitions.iter().for_each(|&partition| owners[partition] = Some(slots.len()));
                let (is_copied_in, is_copied_out) = (false, false);
                slots.push(PointerSlot {
                    ty,
                    partitions,
                    is_valid: true,
                    is_copied_in,
                    is_copied_out,
                });
            }
        }
    }
    let sides: Sides = object.accesses.iter().map(|a| ((a.instruction, a.operand), a)).collect();
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        let mut next = 0;
        while let Some(slice) = access.slices.get(next) {
            let mut taken = 1;
            if let Some(slot) = owners[slice.partition].map(|owner| &mut slots[owner]) {
                let found = pointers.binary_search_by_key(&slice.at, |&(at, _)| at);
                let has_its_type = !matches!(access.extent, Extent::Typed(_))
                    || found.is_ok_and(|leaf| pointers[leaf].1 == slot.ty);
                let is_copy = matches!(
                    MemoryIntrinsic::of(access.instruction),
                    Some(MemoryIntrinsic::Copy | MemoryIntrinsic::Move)
                );
                if is_copy && !stays_in_partition(&sides, access, slice) {
                    slot.is_copied_in |= access.writes;
                    slot.is_copied_out |= !access.writes;
                }
                let partitions = dword_partitions(&access.slices[next..], slot.partitions.len());
                if has_its_type && partitions.as_ref() == Some(&slot.partitions) {
                    taken = slot.partitions.len();
                } else {
                    slot.is_valid = false;
                }
            }
            next += taken;
        }
    }
    // Bytes that only pass through need not be a pointer, and one that is poison would spoil it.
    slots.retain(|c| c.is_valid && !(c.is_copied_in && c.is_copied_out));
    slots
}

/// Whether the other side of a copy has these bytes in the same partition.
fn stays_in_partition<'ir>(sides: &Sides<'_, 'ir>, copy: &Access<'ir>, slice: &Slice) -> bool {
    sides.get(&(copy.instruction, 1 - copy.operand)).is_some_and(|other| {
        let found = other.slices.binary_search_by_key(&slice.at, |slice| slice.at);
        found.is_ok_and(|found| other.slices[found].partition == slice.partition)
    })
}

fn merge<'ir>(object: &mut Object<'ir>, slots: &[PointerSlot]) {
    let mut is_absorbed: IndexVec<PartitionId, bool> = index_vec![false; object.partitions.len()];
    for PointerSlot { ty, partitions, .. } in slots {
        let head = &mut object.partitions[partitions[0]];
        (head.pointer, head.slot_bytes) = (Some(*ty), 4 * partitions.len() as u32);
        partitions[1..].iter().for_each(|&partition| is_absorbed[partition] = true);
    }
    let numbers: IndexVec<PartitionId, usize> = (is_absorbed.iter())
        .scan(0, |kept, &absorbed| Some(std::mem::replace(kept, *kept + usize::from(!absorbed))))
        .collect();
    for access in &mut object.accesses {
        access.slices.retain(|slice| !is_absorbed[slice.partition]);
        for slice in &mut access.slices {
            let partition = &object.partitions[slice.partition];
            slice.bytes =
                if partition.pointer.is_some() { partition.slot_bytes } else { slice.bytes };
            slice.partition = PartitionId::new(numbers[slice.partition]);
        }
    }
    let mut absorbed = is_absorbed.into_iter();
    object.partitions.retain(|_| absorbed.next() == Some(false));
}

/// Refuses an object in which a non-integral pointer could meet an integer.
fn check_non_integral<'ir>(
    module: Module<'ir>,
    object: &Object<'ir>,
    pointers: &[Vec<(u32, Type)>],
) -> Result<(), Refusal<'ir>> {
    let is_non_integral = |&(_, ty): &(u32, Type)| module.is_non_integral(ty);
    if !pointers.iter().flatten().any(is_non_integral) {
        return Ok(());
    }
    for (access, pointers) in object.accesses.iter().zip(pointers) {
        let is_in_pointer_slot = |&(at, ty): &(u32, Type)| {
            let found = access.slices.binary_search_by_key(&at, |slice| slice.at);
            found.is_ok_and(|slice| {
                object.partitions[access.slices[slice].partition].pointer == Some(ty)
            })
        };
        let is_safe = match MemoryIntrinsic::of(access.instruction) {
            None => pointers.iter().filter(|leaf| is_non_integral(leaf)).all(is_in_pointer_slot),
            Some(MemoryIntrinsic::Fill) => access.instruction.operand(1).as_signed() == Some(0),
            Some(MemoryIntrinsic::Copy | MemoryIntrinsic::Move) => false,
        };
        if !is_safe {
            return Err(Reason::NonIntegralPointer.at(access.instruction));
        }
    }
    Ok(())
}
