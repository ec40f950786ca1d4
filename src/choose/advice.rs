//! Finds what the user could allow so that an object leaves scratch, or a kernel's spills end.
//!
//! The chooser runs again on a copy that has the change, so the advice is true by construction.
//! First all changes are allowed. If that works, each is taken away that turns out not to be needed.

use super::recipe::Recipe;
use super::trials::{self, Trials};
use super::{plans, search};
use crate::config::{self, Config, Launch, SizeSource};
use crate::llvm::{Function, Value};
use crate::promote::analysis::CallGraph;
use crate::promote::prepare::copy;
use anyhow::Result;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use wavelift_model::{Goal, Lanes, Outcome};

/// The sizes that people launch with, from the least change to the most.
const BOUNDS: [Lanes; 5] = [Lanes(512), Lanes(256), Lanes(128), Lanes(64), Lanes(32)];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Changes {
    no_scratch: bool,
    inlining: bool,
    no_limits: bool,
    any_waves: bool,
    bound: Option<Lanes>,
}

/// What a function's best recipe leaves in scratch.
#[derive(Default)]
pub struct Left {
    /// As [`plans::staying`] gives them.
    pub allocas: BTreeSet<usize>,
    /// Of its first kernel, if that was compiled.
    pub outcome: Option<Outcome>,
}

impl Left {
    pub fn by(trials: &mut Trials, recipe: &Recipe) -> Result<Left> {
        let allocas = plans::staying(trials, recipe)?;
        let is_worth_measuring = !allocas.is_empty()
            || !trials.tried.is_empty()
            || trials.context.function().is_kernel()
                && plans::may_spill(trials.context, &trials.config)?;
        let code = if is_worth_measuring { trials.measure(recipe)?.ok() } else { None };
        Ok(Left { allocas, outcome: code.map(|code| code.outcomes[0]) })
    }

    pub fn has_spills(&self) -> bool {
        self.outcome.is_some_and(|outcome| outcome.spills_to_scratch())
    }
}

pub struct Adviser<'a, 'b> {
    trials: &'a mut Trials<'b>,
    all: Changes,
    bounds: Vec<Lanes>,
    known: FxHashMap<Changes, Option<Left>>,
}

impl<'a, 'b> Adviser<'a, 'b> {
    pub fn new(trials: &'a mut Trials<'b>) -> Self {
        let (function, config) = (trials.context.function(), &trials.config);
        let Launch { target, sizes, listed, .. } = &config.launch;
        // A listed kernel's bound has been tried already.
        let is_open =
            function.is_kernel() && listed.is_empty() && !matches!(sizes, SizeSource::Required(_));
        let whole_waves = target.processor.traits.wave_size..target.group_size;
        let bounds: Vec<Lanes> =
            BOUNDS.into_iter().filter(|it| is_open && whole_waves.contains(it)).collect();
        let all = Changes {
            no_scratch: config.goal != Goal::NoScratch,
            inlining: calls(function).into_iter().any(is_noinline),
            no_limits: config.has_register_limits(),
            any_waves: config::asks_for_waves(function),
            bound: bounds.last().copied(),
        };
        Adviser { trials, all, bounds, known: FxHashMap::default() }
    }

    /// The fewest changes after which the best recipe passes a test.
    pub fn cure(&mut self, is_cured: impl Fn(&Left) -> bool) -> Result<Option<Changes>> {
        let mut needed = self.all;
        if !self.works(needed, &is_cured)? {
            return Ok(None);
        }
        let omissions: [fn(&mut Changes); 4] = [
            |it| it.no_scratch = false,
            |it| it.inlining = false,
            |it| it.no_limits = false,
            |it| it.any_waves = false,
        ];
        for omit in omissions {
            let mut fewer = needed;
            omit(&mut fewer);
            if self.works(fewer, &is_cured)? {
                needed = fewer;
            }
        }
        for bound in [None].into_iter().chain(self.bounds.clone().into_iter().map(Some)) {
            if self.works(Changes { bound, ..needed }, &is_cured)? {
                return Ok(Some(Changes { bound, ..needed }));
            }
        }
        Ok(Some(needed))
    }

    fn works(&mut self, changes: Changes, is_cured: impl Fn(&Left) -> bool) -> Result<bool> {
        if changes != Changes::default() && !self.known.contains_key(&changes) {
            let left = self.choose_with(changes)?;
            self.known.insert(changes, left);
        }
        Ok(self.known.get(&changes).and_then(Option::as_ref).is_some_and(is_cured))
    }

    fn choose_with(&mut self, changes: Changes) -> Result<Option<Left>> {
        let Trials { context, config, point, .. } = self.trials;
        let config = copy::config(context, config);
        let Some(mut copy) = trials::copy_with_kernels(context) else { return Ok(None) };
        let function = copy.function();
        trials::forget_early_choice(function);
        changes.bound.inspect(|&bound| config::set_bound(function, bound));
        if changes.any_waves {
            config::set_least_waves(function, None);
        }
        for call in calls(function).into_iter().filter(|&it| changes.inlining && is_noinline(it)) {
            call.remove_call_attribute("noinline");
            call.callee().inspect(|callee| callee.remove_flag("noinline"));
        }
        let goal = if changes.no_scratch { Goal::NoScratch } else { config.goal };
        let config = if changes.no_limits { config.without_register_limits() } else { config };
        let config = Config { goal, launch: Launch::of(&copy)?, ..config };
        let mut trials = Trials::new(&mut copy, &config, *point);
        let recipe = search::best(&mut trials)?;
        Left::by(&mut trials, &recipe).map(Some)
    }
}

impl Changes {
    /// As in "set the goal 'no-scratch' and launch bounds of 64".
    pub fn describe(self) -> String {
        let goal = self.no_scratch.then(|| "the goal 'no-scratch'".to_owned());
        let settings: Vec<_> =
            goal.into_iter().chain(self.bound.map(|it| format!("launch bounds of {it}"))).collect();
        let steps = [
            (!settings.is_empty(), format!("set {}", settings.join(" and "))),
            (self.inlining, "remove 'noinline' from what it calls".into()),
            (self.no_limits, "raise or remove that limit".into()),
            (self.any_waves, "remove 'amdgpu_waves_per_eu'".into()),
        ];
        let steps: Vec<_> =
            steps.into_iter().filter_map(|(is_needed, step)| is_needed.then_some(step)).collect();
        steps.join(", and ")
    }
}

/// Those of defined functions, at any depth.
fn calls(function: Function<'_>) -> Vec<Value<'_>> {
    let callers = CallGraph::of(function).callees.into_iter().chain([function]);
    callers.flat_map(Function::calls_of_definitions).collect()
}

fn is_noinline(call: Value) -> bool {
    let is_marked =
        |callee: Function| callee.has_flag("noinline") || call.has_call_attribute("noinline");
    // `optnone` is invalid without it.
    call.callee().is_some_and(|callee| is_marked(callee) && !callee.has_flag("optnone"))
}
