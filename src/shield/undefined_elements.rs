//! A read at a run-time index becomes selects among all of a vector's elements. If one is undefined
//! and the vector comes from another block, the register coalescer can leave a use with no live range,
//! and the scheduler then corrupts its heap.
//!
//! So such a vector starts as zeros.

use crate::llvm::{Change, Opcode, PassContext, Value};
use rustc_hash::FxHashSet;

pub fn fill(context: &mut PassContext) -> Change {
    let is_undefined = |vector: Value| {
        vector.is_undef() || vector.opcode() == Opcode::Freeze && vector.operand(0).is_undef()
    };
    let is_at_risk = |&first: &Value| {
        first.written_element().is_some()
            && is_undefined(first.operand(0))
            && is_indexed_while_partial(first)
    };
    let firsts: Vec<Value> = context.function().instructions().filter(is_at_risk).collect();
    firsts.iter().for_each(|first| first.set_operand(0, first.ty().zero()));
    if firsts.is_empty() { Change::None } else { Change::Instructions }
}

/// Whether another block indexes the vector before the writes from `first` on have filled it.
fn is_indexed_while_partial(first: Value) -> bool {
    let Some(length) = first.ty().vector_length() else { return false };
    let mut pending = vec![(first, FxHashSet::default())];
    while let Some((vector, mut written)) = pending.pop() {
        written.extend(vector.written_element());
        if written.len() >= length as usize {
            continue;
        }
        for user in vector.users() {
            let is_indexed = user.element_index().is_some_and(|at| !user.operand(at).is_constant());
            if is_indexed && user.block() != vector.block() {
                return true;
            }
            if user.written_element().is_some() {
                pending.push((user, written.clone()));
            }
        }
    }
    false
}
