//! `ds.bpermute` gives 0 for a source lane that is not active. If its value or its lane is plainly
//! uniform, InstCombine makes it that value or a `readlane`, and so forgets the 0.

use super::opaque;
use crate::llvm::{Change, PassContext, Value};

/// How the names start of the intrinsics that LLVM knows to be uniform without an analysis.
const ALWAYS_UNIFORM: [&str; 8] = [
    "amdgcn.readfirstlane",
    "amdgcn.readlane",
    "amdgcn.ballot",
    "amdgcn.icmp",
    "amdgcn.fcmp",
    "amdgcn.s.",
    "amdgcn.workgroup.id.",
    "amdgcn.cluster.",
];

pub fn hide_uniform_operands(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_plainly_uniform = |&(call, operand): &(Value, u32)| {
        let value = call.operand(operand);
        let is_listed = |name: &str| ALWAYS_UNIFORM.iter().any(|start| name.starts_with(start));
        let is_scalar_parameter = |(place, parameter): (usize, Value)| {
            parameter == value
                && (function.is_kernel() || function.parameter_has(place as u32, "inreg"))
        };
        value.is_constant()
            || value.intrinsic().is_some_and(is_listed)
            || function.parameters().enumerate().any(is_scalar_parameter)
    };
    let calls = function.instructions().filter(|i| i.intrinsic() == Some("amdgcn.ds.bpermute"));
    let operands = calls.flat_map(|call| [(call, 0), (call, 1)]).filter(is_plainly_uniform);
    opaque::hide_operands(context, operands.collect())
}
