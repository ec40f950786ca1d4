//! Compiles copies of a kernel, and judges plans by their machine code.

use super::analysis::{self, CallGraph};
use super::prepare::{self, Nobody, copy};
use super::remarks::Reporter;
use super::{estimate, rewrite};
use crate::config::{Config, Scope};
use crate::llvm::{PassContext, Pipeline, Sandbox, Weak};
use crate::shield;
use crate::stock::{late, switch};
use anyhow::Result;
use wavelift_cost::Kernel;
use wavelift_model::Goal;
use wavelift_model::timing::Cycles;
use wavelift_plan::{Object, Outlook, Plan, Problem, StockHome};

/// What follows promotion in the default pipelines, as far as it changes the machine code.
const REST_OF_PIPELINE: &str = "function(loop-sink,instsimplify,div-rem-pairs,tailcallelim,\
simplifycfg<switch-range-to-icmp;speculate-unpredictables>),amdgpu-attributor,globaldce";

/// Each plan in a trial takes a run of the code generator. So unless the user asks, their kernels
/// have at most so many instructions in all.
pub const LARGEST_TRIAL: usize = 1000;

/// The instructions that the estimate of time may run, in a trial that the user has not asked for.
const EFFORT: u64 = 2_000_000;

/// Times that differ by less than this fraction count as equal.
const TOLERANCE: f64 = 0.005;

/// A smaller gain is not worth a change.
const LEAST_GAIN: f64 = 0.02;

#[derive(Clone, Copy)]
pub enum Side<'a> {
    /// With stock LLVM's late promotion, which must be safe for the kernel.
    Stock,
    Ours(&'a Plan),
}

pub enum Failure {
    /// The code generator has given an error, or crashed.
    Rejected,
    /// The kernel cannot be copied, or the time of its code cannot be estimated.
    NoFigures,
}

/// The best of the plans that are better than the yardstick, or that a goal or a pin requires.
pub fn best(
    context: &mut PassContext,
    config: &Config,
    problem: &Problem,
    yardstick: Side,
    plans: Vec<Plan>,
) -> Result<Option<Plan>> {
    let is_sure = |plan: &Plan| {
        plan.outlook >= Outlook::Sure && !config.tries_variants && !problem.keeps_waves
    };
    let Some(first) = plans.first() else { return Ok(None) };
    let has_pins = problem.objects.iter().any(Object::is_pinned);
    let mut fallback = (is_sure(first) || has_pins).then(|| first.clone());
    let Ok(stock) = compile(context, config, problem, yardstick)? else { return Ok(fallback) };
    let mut best: Option<(Plan, Kernel)> = None;
    for plan in plans {
        let kernel = match compile(context, config, problem, Side::Ours(&plan))? {
            Ok(kernel) => kernel,
            Err(Failure::NoFigures) if best.is_none() && is_sure(&plan) => return Ok(Some(plan)),
            Err(Failure::NoFigures) => continue,
            Err(Failure::Rejected) => {
                fallback.take_if(|it| it.homes().eq(plan.homes()));
                continue;
            }
        };
        let ratios = (problem.target.launch_sizes())
            .map(|size| kernel.outcome(size).cycles.over(stock.outcome(size).cycles));
        let keeps_aims = keeps_aims(problem, &kernel, &stock);
        let ratio = ratios.fold(Cycles::default(), Cycles::max);
        Reporter::new(context, config).tried(&plan, ratio, keeps_aims);
        if keeps_aims
            && (is_sure(&plan) || spares_packet(problem, &stock) || gains(problem, &kernel, &stock))
            && best.as_ref().is_none_or(|(_, best)| is_better(problem, &kernel, best))
        {
            best = Some((plan, kernel));
        }
    }
    Ok(best.map(|(plan, _)| plan).or(fallback.filter(|_| has_pins)))
}

fn compile(
    context: &mut PassContext,
    config: &Config,
    problem: &Problem,
    side: Side,
) -> Result<Result<Kernel, Failure>> {
    let Some(mut copy) = copy::of(context) else {
        return Ok(Err(Failure::NoFigures));
    };
    if let Side::Ours(plan) = side {
        let spent = prepare::run(&mut copy, config, &Nobody)?.register_bytes;
        let estimate = estimate::of(&copy, config, analysis::survey(&copy)?, spent);
        if !estimate.problem.has_objects_of(problem) {
            return Ok(Err(Failure::NoFigures));
        }
        rewrite::build(&copy, config, estimate, plan)?.finish(&mut copy);
    } else {
        late::hand_back(&mut copy, config)?;
    }
    Ok(measure(&mut copy, matches!(side, Side::Stock), effort(config)))
}

