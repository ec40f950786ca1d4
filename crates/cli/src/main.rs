//! The `wavelift` command. It drives compilers and reads what they produce, and knows nothing of
//! the passes' internals.

#![forbid(unsafe_code)]

mod build;
mod check;
mod code_object;
mod compare;
mod compiler;
mod counts;
mod database;
mod file;
mod flags;
mod folders;
mod html;
mod inputs;
mod interrupt;
mod invocation;
mod kernel;
mod language;
mod launches;
mod llvm_build;
mod options;
mod output;
mod parallel;
mod plan;
mod plugin_file;
mod process;
mod programs;
mod remarks;
mod report;
mod rocm;
mod rocpd;
mod scratch;
mod sizes;
mod source;
mod table;
mod text;
mod toolchain;
mod tune;
mod verdict;
mod view;

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use compiler::Compiler;
use options::{Action, Arguments, LaunchOptions, Options, Tools, TuneOptions};
use plugin_file::PluginFile;
use report::Report;

const REGRESSION: u8 = 1;
const PLUGIN_FAILS: u8 = 1;
const FILE_IS_STALE: u8 = 1;
/// The status that clap gives to bad arguments.
const CANNOT_RUN: u8 = 2;
const FILE_FAILED: u8 = 3;

fn main() -> ExitCode {
    let status = match Arguments::parse().action {
        None => print_version(),
        Some(Action::Compare(options)) => run_compare(&options),
        Some(Action::Check(tools)) => run_check(&tools),
        Some(Action::Launches(options)) => run_launches(&options),
        Some(Action::Tune(options)) => run_tune(&options),
    };
    status.unwrap_or_else(|error| {
        output::say(&format!("error: {error:#}"));
        ExitCode::from(CANNOT_RUN)
    })
}

fn print_version() -> Result<ExitCode> {
    let built_for = PluginFile::find(None).ok().and_then(|plugin| plugin.built_for);
    let llvm = built_for.map(|build| format!(", built for {build}")).unwrap_or_default();
    output::print(&format!("wavelift {}{llvm}\n", env!("CARGO_PKG_VERSION")))?;
    Ok(ExitCode::SUCCESS)
}

fn run_check(tools: &Tools) -> Result<ExitCode> {
    let _deferral = interrupt::Deferral::start()?;
    let plugin = PluginFile::find(tools.plugin.as_deref())?;
    let compiler = Compiler::find(tools.clang.as_deref(), plugin.built_for.as_ref())?;
    let verdict = match check::same_major(&compiler, &plugin) {
        Ok(()) => check::promotion(&compiler, &plugin)?,
        mismatch => mismatch,
    };
    if let Err(error) = verdict {
        output::say(&format!("error: {error:#}"));
        return Ok(ExitCode::from(PLUGIN_FAILS));
    }
    let (path, program) = (plugin.path.display(), compiler.program.display());
    output::print(&format!("{path} works in {program} ({})\n", compiler.build))?;
    Ok(ExitCode::SUCCESS)
}

fn run_launches(options: &LaunchOptions) -> Result<ExitCode> {
    let stale =
        |file: &_, sources: &_| tune::stale_recipes(file, |mcpu| options.for_device(sources, mcpu));
    Ok(match launches::run(options, stale)? {
        launches::Ending::Done => ExitCode::SUCCESS,
        launches::Ending::Stale => ExitCode::from(FILE_IS_STALE),
        launches::Ending::SourceFailed => ExitCode::from(FILE_FAILED),
    })
}

fn run_tune(options: &TuneOptions) -> Result<ExitCode> {
    check_page(&options.common)?;
    match tune::run(options)? {
        Some(tuned) => conclude(&options.common, &tuned.report, &tuned.text),
        None => Ok(ExitCode::from(FILE_FAILED)),
    }
}

fn run_compare(options: &Options) -> Result<ExitCode> {
    check_page(options)?;
    let inputs = compare::inputs(options)?;
    compare::note_other_settings(options, &inputs, options.launches.is_some());
    let report = compare::run(options, &inputs)?;
    let text = match options.json {
        true => serde_json::to_string_pretty(&report)? + "\n",
        false => table::render(&report),
    };
    conclude(options, &report, &text)
}

fn check_page(options: &Options) -> Result<()> {
    if let Some(page) = &options.html {
        let page = std::path::absolute(page)?;
        let writable = !page.is_dir() && page.parent().is_some_and(|parent| parent.is_dir());
        ensure!(writable, "--html needs a file in a directory that exists: {}", page.display());
        // `--html *.cl` would take the first source for the page.
        let is_source = language::Language::of_file(&page).is_some()
            || language::is_plain_source(&page)
            || page.extension().is_some_and(|extension| extension == "json");
        ensure!(!is_source, "--html would write the page over {}", page.display());
    }
    Ok(())
}

fn conclude(options: &Options, report: &Report, text: &str) -> Result<ExitCode> {
    // Each output is written even if the other cannot be, and a pager does not hold up the page.
    let page_written = options.html.as_ref().map_or(Ok(()), |page| {
        fs::write(page, html::render(report)?)
            .with_context(|| format!("cannot write {}", page.display()))
    });
    let printed = output::print(text);
    for problem in report.units.iter().flat_map(report::Unit::problems) {
        output::say(&problem);
    }
    if let count @ 1.. = report.summary.not_judged
        && options.fail_on_regression
    {
        let kernels = text::counted(count, "kernel");
        output::say(&format!("warning: {kernels} could not be judged, and may be slower"));
    }
    page_written?;
    printed.context("cannot write the report")?;

    Ok(if report.summary.failed_files > 0 {
        ExitCode::from(FILE_FAILED)
    } else if options.fail_on_regression && report.summary.hurt > 0 {
        ExitCode::from(REGRESSION)
    } else {
        ExitCode::SUCCESS
    })
}
