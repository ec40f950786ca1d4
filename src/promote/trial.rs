//! `-wavelift-trial-codegen`: compiles the candidate plans, and judges them by the machine code.
//!
//! The yardstick is the plan that promotes what stock LLVM would. Stock's own passes are never
//! run: they can crash the compiler, and their result can be wrong.

use super::analysis::{self, CallGraph};
use super::estimate;
use super::rewrite;
use crate::config::{Config, opt_out};
use crate::llvm::{PassContext, Sandbox};
use anyhow::Result;
use wavelift_cost::{Counts, Kernel};
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{Plan, Problem};

/// What follows promotion in the default pipelines, as far as it changes the machine code.
const REST_OF_PIPELINE: &str = "function(loop-sink,instsimplify,div-rem-pairs,tailcallelim,\
simplifycfg<switch-range-to-icmp;speculate-unpredictables>),amdgpu-attributor";

/// The best plan by trial. `None` if none is asked for, or the function cannot be compiled alone.
/// `spent` went to registers in earlier rounds.
pub fn best(context: &mut PassContext, config: &Config, spent: Bytes) -> Result<Option<Plan>> {
    if !config.trial_codegen || !context.function().is_kernel() {
        return Ok(None);
    }
    let problem = estimate::of(context, config, analysis::survey(context)?, spent).problem;
    let mut plans = contenders(&problem, &wavelift_plan::choose(&problem)).into_iter();
    if plans.len() == 1 {
        return Ok(None);
    }
    let as_stock = plans.next().expect("the yardstick");
    let Some(stock) = compile(context, config, &problem, &as_stock)? else { return Ok(None) };
    let has_pins = problem.objects.iter().any(|object| object.pin.is_some());
    let mut best = (!has_pins).then(|| (as_stock, stock.clone()));
    for plan in plans {
        if let Some(kernel) = compile(context, config, &problem, &plan)?
            && keeps_aims(&problem, &kernel, &stock)
            && best.as_ref().is_none_or(|(_, best)| is_better(&problem, &kernel, best))
        {
            best = Some((plan, kernel));
        }
    }
    Ok(best.map(|(plan, _)| plan))
}

/// The yardstick, and then each other plan that honours the pins that `predicted` does.
fn contenders(problem: &Problem, predicted: &Plan) -> Vec<Plan> {
    let mut distinct = vec![wavelift_plan::as_stock(problem)];
    for plan in [predicted.clone()].into_iter().chain(wavelift_plan::alternatives(problem)) {
        let keeps_pins = problem.objects.iter_enumerated().all(|(id, object)| {
            object.pin.is_none()
                || !plan.objects[id].keeps_scratch()
                || predicted.objects[id].keeps_scratch()
        });
        if keeps_pins && !distinct.iter().any(|other| other.homes().eq(plan.homes())) {
            distinct.push(plan);
        }
    }
    distinct
}

/// `None` if the kernel cannot be copied, or the code generator rejects it or writes no figures.
fn compile(
    context: &mut PassContext,
    config: &Config,
    problem: &Problem,
    plan: &Plan,
) -> Result<Option<Kernel>> {
    let Some(mut copy) = Sandbox::new(context, |kernel| CallGraph::of(kernel).definitions()) else {
        return Ok(None);
    };
    let mut estimate = estimate::of(&copy, config, analysis::survey(&copy)?, Bytes::ZERO);
    // The analysis is deterministic, but the copy's globals may tell it less.
    let partitions =
        |of: &Problem| of.objects.iter().map(|o| o.partitions.clone()).collect::<Vec<_>>();
    if partitions(&estimate.problem) != partitions(problem) {
        return Ok(None);
    }
    estimate.problem = problem.clone();
    rewrite::build(&copy, config, estimate, plan)?.finish(&mut copy);
    Ok(measure(&copy))
}

/// The machine code of a promoted copy.
pub fn measure(copy: &Sandbox) -> Option<Kernel> {
    for function in CallGraph::of(copy.function()).callees.into_iter().chain([copy.function()]) {
        opt_out::disable_upstream(copy, function);
    }
    let assembly = copy.compile(REST_OF_PIPELINE).ok();
    let kernels = assembly.and_then(|text| wavelift_cost::analyse(&text, &Counts::new()).ok());
    kernels.and_then(|kernels| kernels.into_iter().next())
}

/// At every size of launch. A trial can always fall back on the yardstick, so it never accepts more
/// scratch, and under `speed` it accepts no loss in either scenario.
fn keeps_aims(Problem { goal, target, .. }: &Problem, ours: &Kernel, stock: &Kernel) -> bool {
    target.launch_sizes().all(|size| {
        let (ours, stock) = (ours.outcome(size), stock.outcome(size));
        let is_within_aims =
            goal.regressions(&stock, &ours, target.processor.wave_slots, 0.0).is_empty();
        ours.scratch <= stock.scratch
            && is_within_aims
            && (*goal == Goal::NoScratch || ours.time_ratio_if_scratch_hits(&stock) <= 1.0)
    })
}

fn is_better(Problem { goal, target, .. }: &Problem, kernel: &Kernel, best: &Kernel) -> bool {
    let prefers = |first: &Kernel, second: &Kernel| {
        target.launch_sizes().any(|size| goal.prefers(&first.outcome(size), &second.outcome(size)))
    };
    prefers(kernel, best) && !prefers(best, kernel)
}
