//! The back end expands a write to a short vector into a comparison of the index with each number.
//! If a uniform index is one bit of a value, it merges two of those into one test of the bit, and so
//! inverts the first.

use super::opaque;
use crate::llvm::{Change, Opcode, PassContext, Value};

pub fn hide_indices(context: &mut PassContext) -> Change {
    let is_at_risk = |&(write, operand): &(Value, u32)| {
        !write.is_extract_element()
            && is_one_bit(context, write.operand(operand), write)
            && !context.is_divergent_use(write, operand)
    };
    let accesses = context.function().instructions().filter_map(|i| Some((i, i.element_index()?)));
    opaque::hide_operands(context, accesses.filter(is_at_risk).collect())
}

fn is_one_bit(context: &PassContext, index: Value, at: Value) -> bool {
    let narrow = if index.is_instruction() && index.is_cast() { index.operand(0) } else { index };
    let is_masked = narrow.opcode() == Opcode::And
        && narrow.operand(1).as_unsigned().is_some_and(u64::is_power_of_two);
    let is_flag = || {
        let bounds = context.bounds(index, at);
        (bounds.low, bounds.high) == (0, 1)
    };
    !index.is_constant() && !index.is_inline_assembly() && (is_masked || is_flag())
}
