//! Runs stock LLVM's early promotion, at its own point in the pipeline, on all but a few allocas.
//!
//! LLVM's later passes then see the code that they would see without us. An alloca is withheld only
//! if stock LLVM would get it wrong, or if it has a far better home than a vector. Withholding also
//! changes what is unrolled and split, so a trial of it goes through the rest of the pipeline.

use super::shapes::{Handling, StockView};
use super::{budget, vectors, withheld};
use crate::config::{Config, annotation};
use crate::llvm::{Change, Opcode, PassContext, Pipeline, Value, Weak, backward_slice};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::prepare::copy;
use crate::promote::remarks::Reporter;
use crate::promote::{estimate, trial};
use crate::shield::{self, Stage};
use anyhow::Result;
use rustc_hash::FxHashSet;
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{Home, Problem, Segment, limits};

/// A bound from the launches file may yet be refused. So an array waits for it only if the forecast
/// of time is at most this share of stock LLVM's.
const WORTH_WAITING: f64 = 0.75;

/// The attribute of a trial's copy, for which this pass has decided already.
const DECIDED: &str = "wavelift-early-decided";

/// What is to become of an alloca of the entry block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    /// Stock LLVM would make no vector of it.
    Ignore,
    Offer,
    /// With the reason, unless the late pass is sure to give one.
    Withhold(Option<&'static str>),
    /// The same, but only for the sake of speed.
    Prefer(Option<&'static str>),
}

/// A trial needs `speed_level`, the level of `-O` of the pipeline that follows.
pub fn run(context: &mut PassContext, config: &Config, speed_level: Option<u32>) -> Result<Change> {
    if !vectors::are_allowed(config) || context.function().attribute(DECIDED).is_some() {
        return Ok(Change::None);
    }
    let choices = choose(context, config)?;
    let offer = |&choice| if let Choice::Prefer(_) = choice { Choice::Offer } else { choice };
    let as_stock: Vec<Choice> = choices.iter().map(offer).collect();
    let pays = match speed_level.filter(|_| choices != as_stock) {
        Some(level) => withholding_pays(context, config, level, [&choices, &as_stock])?,
        None => true,
    };
    apply(context, config, if pays { &choices } else { &as_stock })
}

fn choose(context: &PassContext, config: &Config) -> Result<Vec<Choice>> {
    const THROUGH_SCRATCH: Option<&str> = Some("such a vector is indexed through scratch");
    let function = context.function();
    let (mut choices, mut in_memory) = (Vec::new(), None);
    for alloca in analysis::entry_allocas(function) {
        let view = StockView::of(context.module(), alloca);
        let is_divergent = || view.indices().any(|(step, n)| context.is_divergent_use(step, n));
        let is_too_large = budget::is_too_large(function, config, &view);
        choices.push(match if is_too_large { Handling::Refuses } else { view.as_vector() } {
            Handling::Refuses => Choice::Ignore,
            Handling::Mishandles(shape) => {
                Choice::Withhold(annotation::pins_on(alloca).is_empty().then_some(shape))
            }
            _ if needs_stack(context, config, &view) => match config.goal {
                Goal::Speed => Choice::Prefer(THROUGH_SCRATCH),
                Goal::NoScratch => Choice::Withhold(THROUGH_SCRATCH),
            },
            _ if function.is_kernel() && is_divergent() => {
                let better = match &in_memory {
                    Some(better) => better,
                    None => in_memory.insert(better_in_memory(context, config)?),
                };
                if better.contains(&alloca) { Choice::Prefer(None) } else { Choice::Offer }
            }
            Handling::Promotes | Handling::Fragile => Choice::Offer,
        });
    }
    Ok(choices)
}

fn apply(context: &mut PassContext, config: &Config, choices: &[Choice]) -> Result<Change> {
    let (mut offered, mut owed) = (Vec::new(), Vec::new());
    let mut room = u64::from(budget::register_budget(context.function(), config).0);
    for (alloca, &choice) in analysis::entry_allocas(context.function()).zip(choices) {
        match choice {
            Choice::Ignore => {}
            Choice::Offer => offered.push(Weak::new(alloca)),
            Choice::Withhold(why) | Choice::Prefer(why) => {
                why.inspect(|why| Reporter::new(context, config).withheld(alloca, why));
                // Stock LLVM would not have had room for more.
                if let Some(left) = alloca.static_alloca_size().and_then(|it| room.checked_sub(it))
                {
                    owed.push(alloca);
                    owed.extend(StockView::of(context.module(), alloca).sole_pointee());
                    room = left;
                }
            }
        }
    }
    let change = withheld::record(context, &owed);
    if change != Change::None {
        shield::raise(context, Stage::Withholding);
    }
    Ok(change.max(vectors::make(context, config, &offered)?))
}

/// Whether the first choices give better machine code than the second. Without a trial, the forecast
/// that made them stands.
fn withholding_pays(
    context: &mut PassContext,
    config: &Config,
    speed_level: u32,
    sides: [&[Choice]; 2],
) -> Result<bool> {
    let graph = CallGraph::of(context.function());
    let can_try = config.trial_codegen
        || graph.instruction_count() <= trial::LARGEST_TRIAL && graph.is_whole();
    let problem = problem(context, &bounded(context, config).unwrap_or_else(|| config.clone()))?.0;
    if !can_try {
        return Ok(!problem.keeps_waves);
    }
    let mut compile = |choices| -> Result<_> {
        let Some(mut copy) = copy::of(context) else { return Ok(Err(trial::Failure::NoFigures)) };
        apply(&mut copy, config, choices)?;
        copy.function().set_attribute(DECIDED, "");
        Ok(trial::figures(&copy, Pipeline::Default(speed_level), trial::effort(config)))
    };
    Ok(match (compile(sides[0])?, compile(sides[1])?) {
        (Ok(ours), Ok(stock)) => {
            trial::keeps_aims(&problem, &ours, &stock) && trial::gains(&problem, &ours, &stock)
        }
        (Err(trial::Failure::Rejected), Ok(_)) => false,
        _ => !problem.keeps_waves,
    })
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
    !limits::is_indexed_in_place(Bytes(bytes as u32), width) && view.indices().any(lasts)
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

/// The setting with the bound that the launches file offers.
fn bounded(context: &PassContext, config: &Config) -> Option<Config> {
    let launch = config.launch.with_bound(context, config.launch.offered_bound()?);
    Some(Config { launch, ..config.clone() })
}

/// With the allocas of each of its objects.
fn problem<'ir>(
    context: &'ir PassContext,
    config: &Config,
) -> Result<(Problem, Vec<Vec<Value<'ir>>>)> {
    let estimate = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO);
    let objects = estimate.survey.objects.iter();
    let allocas = objects.map(|object| object.members.iter().map(|it| it.alloca).collect());
    Ok((estimate.problem, allocas.collect()))
}

/// The allocas of which the planner would put something in LDS or a table, as the function stands.
fn better_in_memory<'ir>(
    context: &'ir PassContext,
    config: &Config,
) -> Result<FxHashSet<Value<'ir>>> {
    let planned = |config: &Config| -> Result<_> {
        let (problem, allocas) = problem(context, config)?;
        Ok((wavelift_plan::choose(&problem), allocas))
    };
    let with_bound = bounded(context, config).map(|config| planned(&config)).transpose()?;
    let (plan, allocas) =
        match with_bound.filter(|(plan, _)| plan.ratio.scratch_hits <= WORTH_WAITING) {
            Some(sure) => sure,
            None => planned(config)?,
        };
    let is_memory =
        |home: &Home| *home == Home::Table || home.segments().iter().any(Segment::is_lds);
    let objects = allocas.into_iter().zip(&plan.objects);
    Ok(objects.filter(|(_, plan)| plan.homes().any(is_memory)).flat_map(|(all, _)| all).collect())
}
