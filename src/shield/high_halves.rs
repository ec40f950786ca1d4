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
    opaque::hide_as_divergent(context, operands.filter(is_at_risk).collect())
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
