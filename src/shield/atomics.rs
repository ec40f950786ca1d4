//! The back end makes one atomic operation for the whole wave if the address is uniform, and
//! multiplies a uniform operand by the number of lanes. It asks before it has straightened the loops,
//! and so may take a value for uniform that [is not](crate::uniformity).
//!
//! Empty inline assembly with its result in a vector register is always divergent.

use super::{dwords, opaque};
use crate::llvm::{Change, Opcode, PassContext, Value};
use crate::uniformity::Uniformity;

pub fn mark_operands(context: &mut PassContext) -> Change {
    let is_atomic = |i: &Value| {
        i.opcode() == Opcode::Atomic || i.intrinsic().is_some_and(|it| it.contains("buffer.atomic"))
    };
    let atomics: Vec<Value> = context.function().instructions().filter(is_atomic).collect();
    if atomics.is_empty() {
        return Change::None;
    }
    let uniformity = Uniformity::of(context);
    let is_misjudged = |&(atomic, at): &(Value, u32)| {
        uniformity.may_diverge_at(atomic, at)
            && !context.is_divergent_use(atomic, at)
            && dwords::can_map(context.module(), atomic.operand(at).ty())
    };
    let operands = atomics.iter().flat_map(|&it| (0..it.operand_count()).map(move |at| (it, at)));
    opaque::hide_as_divergent(context, operands.filter(is_misjudged).collect())
}
