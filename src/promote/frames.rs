//! Under `no-scratch`, inlines the callees whose frames are all the scratch that a kernel has.
//!
//! A function without an object still has a frame if it makes calls, or saves registers for its
//! caller. A kernel saves none. Only the register allocator knows who needs a frame, so one copy is
//! compiled to find those callees, and another to confirm that the kernel is free without them.
//!
//! No clean-up follows, as there is no offset to show, and the callees may be shielded already.

use super::analysis::CallGraph;
use super::prepare::copy;
use super::prepare::inline::{self, Hindrance};
use super::remarks::{FrameObstacle, Reporter};
use super::trial::{self, is_free};
use crate::config::Config;
use crate::llvm::{Change, Function, PassContext, Value, Weak};
use crate::promote::object::limits;
use crate::stock::switch;
use rustc_hash::FxHashSet;
use wavelift_cost::{BlockProfile, Kernel};

pub fn inline(context: &mut PassContext, config: &Config) -> Change {
    if calls(context.function()).next().is_none() || !trial::shows_the_last_scratch(context, config)
    {
        return Change::None;
    }
    let Some(kernel) =
        copy::of(context).and_then(|mut it| trial::measure(&mut it, false, u64::MAX).ok())
    else {
        return Change::None;
    };
    let frameless = Frameless::of(context.function(), &kernel);
    if is_free(&kernel) || frameless.other_calls(context.function()).next().is_none() {
        return Change::None;
    }
    if let Some((call, hindrance)) = frameless.hindered_call(context) {
        Reporter::new(context, config).keeps_frames(FrameObstacle::Call(call, hindrance));
        return Change::None;
    }
    if let Err(obstacle) = rehearse(context, &frameless) {
        Reporter::new(context, config).keeps_frames(obstacle);
        return Change::None;
    }
    let reporter = Reporter::new(context, config);
    frameless.callees_with_frames(context).for_each(|callee| reporter.inlined_frame(callee));
    frameless.inline_others(context);
    switch::note_promotion(context.function());
    Change::ControlFlow
}

fn rehearse(
    context: &mut PassContext,
    frameless: &Frameless,
) -> Result<(), FrameObstacle<'static>> {
    let mut copy = copy::of(context).ok_or(FrameObstacle::NoGain)?;
    if !frameless.inline_others(&mut copy) {
        return Err(FrameObstacle::Growth);
    }
    trial::measure(&mut copy, false, u64::MAX)
        .ok()
        .filter(is_free)
        .map(drop)
        .ok_or(FrameObstacle::NoGain)
}

/// The callees that call nothing and touch no scratch, by the names that they also have in a copy.
/// They stay calls, so that the other kernels that call them compile as before.
struct Frameless(FxHashSet<String>);

impl Frameless {
    fn of(function: Function, kernel: &Kernel) -> Frameless {
        let uses_scratch = |block: &BlockProfile| {
            block.demand.scratch_l2_read > 0.0 || block.demand.scratch_l2_write > 0.0
        };
        let clean = kernel.functions.iter().filter(|it| !it.blocks.iter().any(uses_scratch));
        // The symbol of a private function has a prefix.
        let clean: FxHashSet<&str> = clean.map(|it| it.name.trim_start_matches(".L")).collect();
        let callees = CallGraph::of(function).callees.into_iter();
        let leaves = callees.filter(|&callee| calls(callee).next().is_none()).map(Function::name);
        Frameless(leaves.filter(|name| clean.contains(name.as_str())).collect())
    }

    fn contains(&self, callee: Function) -> bool {
        self.0.contains(&callee.name())
    }

    fn other_calls<'ir>(&self, caller: Function<'ir>) -> impl Iterator<Item = Value<'ir>> {
        calls(caller).filter(|call| call.callee().is_some_and(|callee| !self.contains(callee)))
    }

    fn callees_with_frames<'ir>(
        &self,
        context: &'ir PassContext,
    ) -> impl Iterator<Item = Function<'ir>> {
        let callees = CallGraph::of(context.function()).callees.into_iter();
        callees.filter(|&callee| !self.contains(callee))
    }

    /// The first that would have to be inlined, at any depth, and cannot be.
    fn hindered_call<'ir>(&self, context: &'ir PassContext) -> Option<(Value<'ir>, Hindrance)> {
        let callers = [context.function()].into_iter().chain(self.callees_with_frames(context));
        let mut seen = FxHashSet::default();
        (callers.flat_map(|caller| self.other_calls(caller)))
            .filter(|call| seen.insert((call.callee(), call.has_call_attribute("noinline"))))
            .filter_map(|call| Some((call, inline::hindrance(context, call)?)))
            .find(|&(_, hindrance)| hindrance != Hindrance::Fragile)
    }

    /// False if the kernel would pass a limit.
    fn inline_others(&self, context: &mut PassContext) -> bool {
        let most = inline::most_instructions(context.function());
        for _ in 0..limits::INLINE_DEPTH {
            let calls: Vec<Value> = self.other_calls(context.function()).collect();
            if !inline::fits(context.function(), calls.iter().copied(), most) {
                return false;
            }
            for call in calls.into_iter().map(Weak::new).collect::<Vec<_>>() {
                context.inline(&call);
            }
        }
        self.other_calls(context.function()).next().is_none()
    }
}

fn calls<'ir>(caller: Function<'ir>) -> impl Iterator<Item = Value<'ir>> {
    caller.instructions().filter(|i| i.callee().is_some_and(|callee| !callee.is_declaration()))
}
