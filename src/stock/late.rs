//! Leaves a function to stock LLVM's late promotion, which runs inside the code generator.

use super::shapes::{Handling, RAGGED, StockView};
use super::{budget, switch, vectors, withheld};
use crate::config::Config;
use crate::llvm::{Change, Feature, PassContext, Value, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::estimate::Estimate;
use crate::promote::object::Member;
use crate::promote::prepare::copy;
use crate::promote::remarks::Reporter;
use crate::shield;
use anyhow::Result;
use wavelift_plan::{Home, Plan, Segment, StockHome};

/// The pass, after the one that turns atomic operations on private objects into plain ones.
const AS_IN_CODE_GENERATOR: &str = "atomic-expand,amdgpu-promote-alloca";

/// Makes a function safe for the late pass. `None`, with nothing changed, if that would take more
/// than the changes that keep close to stock LLVM's code.
pub fn hand_back(context: &mut PassContext, config: &Config) -> Result<Option<Change>> {
    if !analysis::has_objects(context.function())
        || config.leaves_to_stock && is_safe(context, config)
    {
        return Ok(Some(Change::None));
    }
    let Some(mut copy) = config.leaves_to_stock.then(|| copy::of(context)).flatten() else {
        return Ok(None);
    };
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
    let allocas = analysis::entry_allocas(context.function());
    let forbids_lds = forbids_lds(context);
    let fates: Option<Vec<bool>> =
        allocas.map(|it| makes_vector(context, config, it, forbids_lds)).collect();
    fates.is_some_and(|all| !(all.contains(&true) && needs_shields(context)))
}

fn forbids_lds(context: &PassContext) -> bool {
    let function = context.function();
    function.is_kernel() && (context.has(Feature::GroupSplit) || CallGraph::of(function).finds_lds)
}

/// Whether the late pass would make a vector of an alloca. `None` if it would get it wrong.
fn makes_vector(
    context: &PassContext,
    config: &Config,
    alloca: Value,
    forbids_lds: bool,
) -> Option<bool> {
    let view = StockView::of(context.module(), alloca);
    let is_right_in_lds = match view.in_lds() {
        _ if !may_go_to_lds(context, config, &view) => true,
        Handling::Promotes => !forbids_lds,
        handling => handling == Handling::Refuses,
    };
    let is_vector = match view.as_vector() {
        Handling::Refuses if withheld::is_withheld(alloca) => None,
        _ if budget::is_too_large(context.function(), config, &view) => Some(false),
        Handling::Promotes => Some(true),
        handling => (handling == Handling::Refuses).then_some(false),
    };
    is_vector.filter(|_| is_right_in_lds)
}

/// Takes from a plan that follows stock LLVM the objects that the late pass would rightly move to LDS,
/// as its layout can be the faster one. `None` unless the plan then needs no LDS of its own.
pub fn without_its_share(
    context: &PassContext,
    config: &Config,
    estimate: &Estimate,
    plan: &Plan,
) -> Option<Plan> {
    let (mut rest, forbids_lds, mut has_share) = (plan.clone(), forbids_lds(context), false);
    for (id, object) in estimate.survey.objects.iter_enumerated() {
        let stated = &estimate.problem.objects[id];
        let is_right =
            |it: &Member| makes_vector(context, config, it.alloca, forbids_lds) == Some(false);
        if stated.stock_home == Some(StockHome::Lds)
            && !stated.is_pinned()
            && object.members.iter().all(is_right)
        {
            rest.objects[id].leave_in_scratch();
            has_share = true;
        }
    }
    let needs_lds = rest.homes().flat_map(Home::segments).any(Segment::is_lds);
    (has_share && !needs_lds).then_some(rest)
}

/// No shield can follow a pass of the code generator, so its vectors must need none.
fn needs_shields(context: &mut PassContext) -> bool {
    let Some(mut copy) = copy::of(context) else { return true };
    shield::raise_all(&mut copy);
    switch::release(&copy);
    copy.run_passes(AS_IN_CODE_GENERATOR).is_err() || shield::raise_all(&mut copy) != Change::None
}
