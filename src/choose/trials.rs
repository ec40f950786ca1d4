//! Applies recipes to copies of a function, compiles those, and remembers what came of each.

use super::recipe::{Homes, Job, Recipe};
use crate::config::{Config, Effort, Launch, Loader};
use crate::llvm::{Change, Function, PassContext, Pipeline, Sandbox, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::prepare::copy;
use crate::promote::remarks::Advice;
use crate::stock::switch;
use anyhow::Result;
use std::rc::Rc;
use wavelift_cost::{Counts, Kernel};
use wavelift_model::{Comparison, Goal, Outcome, Rule, Verdict, compare};

/// The rise in modelled time that counts as none, and the fall that is worth a change.
const TOLERANCE: f64 = 0.01;
const LEAST_GAIN: f64 = 0.02;

/// Each trial of a callee compiles all its kernels. So it has none if it has more kernels than this,
/// or if one of them has more callees with objects.
const MOST_SHARERS: usize = 8;

/// On the functions of an early trial's copy, whose pipeline has the plugin's passes in it.
const ROLE: &str = "wavelift-trial";

/// Holds an [`EarlyChoice`] until the late point.
const EARLY_CHOICE: &str = "wavelift-early-choice";

pub type Propose = fn(&mut Trials) -> Result<Vec<Recipe>>;

/// A place in the pipeline at which recipes are chosen.
#[derive(Clone, Copy)]
pub struct Point {
    pub proposers: &'static [Propose],
    /// Gives the recipe to take where no trial is possible.
    pub untried: fn(&mut Trials) -> Result<Recipe>,
    pub apply: fn(&mut PassContext, &mut Job) -> Result<Change>,
    /// What follows, up to the code generator.
    pub pipeline: Pipeline,
}

/// The allocas that an early trial has withheld, and stock LLVM's outcomes, which the late point
/// cannot reach once it has.
pub type EarlyChoice = (Vec<usize>, Vec<Outcome>);

/// What the late point is to do within an early trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Stock,
    FirstPlan,
}

/// The compiled kernels, and their outcomes at each size of launch.
pub struct Code {
    pub kernels: Vec<Kernel>,
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The code generator has given an error, or crashed.
    Rejected,
    /// The function cannot be copied, or the time of its code cannot be estimated.
    NoFigures,
}

pub struct Tried {
    pub recipe: Recipe,
    pub code: Code,
    pub comparison: Comparison,
}

pub struct Trials<'a> {
    pub context: &'a mut PassContext,
    /// Its effort is `Forecast` if no trial is possible.
    pub config: Config,
    pub point: Point,
    pub tried: Vec<Tried>,
    pub early_choice: Option<EarlyChoice>,
    pub has_compiled: bool,
    baseline: Option<Result<Rc<[Outcome]>, Failure>>,
}

pub fn role(function: Function) -> Option<Role> {
    function.attribute(ROLE).map(|role| if role.is_empty() { Role::Stock } else { Role::FirstPlan })
}

/// The function itself, or else the kernels that call it.
pub fn kernels_of(function: Function<'_>) -> Vec<Function<'_>> {
    if function.is_kernel() { vec![function] } else { analysis::calling_kernels(function) }
}

/// A copy that can be compiled: of the function, its kernels and all that they reach.
pub fn copy_with_kernels(context: &mut PassContext) -> Option<Sandbox<'_>> {
    Sandbox::new(context, |function| {
        let mut needed = CallGraph::of(function).definitions()?;
        for kernel in kernels_of(function).into_iter().filter(|&it| it != function) {
            needed.push(kernel.value());
            needed.extend(CallGraph::of(kernel).definitions()?);
        }
        Some(needed)
    })
}

pub fn forget_early_choice(function: Function) {
    function.remove_attribute(EARLY_CHOICE);
}

