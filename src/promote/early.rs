//! Runs stock LLVM's early promotion, at its own point in the pipeline, on all but a few allocas.
//!
//! LLVM's later passes then see the code that they would see without us. An alloca is withheld only
//! if stock LLVM would get it wrong, or if it has a far better home than a vector.

use super::analysis::{self, Handling, StockView};
use super::estimate::{self, stock};
use super::remarks::Reporter;
use crate::config::{Config, annotation, opt_out};
use crate::llvm::{Builder, Change, Opcode, PassContext, Value, Weak, backward_slice};
use crate::shield;
use anyhow::Result;
use rustc_hash::FxHashSet;
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{Home, Segment, limits};

/// A bound from the launches file may yet be refused. So an array waits for it only if the forecast
/// of time is at most this share of stock LLVM's.
const WORTH_WAITING: f64 = 0.75;

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    // A limit of the user's is for all of a function's objects, so one pass must spend it.
    let has_limit = config.register_limit.is_some() || config.register_ratio.is_some();
    if !config.allows_registers || has_limit || !opt_out::has_switch(context) {
        return Ok(Change::None);
    }
    let Allocas { offered, withheld } = sort(context, config)?;
    let reporter = Reporter::new(context, config);
    for &(alloca, why) in &withheld {
        why.inspect(|why| reporter.withheld(alloca, why));
    }
    let builder = Builder::new(context.function());
    let mut budget = u64::from(stock::register_budget(context.function(), config).0);
    for &(alloca, _) in &withheld {
        if let Some(left) = alloca.static_alloca_size().and_then(|bytes| budget.checked_sub(bytes))
        {
            builder.tag(alloca, stock::WITHHELD);
            budget = left;
        }
    }
    let withheld: Vec<Value> = withheld.into_iter().map(|(alloca, _)| alloca).collect();
    let mut change = shield::constant_copies::launder_addresses(context, &withheld);
    if offered.is_empty() {
        return Ok(change);
    }
    // Worded now, as a promoted alloca takes its name with it.
    let remarks: Vec<_> =
        offered.iter().map(|&alloca| (Weak::new(alloca), reporter.made_vector(alloca))).collect();

    // Stock LLVM refuses an alloca whose address becomes a number. One that it is expected to refuse
    // anyway gets the guard too, as a vendor's LLVM may take more shapes.
    let offered: FxHashSet<Value> = offered.into_iter().collect();
    let allocas =
        context.function().entry().instructions().filter(|i| i.opcode() == Opcode::Alloca);
    for alloca in allocas.filter(|alloca| !offered.contains(alloca)).collect::<Vec<_>>() {
        builder.before(alloca.next_instruction().expect("a terminator"));
        builder.pointer_to_int(alloca, builder.module.int(32));
    }
    let guards = builder.finish();
    opt_out::with_upstream(context, |context| {
        context.run_passes("amdgpu-promote-alloca-to-vector")
    })?;
    context.erase_if_dead(&guards);

    for (_, remark) in remarks.into_iter().filter(|(alloca, _)| alloca.get(context).is_none()) {
        remark.into_iter().for_each(|remark| Reporter::new(context, config).emit(remark));
        change = Change::Instructions;
    }
    Ok(change)
}

/// Those that stock LLVM might make vectors of.
#[derive(Default)]
struct Allocas<'ir> {
    offered: Vec<Value<'ir>>,
    /// With the reason, unless the late pass is sure to give one.
    withheld: Vec<(Value<'ir>, Option<&'static str>)>,
}

fn sort<'ir>(context: &'ir PassContext, config: &Config) -> Result<Allocas<'ir>> {
    let (function, mut allocas) = (context.function(), Allocas::default());
    let mut in_memory = None;
    for alloca in function.entry().instructions().filter(|&i| analysis::is_private_alloca(i)) {
        let view = StockView::of(context.module(), alloca);
        if stock::is_too_large(function, config, &view) {
            continue;
        }
        let is_divergent = || view.indices().any(|(step, n)| context.is_divergent_use(step, n));
        match view.as_vector() {
            Handling::Refuses => {}
            Handling::Mishandles(_) if !annotation::pins_on(alloca).is_empty() => {
                allocas.withheld.push((alloca, None));
            }
            Handling::Mishandles(shape) => allocas.withheld.push((alloca, Some(shape))),
            Handling::Promotes if needs_stack(context, config, &view) => {
                allocas.withheld.push((alloca, Some("such a vector is indexed through scratch")));
            }
            Handling::Promotes => {
                if in_memory.is_none() && function.is_kernel() && is_divergent() {
                    in_memory = Some(better_in_memory(context, config)?);
                }
                match in_memory.iter().any(|all| all.contains(&alloca)) && is_divergent() {
                    true => allocas.withheld.push((alloca, None)),
                    false => allocas.offered.push(alloca),
                }
            }
        }
    }
    Ok(allocas)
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

/// The allocas of which the planner would put something in LDS or a table, as the function stands.
fn better_in_memory<'ir>(
    context: &'ir PassContext,
    config: &Config,
) -> Result<FxHashSet<Value<'ir>>> {
    let planned = |config: &Config| -> Result<_> {
        let estimate = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO);
        Ok((wavelift_plan::choose(&estimate.problem), estimate))
    };
    let bounded = config.launch.offered_bound().map(|most| config.launch.with_bound(context, most));
    let bounded =
        bounded.map(|launch| planned(&Config { launch, ..config.clone() })).transpose()?;
    let (plan, estimate) =
        match bounded.filter(|(plan, _)| plan.ratio.scratch_hits <= WORTH_WAITING) {
            Some(sure) => sure,
            None => planned(config)?,
        };
    let is_memory =
        |home: &Home| *home == Home::Table || home.segments().iter().any(Segment::is_lds);
    let objects = estimate.survey.objects.iter().zip(&plan.objects);
    let moved = objects.filter(|(_, plan)| plan.homes().any(is_memory));
    Ok(moved.flat_map(|(object, _)| &object.members).map(|member| member.alloca).collect())
}
