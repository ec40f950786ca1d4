//! Two faults of LLVM in ballots.

use super::opaque;
use crate::config;
use crate::llvm::{Builder, Change, DeadInstructions, Opcode, PassContext, Value, options};
use wavelift_model::Lanes;

const BALLOT: &str = "amdgcn.ballot";

/// The back end cannot select a ballot that is narrower than the wave. Stock LLVM folds some away,
/// wrongly if only the upper lanes are active. Such a ballot is the low half of a full one.
pub fn widen(context: &mut PassContext) -> Change {
    let is_narrow = |call: &Value| {
        call.intrinsic() == Some(BALLOT)
            && call.ty().integer_bits() == Some(32)
            && !call.has_operand_bundles()
    };
    let narrow: Vec<Value> = context.function().instructions().filter(is_narrow).collect();
    if narrow.is_empty() || config::wave_size(context) == Some(Lanes(32)) {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    let mut dead = DeadInstructions::default();
    for ballot in narrow {
        builder.before(ballot);
        let full = builder.intrinsic(BALLOT, &[builder.module.int(64)], &[ballot.operand(0)]);
        dead.replace(ballot, builder.resize(full, 32, false));
    }
    drop(builder);
    context.erase(dead);
    Change::Instructions
}

/// GlobalISel masks a ballot with EXEC. If the code masks it again, `SILowerControlFlow` merges the
/// two, and keeps the wrong operand.
pub fn hide_masked(context: &mut PassContext) -> Change {
    if !options::is_global_isel_on() {
        return Change::None;
    }
    let is_ballot = |value: Value| value.intrinsic() == Some(BALLOT);
    let is_exec = |value: Value| {
        is_ballot(value) && value.operand(0).is_constant()
            || value.intrinsic() == Some("read_register")
    };
    let masks = context.function().instructions().filter(|i| i.opcode() == Opcode::And);
    let is_at_risk =
        |&(mask, at): &(Value, u32)| is_ballot(mask.operand(at)) && is_exec(mask.operand(1 - at));
    let operands = masks.flat_map(|mask| [(mask, 0), (mask, 1)]);
    opaque::hide_operands(context, operands.filter(is_at_risk).collect())
}
