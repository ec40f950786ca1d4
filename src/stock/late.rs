//! Leaves a function to stock LLVM's late promotion, which runs inside the code generator.

use super::shapes::{Handling, RAGGED, StockView};
use super::{budget, switch, vectors, withheld};
use crate::config::Config;
use crate::llvm::{Change, Feature, PassContext, Value, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::prepare::copy;
use crate::promote::remarks::Reporter;
use crate::shield;
use anyhow::Result;

/// The pass, after the one that turns atomic operations on private objects into plain ones.
const AS_IN_CODE_GENERATOR: &str = "atomic-expand,amdgpu-promote-alloca";

/// Whether the late pass may have the function: it would find nothing there, or would get it right.
pub fn may_have(context: &mut PassContext, config: &Config) -> bool {
    !analysis::has_objects(context.function()) || config.leaves_to_stock && is_safe(context, config)
}

/// Makes a function safe for the late pass. `None`, with nothing changed, if that would take more
/// than the changes that keep close to stock LLVM's code.
pub fn hand_back(context: &mut PassContext, config: &Config) -> Result<Option<Change>> {
    if is_safe(context, config) {
        return Ok(Some(Change::None));
    }
    let Some(mut copy) = copy::of(context) else { return Ok(None) };
    let is_repaired = repair(&mut copy, config)? != Change::None && is_safe(&mut copy, config);
    drop(copy);
    is_repaired.then(|| repair(context, config)).transpose()
}

fn repair(context: &mut PassContext, config: &Config) -> Result<Change> {
    // Shields can follow the early pass, so that makes the vectors now.
    let offered = future_vectors(context, config);
    let mut change = vectors::make(context, config, &offered)?;
    for alloca in analysis::entry_allocas(context.function()) {
        let view = StockView::of(context.module(), alloca);
        if view.in_lds() == RAGGED && may_go_to_lds(context, config, &view) {
            Reporter::new(context, config).realigned(alloca);
            for (access, pointer) in view.overclaiming_uses() {
                for at in (0..access.operand_count()).filter(|&at| access.operand(at) == pointer) {
                    access.set_address(at, pointer, view.alignment_in_lds() as u32);
                }
            }
            change = Change::Instructions;
        }
    }
    Ok(change)
}

fn may_go_to_lds(context: &PassContext, config: &Config, view: &StockView) -> bool {
    let target = config.launch.target.as_declared();
    let most = target.processor.traits.addressable_lds.among(target.group_size);
    context.function().is_kernel() && view.bytes() <= Some(most.0.into())
}

fn future_vectors(context: &PassContext, config: &Config) -> Vec<Weak> {
    let function = context.function();
    let is_taken = |&alloca: &Value| {
        let view = StockView::of(context.module(), alloca);
        !budget::is_too_large(function, config, &view) && view.as_vector() <= Handling::Fragile
    };
    analysis::entry_allocas(function)
        .filter(|_| vectors::are_allowed(config))
        .filter(is_taken)
        .map(Weak::new)
        .collect()
}

/// Whether stock LLVM's late promotion would get the function right.
fn is_safe(context: &mut PassContext, config: &Config) -> bool {
    let function = context.function();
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
            _ if !may_go_to_lds(context, config, &view) => true,
            Handling::Promotes => !forbids_lds,
            handling => handling == Handling::Refuses,
        };
        as_vector && in_lds
    };
    analysis::entry_allocas(function).all(&mut is_safe)
        && !(makes_vectors && needs_shields(context))
}

/// No shield can follow a pass of the code generator, so its vectors must need none.
fn needs_shields(context: &mut PassContext) -> bool {
    let Some(mut copy) = copy::of(context) else { return true };
    shield::raise_all(&mut copy);
    switch::release(&copy);
    copy.run_passes(AS_IN_CODE_GENERATOR).is_err() || shield::raise_all(&mut copy) != Change::None
}
