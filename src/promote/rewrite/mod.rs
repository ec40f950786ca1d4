//! Carries out a plan. Nothing here decides or refuses.
//!
//! New code goes in front of the old, which stays in place until the end. So an index that is
//! itself a load from a promoted object is valid throughout, and then follows its replacement.

mod accesses;
pub mod bits;
mod contents;
pub mod in_place;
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
mod rest;
pub mod shared;
mod side;
mod storage;
mod table;
mod variables;

use super::estimate::Estimate;
use crate::config::Config;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Value, Weak};
use anyhow::{Context, Result};
use lds::Lds;
use objects::Move;
use side::Sides;
use storage::{Site, Storage};
use wavelift_plan::{ObjectPlan, Plan};

/// A rewrite whose new code is in place. It holds no value, so that it can free the old code.
#[derive(Default)]
#[must_use]
pub struct Rewrite {
    change: Change,
    dead: DeadInstructions,
    /// The allocas that stand for registers.
    variables: Vec<Weak>,
    built: Vec<Weak>,
}

/// Fails only if plans are checked, and then before any change.
pub fn build(
    context: &PassContext,
    config: &Config,
    estimate: Estimate,
    plan: &Plan,
) -> Result<Rewrite> {
    let (function, Estimate { survey, problem, .. }) = (context.function(), estimate);
    if config.checks_plans {
        wavelift_plan::check(&problem, plan).with_context(|| function.name())?;
    }
    if plan.objects.iter().all(ObjectPlan::stays) {
        return Ok(Rewrite::default());
    }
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
    let variables = variables.into_iter().map(Weak::new).collect();
    Ok(Rewrite { change, dead, variables, built: builder.finish() })
}

impl Rewrite {
    /// Erases the old code, and what the new code has turned out not to need.
    pub fn finish(self, context: &mut PassContext) -> Change {
        if self.change != Change::None {
            context.forget_analyses(self.change);
            let orphans = context.erase(self.dead);
            context.promote_to_ssa(&self.variables);
            context.erase_if_dead(self.built.iter().rev().chain(&orphans));
        }
        self.change
    }
}
