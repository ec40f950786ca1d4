//! Inlines the calls to which an object escapes, where that takes it out of scratch.
//!
//! Whether it does is known only afterwards, so the inlining is tried on a copy first.

use super::analyse::{self, Reach};
use super::refusal::Reason;
use super::remarks::Reporter;
use super::{Study, limits, plan};
use crate::llvm::{Change, Function, Host, Sandbox, Value, Weak};
use crate::options::Options;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::CStr;

/// What LLVM would have done to the inlined code, as far as it shows offsets and frees allocas.
const CLEAN_UP: &CStr =
    c"sroa,infer-address-spaces,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hindrance {
    Undefined,
    Replaceable,
    NoInline,
    Recursive,
    Incompatible,
}

/// Why a call cannot be inlined, if it cannot.
pub fn hindrance(host: &Host, call: Value) -> Option<Hindrance> {
    match call.callee().filter(|callee| !callee.is_declaration()) {
        None => Some(Hindrance::Undefined),
        Some(callee) if callee.value().is_interposable() => Some(Hindrance::Replaceable),
        Some(_) if call.has_call_attribute("noinline") => Some(Hindrance::NoInline),
        Some(callee) if callee.has_flag("noinline") => Some(Hindrance::NoInline),
        Some(callee) if Reach::of(callee).is_recursive() => Some(Hindrance::Recursive),
        Some(callee) if !host.can_inline(callee) => Some(Hindrance::Incompatible),
        Some(_) => None,
    }
}

pub fn free_escaping_objects(
    host: &Host,
    options: &Options,
    reporter: &Reporter,
) -> Result<Change> {
    if calls_to_inline(host, &[])?.is_empty() {
        return Ok(Change::None);
    }
    let reach = Reach::of(host.function());
    let most = limits::GROWTH_FACTOR * reach.instruction_count() as f64 + limits::GROWTH_ALLOWANCE;
    let copy = || Sandbox::new(host, &reach.definitions());
    let (as_it_is, inlined) = (copy(), copy());
    let copies = allocas(inlined.host());
    if !inline_all(inlined.host(), most as usize, &[], None)? {
        return Ok(Change::None);
    }
    let (left, refused) = leftovers(inlined.host(), options)?;
    if left >= leftovers(as_it_is.host(), options)?.0 {
        return Ok(Change::None);
    }
    let is_refused = |copy: &Weak| copy.get().is_some_and(|alloca| refused.contains(&alloca));
    let pairs = allocas(host).into_iter().zip(copies);
    let hopeless: Vec<Weak> = pairs.filter(|(_, copy)| is_refused(copy)).map(|p| p.0).collect();
    inline_all(host, most as usize, &hopeless, Some(reporter))?;
    Ok(Change::ControlFlow)
}

fn allocas(host: &Host) -> Vec<Weak> {
    let instructions = host.function().instructions();
    instructions.filter(|&i| analyse::is_private_alloca(i)).map(Weak::new).collect()
}

/// Each call, with an alloca that it holds back and that is not `hopeless`.
fn calls_to_inline(host: &Host, hopeless: &[Weak]) -> Result<Vec<(Value, Value)>> {
    let hopeless: FxHashSet<Value> = hopeless.iter().filter_map(Weak::get).collect();
    let mut refused = analyse::survey(host)?.refused;
    refused.retain(|object| !hopeless.contains(&object.allocas[0]));
    let mut verdicts: FxHashMap<(Option<Function>, bool), bool> = FxHashMap::default();
    let mut can_inline = |call: Value| {
        let key = (call.callee(), call.has_call_attribute("noinline"));
        *verdicts.entry(key).or_insert_with(|| hindrance(host, call).is_none())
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
    host: &Host,
    most: usize,
    hopeless: &[Weak],
    reporter: Option<&Reporter>,
) -> Result<bool> {
    for _ in 0..limits::INLINE_DEPTH {
        let calls = calls_to_inline(host, hopeless)?;
        if calls.is_empty() {
            break;
        }
        let callees = calls.iter().filter_map(|(call, _)| call.callee());
        let all = callees.chain([host.function()]).flat_map(Function::instructions);
        if all.take(most + 1).count() > most {
            return Ok(false);
        }
        for &(call, alloca) in &calls {
            reporter.inspect(|reporter| reporter.inlined(call, alloca));
        }
        let handles: Vec<Weak> = calls.into_iter().map(|(call, _)| Weak::new(call)).collect();
        for call in handles {
            call.inline();
        }
        host.run_passes(CLEAN_UP)?;
    }
    Ok(true)
}

/// The bytes that promotion would leave, and the allocas that it refuses. It may change the function.
fn leftovers(host: &Host, options: &Options) -> Result<(u64, FxHashSet<Value>)> {
    let Study { survey, problem, .. } = Study::of(host, options, None)?;
    let plan = plan::choose(&problem);
    let refused: FxHashSet<Value> = survey.refused.into_iter().flat_map(|o| o.allocas).collect();
    let size = |alloca: &Value| alloca.static_alloca_size().unwrap_or(0).min(u32::MAX.into());
    let kept = problem.objects.iter().zip(&plan.shortfalls).filter(|(_, why)| why.is_some());
    let bytes = refused.iter().map(size).chain(kept.map(|(object, _)| object.bytes.into())).sum();
    Ok((bytes, refused))
}