pub fn effort(config: &Config) -> u64 {
    if config.trial_codegen { u64::MAX } else { EFFORT }
}

/// The machine code of a copy that is promoted, or else is `left_to_stock`.
pub fn measure(copy: &mut Sandbox, left_to_stock: bool, effort: u64) -> Result<Kernel, Failure> {
    let functions = CallGraph::of(copy.function()).callees.into_iter().chain([copy.function()]);
    for function in functions.map(|it| Weak::new(it.value())).collect::<Vec<_>>() {
        copy.visit(&function, |it| {
            shield::raise_all(it);
            switch::claim(it, it.function());
            switch::seal(it, it.function());
        });
    }
    if left_to_stock {
        switch::unseal(copy);
        switch::release(copy);
    }
    figures(copy, Pipeline::Passes(REST_OF_PIPELINE), effort)
}

pub fn figures(copy: &Sandbox, pipeline: Pipeline, effort: u64) -> Result<Kernel, Failure> {
    let assembly = copy.compile(pipeline).map_err(|_| Failure::Rejected)?;
    let kernels = wavelift_cost::analyse_within(&assembly, effort);
    kernels.into_iter().flatten().next().ok_or(Failure::NoFigures)
}

/// Whether a compile of a kernel would show only frames and spills, and all of those. A callee's
/// objects may still be waiting for their turn.
pub fn shows_the_last_scratch(context: &PassContext, config: &Config) -> bool {
    let function = context.function();
    let has_no_objects = |graph: CallGraph| {
        graph.is_whole() && !graph.callees.into_iter().chain([function]).any(analysis::has_objects)
    };
    config.scope == Scope::AnyHome
        && function.is_kernel()
        && has_no_objects(CallGraph::of(function))
        && !estimate::is_lds_laid_out(context)
}

pub fn is_free(kernel: &Kernel) -> bool {
    kernel.resources.scratch == 0 && !kernel.resources.dynamic_stack
}

/// At every size of launch. A trial can always fall back on the yardstick, so it never accepts more
/// scratch, and under `speed` it accepts no loss in either scenario.
pub fn keeps_aims(problem: &Problem, ours: &Kernel, stock: &Kernel) -> bool {
    let Problem { goal, target, keeps_waves, .. } = problem;
    target.launch_sizes().all(|size| {
        let (ours, stock) = (ours.outcome(size), stock.outcome(size));
        let aims = if ours.is_freed(&stock) { *goal } else { Goal::Speed };
        ours.scratch <= stock.scratch
            && !(*keeps_waves && ours.occupancy < stock.occupancy)
            && aims.regressions(&stock, &ours, target.processor.wave_slots, TOLERANCE).is_empty()
            && (*goal == Goal::NoScratch
                || ours.time_ratio_if_scratch_hits(&stock) <= 1.0 + TOLERANCE)
    })
}

/// Stock LLVM finds its LDS through the dispatch packet, whose slow memory the model lacks.
fn spares_packet(problem: &Problem, stock: &Kernel) -> bool {
    problem.objects.iter().any(|object| object.stock_home == Some(StockHome::Lds))
        && stock.resources.lds > problem.lds_taken.0.into()
}

pub fn gains(problem: &Problem, ours: &Kernel, stock: &Kernel) -> bool {
    problem.target.launch_sizes().any(|size| {
        let (ours, stock) = (ours.outcome(size), stock.outcome(size));
        ours.is_freed(&stock) || ours.time_ratio(&stock) < 1.0 - LEAST_GAIN
    })
}

/// A tie goes to the forecast, which ranked `best` first.
fn is_better(Problem { goal, target, .. }: &Problem, kernel: &Kernel, best: &Kernel) -> bool {
    let prefers = |first: &Kernel, second: &Kernel| {
        let mut outcomes =
            target.launch_sizes().map(|size| (first.outcome(size), second.outcome(size)));
        outcomes.any(|(first, second)| goal.prefers(&first, &second, LEAST_GAIN))
    };
    prefers(kernel, best) && !prefers(best, kernel)
}
