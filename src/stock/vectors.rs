//! Lets stock LLVM's early pass make vectors of some allocas, and of no others.

use super::shapes::StockView;
use super::switch;
use crate::config::Config;
use crate::llvm::{Builder, Change, DeadInstructions, Opcode, PassContext, Value, Weak};
use crate::promote::remarks::Reporter;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// A limit of the user's is for all of a function's objects, so one pass must spend it.
pub fn are_allowed(config: &Config) -> bool {
    config.allows_registers && config.register_limit.is_none() && config.register_ratio.is_none()
}

pub fn make(context: &mut PassContext, config: &Config, offered: &[Weak]) -> Result<Change> {
    if offered.is_empty() {
        return Ok(Change::None);
    }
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
