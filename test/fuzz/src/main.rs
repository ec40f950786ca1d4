//! Checks the passes on seeded random kernels, by running each before and after them.

mod campaign;
mod check;
mod config;
mod emulate;
mod generate;
mod output;
mod shrink;
mod source;
mod summary;
mod tools;

use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};

use campaign::Campaign;
use check::Trial;
use config::Config;
use output::say;
use tools::{Kind, Tools};

/// What a shell reports for a program that `SIGPIPE` ends.
const CLOSED_PIPE: u8 = 141;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    #[command(flatten)]
    tools: Tools,
    #[command(subcommand)]
    fuzzer: Fuzzer,
}

#[derive(Subcommand)]
enum Fuzzer {
    #[command(flatten)]
    Ir(Action),
    /// Send random OpenCL and HIP kernels through the whole of clang
    Source {
        #[command(flatten)]
        kernels: source::Kernels,
        #[command(flatten)]
        options: source::Options,
    },
    /// Send csmith's programs through the whole of clang
    Csmith {
        #[command(flatten)]
        csmith: source::Csmith,
        #[command(flatten)]
        options: source::Options,
    },
}

#[derive(Subcommand)]
enum Action {
    /// Check a range of seeds; by default, those of CI
    Run {
        #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..5000")]
        seeds: Range<u64>,
        #[arg(long, default_value = "1")]
        jobs: NonZeroUsize,
        /// Send each seed that is a multiple of this through llc too; 0 for none
        #[arg(long, value_name = "N", default_value_t = 199)]
        llc_every: u64,
        /// Run the final code of each batch whose number is a multiple of this; 0 for none
        /// [default: 1 with --processor, or else 10]
        #[arg(long, value_name = "N")]
        emulate_every: Option<u64>,
    },
    /// Print a seed's module
    Show { seed: u64 },
    /// Reduce a failing seed with llvm-reduce
    Shrink {
        seed: u64,
        /// [default: seed-SEED.ll]
        #[arg(short, long)]
        output: Option<PathBuf>,
    },
    /// Check an edited or reduced module, compiled and launched as its seed is
    Check {
        seed: u64,
        file: PathBuf,
        /// Succeed only if it fails in this way
        #[arg(long)]
        expect: Option<Kind>,
    },
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("expected a range such as 0..1000")?;
    let seeds = start.parse()?..end.parse()?;
    ensure!(!seeds.is_empty(), "the range holds no seed; its end is excluded");
    Ok(seeds)
}

fn main() -> Result<ExitCode> {
    let Arguments { tools, fuzzer } = Arguments::parse();
    let passed = match fuzzer {
        Fuzzer::Ir(action) => fuzz_ir(&tools, action),
        Fuzzer::Source { kernels, options } => options.execute(&tools, &kernels),
        Fuzzer::Csmith { csmith, options } => options.execute(&tools, &csmith),
    };
    match passed {
        Err(error) if output::is_closed_pipe(&error) => Ok(ExitCode::from(CLOSED_PIPE)),
        passed => Ok(if passed? { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

/// Returns whether the checks passed.
fn fuzz_ir(tools: &Tools, action: Action) -> Result<bool> {
    tools.processor.as_deref().map_or(Ok(()), Config::ensure_known)?;
    if !matches!(action, Action::Show { .. }) {
        tools.ensure_present()?;
    }
    Ok(match action {
        Action::Run { seeds, jobs, llc_every, emulate_every } => {
            rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global()?;
            let emulate_every =
                emulate_every.unwrap_or(if tools.processor.is_some() { 1 } else { 10 });
            let summary = Campaign { tools, seeds, llc_every, emulate_every }.run()?;
            say(&summary)?;
            summary.failures() == 0
        }
        Action::Show { seed } => {
            let config = tools.config(seed);
            let kernel = config.kernel(seed);
            let [x, y, z] = kernel.shape;
            let module = config.module(&[kernel]);
            say(format_args!("; {config}\n; work-group {x}x{y}x{z}\n{}", module.trim_end()))?;
            true
        }
        Action::Shrink { seed, output } => {
            shrink::shrink(tools, seed, &output.unwrap_or(format!("seed-{seed}.ll").into()))?;
            true
        }
        Action::Check { seed, file, expect } => {
            let config = tools.config(seed);
            let input =
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let with_llc = matches!(
                expect,
                None | Some(Kind::Backend | Kind::WrongCode | Kind::Stock | Kind::StockWrongCode)
            );
            let failure =
                Trial::new(tools, &config, &input)?.judge(&config.kernel(seed), with_llc)?;
            match &failure {
                Some(failure) => say(format_args!("{}: {}", failure.kind, failure.message))?,
                None => say("same")?,
            }
            failure.map(|failure| failure.kind) == expect
        }
    })
}
