//! Tries a preparation on a copy of the function, to learn whether it takes anything out of scratch.
//!
//! So an object that stays is left as it was, even if that shows only after a change.

use super::holders;
use super::listener::Nobody;
use crate::config::Config;
use crate::llvm::{PassContext, Sandbox, Value, Weak};
use crate::promote::analysis::{self, CallGraph};
use crate::promote::estimate::{self, Estimate};
use anyhow::Result;
use rustc_hash::FxHashSet;

/// The allocas of the real function that a preparation does not help.
#[derive(Default)]
pub struct Hopeless(Vec<Weak>);

impl Hopeless {
    /// Those that are left, as some may have been deleted since.
    pub fn allocas(&self) -> FxHashSet<Value> {
        self.0.iter().filter_map(Weak::get).collect()
    }
}

/// `None` if the function cannot be copied, or if `prepare` returns false or frees nothing.
pub fn attempt(
    context: &PassContext,
    config: &Config,
    prepare: impl FnOnce(&PassContext) -> Result<bool>,
) -> Result<Option<Hopeless>> {
    let Some(definitions) = CallGraph::of(context.function()).definitions() else {
        return Ok(None);
    };
    let prepared = Sandbox::new(context, &definitions);
    let copies = allocas(prepared.context());
    if !prepare(prepared.context())? {
        return Ok(None);
    }
    let left = leftovers(prepared.context(), config)?;
    if bytes(&left) >= bytes(&leftovers(Sandbox::new(context, &definitions).context(), config)?) {
        return Ok(None);
    }
    let stays = |copy: &Weak| copy.get().is_some_and(|alloca| left.contains(&alloca));
    let pairs = allocas(context).into_iter().zip(copies);
    Ok(Some(Hopeless(pairs.filter(|(_, copy)| stays(copy)).map(|pair| pair.0).collect())))
}

fn allocas(context: &PassContext) -> Vec<Weak> {
    let instructions = context.function().instructions();
    instructions.filter(|&i| analysis::is_private_alloca(i)).map(Weak::new).collect()
}

/// The allocas that promotion would leave. It may change the function.
fn leftovers(context: &PassContext, config: &Config) -> Result<FxHashSet<Value>> {
    let spent = holders::promote(context, config, &Nobody)?.register_bytes;
    let Estimate { survey, problem, .. } =
        estimate::of(context, config, analysis::survey(context)?, spent);
    let plan = wavelift_plan::choose(&problem);
    let kept = survey.objects.iter().zip(&plan.objects).filter(|(_, plan)| plan.keeps_scratch());
    let kept = kept.flat_map(|(object, _)| &object.members).map(|member| member.alloca);
    Ok(kept.chain(survey.refused.into_iter().flat_map(|object| object.allocas)).collect())
}

fn bytes(allocas: &FxHashSet<Value>) -> u64 {
    let size = |alloca: &Value| alloca.static_alloca_size().unwrap_or(0).min(u32::MAX.into());
    allocas.iter().map(size).sum()
}
