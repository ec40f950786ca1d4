//! Asks the planner for homes, on a copy that has the rest of a recipe.

use super::recipe::{Homes, Planned, Recipe};
use super::trials::Trials;
use crate::config::Config;
use crate::llvm::{Block, Change, Opcode, PassContext, Sandbox, Value, Weak};
use crate::promote::analysis;
use crate::promote::estimate::{self, Estimate};
use crate::promote::prepare::{self, Nobody, Prepared};
use anyhow::Result;
use std::collections::BTreeSet;
use std::rc::Rc;
use wavelift_model::{Bytes, Registers, pressure};
use wavelift_plan::{Choices, Object, Obstacle, Outlook, Plan, Problem};

/// `base` with each plan that may gain, the most promising first. `None` if there can be no copy.
pub fn with_homes(trials: &mut Trials, base: &Recipe) -> Result<Option<Vec<Recipe>>> {
    if !has_objects(trials) && !base.vectors_as_objects {
        return Ok(Some(Vec::new()));
    }
    let Some((problem, preparation)) = problem(trials, base)? else { return Ok(None) };
    let (mut offers, as_stock) = offers(&problem);
    // What a preparation frees, the planner takes for stock LLVM's own doing.
    if preparation != Change::None && !problem.objects.iter().any(Object::is_pinned) {
        offers.push(as_stock);
    }
    let recipe = |planned| Recipe { homes: Homes::Planned(Rc::new(planned)), ..base.clone() };
    Ok(Some(offers.into_iter().map(recipe).collect()))
}

/// The plans that may gain, and the one that follows stock LLVM.
pub fn offers(problem: &Rc<Problem>) -> (Vec<Planned>, Planned) {
    let Choices { contenders, as_stock } = wavelift_plan::choices(problem);
    let planned = |plan| Planned { problem: problem.clone(), plan };
    let lacks_registers = |plan: &Plan| {
        let mut shortfalls = plan.objects.iter().filter_map(|object| object.shortfall);
        shortfalls.any(|it| matches!(it.obstacle, Obstacle::Registers { .. } | Obstacle::Spills))
    };
    let is_short = contenders.iter().chain([&as_stock]).all(lacks_registers);
    let mut offers: Vec<Planned> = contenders.into_iter().map(planned).collect();
    // The estimate of pressure may be far too high, which only a trial can show.
    if is_short {
        let pressure = problem.pressure.iter().copied().map(pressure::fewest_registers).collect();
        let problem = Rc::new(Problem { pressure, ..Problem::clone(problem) });
        let plan = wavelift_plan::choices(&problem).contenders.into_iter().find(Plan::frees_all);
        offers.extend(
            plan.map(|plan| Planned { plan: Plan { outlook: Outlook::Possible, ..plan }, problem }),
        );
    }
    (offers, planned(Plan { outlook: Outlook::Likely, ..as_stock }))
}

/// A copy with all of a recipe that comes before its homes.
pub struct Staged<'a> {
    pub copy: Sandbox<'a>,
    config: Config,
    prepared: Prepared,
    /// The copies of [`allocas`], as far as the preparations have left them.
    originals: Vec<Weak>,
}

impl<'a> Staged<'a> {
    pub fn new(trials: &'a mut Trials, recipe: &Recipe) -> Result<Option<Self>> {
        let Recipe { bound, least_waves, vectors_as_objects, .. } = *recipe;
        let homes = Homes::Unchosen;
        let before = Recipe { bound, least_waves, vectors_as_objects, homes, ..Recipe::STOCK };
        let Some((mut copy, config)) = trials.rehearse(&before)? else { return Ok(None) };
        let originals = allocas(&copy);
        let prepared = prepare::run(&mut copy, &config, recipe.preparations, &Nobody)?;
        Ok(Some(Staged { copy, config, prepared, originals }))
    }

    fn estimate(&self) -> Result<Estimate<'_>> {
        let survey = analysis::survey(&self.copy)?;
        Ok(estimate::of(&self.copy, &self.config, survey, self.prepared.register_bytes))
    }
}

/// That of the prepared function, and what preparing it has changed.
pub fn problem(trials: &mut Trials, base: &Recipe) -> Result<Option<(Rc<Problem>, Change)>> {
    let Some(staged) = Staged::new(trials, base)? else { return Ok(None) };
    Ok(Some((Rc::new(staged.estimate()?.problem), staged.prepared.change)))
}

pub fn has_objects(trials: &Trials) -> bool {
    trials.config.has_a_home() && analysis::has_objects(trials.context.function())
}

pub fn allocas(context: &PassContext) -> Vec<Weak> {
    let instructions = context.function().instructions();
    instructions.filter(|&i| analysis::is_private_alloca(i)).map(Weak::new).collect()
}

/// The places among [`allocas`] of those that a recipe leaves in scratch, wholly or in part.
pub fn staying(trials: &mut Trials, recipe: &Recipe) -> Result<BTreeSet<usize>> {
    if !has_objects(trials) {
        return Ok(BTreeSet::new());
    }
    let Some(staged) = Staged::new(trials, recipe)? else { return Ok(BTreeSet::new()) };
    let estimate = staged.estimate()?;
    let mut left = match &recipe.homes {
        Homes::Planned(planned) => estimate.left_by(&planned.plan),
        Homes::Stock => estimate.left_by(&wavelift_plan::as_stock(&estimate.problem)),
        _ => estimate.left_by(&wavelift_plan::choose(&estimate.problem)),
    };
    let stays: Vec<_> =
        staged.originals.iter().map(|it| it.get(&staged.copy).map(|it| left.remove(&it))).collect();
    // A preparation may have split an alloca, and then the rest are its pieces.
    let places = (0..stays.len()).filter(|&at| stays[at].unwrap_or(!left.is_empty()));
    Ok(places.collect())
}

/// The places among [`allocas`] of those that the analysis can follow, once they are prepared.
pub fn followed(trials: &mut Trials, recipe: &Recipe) -> Result<Vec<usize>> {
    let Some(Staged { copy, originals, .. }) = Staged::new(trials, recipe)? else {
        return Ok(Vec::new());
    };
    let refused = analysis::survey(&copy)?.refused;
    let is_refused = |alloca| refused.iter().any(|it| it.allocas.contains(&alloca));
    Ok((0..originals.len())
        .filter(|&at| !originals[at].get(&copy).is_some_and(is_refused))
        .collect())
}

/// Whether it needs so many of the registers that it may have, that only a compile can tell.
pub fn may_spill(context: &PassContext, config: &Config) -> Result<bool> {
    let problem = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO).problem;
    let allowed = problem.target.registers_at(problem.target.min_waves);
    // The scheduler may start all of a block's loads at once.
    let loaded = context.function().blocks().map(loaded_registers).max().unwrap_or_default();
    Ok(problem.peak_pressure() + loaded.min(allowed) > pressure::within(allowed))
}

fn loaded_registers(block: Block) -> Registers {
    let module = block.function().module();
    let is_load = |load: &Value| load.opcode() == Opcode::Load && load.ty().has_fixed_size();
    let loads = block.instructions().filter(is_load);
    let dwords = loads.map(|load| module.store_size(load.ty()).div_ceil(4));
    Registers(dwords.fold(0, u64::saturating_add).try_into().unwrap_or(u32::MAX))
}
