//! The remark on a kernel that spills, with the bound that would end that.
//!
//! A whole work-group must fit on one compute unit, so the bound caps the registers of each wave.
//! The estimate of pressure is too rough to name a cure, so copies of the kernel are compiled.

use super::previews::Previews;
use super::remarks::about;
use crate::config::{Config, SizeSource};
use crate::llvm::{PassContext, RemarkKind};
use crate::promote::preview;
use anyhow::Result;
use wavelift_cost::Kernel;
use wavelift_model::Lanes;

/// Each allows more registers than the one before. A smaller bound than the last allows no more.
const BOUNDS: [Lanes; 2] = [Lanes(512), Lanes(256)];

/// A spill to an AGPR counts as one too, but takes no scratch.
fn spills_to_scratch(kernel: &Kernel) -> bool {
    kernel.resources.vgpr_spills > 0 && kernel.resources.scratch > 0
}

pub fn report(context: &mut PassContext, config: &Config, previews: &mut Previews) -> Result<()> {
    // A pass that is run by name may get IR that is not fit for the back end.
    if !config.defers || !preview::may_spill(context, config)? {
        return Ok(());
    }
    let Some(kernel) = previews.as_it_is(context, config)?.filter(spills_to_scratch) else {
        return Ok(());
    };
    let help = match cure(context, config, previews)? {
        Some(bound) => format!(
            "set launch bounds of {bound}, as with __launch_bounds__({bound}), to end the spills"
        ),
        None => "keep fewer values live, as no launch bounds would end the spills".into(),
    };
    let target = &config.launch.target;
    let remark = (about(context, RemarkKind::Missed, "Spills").text(" is expected to spill "))
        .field("Spills", kernel.resources.vgpr_spills)
        .text(" vector registers to scratch: ")
        .field(
            "Reason",
            format!(
                "it may have {} of them, in a work-group of up to {}",
                target.registers_at(target.min_waves),
                target.group_size
            ),
        );
    context.emit(config.scope.pass_name(), &remark.text("; ").field("Help", help));
    Ok(())
}

/// The kernel's own size if that is known and will do, or else the largest that will.
fn cure(
    context: &mut PassContext,
    config: &Config,
    previews: &mut Previews,
) -> Result<Option<Lanes>> {
    let launch = &config.launch;
    if matches!(launch.sizes, SizeSource::Required(_)) {
        return Ok(None);
    }
    let listed = launch.largest_listed();
    let smaller = BOUNDS.into_iter().filter(|&bound| listed.is_none_or(|listed| bound < listed));
    for bound in listed.into_iter().chain(smaller).filter(|&b| b < launch.target.group_size) {
        if previews.with_bound(context, config, bound)?.is_some_and(|k| !spills_to_scratch(&k)) {
            return Ok(Some(bound));
        }
    }
    Ok(None)
}
