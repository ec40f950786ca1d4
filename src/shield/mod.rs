//! Keeps LLVM's own faults away from the code that wavelift leads it to.
//!
//! Each shield finds the shape that LLVM mishandles, and writes an equal one that it does not. None
//! changes a function without such a shape, or one that it has shielded before.

pub mod arrays;
mod ballots;
pub mod constant_copies;
mod dwords;
mod flat_offsets;
pub mod frame;
mod frozen_halves;
mod halves;
mod indexing;
mod lane_loops;
mod loads;
mod loop_exits;
mod products;
mod reductions;
mod scalar_operands;
mod selects;
mod single_bits;
mod speculation;

use crate::llvm::{Change, PassContext, Remark, RemarkKind};
use std::ffi::CStr;

pub const NAME: &CStr = c"wavelift-shield";

/// With what LLVM would get wrong without it.
type Shield = (fn(&mut PassContext) -> Change, &'static str);

const FOR_ANY: [Shield; 4] = [
    (speculation::clamp_inserts, "a write to a vector whose index may be out of range"),
    (|context| reductions::keep_from_folding(context), "a reduction of a constant"),
    (ballots::widen, "a ballot that is narrower than the wave"),
    (selects::cast_arms, "a cast of a select between addresses"),
];

const FOR_VECTORS: [Shield; 6] = [
    (single_bits::hide_indices, "a write to a vector whose index is one bit"),
    (indexing::hide_constant_indices, "an index into a vector that may turn constant"),
    (indexing::hide_shifted_reads, "an indexed read of a vector that is shifted"),
    (loads::keep_whole, "an indexed read of a loaded vector"),
    (scalar_operands::read_again, "a converted operand of inline assembly"),
    (frame::hide_offsets, "an offset into scratch that may turn 0"),
];

/// The shields that any function may need.
pub fn run(context: &mut PassContext) -> Change {
    raise(context, &FOR_ANY, Some(NAME))
}

/// The shields for indexed vectors and their values, whoever made them. `pass` says in a remark what they change.
pub fn for_vectors(context: &mut PassContext, pass: Option<&'static CStr>) -> Change {
    raise(context, &FOR_VECTORS, pass)
}

/// All the shields. Promotion's own remarks say that the function has changed.
pub fn after_promotion(context: &mut PassContext) -> Change {
    let change = raise(context, &FOR_ANY, None).max(for_vectors(context, None));
    for shield in [selects::hide_addresses, products::widen_factors, loop_exits::copy_inside] {
        let change = shield(context);
        context.forget_analyses(change);
    }
    halves::use_whole_registers(context);
    frozen_halves::read_into_scalars(context);
    flat_offsets::join_steps(context);
    lane_loops::expand_reductions(context).max(Change::Instructions).max(change)
}

fn raise(context: &mut PassContext, shields: &[Shield], pass: Option<&'static CStr>) -> Change {
    let mut all = Change::None;
    for (shield, fault) in shields {
        let change = shield(context);
        if change == Change::None {
            continue;
        }
        context.forget_analyses(change);
        all = all.max(change);
        pass.inspect(|pass| tell(context, pass, fault));
    }
    all
}

fn tell(context: &PassContext, pass: &'static CStr, fault: &str) {
    if context.wants_remarks(pass) {
        let remark = (Remark::new(RemarkKind::Passed, "Shielded", None).text("'"))
            .field("Kernel", context.function().source_name())
            .text("' is changed, as LLVM can mishandle ")
            .field("Reason", fault);
        context.emit(pass, &remark);
    }
}
