//! Sends programs in OpenCL, HIP and C through the whole of clang, and runs what it makes of them.

mod baseline;
mod build;
mod campaign;
mod clang;
mod csmith;
mod family;
mod generate;
mod judge;
mod lto;
mod origin;
mod program;
mod remarks;
mod report;
mod shrink;
mod summary;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};

pub use csmith::Csmith;
pub use origin::Kernels;

use crate::output::say;
use crate::parse_seeds;
use crate::tools::Tools;
use campaign::Campaign;
use clang::Clang;
use origin::Origin;
use program::Program;

#[derive(Args)]
pub struct Options {
    /// Check stock clang, and count its failures
    #[arg(long, global = true)]
    no_plugin: bool,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Check a range of seeds; by default, those of CI
    Run {
        #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
        seeds: Option<Range<u64>>,
        #[arg(long, default_value = "1")]
        jobs: NonZeroUsize,
        /// Where to keep the programs that fail
        #[arg(long, value_name = "DIRECTORY", default_value = "target/fuzz-failures")]
        keep: PathBuf,
    },
    /// Print a seed's program
    Show { seed: u64 },
    /// Check a file that `run` has kept or `show` has printed
    Check { file: PathBuf },
    /// Reduce a file that fails
    Shrink {
        file: PathBuf,
        /// [default: FILE, with `reduced` before its extension]
        #[arg(short, long)]
        output: Option<PathBuf>,
    },
}

impl Options {
    /// Returns whether the checks passed.
    pub fn execute(self, tools: &Tools, origin: &dyn Origin) -> Result<bool> {
        let uses_plugin = !self.no_plugin && !matches!(self.action, Action::Show { .. });
        let clang = Clang { tools, plugin: tools.for_clang(uses_plugin)? };
        match self.action {
            Action::Run { seeds, jobs, keep } => {
                rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global()?;
                let processors = clang.processors()?;
                clang.ensure_plugin_loads(processors[0])?;
                let seeds = seeds.unwrap_or(origin.default_seeds());
                say(format_args!(
                    "{} {}s for {}",
                    seeds.end - seeds.start,
                    origin.noun(),
                    processors.join(" ")
                ))?;
                let campaign =
                    Campaign { clang: &clang, origin, processors: &processors, directory: &keep };
                let summary = campaign.run(seeds)?;
                say(&summary)?;
                Ok(summary.failures() == 0)
            }
            Action::Show { seed } => {
                say(origin.program(&[seed], &clang.processors()?)?.to_string().trim_end())?;
                Ok(true)
            }
            Action::Check { file } => match judge::judge(&clang, &Program::load(&file)?)? {
                Ok(None) => say("same").map(|()| true),
                Ok(Some(ratio)) => {
                    say(format_args!("same, in {ratio:.2} times stock's time")).map(|()| true)
                }
                Err(failure) => {
                    say(format_args!("{}: {}", failure.kind, failure.message))?;
                    Ok(!failure.kind.is_ours())
                }
            },
            Action::Shrink { file, output } => {
                let (program, failure) = shrink::shrink(&clang, Program::load(&file)?)?;
                let output = output.unwrap_or(
                    file.with_extension(format!("reduced.{}", program.build.extension())),
                );
                let (_, text) = report::annotated(&clang, &program, &failure, &output)?;
                std::fs::write(&output, text)
                    .with_context(|| format!("cannot write {}", output.display()))?;
                say(format_args!("wrote {}", output.display()))?;
                Ok(true)
            }
        }
    }
}
