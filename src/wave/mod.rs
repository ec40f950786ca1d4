//! Folds wave intrinsics whose operands are the same in every active lane.
//!
//! A round decides all its folds from the uniformity analysis, and then makes them, because a new
//! instruction would read as uniform. Uniformity is asked of the *use*: a value that is uniform
//! in a loop differs from lane to lane after a divergent exit.
//!
//! A fold may replace a result outside the loop that computes it. That is sound, as each lane
//! sees the operand and the result of its own last trip.

mod hazards;

use crate::llvm::{
    Block, Builder, Change, Graveyard, Host, IntPredicate, Opcode, Remark, RemarkKind, Value,
};
use crate::pipeline::Pass;
use crate::target;
use hazards::Hazards;
use rustc_hash::{FxHashMap, FxHashSet};

const BALLOT: &str = "amdgcn.ballot";
const SHUFFLE: &str = "amdgcn.wave.shuffle";

#[derive(Clone, Copy)]
enum Fold {
    /// The call gives its first argument.
    Identity,
    /// A shuffle from one lane.
    ReadLane {
        wave_size: u32,
    },
    /// A reduction is its argument times a function of the number of active lanes.
    Counted(Reduction),
    /// A comparison of a ballot is the ballot's condition, or its negation.
    Vote {
        ballot: Value,
        negated: bool,
    },
    UnusedBallot,
}

#[derive(Clone, Copy)]
enum Reduction {
    Add,
    Sub,
    Xor,
}

/// What a call becomes if its first argument is uniform. `readfirstlane` is absent on purpose:
/// users rely on it to pin a value to a scalar register.
fn fold_of_uniform(intrinsic: &str) -> Option<Fold> {
    match intrinsic.strip_prefix("amdgcn.")? {
        "readlane" | "permlane64" | "wave.shuffle" => Some(Fold::Identity),
        other => match other.strip_prefix("wave.reduce.")? {
            "min" | "max" | "umin" | "umax" | "fmin" | "fmax" | "and" | "or" => {
                Some(Fold::Identity)
            }
            "add" => Some(Fold::Counted(Reduction::Add)),
            "sub" => Some(Fold::Counted(Reduction::Sub)),
            "xor" => Some(Fold::Counted(Reduction::Xor)),
            // A float sum rounds at each step, so it is not a product.
            _ => None,
        },
    }
}

pub fn run(host: &Host) -> Change {
    let is_candidate = |name: &str| name == BALLOT || fold_of_uniform(name).is_some();
    let mut change = Change::None;
    while host.function().instructions().filter_map(Value::intrinsic).any(is_candidate) {
        let folds = Round::new(host).decide();
        if folds.is_empty() {
            break;
        }
        report(host, &folds);
        apply(host, &folds);
        change = Change::Instructions;
        host.forget_analyses(change);
    }
    change
}

struct Round<'a> {
    host: &'a Host,
    wave_size: Option<u32>,
    hazards: Hazards,
    /// Values that this round's folds make uniform, so that a chain needs no round for each link.
    made_uniform: FxHashSet<Value>,
    /// Ballots with the same number run with the same active lanes.
    lane_sets: FxHashMap<Value, u32>,
}

impl<'a> Round<'a> {
    fn new(host: &'a Host) -> Self {
        let (made_uniform, lane_sets) = Default::default();
        let hazards = Hazards::of(host.function());
        Round { host, wave_size: target::wave_size(host), hazards, made_uniform, lane_sets }
    }

    fn decide(mut self) -> Vec<(Value, Fold)> {
        let mut folds = Vec::new();
        let mut lane_set = 0;
        for block in self.host.function().reverse_post_order() {
            lane_set += 1;
            for instruction in block.instructions() {
                lane_set += u32::from(may_change_active_lanes(instruction));
                if instruction.intrinsic() == Some(BALLOT) {
                    self.lane_sets.insert(instruction, lane_set);
                }
                if let Some(fold) = self.fold(instruction) {
                    folds.push((instruction, fold));
                    if !matches!(fold, Fold::Vote { .. }) {
                        self.made_uniform.insert(instruction);
                    }
                } else if self.follows_made_uniform(instruction) {
                    self.made_uniform.insert(instruction);
                }
            }
        }
        folds
    }

    fn is_uniform(&self, user: Value, operand: u32) -> bool {
        let value = user.operand(operand);
        let stays_in_cycle = |from: Block| !self.host.leaves_cycle(from, user.block());
        !self.hazards.differs_in_inactive_lanes(value)
            && (self.made_uniform.contains(&value) && stays_in_cycle(value.block())
                || !self.host.is_divergent_use(user, operand))
    }

