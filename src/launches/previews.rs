//! A kernel's machine code under each bound that is asked about, compiled once.

use crate::config::Config;
use crate::llvm::PassContext;
use crate::promote::preview;
use anyhow::Result;
use std::collections::btree_map::{BTreeMap, Entry};
use wavelift_cost::Kernel;
use wavelift_model::Lanes;

#[derive(Default)]
pub struct Previews(BTreeMap<Lanes, Option<Kernel>>);

impl Previews {
    /// `None` if the kernel cannot be compiled alone.
    pub fn with_bound(
        &mut self,
        context: &mut PassContext,
        config: &Config,
        bound: Lanes,
    ) -> Result<Option<Kernel>> {
        if let Entry::Vacant(unknown) = self.0.entry(bound) {
            let other = Some(bound).filter(|&bound| bound != config.launch.target.group_size);
            unknown.insert(preview::compile(context, config, other)?);
        }
        Ok(self.0[&bound].clone())
    }

    pub fn as_it_is(
        &mut self,
        context: &mut PassContext,
        config: &Config,
    ) -> Result<Option<Kernel>> {
        self.with_bound(context, config, config.launch.target.group_size)
    }
}