fn are_possible(function: Function, config: &Config) -> bool {
    let is_asked_for = config.effort == Effort::Exhaustive;
    let is_fit = |kernel: Function| {
        let callees = || CallGraph::of(kernel).callees.into_iter();
        kernel == function
            || callees().filter(|&it| analysis::has_objects(it)).count() <= MOST_SHARERS
    };
    // Only for HSA does the assembly state a kernel's resources.
    config.launch.loader == Loader::Hsa
        && role(function).is_none()
        && (function.is_kernel() || analysis::has_objects(function))
        && match &kernels_of(function)[..] {
            [] => false,
            all => is_asked_for || all.len() <= MOST_SHARERS && all.iter().copied().all(is_fit),
        }
}

impl Tried {
    pub fn is_accepted(&self) -> bool {
        self.comparison.verdict > Verdict::Unchanged
    }
}

impl<'a> Trials<'a> {
    pub fn new(context: &'a mut PassContext, config: &Config, point: Point) -> Self {
        let mut config = config.clone();
        if config.effort != Effort::Forecast && !are_possible(context.function(), &config) {
            config.effort = Effort::Forecast;
        }
        let passed_on = context.function().attribute(EARLY_CHOICE);
        let early_choice: Option<EarlyChoice> =
            passed_on.and_then(|it| serde_json_lenient::from_str(&it).ok());
        let baseline =
            early_choice.iter().find(|it| !it.0.is_empty()).map(|it| Ok(it.1[..].into()));
        Trials {
            context,
            config,
            point,
            tried: Vec::new(),
            early_choice,
            has_compiled: false,
            baseline,
        }
    }

    pub fn rule(&self) -> Rule {
        let (function, goal) = (self.context.function(), self.config.goal);
        let waits = |kernel| analysis::waits_for_grid(&CallGraph::of(kernel));
        Rule {
            goal,
            wave_slots: self.config.launch.target.processor.wave_slots,
            tolerance: TOLERANCE,
            least_gain: LEAST_GAIN,
            keeps_waves: goal == Goal::Speed && kernels_of(function).into_iter().any(waits),
            is_partial: goal == Goal::NoScratch && !function.is_kernel(),
        }
    }

    /// Under `speed`, not if that could slow down a kernel that no trial here would see.
    pub fn may_remove_calls(&self) -> bool {
        self.config.goal == Goal::NoScratch
            || !CallGraph::of(self.context.function()).shares_callee_with_lds()
    }

    /// A copy with the recipe applied, and the setting that it then has.
    pub fn rehearse(&mut self, recipe: &Recipe) -> Result<Option<(Sandbox<'_>, Config)>> {
        let config = copy::config(self.context, &self.config);
        let copy = match config.effort {
            Effort::Forecast => copy::of(self.context),
            _ => copy_with_kernels(self.context),
        };
        let Some(mut copy) = copy else { return Ok(None) };
        forget_early_choice(copy.function());
        switch::claim(&copy, copy.function());
        let mut job = Job { config, recipe, advice: &Advice::default() };
        (self.point.apply)(&mut copy, &mut job)?;
        Ok(Some((copy, job.config)))
    }

    pub fn measure(&mut self, recipe: &Recipe) -> Result<Result<Code, Failure>> {
        let (pipeline, own_sizes) = (self.point.pipeline, self.config.launch.judged_sizes());
        if self.config.effort == Effort::Forecast {
            return Ok(Err(Failure::NoFigures));
        }
        self.has_compiled = true;
        let Some((mut copy, _)) = self.rehearse(recipe)? else {
            return Ok(Err(Failure::NoFigures));
        };
        if let Pipeline::Default(_) = pipeline {
            copy.module().functions().filter(|it| !it.is_declaration()).for_each(|function| {
                let plans = function == copy.function() && !matches!(recipe.homes, Homes::Stock);
                function.set_attribute(ROLE, if plans { "first-plan" } else { "" });
            });
        }
        let mut sizes = Vec::new();
        if copy.function().is_kernel() {
            sizes.push(own_sizes);
        } else {
            let kernels =
                copy.module().functions().filter(|it| it.is_kernel() && !it.is_declaration());
            for kernel in kernels.map(|it| Weak::new(it.value())).collect::<Vec<_>>() {
                sizes.push(copy.visit(&kernel, |it| Launch::of(it))?.judged_sizes());
            }
        }
        let Ok(assembly) = copy.compile(pipeline) else { return Ok(Err(Failure::Rejected)) };
        let kernels = wavelift_cost::analyse(&assembly, &Counts::new()).ok();
        let Some(kernels) = kernels.filter(|all| all.len() == sizes.len()) else {
            return Ok(Err(Failure::NoFigures));
        };
        let outcomes = (kernels.iter().zip(sizes))
            .flat_map(|(kernel, sizes)| sizes.into_iter().map(|size| kernel.outcome(size)))
            .collect();
        Ok(Ok(Code { kernels, outcomes }))
    }