    fn follows_made_uniform(&self, instruction: Value) -> bool {
        is_pure(instruction)
            && instruction.operands().any(|operand| self.made_uniform.contains(&operand))
            && (0..instruction.operand_count()).all(|operand| self.is_uniform(instruction, operand))
    }

    fn fold(&self, instruction: Value) -> Option<Fold> {
        if instruction.opcode() == Opcode::ICmp {
            return self.vote(instruction, 0).or_else(|| self.vote(instruction, 1));
        }
        let intrinsic = instruction.intrinsic().filter(|_| instruction.opcode() == Opcode::Call)?;
        if intrinsic == BALLOT {
            return instruction.is_unused().then_some(Fold::UnusedBallot);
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

    /// Folds a comparison whose operand `side` is a ballot of a uniform condition.
    fn vote(&self, comparison: Value, side: u32) -> Option<Fold> {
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

/// Any other link of a chain still folds, in the next round.
fn is_pure(instruction: Value) -> bool {
    use Opcode::*;
    const INTRINSICS: [&str; 15] = [
        "umin", "umax", "smin", "smax", "abs", "ctpop", "ctlz", "cttz", "fshl", "fshr", "fabs",
        "fma", "fmuladd", "minnum", "maxnum",
    ];
    match instruction.opcode() {
        Add | Sub | And | Or | Xor | Arithmetic | ICmp | Select | Trunc | ZExt | SExt | BitCast => {
            true
        }
        Gep | Freeze | Regroup => true,
        _ => instruction.intrinsic().is_some_and(|name| INTRINSICS.contains(&name)),
    }
}

fn may_change_active_lanes(instruction: Value) -> bool {
    const WRITE_EXEC: [&str; 9] = [
        "kill",
        "wqm.demote",
        "init.exec",
        "init.exec.from.input",
        "init.whole.wave",
        "if",
        "else",
        "loop",
        "end.cf",
    ];
    let writes_exec = |name: &str| {
        name == "write_register"
            || name.strip_prefix("amdgcn.").is_some_and(|name| WRITE_EXEC.contains(&name))
    };
    instruction.may_run_a_function() || instruction.intrinsic().is_some_and(writes_exec)
}

fn apply(host: &Host, folds: &[(Value, Fold)]) {
    let builder = Builder::new(host.function());
    let mut graveyard = Graveyard::default();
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
            Fold::Counted(reduction) => counted(host, &builder, value, reduction),
            Fold::Vote { ballot, negated: false } => ballot.operand(0),
            Fold::Vote { ballot, negated: true } => builder.not(ballot.operand(0)),
            Fold::UnusedBallot => instruction.ty().poison(),
        };
        graveyard.replace(instruction, replacement);
    }
    // A ballot that has lost its last use is left for the next round, which reports it.
    graveyard.bury();
}

fn counted(host: &Host, builder: &Builder, value: Value, reduction: Reduction) -> Value {
    let mask_type = builder.module.int(target::wave_size(host).unwrap_or(64));
    let active = builder.intrinsic(BALLOT, &[mask_type], &[builder.module.int(1).constant(1)]);
    let count = builder.intrinsic("ctpop", &[mask_type], &[active]);
    let count = builder.resize(count, value.ty().integer_bits().expect("an integer"), false);
    match reduction {
        Reduction::Add => builder.mul(value, count),
        Reduction::Sub => builder.sub(value.ty().zero(), builder.mul(value, count)),
        Reduction::Xor => builder.mul(value, builder.mask(count, 1)),
    }
}

fn report(host: &Host, folds: &[(Value, Fold)]) {
    let pass = Pass::WaveCombine.name();
    if !host.wants_remarks(pass) {
        return;
    }
    for &(instruction, fold) in folds {
        let (name, outcome) = match fold {
            Fold::Identity => ("UniformValue", " of a uniform value is that value"),
            Fold::ReadLane { .. } => ("UniformLane", " from a uniform lane is a readlane"),
            Fold::Counted(_) => {
                ("UniformReduction", " of a uniform value follows from the number of active lanes")
            }
            Fold::Vote { .. } => {
                ("UniformVote", " of a uniform condition compares as that condition")
            }
            Fold::UnusedBallot => ("UnusedBallot", " is not used, and is erased"),
        };
        let remark = Remark::new(RemarkKind::Passed, name, instruction.location())
            .field("Intrinsic", format!("llvm.{}", instruction.intrinsic().unwrap_or(BALLOT)))
            .text(outcome);
        host.emit(pass, &remark);
    }
}
