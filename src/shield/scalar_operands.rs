//! Users read a lane to get a value for an `"s"` operand of inline assembly. InstCombine moves that
//! read in front of a conversion, which the vector unit then makes, and the back end cannot copy the
//! result back.
//!
//! Such a value is uniform, so reading it once more changes nothing else.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value, forward_slice};
use crate::uniformity::Uniformity;

pub fn read_again(context: &mut PassContext) -> Change {
    let function = context.function();
    let calls: Vec<Value> = function.instructions().filter(|i| i.is_inline_assembly()).collect();
    if calls.is_empty() {
        return Change::None;
    }
    let is_read = |value: Value| {
        matches!(value.intrinsic(), Some("amdgcn.readfirstlane" | "amdgcn.readlane"))
    };
    let reads = function.instructions().filter(|&i| is_read(i));
    let derived =
        forward_slice(reads, |user| user.is_cast() || user.opcode() == Opcode::Arithmetic);
    let uniformity = Uniformity::of(context);
    let mut operands: Vec<(Value, Value)> = Vec::new();
    for call in calls {
        let is_at_risk = |&at: &u32| {
            let value = call.operand(at);
            derived.contains(&value)
                && !is_read(value)
                && value.ty().pointer_space().is_none()
                && dwords::can_map(context.module(), value.ty())
                && context.module().bit_size(value.ty()) >= 16
                && !uniformity.may_diverge_at(call, at)
        };
        operands.extend(
            (0..call.argument_count()).filter(is_at_risk).map(|at| (call, call.operand(at))),
        );
    }
    if operands.is_empty() || function.has_convergence_tokens() {
        return Change::None;
    }
    let builder = Builder::new(function);
    for (call, value) in operands {
        builder.before(call);
        value.replace_in(call, dwords::map(&builder, value, |part| builder.first_lane(part)));
    }
    Change::Instructions
}
