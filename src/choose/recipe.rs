//! All that is done to one function, as plain data.

use crate::config::Config;
use crate::promote::prepare::Preparations;
use crate::promote::remarks::Advice;
use std::collections::BTreeSet;
use std::rc::Rc;
use wavelift_model::{Lanes, Waves};
use wavelift_plan::{Object, Plan, Problem};

/// The model has no instruction cache, so a recipe that inlines is charged this factor in time.
const INLINING_CHARGE: f64 = 1.1;

#[derive(Clone)]
pub struct Recipe {
    /// The allocas that are kept from stock's early pass for speed, by their place in the entry block.
    pub withheld: Vec<usize>,
    pub bound: Option<Lanes>,
    /// Caps the registers, so that so many waves fit.
    pub least_waves: Option<Waves>,
    pub preparations: Preparations,
    pub vectors_as_objects: bool,
    pub homes: Homes,
    pub selects_for_vectors: bool,
    /// If set, all callees are inlined but these, which have no frame.
    pub frameless: Option<BTreeSet<String>>,
    pub selects_for_phis: bool,
    pub folds_permutes: bool,
}

#[derive(Clone)]
pub enum Homes {
    /// Those that stock LLVM gives: by its own late pass, if that gets the function right.
    Stock,
    Planned(Rc<Planned>),
    /// Those that the forecast favours when it comes to it.
    Forecast,
    /// The objects are left alone, for the planner to look at.
    Unchosen,
}

/// The problem is that of the prepared function.
pub struct Planned {
    pub problem: Rc<Problem>,
    pub plan: Plan,
}

/// A recipe while it is applied.
pub struct Job<'a> {
    /// An edit of the function's attributes brings this up to date.
    pub config: Config,
    pub recipe: &'a Recipe,
    pub advice: &'a Advice,
}

impl Recipe {
    pub const STOCK: Recipe = Recipe {
        withheld: Vec::new(),
        bound: None,
        least_waves: None,
        preparations: Preparations::PLAIN,
        vectors_as_objects: false,
        homes: Homes::Stock,
        selects_for_vectors: false,
        frameless: None,
        selects_for_phis: false,
        folds_permutes: false,
    };

    pub fn plan(&self) -> Option<&Plan> {
        if let Homes::Planned(planned) = &self.homes { Some(&planned.plan) } else { None }
    }

    pub fn follows_pins(&self) -> bool {
        matches!(&self.homes, Homes::Planned(it) if it.problem.objects.iter().any(Object::is_pinned))
    }

    /// Whether they differ at most in their homes, so that their forecasts can be compared.
    pub fn is_sibling(&self, other: &Recipe) -> bool {
        let rest = |it: &Recipe| {
            // No `..`, so that a new field cannot be forgotten here.
            let Recipe {
                ref withheld,
                bound,
                least_waves,
                preparations,
                vectors_as_objects,
                homes: _,
                selects_for_vectors,
                ref frameless,
                selects_for_phis,
                folds_permutes,
            } = *it;
            let switches =
                [vectors_as_objects, selects_for_vectors, selects_for_phis, folds_permutes];
            (withheld.len(), bound, least_waves, preparations, frameless.is_some(), switches)
        };
        rest(self) == rest(other)
    }

    pub fn charge(&self) -> f64 {
        if self.preparations.inlines || self.frameless.is_some() { INLINING_CHARGE } else { 1.0 }
    }
}
