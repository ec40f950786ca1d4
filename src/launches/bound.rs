//! `-wavelift-launches`: gives a listed kernel the bound of its largest launch.
//!
//! A bound frees registers and LDS, but the back end then takes them at the price of waves, and the
//! runtime rejects any larger launch. So a kernel is compiled both ways, and is bounded only if
//! that serves its goal.

use super::previews::Previews;
use super::remarks::{self, Comparison, Refusal};
use crate::config::{self, Config, Launch, SizeSource};
use crate::llvm::{Change, PassContext};
use crate::promote::preview;
use anyhow::Result;
use wavelift_cost::Kernel;
use wavelift_model::launches::Shape;
use wavelift_model::{Goal, Lanes, Regression};

/// The rise of modelled time that counts as none, and the fall that is worth a bound.
const TOLERANCE: f64 = 0.01;
const LEAST_GAIN: f64 = 0.03;

pub fn apply(
    context: &mut PassContext,
    config: &mut Config,
    previews: &mut Previews,
) -> Result<Change> {
    let allowed = config.launch.target.group_size;
    let is_possible = |shape: &Shape| match config.launch.sizes {
        SizeSource::Required(sizes) => [sizes, [allowed.0, 1, 1]].contains(&shape.sizes()),
        _ => shape.lanes() <= allowed,
    };
    if let Some(&shape) = config.launch.listed.iter().find(|shape| !is_possible(shape)) {
        remarks::conflict(context, config, shape);
        return Ok(Change::None);
    }
    // None is offered in a link either, if the compile has given it.
    let Some(bound) = config.launch.offered_bound() else { return Ok(Change::None) };
    match judge(context, config, previews, bound)? {
        Ok(comparison) => {
            remarks::bounded(context, config, bound, &comparison);
            config::set_bound(context.function(), bound);
            config.launch = Launch::of(context)?;
            Ok(Change::Instructions)
        }
        Err(refusal) => {
            remarks::not_bounded(context, config, bound, &refusal);
            Ok(Change::None)
        }
    }
}

/// Gives a size at which the bound gains, or why it is not wanted.
fn judge(
    context: &mut PassContext,
    config: &Config,
    previews: &mut Previews,
    bound: Lanes,
) -> Result<Result<Comparison, Refusal>> {
    let has_objects = preview::has_objects(context);
    if !has_objects && !preview::may_spill(context, config)? {
        return Ok(Err(Refusal::NoGain));
    }
    if config.goal == Goal::Speed && preview::has_unknown_callee(context) {
        return Ok(Err(Refusal::UnknownCallee));
    }
    let Some(wide) = previews.as_it_is(context, config)? else {
        return Ok(Err(Refusal::CannotTry));
    };
    if !has_objects && wide.resources.scratch == 0 {
        return Ok(Err(Refusal::NoGain));
    }
    let narrow = previews.with_bound(context, config, bound)?;
    let keeps_waves = config.goal == Goal::Speed && preview::waits_for_grid(context);
    Ok(narrow.map_or(Err(Refusal::CannotTry), |it| compare(config, keeps_waves, &wide, &it)))
}

fn compare(
    config: &Config,
    keeps_waves: bool,
    wide: &Kernel,
    narrow: &Kernel,
) -> Result<Comparison, Refusal> {
    let mut gain = None;
    for size in config.launch.listed.iter().map(|shape| shape.lanes()) {
        let comparison = Comparison { wide: wide.outcome(size), narrow: narrow.outcome(size) };
        let loses_waves = keeps_waves && comparison.narrow.occupancy < comparison.wide.occupancy;
        if let Some(loss) =
            comparison.loss(config).or(loses_waves.then_some(Regression::OccupancyFloor))
        {
            return Err(Refusal::Loss(loss, comparison));
        }
        gain = gain.or(comparison.gains(config.goal).then_some(comparison));
    }
    gain.ok_or(Refusal::NoGain)
}

impl Comparison {
    fn loss(&self, config: &Config) -> Option<Regression> {
        let Comparison { wide, narrow } = self;
        // `no-scratch` pays any price to free a kernel, and for nothing else.
        if config.goal == Goal::NoScratch && narrow.is_freed(wide) {
            return None;
        }
        let wave_slots = config.launch.target.processor.wave_slots;
        let mut losses = config.goal.regressions(wide, narrow, wave_slots, TOLERANCE);
        losses.extend((narrow.scratch > wide.scratch).then_some(Regression::MoreScratch));
        let is_slower_if_scratch_hits = narrow.time_ratio_if_scratch_hits(wide) > 1.0 + TOLERANCE;
        losses.extend(is_slower_if_scratch_hits.then_some(Regression::Time));
        losses.into_iter().next()
    }

    fn gains(&self, goal: Goal) -> bool {
        let Comparison { wide, narrow } = self;
        narrow.is_freed(wide)
            || narrow.time_ratio(wide) <= 1.0 - LEAST_GAIN
            || goal == Goal::NoScratch && narrow.scratch < wide.scratch
    }
}
