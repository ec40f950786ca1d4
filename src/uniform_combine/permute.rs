//! Folds `ds.bpermute`, which HIP's shuffles become. A source lane that is not active gives 0, so
//! each fold asks whether it is.

use super::fold::{BALLOT, Lane};
use crate::llvm::{Builder, Opcode, PassContext, Value};

/// A lane's number is its byte address over 4.
const LANE_SHIFT: u32 = 2;

/// How many operations lead from a lane's number to its address, at most.
const STEPS: usize = 6;

/// Leaves out what cannot change those bits, such as the `lane & ~63` that `__shfl` adds.
pub fn lane<'ir>(context: &PassContext, call: Value<'ir>, wave_size: u32) -> Lane<'ir> {
    let bits = wave_size.ilog2() + LANE_SHIFT;
    if let (known, address) = context.low_bits(call.operand(0), bits)
        && known == bits
    {
        return Lane::Known(address >> LANE_SHIFT);
    }
    let (mut user, mut operand, mut by) = (call, 0, 0);
    for _ in 0..STEPS {
        let value = user.operand(operand);
        let is_zero = |n: u32| context.low_bits(value.operand(n), bits - by) == (bits - by, 0);
        operand = match (value.opcode(), value.constant_factor()) {
            _ if !value.is_instruction() => break,
            (Opcode::Add | Opcode::Or | Opcode::Xor, _) if is_zero(1) => 0,
            (Opcode::Add | Opcode::Or | Opcode::Xor, _) if is_zero(0) => 1,
            (_, Some(factor)) if factor.is_power_of_two() && by + factor.ilog2() < bits => {
                by += factor.ilog2();
                0
            }
            _ => break,
        };
        user = value;
    }
    Lane::Shifted { user, operand, by }
}

pub fn source_lane<'ir>(builder: &Builder<'ir>, lane: Lane<'ir>, wave_size: u32) -> Value<'ir> {
    match lane {
        Lane::Known(lane) => builder.word(lane as i64),
        Lane::Shifted { user, operand, by } => {
            let lane = match by.checked_sub(LANE_SHIFT) {
                Some(left) => builder.shl(user.operand(operand), builder.word(left.into())),
                None => builder.lshr(user.operand(operand), builder.word((LANE_SHIFT - by).into())),
            };
            builder.mask(lane, (wave_size - 1).into())
        }
    }
}

pub fn read<'ir>(builder: &Builder<'ir>, value: Value<'ir>, lane: Value<'ir>) -> Value<'ir> {
    builder.intrinsic("amdgcn.readlane", &[value.ty()], &[value, lane])
}

pub fn active_lanes<'ir>(builder: &Builder<'ir>, wave_size: u32) -> Value<'ir> {
    builder.intrinsic(
        BALLOT,
        &[builder.module.int(wave_size)],
        &[builder.module.int(1).constant(1)],
    )
}

/// The source lane's value, which `reads` with a `readlane` unless all lanes have the same.
pub fn build<'ir>(
    builder: &Builder<'ir>,
    call: Value<'ir>,
    lane: Lane<'ir>,
    wave_size: u32,
    reads: bool,
) -> Value<'ir> {
    let lane = source_lane(builder, lane, wave_size);
    let value = if reads { read(builder, call.operand(1), lane) } else { call.operand(1) };
    // As a mask it costs one instruction, where a select needs a comparison too.
    let at_top = builder.shl(
        active_lanes(builder, wave_size),
        builder.resize(builder.xor(lane, builder.word((wave_size - 1).into())), wave_size, false),
    );
    builder
        .and(builder.freeze(value), builder.resize(builder.ashr(at_top, wave_size - 1), 32, false))
}
