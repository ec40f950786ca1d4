//! Finds the change that would take an object out of scratch, by planning again with each.

use crate::config::Config;
use crate::llvm::PassContext;
use crate::promote::analysis;
use crate::promote::estimate;
use std::cell::OnceCell;
use wavelift_model::{Bytes, Goal, Lanes};
use wavelift_plan::{ObjectId, Outlook, Plan};

/// The sizes that people launch with, from the least change to the most.
const BOUNDS: [Lanes; 5] = [Lanes(512), Lanes(256), Lanes(128), Lanes(64), Lanes(32)];

/// The function under other settings. It is planned only if someone asks.
struct Variant {
    bound: Option<Lanes>,
    config: Config,
    plan: OnceCell<Option<Plan>>,
}

pub struct Adviser<'a> {
    context: &'a PassContext,
    bounds: Vec<Variant>,
    /// The goal `no-scratch` alone, and then with each bound.
    other_goal: Vec<Variant>,
    unlimited: Variant,
}

impl<'a> Adviser<'a> {
    pub fn new(context: &'a PassContext, config: &Config) -> Self {
        let variant =
            |bound: Option<Lanes>, config| Variant { bound, config, plan: OnceCell::new() };
        let with = |goal: Goal, bound: Option<Lanes>| {
            let launch = &config.launch;
            let launch = bound.map_or(launch.clone(), |bound| launch.with_bound(context, bound));
            variant(bound, Config { goal, launch, ..config.clone() })
        };
        let target = &config.launch.target;
        let whole_waves = target.processor.traits.wave_size..target.group_size;
        let bounds = (BOUNDS.into_iter().filter(|bound| whole_waves.contains(bound)))
            .filter(|_| context.function().is_kernel())
            .map(Some);
        let other_goal = [None].into_iter().chain(bounds.clone());
        let other_goal = other_goal.filter(|_| config.goal != Goal::NoScratch);
        let unlimited = Config {
            allows_registers: true,
            register_limit: None,
            registers_per_array: None,
            register_ratio: None,
            ..config.clone()
        };
        Adviser {
            context,
            bounds: bounds.map(|bound| with(config.goal, bound)).collect(),
            other_goal: other_goal.map(|bound| with(Goal::NoScratch, bound)).collect(),
            unlimited: variant(None, unlimited),
        }
    }

    /// The launch bounds, the goal, or both, that would move the object. `None` if none is sure to:
    /// a trial may reject a plan that is only likely to gain.
    pub fn cure(&self, object: ObjectId) -> Option<String> {
        let first = |variants: &[Variant]| {
            variants
                .iter()
                .find(|variant| self.moving(variant, object) >= Some(Outlook::Sure))
                .map(|found| found.bound)
        };
        Some(match (first(&self.bounds).flatten(), first(&self.other_goal)) {
            (Some(bound), Some(None)) => {
                format!("set launch bounds of {bound}, or else the goal 'no-scratch', to move it")
            }
            (Some(bound), _) => format!("set launch bounds of {bound} to move it"),
            (None, Some(None)) => "set the goal 'no-scratch' to move it at any cost".into(),
            (None, Some(Some(bound))) => {
                format!("set the goal 'no-scratch' and launch bounds of {bound} to move it")
            }
            (None, None) => return None,
        })
    }

    pub fn might_move(&self, object: ObjectId) -> bool {
        self.bounds.iter().chain(&self.other_goal).any(|v| self.moving(v, object).is_some())
    }

    /// Whether it would move but for the user's limits on registers.
    pub fn is_only_limited(&self, object: ObjectId) -> bool {
        self.moving(&self.unlimited, object).is_some()
    }

    /// The outlook of the variant's plan, if that moves the object.
    fn moving(&self, variant: &Variant, object: ObjectId) -> Option<Outlook> {
        // The analysis reads no settings, so the objects keep their numbers.
        let plan = variant.plan.get_or_init(|| {
            let survey = analysis::survey(self.context).ok()?;
            let estimate = estimate::of(self.context, &variant.config, survey, Bytes::ZERO);
            Some(wavelift_plan::choose(&estimate.problem))
        });
        plan.as_ref().filter(|plan| !plan.objects[object].keeps_scratch()).map(|plan| plan.outlook)
    }
}
