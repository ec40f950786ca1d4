//! Leaves a function to stock LLVM's late promotion, which runs inside the code generator.

use super::shapes::{Handling, StockView};
use super::{budget, switch, withheld};
use crate::config::Config;
use crate::llvm::{Change, Feature, PassContext, Value};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::prepare::copy;
use crate::shield;

/// The pass, after the one that turns atomic operations on private objects into plain ones.
const AS_IN_CODE_GENERATOR: &str = "atomic-expand,amdgpu-promote-alloca";

/// At the end of a pipeline, releases a function in which stock LLVM would find nothing. A pass that
/// defers also releases one whose objects it gets right. Any other claim is made to last.
pub fn settle_claim(context: &mut PassContext, config: Option<&Config>) -> Change {
    let change = withheld::stop_tracking(context);
    // Without a valid setting, stock promotion crashes even where it has nothing to do.
    let is_released = switch::can_release(context.function())
        && config.is_some_and(|config| {
            !analysis::has_objects(context.function()) || config.defers && is_safe(context, config)
        });
    if !is_released {
        return change.max(switch::seal(context, context.function()));
    }
    switch::release(context);
    Change::Instructions
}

/// Whether stock LLVM's late promotion would get the function right.
pub fn is_safe(context: &mut PassContext, config: &Config) -> bool {
    let (function, target) = (context.function(), config.launch.target.as_declared());
    let most_lds = target.processor.traits.addressable_lds.among(target.group_size);
    let forbids_lds = function.is_kernel()
        && (context.has(Feature::GroupSplit) || CallGraph::of(function).finds_lds);
    let mut makes_vectors = false;
    let mut is_safe = |alloca: Value| {
        let view = StockView::of(context.module(), alloca);
        let as_vector = match view.as_vector() {
            Handling::Refuses if withheld::is_withheld(alloca) => false,
            _ if budget::is_too_large(function, config, &view) => true,
            Handling::Promotes => {
                makes_vectors = true;
                true
            }
            handling => handling == Handling::Refuses,
        };
        let in_lds = match view.in_lds() {
            _ if !function.is_kernel() || view.bytes() > Some(most_lds.0.into()) => true,
            Handling::Promotes => !forbids_lds,
            handling => handling == Handling::Refuses,
        };
        as_vector && in_lds
    };
    function.entry().instructions().filter(|&i| analysis::is_private_alloca(i)).all(&mut is_safe)
        && !(makes_vectors && needs_shields(context))
}

/// No shield can follow a pass of the code generator, so its vectors must need none.
fn needs_shields(context: &mut PassContext) -> bool {
    let Some(mut copy) = copy::of(context) else { return true };
    shield::raise_all(&mut copy);
    switch::release(&copy);
    copy.run_passes(AS_IN_CODE_GENERATOR).is_err() || shield::raise_all(&mut copy) != Change::None
}
