//! `ds.bpermute` gives 0 for a source lane that is not active. If its value or its lane is plainly
//! uniform, InstCombine makes it that value or a `readlane`, and so forgets the 0. Any uniform operand
//! may become plain, as a loop's counter does when the loop is unrolled.

use super::opaque;
use crate::config;
use crate::llvm::{Change, PassContext, Value};
use crate::uniformity::Uniformity;

pub fn hide_uniform_operands(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_permute = |it: &Value| it.intrinsic() == Some("amdgcn.ds.bpermute");
    let calls: Vec<Value> = function.instructions().filter(is_permute).collect();
    // LLVM's analyses crash on a bad shape, which a later pass reports.
    if calls.is_empty() || config::required_group_shape(function).is_err() {
        return Change::None;
    }
    let uniformity = Uniformity::of(context);
    let is_exposed = |&(call, at): &(Value, u32)| {
        !call.operand(at).is_inline_assembly() && !uniformity.may_diverge_at(call, at)
    };
    let operands = calls.into_iter().flat_map(|call| [(call, 0), (call, 1)]);
    opaque::hide_operands(context, operands.filter(is_exposed).collect())
}
