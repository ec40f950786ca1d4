//! Runs stock LLVM's early promotion, at its own point in the pipeline, on all but a few allocas.
//!
//! LLVM's later passes then see the code that they would see without us. An alloca is withheld only
//! if stock LLVM would get it wrong, or if it has a far better home than a vector.

use super::shapes::{Handling, StockView};
use super::{budget, vectors, withheld};
use crate::config::{Config, annotation};
use crate::llvm::{Change, Opcode, PassContext, Value, Weak, backward_slice};
use crate::promote::analysis;
use crate::promote::remarks::Reporter;
use crate::shield::{self, Stage};
use anyhow::Result;
use wavelift_model::{Bytes, Goal};
use wavelift_plan::limits;

/// What stock LLVM would make of an alloca of the entry block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prospect {
    Refused,
    /// For this reason.
    Wrong(&'static str),
    /// A vector that is indexed through scratch.
    ThroughStack,
    /// A vector with a divergent index, in a kernel.
    Divergent,
    Vector,
}

pub fn prospect(context: &PassContext, config: &Config, alloca: Value) -> Prospect {
    let (function, view) = (context.function(), StockView::of(context.module(), alloca));
    let is_divergent = || view.indices().any(|(step, n)| context.is_divergent_use(step, n));
    let is_too_large = budget::is_too_large(function, config, &view);
    match if is_too_large { Handling::Refuses } else { view.as_vector() } {
        Handling::Refuses => Prospect::Refused,
        Handling::Mishandles(shape) => Prospect::Wrong(shape),
        _ if needs_stack(context, config, &view) => Prospect::ThroughStack,
        _ if function.is_kernel() && is_divergent() => Prospect::Divergent,
        Handling::Promotes | Handling::Fragile => Prospect::Vector,
    }
}

/// `for_speed` has the places in the entry block of the allocas that are withheld by choice.
pub fn run(context: &mut PassContext, config: &Config, for_speed: &[usize]) -> Result<Change> {
    let (mut offered, mut owed) = (Vec::new(), Vec::new());
    let mut room = u64::from(budget::register_budget(context.function(), config).0);
    for (place, alloca) in analysis::entry_allocas(context.function()).enumerate() {
        let is_chosen = for_speed.contains(&place);
        // The late pass is sure to give a reason for the others.
        let why = match prospect(context, config, alloca) {
            Prospect::Refused => continue,
            Prospect::Wrong(shape) => annotation::pins_on(alloca).is_empty().then_some(shape),
            Prospect::ThroughStack if is_chosen || config.goal == Goal::NoScratch => {
                Some("such a vector is indexed through scratch")
            }
            _ if is_chosen => None,
            _ => {
                offered.push(Weak::new(alloca));
                continue;
            }
        };
        why.inspect(|why| Reporter::new(context, config).withheld(alloca, why));
        // Stock LLVM would not have had room for more.
        if let Some(left) = alloca.static_alloca_size().and_then(|it| room.checked_sub(it)) {
            owed.push(alloca);
            room = left;
        }
    }
    let change = withheld::record(context, &owed);
    if change != Change::None {
        shield::raise(context, Stage::Withholding);
    }
    Ok(change.max(vectors::make(context, config, &offered)?))
}

fn needs_stack(context: &PassContext, config: &Config, view: &StockView) -> bool {
    let (Some(bytes), Some(element)) = (view.bytes(), view.element()) else { return false };
    let width = Bytes(context.module().store_size(element) as u32);
    // A divergent index becomes selects, and unrolling may leave no index at all. Dwords need the
    // stack only for two writes in a row, which is too unsure for `speed`.
    let is_kernel = context.function().is_kernel();
    let is_likely = config.goal == Goal::NoScratch || is_kernel && width < Bytes::DWORD;
    let lasts = |(step, n): (Value, u32)| {
        is_likely
            && !(is_kernel && context.is_divergent_use(step, n))
            && outlasts_unrolling(context, step.operand(n))
    };
    limits::goes_through_stack(Bytes(bytes as u32), width) && view.indices().any(lasts)
}

/// Whether it depends on more than constants and the counters of loops with known trips.
fn outlasts_unrolling(context: &PassContext, index: Value) -> bool {
    let is_computed = |value: Value| !matches!(value.opcode(), Opcode::Load | Opcode::Call);
    backward_slice([index], is_computed).into_iter().any(|input| match input.opcode() {
        _ if !input.is_instruction() => !input.is_constant(),
        Opcode::Phi => (context.loop_of(input.block()))
            .is_some_and(|around| context.max_trip_count(around).is_none_or(|trips| trips > 1024)),
        _ => !is_computed(input),
    })
}
