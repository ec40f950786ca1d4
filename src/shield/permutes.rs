//! `ds.bpermute` gives 0 for a source lane that is not active. If its value or its lane is plainly
//! uniform, InstCombine makes it that value or a `readlane`, and so forgets the 0.

use super::opaque;
use crate::llvm::{Change, PassContext, Value};

const ALWAYS_UNIFORM: [&str; 2] = ["amdgcn.readfirstlane", "amdgcn.readlane"];

pub fn hide_uniform_operands(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_plainly_uniform = |&(call, operand): &(Value, u32)| {
        let value = call.operand(operand);
        let is_read = value.intrinsic().is_some_and(|name| ALWAYS_UNIFORM.contains(&name));
        value.is_constant() || value.is_parameter() && function.is_kernel() || is_read
    };
    let calls = function.instructions().filter(|i| i.intrinsic() == Some("amdgcn.ds.bpermute"));
    let operands = calls.flat_map(|call| [(call, 0), (call, 1)]).filter(is_plainly_uniform);
    opaque::hide_operands(context, operands.collect())
}
