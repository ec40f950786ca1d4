//! LLVM lifts an insert into a vector out of the branch that guards its index, and selects between
//! the new vector and the old. An indirect write past the end then overwrites another register.

use super::indexing;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value, backward_slice};

pub fn clamp_inserts(context: &mut PassContext) -> Change {
    let mut inserts = indexing::indirect_accesses(context);
    inserts.retain(|&(access, _)| !access.is_extract_element());
    if inserts.is_empty() {
        return Change::None;
    }
    let is_choice = |i: &Value| i.opcode() == Opcode::Select && i.ty().vector_length().is_some();
    let arms = context.function().instructions().filter(is_choice).flat_map(Value::operands);
    let chosen = backward_slice(arms, |value| value.element_index().is_some());
    let last = |insert: Value| i64::from(insert.ty().vector_length().expect("a vector")) - 1;
    inserts.retain(|&(insert, operand)| {
        let bounds = || context.bounds(insert.operand(operand), insert);
        chosen.contains(&insert)
            && !context.is_divergent_use(insert, operand)
            && (bounds().low < 0 || bounds().high > last(insert))
    });
    if inserts.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    for (insert, operand) in inserts {
        builder.before(insert);
        let index = builder.resize(insert.operand(operand), 32, false);
        insert.set_element_index(builder.umin(builder.freeze(index), last(insert)));
    }
    Change::Instructions
}
