//! Finds the partitions in which each byte only ever receives one constant.
//!
//! A read of such a byte gives that constant or, before the first write, nothing defined. So the
//! constant is a right answer to every read, wherever the writes are.

use crate::llvm::{Module, Opcode, Value};
use crate::promote::object::{Access, MemoryIntrinsic, Object, Slice};
use index_vec::IndexVec;
use wavelift_plan::PartitionId;

pub fn find<'ir>(module: Module<'ir>, object: &mut Object<'ir>) {
    let mut contents: IndexVec<PartitionId, Option<Vec<Option<u8>>>> = (object.partitions.iter())
        .map(|partition| {
            (partition.pointer.is_none() && !object.is_volatile)
                .then(|| vec![None; 4 * partition.slots as usize])
        })
        .collect();
    for access in object.accesses.iter().filter(|access| access.writes) {
        for slice in &access.slices {
            let bytes = &mut contents[slice.partition];
            if bytes.as_mut().is_some_and(|bytes| record(module, access, slice, bytes).is_none()) {
                *bytes = None;
            }
        }
    }
    for (partition, bytes) in object.partitions.iter_mut().zip(contents) {
        let word = |bytes: &[Option<u8>]| {
            bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(byte.unwrap_or(0)))
        };
        partition.constant = bytes.map(|bytes| bytes.chunks(4).map(word).collect());
    }
}

/// Adds what a slice writes to a partition's bytes. `None` if it is not constant, or disagrees.
fn record(module: Module, access: &Access, slice: &Slice, bytes: &mut [Option<u8>]) -> Option<()> {
    let byte = slice.byte.filter(|_| slice.slots.count == 1)?;
    let first = 4 * slice.slots.first as usize + byte as usize;
    for (at, known) in (slice.at..slice.at + slice.bytes).zip(&mut bytes[first..]) {
        let written = written_byte(module, access, at)?;
        if !written.is_undef() {
            let written = written.as_unsigned()? as u8;
            (*known.get_or_insert(written) == written).then_some(())?;
        }
    }
    Some(())
}

fn written_byte<'ir>(module: Module<'ir>, access: &Access<'ir>, at: u32) -> Option<Value<'ir>> {
    let (instruction, byte) = (access.instruction, module.int(8));
    if instruction.opcode() == Opcode::Store {
        return module.read_constant(instruction.operand(0), byte, at);
    }
    match MemoryIntrinsic::of(instruction)? {
        MemoryIntrinsic::Fill => Some(instruction.operand(1)),
        MemoryIntrinsic::Copy | MemoryIntrinsic::Move => {
            module.read_through(instruction.operand(1), byte, at)
        }
    }
}
