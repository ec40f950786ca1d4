//! Runs stock LLVM's early promotion, at its own point in the pipeline, on all but a few allocas.
//!
//! LLVM's later passes then see the code that they would see without us. An alloca is withheld only
//! if stock LLVM would get it wrong, or if it has a far better home than a vector.

use super::shapes::{Handling, StockView};
use super::{budget, switch, withheld};
use crate::config::{Config, annotation};
use crate::llvm::{
    Builder, Change, DeadInstructions, Opcode, PassContext, Value, Weak, backward_slice,
};
use crate::promote::remarks::Reporter;
use crate::promote::{analysis, estimate};
use crate::shield::{self, Stage};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_model::{Bytes, Goal};
use wavelift_plan::{Home, Segment, limits};

/// A bound from the launches file may yet be refused. So an array waits for it only if the forecast
/// of time is at most this share of stock LLVM's.
const WORTH_WAITING: f64 = 0.75;

pub fn run(context: &mut PassContext, config: &Config) -> Result<Change> {
    // A limit of the user's is for all of a function's objects, so one pass must spend it.
    let has_limit = config.register_limit.is_some() || config.register_ratio.is_some();
    if !config.allows_registers || has_limit {
        return Ok(Change::None);
    }
    let Allocas { offered, withheld } = sort(context, config)?;
    let reporter = Reporter::new(context, config);
    for &(alloca, why) in &withheld {
        why.inspect(|why| reporter.withheld(alloca, why));
    }
    // Stock LLVM would not have had room for more.
    let mut room = u64::from(budget::register_budget(context.function(), config).0);
    let mut fits = |alloca: &Value| {
        let left = alloca.static_alloca_size().and_then(|bytes| room.checked_sub(bytes));
        left.inspect(|&left| room = left).is_some()
    };
    let owed: Vec<Value> =
        withheld.into_iter().map(|(alloca, _)| alloca).filter(&mut fits).collect();
    let mut change = withheld::record(context, &owed);
    let offered: Vec<Weak> = offered.into_iter().map(Weak::new).collect();
    if change != Change::None {
        shield::raise(context, Stage::Withholding);
    }
    if !offered.is_empty() {
        change = change.max(make_vectors(context, config, &offered)?);
    }
    Ok(change)
}

fn make_vectors(context: &mut PassContext, config: &Config, offered: &[Weak]) -> Result<Change> {
    let offered: Vec<Value> = offered.iter().filter_map(|alloca| alloca.get(context)).collect();
    // Worded now, as a promoted alloca takes its name with it.
    let reporter = Reporter::new(context, config);
    let remarks: Vec<_> =
        offered.iter().map(|&alloca| (Weak::new(alloca), reporter.made_vector(alloca))).collect();
    let (guards, copies) =
        (guard_others(context, &offered), copy_fragile_values(context, &offered));
    switch::released(context, |context| context.run_passes("amdgpu-promote-alloca-to-vector"))?;
    context.erase_if_dead(&guards);
    let mut dead = DeadInstructions::default();
    for copy in copies.iter().filter_map(|copy| copy.get(context)) {
        dead.replace(copy, copy.operand(0));
    }
    context.erase(dead);

    let mut change = Change::None;
    for (_, remark) in remarks.into_iter().filter(|(alloca, _)| alloca.get(context).is_none()) {
        remark.into_iter().for_each(|remark| Reporter::new(context, config).emit(remark));
        change = Change::Instructions;
    }
    Ok(change)
}

/// Stock LLVM refuses an alloca whose address becomes a number. One that it is expected to refuse
/// anyway gets that guard too, as a vendor's LLVM may take more shapes.
fn guard_others(context: &PassContext, offered: &[Value]) -> Vec<Weak> {
    let offered: FxHashSet<Value> = offered.iter().copied().collect();
    let (function, builder) = (context.function(), Builder::new(context.function()));
    let allocas = function.entry().instructions().filter(|i| i.opcode() == Opcode::Alloca);
    for alloca in allocas.filter(|alloca| !offered.contains(alloca)).collect::<Vec<_>>() {
        builder.before(alloca.next_instruction().expect("a terminator"));
        builder.pointer_to_int(alloca, builder.module.int(32));
    }
    builder.finish()
}

/// Stock LLVM neither erases a `freeze` nor looks through one, so it can hold on to that safely.
fn copy_fragile_values(context: &PassContext, offered: &[Value]) -> Vec<Weak> {
    let views = offered.iter().map(|&alloca| StockView::of(context.module(), alloca));
    let fragile: FxHashSet<(Value, Value)> = views.flat_map(|view| view.fragile_uses()).collect();
    let builder = Builder::new(context.function());
    // All the GEPs of a chain must name one copy of their index.
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    // In program order, or the order of a value's uses would differ from run to run.
    let users = context.function().instructions().filter(|_| !fragile.is_empty());
    let uses = users.flat_map(|user| user.operands().map(move |value| (user, value)));
    for (user, value) in uses.filter(|it| fragile.contains(it)).collect::<Vec<_>>() {
        let copy_before = |next| {
            builder.before(next);
            builder.freeze(value)
        };
        let copy = match value.is_instruction().then(|| value.next_instruction()).flatten() {
            Some(next) => *copies.entry(value).or_insert_with(|| copy_before(next)),
            None => copy_before(user),
        };
        value.replace_in(user, copy);
    }
    builder.finish()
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
        if budget::is_too_large(function, config, &view) {
            continue;
        }
        let is_divergent = || view.indices().any(|(step, n)| context.is_divergent_use(step, n));
        match view.as_vector() {
            Handling::Refuses => {}
            Handling::Mishandles(_) if !annotation::pins_on(alloca).is_empty() => {
                allocas.withheld.push((alloca, None));
            }
            Handling::Mishandles(shape) => allocas.withheld.push((alloca, Some(shape))),
            _ if needs_stack(context, config, &view) => {
                allocas.withheld.push((alloca, Some("such a vector is indexed through scratch")));
            }
            Handling::Promotes | Handling::Fragile => {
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
