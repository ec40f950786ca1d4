//! GlobalISel asks again which values are uniform, in the machine code. There it can miss a phi that
//! differs between lanes only by the way that they came, and keep it in a scalar register.
//!
//! The back end splits a phi as it straightens the branches, so each uniform value of it is made
//! divergent, by empty inline assembly.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value, options};
use crate::uniformity::Uniformity;
use rustc_hash::FxHashMap;

pub fn mark_divergent(context: &mut PassContext) -> Change {
    if !options::is_global_isel_on() {
        return Change::None;
    }
    let (function, uniformity) = (context.function(), Uniformity::of(context));
    let is_divergent_phi = |&phi: &Value| {
        phi.opcode() == Opcode::Phi
            && uniformity.may_diverge(phi)
            && (is_condition(phi) || dwords::can_map(context.module(), phi.ty()))
    };
    let is_uniform =
        |value: Value| !value.is_undef() && !value.is_terminator() && !context.is_divergent(value);
    let edges: Vec<_> = (function.instructions().filter(is_divergent_phi))
        .flat_map(|phi| phi.incoming_blocks().zip(0..).map(move |(from, at)| (phi, from, at)))
        .filter(|&(phi, _, at)| is_uniform(phi.operand(at)))
        .collect();
    if edges.is_empty() {
        return Change::None;
    }
    // The edges from one block must bring one value.
    let (builder, mut hidden) = (Builder::new(function), FxHashMap::default());
    for (phi, from, at) in edges {
        let value = phi.operand(at);
        let copy = hidden.entry((from, value)).or_insert_with(|| {
            builder.before(from.terminator());
            dwords::map(&builder, value, |part| builder.opaque(part, 'v'))
        });
        phi.set_incoming(at, *copy);
    }
    Change::Instructions
}

fn is_condition(value: Value) -> bool {
    value.ty().integer_bits() == Some(1)
}
