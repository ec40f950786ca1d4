//! GlobalISel asks again which values are uniform, in the machine code. In and after a loop with a
//! divergent exit, it can miss a phi that differs between lanes only by the way that they came.
//!
//! One value out of empty inline assembly makes the phi divergent, and with it all that it reaches.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value, options};
use crate::uniformity::Uniformity;

pub fn mark_divergent(context: &mut PassContext) -> Change {
    let has_loop = || context.function().blocks().any(|block| context.loop_of(block).is_some());
    if !options::is_global_isel_on() || !has_loop() {
        return Change::None;
    }
    let (function, uniformity) = (context.function(), Uniformity::of(context));
    let is_at_risk = |&phi: &Value| {
        phi.opcode() == Opcode::Phi
            && uniformity.may_diverge(phi)
            && !phi.operands().any(|value| context.is_divergent(value))
            && (dwords::can_map(context.module(), phi.ty()) || phi.ty().integer_bits() == Some(1))
    };
    let phis: Vec<Value> = function.instructions().filter(is_at_risk).collect();
    let (builder, mut change) = (Builder::new(function), Change::None);
    for phi in phis {
        let is_usable =
            |&value: &Value| value != phi && !value.is_undef() && !value.is_terminator();
        let Some(value) = phi.operands().find(is_usable) else { continue };
        let block = if value.is_instruction() { value.block() } else { function.entry() };
        builder.before(block.terminator());
        value.replace_in(phi, dwords::map(&builder, value, |part| builder.opaque(part, 'v')));
        change = Change::Instructions;
    }
    change
}