    /// The outcomes without the plugin, but for its shields.
    pub fn baseline(&mut self) -> Result<Result<Rc<[Outcome]>, Failure>> {
        let baseline = match self.baseline.take() {
            Some(known) => known,
            None => self.measure(&Recipe::STOCK)?.map(|code| code.outcomes.into()),
        };
        Ok(self.baseline.insert(baseline).clone())
    }

    /// Why there is no baseline, if one was needed.
    pub fn baseline_failure(&self) -> Option<Failure> {
        self.baseline.as_ref()?.as_ref().err().copied()
    }

    pub fn pass_on(&self, withheld: &[usize]) {
        if let Some(Ok(outcomes)) = &self.baseline
            && let Ok(text) = serde_json_lenient::to_string(&(withheld, &outcomes[..]))
        {
            self.context.function().set_attribute(EARLY_CHOICE, &text);
        }
    }

    /// Whether arrays were withheld for speed, so that the empty recipe no longer gives the baseline.
    pub fn has_left_stock(&self) -> bool {
        self.early_choice.as_ref().is_some_and(|(withheld, _)| !withheld.is_empty())
    }

    /// A recipe that cannot be compiled is not remembered, and so is never taken.
    pub fn consider(&mut self, recipe: Recipe) -> Result<()> {
        let Ok(baseline) = self.baseline()? else { return Ok(()) };
        let Ok(code) = self.measure(&recipe)? else { return Ok(()) };
        let charged = |it: &Outcome| it.slowed_by(recipe.charge());
        let pairs: Vec<_> =
            baseline.iter().copied().zip(code.outcomes.iter().map(charged)).collect();
        let comparison = compare(&self.rule(), &pairs);
        self.tried.push(Tried { recipe, code, comparison });
        Ok(())
    }

    /// The best of the tried recipes that pass a test. A tie goes to the earlier one.
    pub fn best_where(&self, test: impl Fn(&Tried) -> bool) -> Option<&Tried> {
        let mut candidates = self.tried.iter().filter(|it| test(it));
        let (first, rule) = (candidates.next()?, self.rule());
        Some(candidates.fold(first, |best, new| {
            let by_pins = new.recipe.follows_pins().cmp(&best.recipe.follows_pins());
            let wins = by_pins.is_gt()
                || by_pins.is_eq() && rule.prefers(&new.comparison, &best.comparison);
            if wins { new } else { best }
        }))
    }

    /// The recipe on which the edits that remove the last scratch build. Under `no-scratch` it may
    /// be one that is acceptable only with them.
    pub fn leanest(&self) -> Recipe {
        let leanest = match self.config.goal {
            Goal::Speed => self.best_where(|it| it.is_accepted() || it.recipe.follows_pins()),
            Goal::NoScratch => {
                let least = self.tried.iter().map(|it| it.comparison.scratch).min();
                self.best_where(|it| {
                    Some(it.comparison.scratch) == least || it.recipe.follows_pins()
                })
            }
        };
        leanest.map_or(Recipe::STOCK, |it| it.recipe.clone())
    }
}
