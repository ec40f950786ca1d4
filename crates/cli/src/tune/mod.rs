//! `wavelift tune`: finds the launch sizes, tries every recipe, and writes the best to the launches
//! file. With a GPU, the best few of each kernel are timed in the user's own program.

mod experiment;
mod listing;
mod profiler;
mod rounds;
mod search;
mod timing;

use anyhow::{Result, ensure};
use wavelift_model::launches::File;

use crate::launches::{self, Kernels, Stored};
use crate::options::{Options, TuneOptions};
use crate::report::Report;
use crate::text::counted;
use crate::{compare, output};
use experiment::Experiment;
use profiler::Profiler;
use rounds::Rounds;

pub struct Tuned {
    /// Of a build with the new file, against stock LLVM.
    pub report: Report,
    pub text: String,
}

/// `None` if a source does not compile, which is then reported. Nothing is written then.
pub fn run(options: &TuneOptions) -> Result<Option<Tuned>> {
    let common = &options.common;
    ensure!(
        common.launches.is_none(),
        "tune reads and writes the file that -o names; leave out --launches"
    );
    // All that can fail quickly comes before the compilers.
    let profiler = options.build.as_ref().zip(options.run.as_ref());
    let profiler =
        profiler.map(|(build, run)| Profiler::find(build, run, options.repeats)).transpose()?;
    experiment::recover(&options.output)?;
    let stored = Stored::open(&options.output)?;
    let inputs = compare::inputs(common)?;
    compare::note_other_settings(common, &inputs, true);
    let found = match inputs.hip().next() {
        Some(_) => launches::in_sources(&inputs, &common.compilers)?,
        None => Some(Kernels::default()),
    };
    let Some(mut kernels) = found else { return Ok(None) };
    let mut file = launches::merged(&stored.file, &kernels);
    let Some(mut choices) = search::by_model(common, &inputs, &file)? else { return Ok(None) };

    let mut timings = None;
    if let Some(profiler) = &profiler {
        let experiment = Experiment::start(&options.output)?;
        let rounds = Rounds { profiler, experiment: &experiment, mcpu: &common.mcpu };
        let stock = rounds.first(&file, &choices)?;
        kernels.observe(timing::trace(&stock));
        let observed = launches::merged(&stored.file, &kernels);
        if observed != file {
            file = observed;
            let Some(again) = search::by_model(common, &inputs, &file)? else { return Ok(None) };
            choices = again;
        }
        timings = Some(rounds.choose(&file, &mut choices, stock)?);
    }
    stored.replace(&search::with_recipes(&file, &choices, &common.mcpu, |_, choice| {
        &choice.chosen().recipe
    })?)?;
    // The program would otherwise stay as the last round has built it.
    if let Some(Err(error)) = profiler.map(|profiler| profiler.build()).transpose()? {
        output::say(&format!("warning: the build with the new file fails:\n{error}"));
    }

    let is_unsized = |it: &&String| file.kernels.get(*it).is_none_or(|it| it.bound().is_none());
    let unsized_kernels =
        choices.keys().filter(|it| kernels.all.contains_key(*it)).filter(is_unsized);
    if let count @ 1.. = unsized_kernels.count() {
        output::say(&format!(
            "note: no launch size is known for {}, which limits the gain; `wavelift launches` says why",
            counted(count, "kernel")
        ));
    }

    let launches = Some(options.output.clone());
    let no_remarks = common.no_remarks || common.html.is_none();
    let report = compare::run(&Options { launches, no_remarks, ..common.clone() }, &inputs)?;
    let text = match common.json {
        true => listing::json(&choices, timings.as_ref())?,
        false => listing::table(&choices, timings.as_ref(), &report, &options.output),
    };
    Ok(Some(Tuned { report, text }))
}

/// The functions whose recipes in the file no longer fit their code, each with the reason.
pub fn stale_recipes(file: &File, options: impl Fn(&str) -> Options) -> Result<Vec<String>> {
    let mut processors: Vec<&String> =
        file.kernels.values().flat_map(|it| it.recipe.keys()).collect();
    processors.sort();
    processors.dedup();
    let mut found = Vec::new();
    for mcpu in processors {
        let options = options(mcpu);
        let report = compare::run(&options, &compare::inputs(&options)?)?;
        let problems: Vec<_> = report.units.iter().flat_map(|unit| unit.problems()).collect();
        ensure!(
            report.summary.failed_files == 0,
            "cannot check the recipes for {mcpu}:\n{}",
            problems.join("\n")
        );
        let remarks = report.units.iter().flat_map(|unit| &unit.wavelift.remarks);
        found.extend(
            remarks.filter(|it| it.is_stale_recipe()).map(|it| format!("{mcpu}: {}", it.message)),
        );
    }
    Ok(found)
}
