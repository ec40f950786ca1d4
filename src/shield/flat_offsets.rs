//! LLVM may split an address into a step in scratch or LDS, a cast, and a step of the flat pointer.
//! If the first step leads below address 0, the second carries into the aperture, and the access
//! goes astray.
//!
//! With both steps on one side of the cast, they wrap together.

use crate::llvm::{
    Builder, Change, DeadInstructions, Opcode, PassContext, Value, backward_slice, forward_slice,
    space,
};
use rustc_hash::FxHashMap;

const LONGEST_CHAIN: usize = 16;

pub fn join_steps(context: &mut PassContext) -> Change {
    cast_last(context).max(cast_first(context))
}

/// For steps that follow the cast at once. Their accesses can then still be narrowed.
fn cast_last(context: &mut PassContext) -> Change {
    let function = context.function();
    let casts = function.instructions().filter(|&i| may_cast_below_zero(i));
    let chains = forward_slice(casts, is_step);
    if !chains.iter().any(|&value| is_step(value)) {
        return Change::None;
    }
    let builder = Builder::new(function);
    let mut dead = DeadInstructions::default();
    // For each flat pointer: the cast that it comes from, and its address before that.
    let mut narrow: FxHashMap<Value, (Value, Value)> = FxHashMap::default();
    let blocks = function.reverse_post_order().into_iter();
    for flat in blocks.flat_map(|block| block.instructions()).filter(|i| chains.contains(i)) {
        if !is_step(flat) {
            narrow.insert(flat, (flat, flat.operand(0)));
            continue;
        }
        builder.before(flat);
        let (cast, base) = narrow[&flat.operand(0)];
        let address = builder.address(base, offset(&builder, flat));
        narrow.insert(flat, (cast, address));
        dead.replace(flat, builder.cast_like(cast, address));
    }
    drop(builder);
    let orphans = context.erase(dead);
    context.erase_if_dead(&orphans);
    Change::Instructions
}

/// For steps that follow a choice between pointers. The sum is one of integers, since LLVM would
/// move a GEP back in front of the cast.
fn cast_first(context: &mut PassContext) -> Change {
    let instructions = || context.function().instructions();
    let stepped = backward_slice(instructions().filter(|i| i.opcode() == Opcode::Gep), |i| {
        matches!(i.opcode(), Opcode::Gep | Opcode::Select | Opcode::Phi | Opcode::Freeze)
    });
    let casts: Vec<Value> =
        instructions().filter(|&i| stepped.contains(&i) && may_cast_below_zero(i)).collect();
    if casts.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    let mut dead = DeadInstructions::default();
    for cast in casts {
        builder.before(cast);
        let (mut base, mut sum) = (cast.operand(0), builder.word(0));
        // A GEP in unreachable code may be its own operand.
        for _ in 0..LONGEST_CHAIN {
            if may_leave_object(base) {
                (base, sum) = (base.operand(0), builder.add(offset(&builder, base), sum));
            }
        }
        let start = builder.pointer_to_int(builder.cast_like(cast, base), builder.module.int(64));
        let address = builder.add(start, builder.resize(sum, 64, true));
        dead.replace(cast, builder.int_to_pointer(address, cast.ty()));
    }
    drop(builder);
    let orphans = context.erase(dead);
    context.erase_if_dead(&orphans);
    Change::Instructions
}

/// In 32 bits.
fn offset<'ir>(builder: &Builder<'ir>, step: Value<'ir>) -> Value<'ir> {
    let step = step.gep_offset().expect("a step");
    let terms = step
        .terms
        .iter()
        .map(|&(index, scale)| builder.scale(builder.resize(index, 32, true), scale));
    terms.fold(builder.word(step.constant), |sum, term| builder.add(term, sum))
}

fn is_step(value: Value) -> bool {
    value.is_instruction() && value.opcode() == Opcode::Gep && value.gep_offset().is_some()
}

fn may_leave_object(step: Value) -> bool {
    is_step(step) && step.gep_offset().is_some_and(|step| !step.in_bounds && !step.no_unsigned_wrap)
}

fn may_cast_below_zero(cast: Value) -> bool {
    cast.opcode() == Opcode::AddrSpaceCast
        && matches!(cast.operand(0).ty().pointer_space(), Some(space::PRIVATE | space::LDS))
        && may_leave_object(cast.operand(0))
}
