//! Keeps the variants that are made for one function.

use crate::config::Config;
use crate::llvm::{Added, PassContext};
use crate::promote::object::limits;
use crate::promote::prepare::holders;
use crate::promote::prepare::listener::Nobody;
use crate::promote::{analysis, estimate, rewrite};
use crate::shield;
use crate::stock::switch;
use anyhow::Result;
use wavelift_model::Goal;

/// The work on one function and on the variants that it comes to call.
///
/// A variant is finished before anything calls it. The steps recur for that, to a fixed depth.
pub struct Job<'a> {
    pub config: &'a Config,
    pub variants: Vec<Added>,
    /// The instructions that summaries and variants may still copy.
    pub fuel: usize,
    depth: u32,
}

impl<'a> Job<'a> {
    pub fn new(config: &'a Config, fuel: usize) -> Self {
        Job { config, variants: Vec::new(), fuel, depth: 0 }
    }

    /// Keeps a new variant if `finish` succeeds on it, and gives its number.
    pub fn complete(
        &mut self,
        context: &mut PassContext,
        variant: Added,
        finish: impl FnOnce(&mut Self, &mut PassContext) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let earlier = self.variants.len();
        self.depth += 1;
        let is_fit =
            self.depth <= limits::CALL_DEPTH && context.within(&variant, |it| finish(self, it))?;
        self.depth -= 1;
        self.variants.push(variant);
        if !is_fit {
            self.discard(context, earlier);
        }
        Ok(is_fit.then(|| self.variants.len() - 1))
    }

    /// Deletes the variants from the `first` on.
    pub fn discard(&mut self, context: &mut PassContext, first: usize) {
        self.variants.drain(first..).rev().for_each(|variant| context.delete_function(variant));
    }

    /// Deletes those of the first `count` that have been replaced by variants of their own.
    pub fn discard_unused(&mut self, context: &mut PassContext, count: usize) {
        for variant in self.variants.drain(..count) {
            if variant.get(context).value().is_unused() {
                context.delete_function(variant);
            }
        }
    }

    /// Promotes a variant's objects. No pass manager will come to it for that.
    pub fn promote(&self, variant: &mut PassContext) -> Result<()> {
        // A stand-in that stays in scratch would defeat the variant.
        let config = &Config { goal: Goal::NoScratch, ..self.config.clone() };
        let spent = holders::promote(variant, config, &Nobody)?.register_bytes;
        let estimate = estimate::of(variant, config, analysis::survey(variant)?, spent);
        let plan = wavelift_plan::choose(&estimate.problem);
        rewrite::build(variant, config, estimate, &plan)?.finish(variant);
        shield::raise_all(variant);
        switch::note_promotion(variant.function());
        Ok(())
    }
}
