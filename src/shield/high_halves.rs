//! With true 16-bit registers, the back end joins a high half to a dword by an `or` of the two high
//! halves. A scalar register has no halves, so it reads the low one.
//!
//! Behind empty inline assembly, the shifted value is a whole dword.

use super::opaque;
use crate::llvm::{Change, Feature, Opcode, PassContext, Value, backward_slice};

pub fn hide(context: &mut PassContext) -> Change {
    if !context.has(Feature::HalfRegisters) {
        return Change::None;
    }
    let function = context.function();
    // Where no bits overlap, each of these becomes an `or`.
    let joins = (function.instructions())
        .filter(|i| matches!(i.opcode(), Opcode::Or | Opcode::Add | Opcode::Xor));
    let is_at_risk = |&(join, at): &(Value, u32)| {
        let (half, other) = (join.operand(at), join.operand(1 - at));
        may_be_high_half(half)
            && !other.is_constant()
            && context.is_divergent(half)
            && !context.is_divergent(other)
    };
    let operands = joins.flat_map(|join| [(join, 0), (join, 1)]);
    opaque::hide_as_divergent(
        context,
        operands.filter(is_at_risk).chain(uniform_bytes(context)).collect(),
    )
}

/// A divergent vector of bytes is packed by the same `or`. These are its uniform parts.
fn uniform_bytes(context: &PassContext) -> impl Iterator<Item = (Value<'_>, u32)> {
    let is_of_bytes = |value: Value| value.ty().scalar().integer_bits() == Some(8);
    let is_packed = move |&i: &Value| {
        i.opcode() == Opcode::Regroup
            && is_of_bytes(i)
            && i.ty().vector_length().is_some()
            && i.operand_count() > 1
            && context.is_divergent(i)
    };
    let is_uniform = move |&(vector, at): &(Value, u32)| {
        let part = vector.operand(at);
        is_of_bytes(part) && !part.is_constant() && !context.is_divergent(part)
    };
    let vectors = context.function().instructions().filter(is_packed);
    vectors.flat_map(|vector| [(vector, 0), (vector, 1)]).filter(is_uniform)
}

fn may_be_high_half(value: Value) -> bool {
    let sources =
        backward_slice([value], |it| matches!(it.opcode(), Opcode::ZExt | Opcode::Freeze));
    sources.into_iter().any(|source| match source.opcode() {
        Opcode::BitCast => source.operand(0).ty().vector_length().is_some(),
        Opcode::Arithmetic => [Some(1 << 16), Some(1 << 48)].contains(&source.constant_factor()),
        _ => false,
    })
}
