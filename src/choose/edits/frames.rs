//! Inlines the callees whose frames are all the scratch that a kernel has.
//!
//! A function without an object still has a frame if it makes calls, or saves registers for its
//! caller. A kernel saves none. Only the register allocator knows who needs a frame, so the recipe
//! takes that from a trial.
//!
//! No clean-up follows, as there is no offset to show, and the callees may be shielded already.

use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::llvm::{Change, Function, PassContext, Value, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::object::limits;
use crate::promote::prepare::calls::VARIANT_SUFFIX;
use crate::promote::prepare::inline::{self, Hindrance};
use crate::promote::remarks::{FrameObstacle, Reporter};
use crate::stock::switch;
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use wavelift_cost::BlockProfile;
use wavelift_model::Goal;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let context = &*trials.context;
    let can_inline = |call| !is_hindered(inline::hindrance(context, call));
    if !context.function().calls_of_definitions().any(can_inline) || !trials.may_remove_calls() {
        return Ok(Vec::new());
    }
    let base = trials.leanest();
    let Some(frameless) = frameless(trials, &base)? else { return Ok(Vec::new()) };
    let recipe = Recipe { frameless: Some(frameless.clone()), ..base };
    let Some((copy, _)) = trials.rehearse(&recipe)? else { return Ok(Vec::new()) };
    let is_whole = Frameless(&frameless).other_calls(copy.function()).next().is_none();
    Ok(Vec::from_iter(is_whole.then_some(recipe)))
}

/// Stops at a call that cannot be inlined, or at a limit.
pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let Some(frameless) = job.recipe.frameless.as_ref().map(Frameless) else {
        return Ok(Change::None);
    };
    if frameless.hindered_call(context).is_some() {
        return Ok(Change::None);
    }
    let reporter = Reporter::new(context, &job.config);
    frameless.callees_with_frames(context).for_each(|callee| reporter.inlined_frame(callee));
    let most = inline::most_instructions(context.function());
    for _ in 0..limits::INLINE_DEPTH {
        let calls: Vec<Value> = frameless.other_calls(context.function()).collect();
        if !inline::fits(context.function(), calls.iter().copied(), most) {
            break;
        }
        for call in calls.into_iter().map(Weak::new).collect::<Vec<_>>() {
            context.inline(&call);
        }
    }
    switch::note_promotion(context.function());
    Ok(Change::ControlFlow)
}

/// Under `no-scratch`, says why frames stay.
pub fn report(trials: &mut Trials, chosen: &Recipe) -> Result<()> {
    let has_calls = trials.context.function().calls_of_definitions().next().is_some();
    if trials.config.goal != Goal::NoScratch || !has_calls || chosen.frameless.is_some() {
        return Ok(());
    }
    let Some(frameless) = frameless(trials, chosen)? else { return Ok(()) };
    let obstacle = match Frameless(&frameless).hindered_call(trials.context) {
        Some((call, hindrance)) => FrameObstacle::Call(call, hindrance),
        None if trials.tried.iter().any(|it| it.recipe.frameless.is_some()) => {
            FrameObstacle::NoGain
        }
        None => FrameObstacle::Growth,
    };
    Reporter::new(trials.context, &trials.config).keeps_frames(obstacle);
    Ok(())
}

/// The callees that call nothing and touch no scratch, if a kernel without objects has others.
/// They stay calls, so that the other kernels that call them compile as before.
fn frameless(trials: &mut Trials, recipe: &Recipe) -> Result<Option<BTreeSet<String>>> {
    if !trials.context.function().is_kernel() {
        return Ok(None);
    }
    let Some((copy, _)) = trials.rehearse(recipe)? else { return Ok(None) };
    let CallGraph { callees, unknown_call, .. } = CallGraph::of(copy.function());
    if unknown_call.is_some()
        || callees.iter().copied().chain([copy.function()]).any(analysis::has_objects)
    {
        return Ok(None);
    }
    let count = callees.len();
    let leaves = callees.into_iter().filter(|it| it.calls_of_definitions().next().is_none());
    let mut leaves: Vec<String> = leaves.map(Function::name).collect();
    drop(copy);
    let Ok(code) = trials.measure(recipe)? else { return Ok(None) };
    let uses_scratch = |block: &BlockProfile| {
        block.demand.scratch_l2_read > 0.0 || block.demand.scratch_l2_write > 0.0
    };
    let clean = code.kernels[0].functions.iter().filter(|it| !it.blocks.iter().any(uses_scratch));
    // The symbol of a private function has a prefix.
    let clean: FxHashSet<&str> = clean.map(|it| it.name.trim_start_matches(".L")).collect();
    leaves.retain(|name| clean.contains(name.as_str()));
    let has_frames = leaves.len() < count && !code.outcomes[0].is_free();
    Ok(has_frames.then(|| leaves.iter().map(|name| without_number(name).into()).collect()))
}

/// A variant's name ends in a number if another kernel has made one too, which a copy lacks.
fn without_number(name: &str) -> &str {
    name.find(VARIANT_SUFFIX).map_or(name, |at| &name[..at + VARIANT_SUFFIX.len()])
}

/// No clean-up follows, so it does not matter what that would damage.
fn is_hindered(hindrance: Option<Hindrance>) -> bool {
    hindrance.is_some_and(|it| it != Hindrance::Fragile)
}

#[derive(Clone, Copy)]
struct Frameless<'a>(&'a BTreeSet<String>);

impl Frameless<'_> {
    fn contains(self, callee: Function) -> bool {
        self.0.contains(without_number(&callee.name()))
    }

    fn other_calls<'ir>(self, caller: Function<'ir>) -> impl Iterator<Item = Value<'ir>> {
        caller
            .calls_of_definitions()
            .filter(move |call| call.callee().is_some_and(|it| !self.contains(it)))
    }

    fn callees_with_frames<'ir>(
        self,
        context: &'ir PassContext,
    ) -> impl Iterator<Item = Function<'ir>> {
        CallGraph::of(context.function()).callees.into_iter().filter(move |&it| !self.contains(it))
    }

    /// The first that would have to be inlined, at any depth, and cannot be.
    fn hindered_call(self, context: &PassContext) -> Option<(Value<'_>, Hindrance)> {
        let callers = [context.function()].into_iter().chain(self.callees_with_frames(context));
        let mut seen = FxHashSet::default();
        (callers.flat_map(|caller| self.other_calls(caller)))
            .filter(|call| seen.insert((call.callee(), call.has_call_attribute("noinline"))))
            .filter_map(|call| Some((call, inline::hindrance(context, call)?)))
            .find(|&(_, hindrance)| is_hindered(Some(hindrance)))
    }
}
