//! Tries a preparation on a copy of the function, to learn whether it takes anything out of scratch.
//!
//! So an object that stays is left as it was, even if that shows only after a change.

use super::listener::Nobody;
use super::{copy, holders};
use crate::config::{Config, Effort};
use crate::llvm::{PassContext, Value, Weak};
use crate::promote::analysis;
use crate::promote::estimate;
use anyhow::Result;
use rustc_hash::FxHashSet;

/// The allocas of the real function that a preparation does not help.
#[derive(Default)]
pub struct Hopeless(Vec<Weak>);

impl Hopeless {
    /// Those that are left, as some may have been deleted since.
    pub fn allocas<'ir>(&self, context: &'ir PassContext) -> FxHashSet<Value<'ir>> {
        self.0.iter().filter_map(|alloca| alloca.get(context)).collect()
    }
}

/// `None` if the function cannot be copied, or if `prepare` returns false or frees nothing.
pub fn attempt(
    context: &mut PassContext,
    config: &Config,
    prepare: impl FnOnce(&mut PassContext) -> Result<bool>,
) -> Result<Option<Hopeless>> {
    let config = &copy::config(context, config);
    let Some(mut prepared) = copy::of(context) else { return Ok(None) };
    let copies = allocas(&prepared);
    if !prepare(&mut prepared)? {
        return Ok(None);
    }
    let (bytes_left, stay) = leftovers(&mut prepared, config, &copies)?;
    drop(prepared);

    let Some(mut untouched) = copy::of(context) else { return Ok(None) };
    let (bytes_before, _) = leftovers(&mut untouched, config, &[])?;
    drop(untouched);
    let hopeless = allocas(context).into_iter().zip(stay).filter(|&(_, stays)| stays);
    Ok((bytes_left < bytes_before).then(|| Hopeless(hopeless.map(|(alloca, _)| alloca).collect())))
}

fn allocas(context: &PassContext) -> Vec<Weak> {
    let instructions = context.function().instructions();
    instructions.filter(|&i| analysis::is_private_alloca(i)).map(Weak::new).collect()
}

/// The bytes that promotion would leave, and whether it would leave each of `watched`. It may change
/// the function.
fn leftovers(
    context: &mut PassContext,
    config: &Config,
    watched: &[Weak],
) -> Result<(u64, Vec<bool>)> {
    let spent = holders::promote(context, config, &Nobody)?.register_bytes;
    let estimate = estimate::of(context, config, analysis::survey(context)?, spent);
    let left = match config.effort {
        Effort::Forecast => estimate.left_by(&wavelift_plan::choose(&estimate.problem)),
        _ => {
            let choices = wavelift_plan::choices(&estimate.problem);
            let mut left = estimate.left_by(choices.boldest(&estimate.problem));
            // A stack that gets a head is helped, though most of it stays.
            let plans = choices.contenders.iter().flat_map(|it| it.objects.iter_enumerated());
            for (id, _) in plans.filter(|it| it.1.homes().any(|it| it.tail_in_scratch().is_some()))
            {
                left.remove(&estimate.survey.objects[id].members[0].alloca);
            }
            left
        }
    };
    let stays = |alloca: &Weak| alloca.get(context).is_some_and(|alloca| left.contains(&alloca));
    Ok((bytes(&left), watched.iter().map(stays).collect()))
}

fn bytes(allocas: &FxHashSet<Value>) -> u64 {
    let size =
        |alloca: &Value| alloca.static_alloca_size().unwrap_or(u64::MAX).min(u32::MAX.into());
    allocas.iter().map(size).sum()
}
