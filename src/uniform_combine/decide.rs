//! Finds the folds of one round, without changing anything.

use super::fold::{
    BALLOT, Fold, Lane, PERMUTE, SHUFFLE, fold_of_uniform, is_pure, may_change_active_lanes,
};
use super::hazards::Hazards;
use super::{Permutes, full_wave, permute};
use crate::config;
use crate::llvm::{Block, Feature, IntPredicate, Opcode, PassContext, Value};
use crate::uniformity::Uniformity;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn decide<'ir>(context: &'ir PassContext, permutes: Permutes) -> Vec<(Value<'ir>, Fold<'ir>)> {
    let mut folds = Round::new(context).decide();
    folds.retain(|(_, fold)| permutes == Permutes::Fold || !matches!(fold, Fold::Permute { .. }));
    folds
}

struct Round<'a> {
    context: &'a PassContext,
    wave_size: Option<u32>,
    uniformity: Uniformity<'a>,
    hazards: Hazards<'a>,
    /// Values that this round's folds make uniform, so that a chain needs no round for each link.
    made_uniform: FxHashSet<Value<'a>>,
    /// Ballots with the same number run with the same active lanes.
    lane_sets: FxHashMap<Value<'a>, u32>,
}

impl<'a> Round<'a> {
    fn new(context: &'a PassContext) -> Self {
        let (made_uniform, lane_sets) = Default::default();
        let hazards = Hazards::of(context.function());
        Round {
            context,
            wave_size: config::wave_size(context).map(|size| size.0),
            uniformity: Uniformity::of(context),
            hazards,
            made_uniform,
            lane_sets,
        }
    }

    fn decide(mut self) -> Vec<(Value<'a>, Fold<'a>)> {
        let mut folds = Vec::new();
        let mut lane_set = 0;
        for block in self.context.function().reverse_post_order() {
            lane_set += 1;
            for instruction in block.instructions() {
                lane_set += u32::from(may_change_active_lanes(instruction));
                if instruction.intrinsic() == Some(BALLOT) {
                    self.lane_sets.insert(instruction, lane_set);
                }
                if let Some(fold) = self.fold(instruction) {
                    folds.push((instruction, fold));
                    if !matches!(fold, Fold::Vote { .. } | Fold::Permute { .. }) {
                        self.made_uniform.insert(instruction);
                    }
                } else if self.follows_made_uniform(instruction) {
                    self.made_uniform.insert(instruction);
                }
            }
        }
        folds
    }

    fn is_uniform(&self, user: Value<'a>, operand: u32) -> bool {
        let value = user.operand(operand);
        let stays_in_cycle = |from: Block| !self.context.leaves_cycle(from, user.block());
        !self.hazards.differs_in_inactive_lanes(value)
            && (self.made_uniform.contains(&value) && stays_in_cycle(value.block())
                || !self.uniformity.may_diverge_at(user, operand))
    }

    fn follows_made_uniform(&self, instruction: Value<'a>) -> bool {
        is_pure(instruction)
            && instruction.operands().any(|operand| self.made_uniform.contains(&operand))
            && (0..instruction.operand_count()).all(|operand| self.is_uniform(instruction, operand))
    }

    fn fold(&self, instruction: Value<'a>) -> Option<Fold<'a>> {
        if instruction.opcode() == Opcode::ICmp {
            return self.vote(instruction, 0).or_else(|| self.vote(instruction, 1));
        }
        let intrinsic = instruction.intrinsic().filter(|_| instruction.opcode() == Opcode::Call)?;
        if intrinsic == BALLOT {
            return instruction.is_unused().then_some(Fold::UnusedBallot);
        }
        if intrinsic == PERMUTE {
            return self.permute(instruction);
        }
        let of_uniform = fold_of_uniform(intrinsic)?;
        // A new convergent call would need the convergence token of the old one.
        let may_add_call = !instruction.has_operand_bundles();
        if self.is_uniform(instruction, 0) {
            let is_integer = instruction.ty().integer_bits().is_some();
            let is_scalar = intrinsic != SHUFFLE && intrinsic != "amdgcn.permlane64";
            if is_scalar && self.hazards.must_stay_scalar(instruction, instruction.operand(0)) {
                return None;
            }
            return Some(of_uniform)
                .filter(|fold| matches!(fold, Fold::Identity) || may_add_call && is_integer);
        }
        let wave_size = self.wave_size?;
        (intrinsic == SHUFFLE && may_add_call && self.is_uniform(instruction, 1))
            .then_some(Fold::ReadLane { wave_size })
    }

    fn permute(&self, call: Value<'a>) -> Option<Fold<'a>> {
        // From gfx10 on, a wave of 64 may permute each half by itself.
        let wave_size =
            self.wave_size.filter(|&size| size == 32 || !self.context.has(Feature::Gfx10))?;
        if call.has_operand_bundles()
            || call.has_tag(full_wave::KEPT)
            || self.hazards.enables_more_lanes
        {
            return None;
        }
        let lane = permute::lane(self.context, call, wave_size);
        let is_one_lane = match lane {
            Lane::Known(_) => true,
            Lane::Shifted { user, operand, .. } => {
                let stays = |from: Value| {
                    !from.is_instruction() || !self.context.leaves_cycle(from.block(), call.block())
                };
                self.is_uniform(user, operand)
                    && (user == call || stays(user) && stays(user.operand(operand)))
            }
        };
        let reads = !self.is_uniform(call, 1);
        (is_one_lane || !reads).then_some(Fold::Permute { lane, wave_size, reads })
    }

    /// Folds a comparison whose operand `side` is a ballot of a uniform condition.
    fn vote(&self, comparison: Value<'a>, side: u32) -> Option<Fold<'a>> {
        use IntPredicate::*;
        let (ballot, other) = (comparison.operand(side), comparison.operand(1 - side));
        let lane_set = self.lane_sets.get(&ballot)?;
        // A ballot narrower than the wave is 0 when only the upper lanes are active.
        if ballot.ty().integer_bits()? < self.wave_size.unwrap_or(64) || !self.is_uniform(ballot, 0)
        {
            return None;
        }
        if self.hazards.must_stay_scalar(comparison, ballot.operand(0)) {
            return None;
        }
        let negated = if other.as_signed() == Some(0) {
            match (comparison.predicate(), side) {
                (NE, _) | (UGT, 0) | (ULT, 1) => false,
                (EQ, _) | (ULE, 0) | (UGE, 1) => true,
                _ => return None,
            }
        } else if self.lane_sets.get(&other) == Some(lane_set)
            && other.operand(0).as_unsigned() == Some(1)
            // Their convergence tokens, if they have any.
            && other.operands().skip(1).eq(ballot.operands().skip(1))
        {
            match comparison.predicate() {
                EQ => false,
                NE => true,
                _ => return None,
            }
        } else {
            return None;
        };
        Some(Fold::Vote { ballot, negated })
    }
}
