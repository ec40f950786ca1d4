//! Inlines the calls to which an object escapes, where that takes it out of scratch.

use super::dry_run::{self, Hopeless};
use super::listener::{Listener, Nobody};
use crate::config::Config;
use crate::llvm::{Change, Function, PassContext, Shape, Type, Value, Weak};
use crate::promote::analysis::assembly;
use crate::promote::analysis::{self, CallGraph};
use crate::promote::object::{MemoryIntrinsic, Reason, layout, limits};
use crate::shield::{self, Stage};
use crate::stock::switch;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// What LLVM would have done to the inlined code, as far as it shows offsets and frees allocas.
const CLEAN_UP: &str =
    "sroa,infer-address-spaces,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hindrance {
    Undefined,
    Replaceable,
    NoInline,
    Recursive,
    Incompatible,
    Fragile,
}

/// Why a call cannot be inlined, if it cannot.
pub fn hindrance(context: &PassContext, call: Value) -> Option<Hindrance> {
    match call.callee().filter(|callee| !callee.is_declaration()) {
        None => Some(Hindrance::Undefined),
        Some(callee) if callee.value().is_interposable() => Some(Hindrance::Replaceable),
        Some(callee) if CallGraph::of(callee).is_recursive() => Some(Hindrance::Recursive),
        Some(_) if call.has_call_attribute("noinline") => Some(Hindrance::NoInline),
        Some(callee) if callee.has_flag("noinline") => Some(Hindrance::NoInline),
        Some(callee)
            if !is_compatible(context, callee) || switch::is_opted_out(context, callee) =>
        {
            Some(Hindrance::Incompatible)
        }
        Some(callee) if is_fragile(callee) => Some(Hindrance::Fragile),
        Some(_) => None,
    }
}

fn is_compatible(context: &PassContext, callee: Function) -> bool {
    context.can_inline(callee)
        && !assembly::has_unique_code(callee)
        && (!callee.has_convergence_tokens() || context.function().has_convergence_tokens())
}

/// Whether `CLEAN_UP` might damage the function. It splits volatile copies and aggregates, and
/// misfolds vectors with elements of odd width.
pub fn is_fragile<'ir>(function: Function<'ir>) -> bool {
    let types_in = |user: Value<'ir>| user.operands().chain([user]).map(Value::ty);
    let is_split = |access: Value<'ir>| {
        MemoryIntrinsic::is_volatile(access)
            || access.is_volatile() && types_in(access).any(Type::is_aggregate)
    };
    function.instructions().any(is_split)
        || holds_odd_elements(function.instructions().flat_map(types_in).collect())
}

fn holds_odd_elements(mut types: Vec<Type>) -> bool {
    let mut seen: FxHashSet<Type> = FxHashSet::default();
    while let Some(ty) = types.pop() {
        match ty.shape() {
            _ if !seen.insert(ty) => {}
            Shape::Struct { fields } => types.extend(fields),
            Shape::Array { element, .. } => types.push(element),
            _ if layout::odd_element_bits(ty).is_some() => return true,
            _ => {}
        }
    }
    false
}

pub fn free_escaping_objects(
    context: &mut PassContext,
    config: &Config,
    listener: &dyn Listener,
) -> Result<Change> {
    let all = Hopeless::default();
    if calls_to_inline(context, &all)?.is_empty() || is_fragile(context.function()) {
        return Ok(Change::None);
    }
    let most = most_instructions(context.function());
    match dry_run::attempt(context, config, |copy| inline_all(copy, most, &all, &Nobody))? {
        Some(hopeless) => inline_all(context, most, &hopeless, listener)?,
        None => return Ok(Change::None),
    };
    Ok(Change::ControlFlow)
}

/// What inlining may leave of a function. The first copy of each callee only moves code.
pub fn most_instructions(function: Function) -> usize {
    let before = CallGraph::of(function).instruction_count();
    before + limits::growth(before)
}

/// Whether a function has at most so many instructions with those calls inlined.
pub fn fits<'ir>(
    function: Function<'ir>,
    calls: impl Iterator<Item = Value<'ir>>,
    most: usize,
) -> bool {
    let all = calls.filter_map(Value::callee).chain([function]).flat_map(Function::instructions);
    all.take(most + 1).count() <= most
}

/// Each call, with an alloca that it holds back and that is not `hopeless`.
fn calls_to_inline<'ir>(
    context: &'ir PassContext,
    hopeless: &Hopeless,
) -> Result<Vec<(Value<'ir>, Value<'ir>)>> {
    // Most functions have no such call, and a survey is costly.
    if context.function().instructions().filter_map(Value::callee).all(Function::is_declaration) {
        return Ok(Vec::new());
    }
    let hopeless = hopeless.allocas(context);
    let mut refused = analysis::survey(context)?.refused;
    refused.retain(|object| !hopeless.contains(&object.allocas[0]));
    let mut verdicts: FxHashMap<(Option<Function>, bool), bool> = FxHashMap::default();
    let mut can_inline = |call: Value<'ir>| {
        let key = (call.callee(), call.has_call_attribute("noinline"));
        *verdicts.entry(key).or_insert_with(|| hindrance(context, call).is_none())
    };
    let mut calls = Vec::new();
    for object in refused {
        let could_go = object.refusals.iter().all(|refusal| match refusal.reason {
            Reason::PassedToCall => can_inline(refusal.at),
            // Its holder may be one of the objects that are freed.
            Reason::AddressStored => true,
            _ => false,
        });
        let escapes =
            object.refusals.iter().filter(|r| could_go && r.reason == Reason::PassedToCall);
        calls.extend(escapes.map(|refusal| (refusal.at, object.allocas[0])));
    }
    let mut seen = FxHashSet::default();
    calls.retain(|&(call, _)| seen.insert(call));
    Ok(calls)
}

/// False if the function would grow past `most` instructions.
fn inline_all(
    context: &mut PassContext,
    most: usize,
    hopeless: &Hopeless,
    listener: &dyn Listener,
) -> Result<bool> {
    for _ in 0..limits::INLINE_DEPTH {
        let calls = calls_to_inline(context, hopeless)?;
        if calls.is_empty() {
            break;
        }
        if !fits(context.function(), calls.iter().map(|&(call, _)| call), most) {
            return Ok(false);
        }
        for &(call, alloca) in &calls {
            listener.inlined(context, call, alloca);
        }
        let handles: Vec<Weak> = calls.into_iter().map(|(call, _)| Weak::new(call)).collect();
        for call in handles {
            context.inline(&call);
        }
        shield::raise(context, Stage::Optimiser);
        context.run_passes(CLEAN_UP)?;
    }
    Ok(true)
}
