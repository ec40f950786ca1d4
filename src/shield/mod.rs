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

use crate::llvm::{Change, PassContext};

/// The shields that any function may need.
pub fn run(context: &mut PassContext) -> Change {
    reductions::keep_from_folding(context)
        .max(ballots::widen(context))
        .max(selects::cast_arms(context))
}

/// Those, and the shields for what promotion builds.
pub fn after_promotion(context: &mut PassContext) -> Change {
    let change = run(context);
    context.forget_analyses(change);
    indexing::hide_constant_indices(context);
    indexing::hide_shifted_reads(context);
    loads::keep_whole(context);
    halves::use_whole_registers(context);
    frozen_halves::read_into_scalars(context);
    scalar_operands::read_again(context);
    flat_offsets::join_steps(context);
    lane_loops::expand_reductions(context).max(Change::Instructions)
}
