//! Makes the folds.

use super::fold::{BALLOT, Fold, Reduction};
use super::permute;
use crate::config;
use crate::llvm::{Builder, DeadInstructions, PassContext, Value};

/// Builds what takes the place of each instruction.
pub fn build(context: &PassContext, folds: &[(Value, Fold)]) -> DeadInstructions {
    let builder = Builder::new(context.function());
    let mut dead = DeadInstructions::default();
    for &(instruction, fold) in folds {
        builder.before(instruction);
        let value = instruction.operand(0);
        let replacement = match fold {
            Fold::Identity => value,
            Fold::ReadLane { wave_size } => {
                // A shuffle's index wraps around, and a `readlane`'s is not said to.
                let lane = builder.mask(instruction.operand(1), (wave_size - 1).into());
                builder.intrinsic("amdgcn.readlane", &[value.ty()], &[value, lane])
            }
            Fold::Permute { lane, wave_size, reads } => {
                permute::build(&builder, instruction, lane, wave_size, reads)
            }
            Fold::Counted(reduction) => counted(context, &builder, value, reduction),
            Fold::Vote { ballot, negated: false } => ballot.operand(0),
            Fold::Vote { ballot, negated: true } => builder.not(ballot.operand(0)),
            Fold::UnusedBallot => instruction.ty().poison(),
        };
        dead.replace(instruction, replacement);
    }
    dead
}

fn counted<'ir>(
    context: &'ir PassContext,
    builder: &Builder<'ir>,
    value: Value<'ir>,
    reduction: Reduction,
) -> Value<'ir> {
    let mask_type = builder.module.int(config::wave_size(context).map(|size| size.0).unwrap_or(64));
    let active = builder.intrinsic(BALLOT, &[mask_type], &[builder.module.int(1).constant(1)]);
    let count = builder.intrinsic("ctpop", &[mask_type], &[active]);
    let count = builder.resize(count, value.ty().integer_bits().expect("an integer"), false);
    match reduction {
        Reduction::Add => builder.mul(value, count),
        Reduction::Sub => builder.sub(value.ty().zero(), builder.mul(value, count)),
        Reduction::Xor => builder.mul(value, builder.mask(count, 1)),
    }
}
