//! `-wavelift-find-launches`: finds the launches in the host code of a HIP program.
//!
//! Host code names a kernel by two symbols. Its *handle* is what `&kernel` gives, and what
//! `hipLaunchKernel` takes. Its *stub* is the function that `<<<…>>>` calls, once it has pushed the
//! sizes. Every launch starts from one of them, so a kernel's sizes are known if each use of both is
//! a launch with constant sizes, or cannot lead to a launch.
//!
//! LLVM's passes make the sizes constant. Where they fall short, the helper functions in the way are
//! inlined, and they run again. A size that still varies may be a choice among a few constants, be
//! held to a few by the checks before it, or at least have a limit. Nothing is assumed of a function
//! that other code can call.

mod callers;
mod choices;
mod fold;
mod found;
mod guards;
mod kernels;
mod link;
mod place;
mod range;
mod runtime;
mod sizes;
mod uses;

use crate::llvm::{Function, Linkage, ModuleContext, options};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::ffi::CStr;
use wavelift_model::launches::{Findings, Request};

/// It neither threads jumps nor hoists or sinks calls, so each launch keeps the shape that clang
/// gave it.
const PROPAGATE: &CStr = c"globaldce,inferattrs,function(sroa,early-cse,simplifycfg),ipsccp,\
globalopt,cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg),\
function-attrs),globalopt,ipsccp,function(gvn,sccp,instcombine<no-verify-fixpoint>),globaldce";

/// Leaves the rest of the pipeline next to nothing to do.
const DISCARD: &CStr = c"internalize,globaldce";

/// Each round inlines one level of helpers, and none that would add more instructions than this.
const MOST_ROUNDS: usize = 8;
const MOST_GROWTH: usize = 200_000;

pub fn find(context: &mut ModuleContext) -> Result<()> {
    let path = options::FIND_LAUNCHES.given().unwrap_or_default();
    let request = std::fs::read(&path).with_context(|| format!("cannot read {path}"))?;
    link::program(context, &serde_json_lenient::from_slice::<Request>(&request)?)?;
    let definitions = kernels::definitions(context.module())?;
    let symbols: BTreeSet<String> =
        definitions.iter().flat_map(|it| it.host_symbols.clone()).collect();
    let findings =
        if symbols.is_empty() { Findings::default() } else { resolve(context, &symbols)? };
    std::fs::write(&path, serde_json_lenient::to_vec(&Findings { definitions, ..findings })?)
        .with_context(|| format!("cannot write {path}"))?;
    context.run_passes(DISCARD)
}

fn resolve(context: &mut ModuleContext, symbols: &BTreeSet<String>) -> Result<Findings> {
    for function in context.module().functions().filter(|function| !function.is_declaration()) {
        if kernels::is_stub(function) {
            // So that it is not inlined, and keeps its name and its parameters.
            function.value().set_linkage(Linkage::Weak);
        } else if function.value().linkage() == Linkage::Repeated {
            // Any code outside the inputs that calls it has a copy of its own.
            function.value().set_linkage(Linkage::Local);
        }
        if function.value().linkage() == Linkage::Weak {
            // LLVM would inline it, though a call may mean another definition.
            function.remove_flag("alwaysinline");
        }
        function.remove_flag("optnone");
        function.remove_flag("noinline");
    }
    let mut findings = Findings::default();
    for _ in 0..MOST_ROUNDS {
        context.run_passes(PROPAGATE)?;
        let survey = uses::survey(context, symbols);
        findings = survey.findings;
        let helpers: Vec<_> = survey.helpers.into_iter().filter(|&f| may_inline(f)).collect();
        if helpers.is_empty() {
            break;
        }
        helpers.into_iter().for_each(|helper| helper.add_flag("alwaysinline"));
    }
    Ok(findings)
}

fn may_inline(helper: Function) -> bool {
    let calls = helper.value().users().filter(|user| user.callee() == Some(helper)).count();
    !helper.has_flag("alwaysinline")
        && helper.value().linkage() != Linkage::Weak
        && (1..=MOST_GROWTH).contains(&(calls * helper.instructions().count()))
}
