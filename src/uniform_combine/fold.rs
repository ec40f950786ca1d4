//! The folds, and the intrinsics that have one.

use crate::llvm::{Opcode, Value};

pub const BALLOT: &str = "amdgcn.ballot";
pub const PERMUTE: &str = "amdgcn.ds.bpermute";
pub const SHUFFLE: &str = "amdgcn.wave.shuffle";

#[derive(Clone, Copy)]
pub enum Fold<'ir> {
    /// The call gives its first argument.
    Identity,
    /// A shuffle from one lane.
    ReadLane {
        wave_size: u32,
    },
    /// A `ds.bpermute` that `reads` one lane, or else has a uniform value.
    Permute {
        lane: Lane<'ir>,
        wave_size: u32,
        reads: bool,
    },
    /// A reduction is its argument times a function of the number of active lanes.
    Counted(Reduction),
    /// A comparison of a ballot is the ballot's condition, or its negation.
    Vote {
        ballot: Value<'ir>,
        negated: bool,
    },
    UnusedBallot,
}

/// The bits of an address that choose a lane.
#[derive(Clone, Copy)]
pub enum Lane<'ir> {
    Known(u64),
    /// Those of an operand of `user`, shifted left.
    Shifted {
        user: Value<'ir>,
        operand: u32,
        by: u32,
    },
}

#[derive(Clone, Copy)]
pub enum Reduction {
    Add,
    Sub,
    Xor,
}

/// What a call becomes if its first argument is uniform. `readfirstlane` is absent on purpose:
/// users rely on it to pin a value to a scalar register.
pub fn fold_of_uniform<'ir>(intrinsic: &str) -> Option<Fold<'ir>> {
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

/// Whether its result follows from its operands alone. The list need not be complete.
pub fn is_pure(instruction: Value) -> bool {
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

pub fn may_change_active_lanes(instruction: Value) -> bool {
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
