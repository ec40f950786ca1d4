//! The `wavelift` command. It drives compilers and reads what they produce, and knows nothing of
//! the passes' internals.

#![forbid(unsafe_code)]

mod build;
mod code_object;
mod compare;
mod database;
mod html;
mod inputs;
mod invocation;
mod options;
mod process;
mod remarks;
mod report;
mod table;
mod text;
mod toolchain;
mod verdict;
mod view;

use std::fs;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use options::{Action, Arguments, Options};

const REGRESSION: u8 = 1;
/// The status that clap gives to bad arguments.
const CANNOT_RUN: u8 = 2;
const FILE_FAILED: u8 = 3;

fn main() -> ExitCode {
    let Action::Compare(options) = Arguments::parse().action;
    run(&options).unwrap_or_else(|error| {
        eprintln!("wavelift: error: {}", text::printable_lines(&format!("{error:#}")));
        ExitCode::from(CANNOT_RUN)
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    if let Some(page) = &options.html {
        let page = std::path::absolute(page)?;
        let writable = !page.is_dir() && page.parent().is_some_and(|parent| parent.is_dir());
        ensure!(writable, "--html needs a file in a directory that exists: {}", page.display());
        // `--html *.cl` would take the first source for the page.
        let is_source = inputs::Language::of_file(&page).is_some()
            || inputs::is_plain_source(&page)
            || page.extension().is_some_and(|extension| extension == "json");
        ensure!(!is_source, "--html would write the page over {}", page.display());
    }
    let report = compare::run(options)?;

    let output = match options.json {
        true => serde_json::to_string_pretty(&report)? + "\n",
        false => table::render(&report),
    };
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        written => written.context("cannot write the report")?,
    }
    for problem in report.units.iter().flat_map(report::Unit::problems) {
        eprintln!("wavelift: {}", text::printable_lines(&problem));
    }
    if let Some(page) = &options.html {
        fs::write(page, html::render(&report)?)
            .with_context(|| format!("cannot write {}", page.display()))?;
    }

    Ok(if report.summary.failed_files > 0 {
        ExitCode::from(FILE_FAILED)
    } else if options.fail_on_regression && report.summary.hurt > 0 {
        ExitCode::from(REGRESSION)
    } else {
        ExitCode::SUCCESS
    })
}
