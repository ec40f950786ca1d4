//! Keeps LLVM's own faults away from the code that wavelift leads it to.
//!
//! Each shield finds the shape that LLVM mishandles, and writes an equal one that it does not. None
//! changes a function without such a shape, or one that it has shielded before.

mod ballots;
mod flat_offsets;
mod frozen_halves;
mod halves;
mod indexing;
mod lane_loops;
mod loads;
mod reductions;
mod scalar_operands;
mod selects;
mod single_bits;
mod speculation;

use crate::llvm::{Change, Feature, Opcode, PassContext, Remark, RemarkKind, Value, host};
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

const FOR_VECTORS: [Shield; 4] = [
    (single_bits::hide_indices, "a write to a vector whose index is one bit"),
    (indexing::hide_constant_indices, "an index into a vector that may turn constant"),
    (indexing::hide_shifted_reads, "an indexed read of a vector that is shifted"),
    (loads::keep_whole, "an indexed read of a loaded vector"),
];

/// The shields that any function may need.
pub fn run(context: &mut PassContext) -> Change {
    raise(context, &FOR_ANY, Some(NAME))
}

/// The shields for indexed vectors, whoever made them. `pass` says in a remark what they change.
pub fn for_vectors(context: &mut PassContext, pass: Option<&'static CStr>) -> Change {
    raise(context, &FOR_VECTORS, pass)
}

/// Whether one of those would be needed once an array of so many bytes became a vector. `indices` are
/// its GEPs with their variable operands.
pub fn would_guard(context: &PassContext, bytes: u64, indices: &[(Value, u32)]) -> bool {
    let stores_to = |step: Value| step.users().any(|user| user.opcode() == Opcode::Store);
    let is_only_read = !indices.is_empty() && !indices.iter().any(|&(step, _)| stores_to(step));
    let mut uniform = indices.to_vec();
    uniform.retain(|&(step, operand)| !context.is_divergent_use(step, operand));
    let values = || uniform.iter().map(|&(step, operand)| step.operand(operand));
    let may_be_constant = || {
        let doubtful = indexing::doubtful(context, values());
        values().any(|index| doubtful.contains(&index))
    };
    let is_indirect = bytes > indexing::LONGEST_SELECTED_BYTES && !uniform.is_empty();
    is_only_read && host::is_before(22, 1)
        || is_indirect
            && if context.has(Feature::Movrel) {
                context.has(Feature::Sdwa)
            } else {
                may_be_constant()
            }
        || uniform.iter().any(|&(step, n)| {
            stores_to(step) && single_bits::is_one_bit(context, step.operand(n), step)
        })
}

/// All the shields. Promotion's own remarks say that the function has changed.
pub fn after_promotion(context: &mut PassContext) -> Change {
    let change = raise(context, &FOR_ANY, None).max(for_vectors(context, None));
    halves::use_whole_registers(context);
    frozen_halves::read_into_scalars(context);
    scalar_operands::read_again(context);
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
        if let Some(pass) = pass.filter(|pass| context.wants_remarks(pass)) {
            let remark = (Remark::new(RemarkKind::Passed, "Shielded", None).text("'"))
                .field("Kernel", context.function().source_name())
                .text("' is changed, as LLVM can mishandle ")
                .field("Reason", fault);
            context.emit(pass, &remark);
        }
    }
    all
}
