//! `-wavelift-trial-codegen`: compiles the candidate plans, and judges them by the machine code.
//!
//! The yardstick is the plan that promotes what stock LLVM would. Stock's own passes are never
//! run: they can crash the compiler, and their result can be wrong.

use super::analyse::{self, Reach, Survey};
use super::model::Piece;
use super::plan::{self, Plan, Problem};
use super::rewrite;
use crate::claim;
use crate::llvm::{Host, Sandbox};
use crate::options::Goal;
use anyhow::Result;
use std::ffi::CStr;
use wavelift_cost::{Counts, Kernel};

/// What follows promotion in the default pipelines, as far as it changes the machine code.
const REST_OF_PIPELINE: &CStr = c"function(loop-sink,instsimplify,div-rem-pairs,tailcallelim,\
simplifycfg<switch-range-to-icmp;speculate-unpredictables>),amdgpu-attributor";

/// The best plan by trial, or `predicted` for a function that cannot be compiled alone.
pub fn best(host: &Host, problem: &Problem, predicted: Plan) -> Result<Plan> {
    let mut plans = vec![plan::as_stock(problem), predicted.clone()];
    plans.extend(plan::alternatives(problem));
    let mut distinct: Vec<Plan> = Vec::new();
    for plan in plans {
        let keeps_pins = (problem.objects.iter().zip(&plan.shortfalls).zip(&predicted.shortfalls))
            .all(|((object, own), best)| object.pin.is_none() || own.is_none() || best.is_some());
        if (distinct.is_empty() || keeps_pins) && !distinct.iter().any(|p| p.homes == plan.homes) {
            distinct.push(plan);
        }
    }
    if distinct.len() == 1 || !host.function().is_kernel() {
        return Ok(predicted);
    }
    let mut plans = distinct.into_iter();
    let as_stock = plans.next().expect("the yardstick");
    let Some(stock) = compile(host, &as_stock)? else { return Ok(predicted) };
    let has_pins = problem.objects.iter().any(|object| object.pin.is_some());
    let mut best = (!has_pins).then(|| (as_stock, stock.clone()));
    for plan in plans {
        if let Some(kernel) = compile(host, &plan)?
            && keeps_aims(problem, &kernel, &stock)
            && best.as_ref().is_none_or(|(_, best)| is_better(problem.goal, &kernel, best))
        {
            best = Some((plan, kernel));
        }
    }
    Ok(best.map_or(predicted, |(plan, _)| plan))
}

/// `None` if the kernel cannot be copied, or the code generator rejects it or writes no figures.
fn compile(host: &Host, plan: &Plan) -> Result<Option<Kernel>> {
    let Some(definitions) = Reach::of(host.function()).definitions() else { return Ok(None) };
    let sandbox = Sandbox::new(host, &definitions);
    let copy = sandbox.host();
    // The analysis is deterministic, but the copy's globals may tell it less.
    let survey = analyse::survey(copy)?;
    if outline(&survey) != outline(&analyse::survey(host)?) {
        return Ok(None);
    }
    rewrite::apply(copy, survey, plan);
    for function in Reach::of(copy.function()).callees.into_iter().chain([copy.function()]) {
        claim::switch_off_stock(host, function);
    }
    let assembly = sandbox.compile(REST_OF_PIPELINE).ok();
    let kernels = assembly.and_then(|text| wavelift_cost::analyse(&text, &Counts::new()).ok());
    Ok(kernels.and_then(|kernels| kernels.into_iter().next()))
}

/// What a plan relies on in each piece.
fn outline(survey: &Survey) -> Vec<Vec<(u32, u32, bool)>> {
    let outline = |piece: &Piece| (piece.slots, piece.slot_bytes, piece.constant.is_some());
    survey.objects.iter().map(|object| object.pieces.iter().map(outline).collect()).collect()
}

fn keeps_aims(problem: &Problem, kernel: &Kernel, stock: &Kernel) -> bool {
    let (ours, theirs) = (&kernel.resources, &stock.resources);
    let floor = theirs.occupancy.min(problem.target.hardware_waves as u64 / 2);
    let share = if ours.occupancy < theirs.occupancy { plan::WORTH_A_WAVE } else { 1.0 };
    ours.scratch <= theirs.scratch
        && (problem.goal == Goal::NoScratch
            || ours.vgpr_spills <= theirs.vgpr_spills
                && ours.occupancy >= floor
                && kernel.cost <= share * stock.cost)
}

fn is_better(goal: Goal, kernel: &Kernel, best: &Kernel) -> bool {
    let (ours, theirs) = (&kernel.resources, &best.resources);
    if goal == Goal::NoScratch && ours.scratch != theirs.scratch {
        return ours.scratch < theirs.scratch;
    }
    match ours.occupancy.cmp(&theirs.occupancy) {
        std::cmp::Ordering::Less => kernel.cost <= plan::WORTH_A_WAVE * best.cost,
        std::cmp::Ordering::Equal => kernel.cost < best.cost,
        std::cmp::Ordering::Greater => best.cost > plan::WORTH_A_WAVE * kernel.cost,
    }
}
