//! Replaces each load, store, copy and fill, in program order.

use super::contents::Contents;
use super::intrinsics::{self, End};
use super::memory::Memory;
use super::registers;
use super::side::{Side, Sides};
use crate::llvm::{Builder, Change, DeadInstructions, Opcode, Value};
use crate::promote::object::{Extent, MemoryIntrinsic};

pub fn rewrite(
    builder: &Builder,
    instructions: &[Value],
    sides: &Sides,
    dead: &mut DeadInstructions,
) -> Change {
    let mut loops = Vec::new();
    for &instruction in instructions {
        let [first, second] = [0, 1].map(|operand| sides.get(&(instruction, operand)).copied());
        let Some(side) = first.or(second) else { continue };
        builder.before(instruction);
        if instruction.opcode() == Opcode::Load {
            dead.replace(instruction, load(builder, instruction, &side));
            continue;
        }
        dead.erase(instruction);
        if instruction.opcode() == Opcode::Store {
            store(builder, instruction, &side);
            continue;
        }
        let has_whole_words =
            side.is_read_in_words && side.access.slices.iter().all(|slice| slice.bytes >= 4);
        let end = |side: Option<_>, operand: u32| match side {
            Some(side) => End::Promoted(side),
            None if MemoryIntrinsic::of(instruction) == Some(MemoryIntrinsic::Fill) => {
                End::Byte(instruction.operand(operand))
            }
            None => End::Foreign(Memory { has_whole_words, ..Memory::of(instruction, operand) }),
        };
        match side.access.extent {
            Extent::Granule(granule) => {
                loops.push((instruction, end(first, 0), end(second, 1), granule))
            }
            _ => intrinsics::unrolled(builder, end(first, 0), end(second, 1)),
        }
    }
    // Last to first, so that splitting a block moves each instruction only once.
    for &(call, to, from, granule) in loops.iter().rev() {
        intrinsics::looped(builder, call, to, from, granule);
    }
    if builder.has_branched() { Change::ControlFlow } else { Change::Instructions }
}

fn load<'ir>(builder: &Builder<'ir>, load: Value<'ir>, side: &Side<'ir>) -> Value<'ir> {
    if load.is_volatile() {
        let (address, alignment) = side.whole_in_lds(builder);
        return builder.load(load.ty(), address, alignment, true);
    }
    side.read(builder).assemble(builder, load.ty())
}

fn store(builder: &Builder, store: Value, side: &Side) {
    if store.is_volatile() {
        let (address, alignment) = side.whole_in_lds(builder);
        return builder.store(builder.freeze(store.operand(0)), address, alignment, true);
    }
    if let Some(vector) =
        side.whole_vector().filter(|v| v.allocated_type() == store.operand(0).ty())
    {
        return registers::write(builder, vector, store.operand(0));
    }
    side.write(builder, &Contents::of(builder, store.operand(0)));
}
