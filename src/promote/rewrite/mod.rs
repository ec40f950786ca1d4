//! Carries out a plan. Nothing here decides or refuses.
//!
//! New code goes in front of the old, which stays in place until the end. So an index that is
//! itself a load from a promoted object is valid throughout, and then follows its replacement.

mod accesses;
mod contents;
mod intrinsics;
mod lane;
mod lds;
mod linear;
mod memory;
mod objects;
mod observers;
mod pair;
mod place;
mod pointers;
mod registers;
mod side;
mod storage;
mod table;
mod variables;

use super::estimate::Estimate;
use crate::config::Config;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Value};
use crate::shield;
use anyhow::{Context, Result};
use lds::Lds;
use objects::Move;
use side::Sides;
use storage::{Site, Storage};
use wavelift_plan::{ObjectPlan, Plan};

/// Fails only if plans are checked, and then before any change.
pub fn apply(
    context: &PassContext,
    config: &Config,
    estimate: Estimate,
    plan: &Plan,
) -> Result<Change> {
    let (function, Estimate { survey, problem, .. }) = (context.function(), estimate);
    if config.checks_plans {
        wavelift_plan::check(&problem, plan).with_context(|| function.name())?;
    }
    if plan.objects.iter().all(ObjectPlan::stays) {
        return Ok(Change::None);
    }
    // Some of them watch the values that are about to go.
    context.forget_analyses(Change::Instructions);

    let builder = Builder::new(function);
    let lds = Lds::allocate(&builder, function, &config.launch, &problem, plan);
    let allows_wave_calls = !function.has_convergence_tokens();
    let site = Site { builder: &builder, function, lds: &lds, allows_wave_calls };
    let moves: Vec<Move> = (survey.objects.iter_enumerated())
        .filter(|&(id, _)| !plan.objects[id].stays())
        .map(|(id, object)| Move::new(&site, object, &problem.objects[id], &plan.objects[id]))
        .collect();
    let partitions = moves.iter().flat_map(|moved| &moved.partitions);
    let variables: Vec<Value> = partitions.flat_map(Storage::variables).map(|(v, _)| v).collect();
    variables.iter().for_each(|&variable| registers::clear(&builder, variable));

    let mut dead = DeadInstructions::default();
    let mut sides = Sides::default();
    for moved in &moves {
        variables::inherit(&builder, moved.object, &moved.partitions);
        moved.prepare(&builder, &mut sides, &mut dead);
    }
    let change = accesses::rewrite(&builder, &survey.order.instructions, &sides, &mut dead);

    let orphans = dead.erase_all();
    function.promote_to_ssa(variables);
    for instruction in builder.finish().iter().rev().chain(&orphans) {
        instruction.delete_if_dead();
    }
    context.forget_analyses(change);
    shield::after_promotion(context);
    Ok(change)
}
