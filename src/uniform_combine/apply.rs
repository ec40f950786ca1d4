//! Makes the folds.

use super::fold::{Fold, Reduction};
use super::{full_wave, permute};
use crate::config;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Value};

/// Builds what takes the place of each instruction.
pub fn build<'ir>(
    context: &'ir PassContext,
    folds: &[(Value<'ir>, Fold<'ir>)],
) -> (DeadInstructions, Change) {
    let builder = Builder::new(context.function());
    let mut dead = DeadInstructions::default();
    for (instruction, fold) in full_wave::build(&builder, folds, &mut dead) {
        builder.before(instruction);
        let value = instruction.operand(0);
        let replacement = match fold {
            Fold::Identity => value,
            Fold::ReadLane { wave_size } => {
                // A shuffle's index wraps around, and a `readlane`'s is not said to.
                let lane = builder.mask(instruction.operand(1), (wave_size - 1).into());
                permute::read(&builder, value, lane)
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
    (dead, if builder.has_branched() { Change::ControlFlow } else { Change::Instructions })
}

fn counted<'ir>(
    context: &'ir PassContext,
    builder: &Builder<'ir>,
    value: Value<'ir>,
    reduction: Reduction,
) -> Value<'ir> {
    let active = permute::active_lanes(builder, config::wave_size(context).map_or(64, |it| it.0));
    let count = builder.intrinsic("ctpop", &[active.ty()], &[active]);
    let count = builder.resize(count, value.ty().integer_bits().expect("an integer"), false);
    match reduction {
        Reduction::Add => builder.mul(value, count),
        Reduction::Sub => builder.sub(value.ty().zero(), builder.mul(value, count)),
        Reduction::Xor => builder.mul(value, builder.mask(count, 1)),
    }
}
