//! Tells of each fold.

use super::fold::{BALLOT, Fold};
use crate::llvm::{PassContext, Remark, RemarkKind, Value};
use std::ffi::CStr;

pub const NAME: &CStr = c"wavelift-uniform-intrinsic-combine";

pub fn report(context: &PassContext, folds: &[(Value, Fold)]) {
    if !context.wants_remarks(NAME) {
        return;
    }
    for &(instruction, fold) in folds {
        let (name, outcome) = match fold {
            Fold::Identity => ("UniformValue", " of a uniform value is that value"),
            Fold::ReadLane { .. } => ("UniformLane", " from a uniform lane is a readlane"),
            Fold::Permute { reads: true, .. } => {
                ("UniformLane", " from a uniform lane is a readlane, or 0 if that lane is inactive")
            }
            Fold::Permute { .. } => {
                ("UniformValue", " of a uniform value is that value, or 0 from an inactive lane")
            }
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
        context.emit(NAME, &remark);
    }
}
