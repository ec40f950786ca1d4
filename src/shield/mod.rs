//! Keeps LLVM's own faults away from the code that wavelift leads it to.
//!
//! Each shield finds the shape that LLVM mishandles, and writes an equal one that it does not. None
//! changes a function without such a shape, or one that it has shielded before.

mod ballots;
mod indexing;
mod loads;
mod reductions;
mod selects;

use crate::llvm::{Change, PassContext};

/// The shields that any function may need.
pub fn run(context: &PassContext) -> Change {
    let shields = [reductions::keep_from_folding, ballots::widen, selects::cast_arms];
    shields.into_iter().map(|shield| shield(context)).fold(Change::None, Change::max)
}

/// Those, and the shields for the vectors that promotion indexes.
pub fn after_promotion(context: &PassContext) {
    context.forget_analyses(run(context));
    indexing::hide_constant_indices(context);
    indexing::hide_shifted_reads(context);
    loads::keep_whole(context);
}
