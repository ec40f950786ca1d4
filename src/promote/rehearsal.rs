//! Tries a preparation on a copy of the function, to learn whether it takes anything out of scratch.
//!
//! So an object that stays is left as it was, even if that shows only after a change.

use super::analyse::{self, Reach};
use super::{Study, plan};
use crate::llvm::{Host, Sandbox, Value, Weak};
use crate::options::Options;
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
pub fn rehearse(
    host: &Host,
    options: &Options,
    prepare: impl FnOnce(&Host) -> Result<bool>,
) -> Result<Option<Hopeless>> {
    let Some(definitions) = Reach::of(host.function()).definitions() else { return Ok(None) };
    let prepared = Sandbox::new(host, &definitions);
    let copies = allocas(prepared.host());
    if !prepare(prepared.host())? {
        return Ok(None);
    }
    let left = leftovers(prepared.host(), options)?;
    if bytes(&left) >= bytes(&leftovers(Sandbox::new(host, &definitions).host(), options)?) {
        return Ok(None);
    }
    let stays = |copy: &Weak| copy.get().is_some_and(|alloca| left.contains(&alloca));
    let pairs = allocas(host).into_iter().zip(copies);
    Ok(Some(Hopeless(pairs.filter(|(_, copy)| stays(copy)).map(|pair| pair.0).collect())))
}

fn allocas(host: &Host) -> Vec<Weak> {
    let instructions = host.function().instructions();
    instructions.filter(|&i| analyse::is_private_alloca(i)).map(Weak::new).collect()
}

/// The allocas that promotion would leave. It may change the function.
fn leftovers(host: &Host, options: &Options) -> Result<FxHashSet<Value>> {
    let Study { survey, problem, .. } = Study::of(host, options, None)?;
    let plan = plan::choose(&problem);
    let kept = survey.objects.iter().zip(&plan.shortfalls).filter(|(_, why)| why.is_some());
    let kept = kept.flat_map(|(object, _)| &object.members).map(|member| member.alloca);
    Ok(kept.chain(survey.refused.into_iter().flat_map(|object| object.allocas)).collect())
}

fn bytes(allocas: &FxHashSet<Value>) -> u64 {
    let size = |alloca: &Value| alloca.static_alloca_size().unwrap_or(0).min(u32::MAX.into());
    allocas.iter().map(size).sum()
}
