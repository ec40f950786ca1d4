//! The remarks on what was tried for a function, and on what else would help it.

use super::advice::{Adviser, Left};
use super::edits::{bound, frames};
use super::recipe::Recipe;
use super::trials::{self, Trials, Tried};
use super::{plans, search};
use crate::config::{Config, Effort};
use crate::llvm::{Remark, RemarkKind};
use crate::promote::prepare::copy;
use crate::promote::remarks::{Advice, Reporter};
use anyhow::Result;
use wavelift_model::timing::Cycles;
use wavelift_model::{Bytes, Lanes, Outcome};

/// The commonest size of a launch.
const USUAL_LAUNCH: Lanes = Lanes(256);

/// Gives the advice for the remarks on variables. That may take many more trials, so there is none
/// unless someone listens.
pub fn on_choice(trials: &mut Trials, chosen: &Recipe) -> Result<Advice> {
    bound::report(trials, chosen)?;
    let reporter = Reporter::new(trials.context, &trials.config);
    if !reporter.has_listener {
        return Ok(Advice::default());
    }
    trials.tried.iter().filter_map(|it| on_trial(&reporter, it)).for_each(|it| reporter.emit(it));

    let now = Left::by(trials, chosen)?;
    let mut adviser = Adviser::new(trials);
    // An object that is only spilled instead has not moved.
    let has_less = |left: &Left| {
        left.outcome.zip(now.outcome).is_none_or(|(new, old)| new.scratch < old.scratch)
    };
    let mut cures = Vec::new();
    for &place in &now.allocas {
        let cure = adviser.cure(|left| !left.allocas.contains(&place) && has_less(left))?;
        cures.push((place, cure.map(|it| format!("{} to move it", it.describe()))));
    }
    if let Some(outcome) = now.outcome.filter(|_| now.has_spills()) {
        let help = match adviser.cure(|left| !left.has_spills())? {
            Some(cure) => format!("{} to end the spills", cure.describe()),
            None => {
                "keep fewer values live, as no goal or launch bounds would end the spills".into()
            }
        };
        on_spills(trials, chosen, &outcome, help)?;
    }
    frames::report(trials, chosen)?;
    if let Some(outcome) = now.outcome.filter(|outcome| !outcome.is_free()) {
        on_large_scratch(trials, outcome.scratch);
        on_missing_bound(trials, chosen)?;
    }
    let followed =
        if now.allocas.is_empty() { Vec::new() } else { plans::followed(trials, chosen)? };
    let places = plans::allocas(trials.context).into_iter().enumerate();
    let followed = places.filter(|it| followed.contains(&it.0)).map(|it| it.1).collect();
    let mut allocas: Vec<_> = plans::allocas(trials.context).into_iter().map(Some).collect();
    let cures = cures.into_iter().filter_map(|(place, cure)| Some((allocas[place].take()?, cure)));
    let refused = trials.best_where(|it| it.recipe.plan().is_some() && !it.is_accepted());
    let loss =
        refused.map(|it| it.comparison.regressions.first().map_or("no gain", |it| it.describe()));
    Ok(Advice { cures: cures.collect(), followed, loss })
}

/// What a stored recipe leaves in scratch is its own choice, so no setting would move it.
pub fn on_replay(trials: &mut Trials, stored: &Recipe) -> Result<Advice> {
    bound::report(trials, stored)?;
    let help = "edit its recipe in the launches file, or run 'wavelift tune' again";
    let cures = plans::allocas(trials.context).into_iter().map(|it| (it, Some(help.into())));
    Ok(Advice { cures: cures.collect(), ..Advice::default() })
}

fn on_trial(reporter: &Reporter, Tried { recipe, comparison, .. }: &Tried) -> Option<Remark> {
    let both = |of: Cycles| {
        format!("{:.2} ({:.2} if scratch hits L1)", of.scratch_competes, of.scratch_hits)
    };
    let plan = recipe.plan()?;
    let remark = (Remark::new(RemarkKind::Analysis, "Trial", None).text("a plan for '"))
        .field("Kernel", reporter.function_name())
        .text("' is forecast to take ")
        .field("Forecast", both(plan.ratio))
        .text(" of the run time under stock LLVM, so a gain is ")
        .field("Outlook", plan.outlook.name())
        .text("; compiled, it is modelled at ")
        .field("Modelled", both(comparison.worst));
    Some(match comparison.regressions.first() {
        Some(loss) => remark.text(format!(", and is not taken ({})", loss.describe())),
        None => remark,
    })
}

/// A whole work-group must fit on one compute unit, so the bound caps the registers of each wave.
fn on_spills(trials: &mut Trials, chosen: &Recipe, outcome: &Outcome, help: String) -> Result<()> {
    let Some((copy, Config { launch, .. })) = trials.rehearse(chosen)? else { return Ok(()) };
    let (target, is_kernel) = (launch.target, copy.function().is_kernel());
    let asks = crate::config::asks_for_waves(copy.function());
    drop(copy);
    let most = target.registers_at(target.min_waves);
    let reason = match asks {
        true => format!("it may have {most} of them, so that {} waves fit", target.min_waves),
        false => {
            format!("it may have {most} of them, in a work-group of up to {}", target.group_size)
        }
    };
    let reporter = Reporter::new(trials.context, &trials.config);
    if is_kernel {
        reporter.emit(
            (reporter.about_kernel(RemarkKind::Missed, "Spills").text(" is expected to spill "))
                .field("Spills", outcome.vgpr_spills)
                .text(" vector registers to scratch: ")
                .field("Reason", reason)
                .text("; ")
                .field("Help", help),
        );
    }
    Ok(())
}

fn on_large_scratch(trials: &Trials, scratch: Bytes) {
    let is_kernel = trials.context.function().is_kernel();
    if is_kernel && trials.config.launch.target.processor.reallocates_scratch(scratch) {
        let reporter = Reporter::new(trials.context, &trials.config);
        reporter.emit(
            (reporter.about_kernel(RemarkKind::Missed, "LargeScratch").text(" has "))
                .field("Bytes", scratch)
                .text(" bytes of scratch a thread, so the runtime allocates it again for each launch; ")
                .field("Help", "raise HSA_SCRATCH_SINGLE_LIMIT"),
        );
    }
}

/// Chooses again as if the launches file listed the kernel.
fn on_missing_bound(trials: &mut Trials, chosen: &Recipe) -> Result<()> {
    let Trials { context, config, point, .. } = trials;
    let launch = config.launch.as_if_listed(context, USUAL_LAUNCH);
    let Some(launch) = launch.filter(|_| config.effort != Effort::Forecast) else { return Ok(()) };
    let listed = Config { launch, ..copy::config(context, config) };
    let Some(mut copy) = trials::copy_with_kernels(context) else { return Ok(()) };
    trials::forget_early_choice(copy.function());
    let mut again = Trials::new(&mut copy, &listed, *point);
    if search::best(&mut again)?.bound.is_none() {
        return Ok(());
    }
    let Ok(now) = again.measure(chosen)? else { return Ok(()) };
    let best = again.best_where(Tried::is_accepted).map(|it| bound::changes(&now.outcomes, it));
    drop(again);
    drop(copy);
    let reporter = Reporter::new(context, config);
    best.into_iter().for_each(|changes| {
        reporter.emit(
            (reporter
                .about_kernel(RemarkKind::Missed, "Unbounded")
                .text(" has no launch bounds; with a bound of "))
            .field("Bound", USUAL_LAUNCH)
            .text(", ")
            .field("Reason", changes)
            .text("; ")
            .field("Help", "run 'wavelift launches' to find its real size"),
        )
    });
    Ok(())
}
