//! LLVM lifts an insert into a vector out of the branch that guards its index, and then chooses
//! between the new vector and the old. An indirect write past the end then overwrites another register.

use super::indexing;
use crate::llvm::{Builder, Change, Loop, Opcode, PassContext, Value, backward_slice};
use std::iter::successors;

pub fn clamp_inserts(context: &mut PassContext) -> Change {
    let mut inserts = indexing::indirect_accesses(context);
    inserts.retain(|&(access, _)| !access.is_extract_element());
    if inserts.is_empty() {
        return Change::None;
    }
    let is_choice = |i: &Value| i.opcode() == Opcode::Select && i.ty().vector_length().is_some();
    let arms = context.function().instructions().filter(is_choice).flat_map(Value::operands);
    let arms =
        arms.chain(inserts.iter().map(|&(insert, _)| insert).filter(|&i| is_hoisted(context, i)));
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

/// Whether a phi takes it from inside a loop that it is not in.
fn is_hoisted(context: &PassContext, insert: Value) -> bool {
    let around: Vec<Loop> =
        successors(context.loop_of(insert.block()), |inner| inner.parent()).collect();
    let mut edges = (insert.users().filter(|user| user.opcode() == Opcode::Phi))
        .flat_map(|phi| phi.operands().zip(phi.incoming_blocks()));
    edges.any(|(value, from)| {
        value == insert && context.loop_of(from).is_some_and(|inner| !around.contains(&inner))
    })
}
