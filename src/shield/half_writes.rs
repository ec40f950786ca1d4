//! With true 16-bit registers, a write to one half of a vector's dword copies the other half. If another
//! block made that dword in a scalar register, the copy reads a high half that no such register has.
//!
//! Behind empty inline assembly, the dword is in a vector register from the start.

use super::opaque;
use crate::llvm::{Change, Feature, PassContext, Value};
use rustc_hash::FxHashSet;
use std::iter::successors;

pub fn hide_uniform_neighbours(context: &mut PassContext) -> Change {
    if !context.has(Feature::HalfRegisters) {
        return Change::None;
    }
    let is_half_write = |i: &Value| {
        i.written_element().is_some() && context.module().bit_size(i.ty().scalar()) == 16
    };
    let writes: Vec<Value> = context.function().instructions().filter(is_half_write).collect();
    let is_uniform = |value: Value| !value.is_constant() && !context.is_divergent(value);
    let at_risk: FxHashSet<Value> = (writes.iter())
        .filter(|write| context.is_divergent(write.operand(1)))
        .flat_map(|&write| earlier_writes_to_dword(write))
        .filter(|earlier| is_uniform(earlier.operand(1)))
        .collect();
    let operands =
        writes.into_iter().filter(|write| at_risk.contains(write)).map(|write| (write, 1));
    opaque::hide_as_divergent(context, operands.collect())
}

/// Those in other blocks.
fn earlier_writes_to_dword(write: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let dword = |write: Value| write.written_element().map(|element| element / 2);
    // A longer chain has overwritten its start, or is a cycle in unreachable code.
    let longest = 4 * write.ty().vector_length().unwrap_or(0) as usize;
    successors(Some(write), move |later| Some(later.operand(0)).filter(|&it| dword(it).is_some()))
        .take(longest)
        .filter(move |&earlier| earlier.block() != write.block() && dword(earlier) == dword(write))
}
