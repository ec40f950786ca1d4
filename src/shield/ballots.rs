//! The back end cannot select a ballot that is narrower than the wave. Stock LLVM folds some away,
//! wrongly if only the upper lanes are active. Such a ballot is the low half of a full one.

use crate::config;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Value};
use wavelift_model::Lanes;

const BALLOT: &str = "amdgcn.ballot";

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
