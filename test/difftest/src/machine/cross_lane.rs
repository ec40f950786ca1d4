//! Operations that move values between the lanes of a wave.

use super::Step;
use crate::arith::{IntOp, Scalar};
use crate::program::{CrossLane, Register, Slot};
use crate::value::{Value, lanes};
use crate::{Fault, FaultKind};

impl Step<'_, '_> {
    pub(super) fn cross_lane(
        &mut self,
        result: Register,
        op: CrossLane,
        source: Slot,
        width: u32,
    ) -> Result<(), Fault> {
        let (exec, size) = (self.exec, self.group.wave_size as usize);
        let (result, operands) = self.registers.split(result);
        let source = operands.column(source);
        let first = exec.trailing_zeros() as usize;
        let undef = Value::undef(width);
        let active = |lane: usize| (exec >> lane & 1 == 1).then(|| source.get(lane));
        // An operand that lives in a scalar register, and so must be the same in all lanes.
        let uniform = |slot: Slot| {
            let value = operands.get(slot, first);
            lanes(exec).all(|lane| operands.get(slot, lane) == value).then_some(value)
        };
        let lane_number = |slot: Slot| Some(uniform(slot)?.defined()? as usize % size);
        let shared = match op {
            CrossLane::Ballot => lanes(exec)
                .fold(Value::known(0), |votes, lane| {
                    let vote = source.get(lane);
                    let unknown = votes.unknown | (vote.unknown & 1) << lane;
                    Value::partly(votes.bits | (vote.bits & 1) << lane, unknown)
                })
                .loaded(width),
            CrossLane::ReadFirstLane => source.get(first),
            CrossLane::ReadLane { lane, inactive } => lane_number(lane)
                .and_then(|lane| active(lane).or_else(|| uniform(inactive?)))
                .unwrap_or(undef),
            CrossLane::Reduce(combine) => {
                let zero = Value::known(0);
                let subtracts = matches!(combine, Scalar::Int { op: IntOp::Sub, .. });
                let values =
                    subtracts.then_some(zero).into_iter().chain(lanes(exec).map(|l| source.get(l)));
                values.reduce(|sum, value| combine.on_values([sum, value, zero])).unwrap_or(undef)
            }
            _ => undef,
        };
        for own in lanes(exec) {
            let chosen = |slot: Slot, scale: u64, if_inactive: Value| {
                let selector = operands.get(slot, own);
                match selector.defined() {
                    Some(bits) => active((bits / scale) as usize % size).unwrap_or(if_inactive),
                    None if selector.is_poison() || if_inactive.is_poison() => Value::POISON,
                    None => undef,
                }
            };
            let value = match op {
                CrossLane::WriteLane { lane, others } => match lane_number(lane) {
                    Some(lane) if lane != own => operands.get(others, own),
                    Some(_) if lanes(exec).all(|lane| source.get(lane) == source.get(own)) => {
                        source.get(own)
                    }
                    _ => undef,
                },
                CrossLane::SwapHalves => active((own ^ 32) % size).unwrap_or(undef),
                CrossLane::Shuffle { lane } => chosen(lane, 1, Value::POISON),
                CrossLane::BackwardPermute { byte_address } => {
                    chosen(byte_address, 4, Value::known(0))
                }
                CrossLane::Dpp { old, control, row_mask, bank_mask, zero_if_invalid } => {
                    let is_enabled =
                        (row_mask >> (own / 16)) & (bank_mask >> (own / 4 % 4)) & 1 == 1;
                    match dpp_source(control, own)?.and_then(active) {
                        Some(value) if is_enabled => value,
                        None if is_enabled && zero_if_invalid => Value::known(0),
                        _ => operands.get(old, own),
                    }
                }
                _ => shared,
            };
            result.set(own, value);
        }
        Ok(())
    }
}

/// The lane that a DPP control reads for `lane`, if there is one. A row is 16 lanes.
fn dpp_source(control: u64, lane: usize) -> Result<Option<usize>, Fault> {
    let (row, column, amount) = (lane & !15, lane % 16, control as usize % 16);
    Ok(match control {
        0x000..=0x0ff => Some(lane & !3 | control as usize >> (2 * (lane % 4)) & 3), // quad_perm
        0x101..=0x10f => (column + amount < 16).then_some(lane + amount),            // row_shl
        0x111..=0x11f => column.checked_sub(amount).map(|column| row + column),      // row_shr
        0x121..=0x12f => Some(row + (column + 16 - amount) % 16),                    // row_ror
        0x130 => (lane < 63).then_some(lane + 1),                                    // wave_shl
        0x134 => Some((lane + 1) % 64),                                              // wave_rol
        0x138 => lane.checked_sub(1),                                                // wave_shr
        0x13c => Some((lane + 63) % 64),                                             // wave_ror
        0x140 => Some(lane ^ 15),                                                    // row_mirror
        0x141 => Some(lane ^ 7),              // row_half_mirror
        0x142 => row.checked_sub(1),          // row_bcast:15
        0x143 => (lane >= 32).then_some(31),  // row_bcast:31
        0x150..=0x15f => Some(row + amount),  // row_share
        0x160..=0x16f => Some(lane ^ amount), // row_xmask
        _ => {
            return Err(
                FaultKind::Unsupported.because(format!("not modelled: DPP control {control:#x}"))
            );
        }
    })
}
