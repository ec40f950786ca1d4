//! With true 16-bit registers, a `freeze` asks for a uniform value in a scalar register. If a vector
//! instruction made that value, and it is then packed into a dword, the back end drops it.
//!
//! A `freeze` sinks through the bit operations before it, so each such value behind one is moved to a
//! scalar register by hand.

use crate::llvm::{
    Builder, Change, Feature, Opcode, PassContext, Value, backward_slice, forward_slice,
};
use crate::uniformity::Uniformity;

pub fn read_into_scalars(context: &mut PassContext) -> Change {
    let function = context.function();
    if !context.has(Feature::HalfRegisters) || function.has_convergence_tokens() {
        return Change::None;
    }
    let freezes = function.instructions().filter(|i| i.opcode() == Opcode::Freeze);
    let frozen = backward_slice(freezes, |i| lets_freeze_sink(i) && !is_made_in_a_half(context, i));
    let is_at_risk = |&value: &Value| {
        frozen.contains(&value)
            && is_made_in_a_half(context, value)
            && may_be_packed(value)
            && !context.is_divergent(value)
    };
    let halves: Vec<Value> = function.instructions().filter(is_at_risk).collect();
    if halves.is_empty() {
        return Change::None;
    }
    let (builder, uniformity) = (Builder::new(function), Uniformity::of(context));
    for half in halves {
        let users = half.users().filter(|user| frozen.contains(user));
        builder.before(half.next_instruction().expect("a terminator"));
        let bits = builder.module.bit_size(half.ty()) as u32;
        // One element's poison must not reach the other.
        let whole = if half.ty().vector_length().is_some() { builder.freeze(half) } else { half };
        let dword = builder.resize(builder.bitcast(whole, builder.module.int(bits)), 32, false);
        let moved = match uniformity.may_diverge(half) {
            true => builder.opaque(dword, 'v'),
            false => builder.first_lane(dword),
        };
        let moved = builder.bitcast(builder.resize(moved, bits, false), half.ty());
        users.for_each(|user| half.replace_in(user, moved));
    }
    Change::Instructions
}

/// Whether its bits may come to lie beside those of another value.
fn may_be_packed(half: Value) -> bool {
    use Opcode::*;
    let is_shift = |it: Value| it.constant_factor().is_some_and(u64::is_power_of_two);
    let keeps_bits = |it: Value| {
        it.is_cast() || matches!(it.opcode(), Freeze | And | Select | Phi) || is_shift(it)
    };
    let is_high = |part: Value| backward_slice([part], keeps_bits).into_iter().any(is_shift);
    let packs = |user: Value| match user.opcode() {
        Regroup | Or | Xor => true,
        Add => user.operands().any(is_high),
        _ => !keeps_bits(user) && matches!(user.ty().integer_bits(), Some(8 | 16)),
    };
    half.ty().vector_length().is_some()
        || forward_slice([half], keeps_bits).into_iter().flat_map(Value::users).any(packs)
}

fn lets_freeze_sink(instruction: Value) -> bool {
    use Opcode::*;
    matches!(
        instruction.opcode(),
        Freeze
            | BitCast
            | Regroup
            | Select
            | ZExt
            | SExt
            | Trunc
            | And
            | Or
            | Xor
            | Add
            | Sub
            | Arithmetic
    )
}

/// The scalar unit widens narrow integers, but it has no narrow loads and few floats.
fn is_made_in_a_half(context: &PassContext, instruction: Value) -> bool {
    let ty = instruction.ty();
    let is_in_vector_unit = match instruction.opcode() {
        Opcode::Load | Opcode::Call => true,
        Opcode::Arithmetic | Opcode::Select => ty.scalar().integer_bits().is_none(),
        _ => false,
    };
    is_in_vector_unit
        && ty.has_fixed_size()
        && !ty.is_aggregate()
        && matches!(context.module().bit_size(ty), 8 | 16)
}
