//! Finds the partitions in which each byte only ever receives one constant.
//!
//! A read of such a byte gives that constant or, before the first write, nothing defined. So the
//! constant is a right answer to every read, wherever the writes are.

use crate::llvm::{Module, Opcode, Type, Value, space};
use crate::promote::object::{Access, MemoryIntrinsic, Object, Slice};
use index_vec::IndexVec;
use wavelift_plan::PartitionId;

/// What each part of a partition receives, if anything: its bytes, or else its pointers.
type Parts<'ir> = Vec<Option<Value<'ir>>>;

pub fn find<'ir>(module: Module<'ir>, object: &mut Object<'ir>) {
    let mut contents: IndexVec<PartitionId, Option<Parts>> = (object.partitions.iter())
        .map(|partition| {
            let parts = partition.slots * if partition.pointer.is_some() { 1 } else { 4 };
            (!object.is_volatile && partition.pointer.is_none_or(is_global))
                .then(|| vec![None; parts as usize])
        })
        .collect();
    for access in object.accesses.iter().filter(|access| access.writes) {
        for slice in &access.slices {
            let (parts, pointer) =
                (&mut contents[slice.partition], object.partitions[slice.partition].pointer);
            if parts
                .as_mut()
                .is_some_and(|parts| record(module, access, slice, pointer, parts).is_none())
            {
                *parts = None;
            }
        }
    }
    let word = |bytes: &[Option<Value>]| {
        let bytes = bytes.iter().map(|byte| byte.and_then(Value::as_unsigned).unwrap_or(0));
        module.int(32).constant(bytes.rev().fold(0, |word, byte| word << 8 | byte as i64))
    };
    for (partition, parts) in object.partitions.iter_mut().zip(contents) {
        partition.constant = parts.map(|parts| match partition.pointer {
            Some(ty) => parts.into_iter().map(|pointer| pointer.unwrap_or(ty.zero())).collect(),
            None => parts.chunks(4).map(word).collect(),
        });
    }
}

/// Adds what a slice writes to a partition's parts. `None` if it is not constant, or disagrees.
fn record<'ir>(
    module: Module<'ir>,
    access: &Access<'ir>,
    slice: &Slice,
    pointer: Option<Type>,
    parts: &mut Parts<'ir>,
) -> Option<()> {
    let byte = slice.byte.filter(|_| slice.slots.count == 1)?;
    let slot = slice.slots.first as usize;
    let (ty, first, count) = match pointer {
        Some(ty) => (ty, slot, 1),
        None => (module.int(8), 4 * slot + byte as usize, slice.bytes),
    };
    for (at, known) in (slice.at..slice.at + count).zip(&mut parts[first..]) {
        let written = written(module, access, ty, at)?;
        if !written.is_undef() {
            let is_data = if pointer.is_some() {
                is_relocatable(written)
            } else {
                written.as_unsigned().is_some()
            };
            (is_data && *known.get_or_insert(written) == written).then_some(())?;
        }
    }
    Some(())
}

fn is_global(pointer: Type) -> bool {
    matches!(pointer.pointer_space(), Some(space::FLAT | space::GLOBAL | space::CONSTANT))
}

/// Whether the loader can put a constant pointer in a table. It knows no address in LDS or scratch.
fn is_relocatable(pointer: Value) -> bool {
    let is_step = |at: &Value| matches!(at.opcode(), Opcode::Gep | Opcode::AddrSpaceCast);
    let mut chain = std::iter::successors(Some(pointer), |at| is_step(at).then(|| at.operand(0)));
    chain.all(|at| {
        let is_known = match at.opcode() {
            Opcode::Gep => at.operands().skip(1).all(|index| index.as_signed().is_some()),
            _ => is_step(&at) || at.is_null() || at.is_global_variable(),
        };
        is_known && is_global(at.ty())
    })
}

fn written<'ir>(
    module: Module<'ir>,
    access: &Access<'ir>,
    ty: Type,
    at: u32,
) -> Option<Value<'ir>> {
    let instruction = access.instruction;
    if instruction.opcode() == Opcode::Store {
        return module.read_constant(instruction.operand(0), ty, at);
    }
    let source = instruction.operand(1);
    match MemoryIntrinsic::of(instruction)? {
        MemoryIntrinsic::Fill if source.ty() == ty => Some(source),
        MemoryIntrinsic::Fill => (source.as_unsigned() == Some(0)).then(|| ty.zero()),
        MemoryIntrinsic::Copy | MemoryIntrinsic::Move => module.read_through(source, ty, at),
    }
}
