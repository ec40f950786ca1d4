//! Runs AMDGPU code objects on the CPU, to check their results and to model their time.

mod idioms;

use std::io::{self, ErrorKind, Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, value_parser};
use wavelift_difftest::{Inputs, Launch, Module};
use wavelift_emulator::{CodeObject, Expected, Pair, Timing, Verdict, time};

/// The exit status when nothing could be compared or timed.
const NO_ANSWER: u8 = 2;
/// What a shell reports for a program that `SIGPIPE` ends.
const CLOSED_PIPE: u8 = 141;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Print the modelled time of one wave of a kernel `k(out, in)`
    Time {
        /// A linked code object for gfx942 or gfx1100
        object: PathBuf,
        #[command(flatten)]
        rounds: Rounds,
        /// Print JSON in place of a table
        #[arg(long)]
        json: bool,
    },
    /// Compare what a kernel `k(out, in)` writes with what its unoptimised IR does
    Check {
        /// The IR, as text or bitcode
        reference: PathBuf,
        /// A linked code object for gfx942 or gfx1100
        object: PathBuf,
        #[command(flatten)]
        rounds: Rounds,
    },
    /// Run two builds of any kernel on the same made-up inputs, and print their times as JSON
    Pair {
        /// The unoptimised IR, from which the inputs are made up
        reference: PathBuf,
        /// Linked code objects for gfx942 or gfx1100
        first: PathBuf,
        second: PathBuf,
        /// The kernel's symbol
        #[arg(long, default_value = "k")]
        kernel: String,
        /// The work-items of the group, unless the kernel requires a shape
        #[arg(long, value_name = "N", default_value_t = 256)]
        group_size: u32,
        /// Stop after so many inputs on which the kernel writes
        #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), default_value_t = 16)]
        seeds: u64,
        /// Or after the IR has run so many instructions in all
        #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_STEP_LIMIT)]
        steps: u64,
    },
    /// Compile each kernel of a folder in every way, and check its code
    Idioms(idioms::Idioms),
}

#[derive(Args)]
struct Rounds {
    /// The kernel's symbol
    #[arg(long, default_value = "k")]
    kernel: String,
    /// The work-group's extents
    #[arg(long, value_name = "XxYxZ", value_parser = parse_shape, default_value = "16x4x4")]
    shape: [u32; 3],
    /// How many inputs to try
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), default_value_t = 16)]
    seeds: u64,
}

impl Rounds {
    fn launches(&self) -> impl Iterator<Item = Launch> {
        (1..=self.seeds).map(|seed| Launch::out_in(&self.kernel, self.shape, seed))
    }
}

fn parse_shape(text: &str) -> Result<[u32; 3]> {
    let mut extents = text.split('x').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    let work_items = extents.iter().copied().fold(1, u32::saturating_mul);
    ensure!((1..=1024).contains(&work_items), "a work-group has 1 to 1024 work-items");
    extents.resize(extents.len().max(3), 1);
    extents.try_into().ok().context("expected a shape such as 16x4x4")
}

fn main() -> ExitCode {
    execute(Command::parse()).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|own| own.kind() == ErrorKind::BrokenPipe)
        {
            return CLOSED_PIPE.into();
        }
        eprintln!("error: {error:#}");
        NO_ANSWER.into()
    })
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Idioms(idioms) => idioms.execute(),
        Command::Time { object, rounds, json } => {
            let timing = time(&CodeObject::load(&object)?, rounds.launches())?;
            let text = if json { serde_json::to_string_pretty(&timing)? } else { table(&timing) };
            writeln!(stdout(), "{text}")?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Pair { reference, first, second, kernel, group_size, seeds, steps } => {
            let reference = Module::load(&reference)?;
            let (first, second) = (CodeObject::load(&first)?, CodeObject::load(&second)?);
            let shape = reference.shape_near(&kernel, group_size)?;
            let launch = Launch::new(&kernel, shape, Inputs::Synthetic { seed: 0 });
            let launch = Launch { step_limit: steps, ..launch };
            let pair = Pair::run(&reference, [&first, &second], &launch, seeds);
            writeln!(stdout(), "{}", serde_json::to_string_pretty(&pair)?)?;
            Ok(match pair {
                Pair { mismatch: Some(_), .. } => ExitCode::FAILURE,
                Pair { inputs: 0, .. } => NO_ANSWER.into(),
                _ => ExitCode::SUCCESS,
            })
        }
        Command::Check { reference, object, rounds } => {
            let (reference, object) = (Module::load(&reference)?, CodeObject::load(&object)?);
            for (launch, seed) in rounds.launches().zip(1..) {
                let expected = Expected::of(&reference, &launch)
                    .with_context(|| format!("the reference does not run on seed {seed}"))?;
                let verdict = expected.check(&object, seed);
                let status = match verdict {
                    Verdict::Same => continue,
                    Verdict::Mismatch(_) => ExitCode::FAILURE,
                    Verdict::Skipped { .. } => NO_ANSWER.into(),
                };
                writeln!(stdout(), "seed {seed}: {verdict}")?;
                return Ok(status);
            }
            writeln!(stdout(), "same on {} seeds", rounds.seeds)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn table(timing: &Timing) -> String {
    let (hits, competes) = (&timing.scratch_hits, &timing.scratch_competes);
    let row = |name: &str, a: f64, b: f64| format!("{name:<22}{a:>14.1}{b:>18.1}");
    let mut lines =
        vec![format!("{:<22}{:>14}{:>18}", "for a wave", "scratch hits", "scratch competes")];
    let loads = hits.loads.named().zip(competes.loads.named());
    lines.extend(loads.map(|((unit, a), (_, b))| row(&format!("load on {unit}"), a, b)));
    lines.extend([
        row("latency", hits.latency, competes.latency),
        format!("{:<22}{1:>14.2}{1:>18.2}", "resident waves", timing.resident_waves),
        row("cycles", hits.cycles, competes.cycles),
        format!("{:<22}{:>14}{:>18}\n", "bound by", hits.bound, competes.bound),
    ]);
    lines.extend(timing.counts.named().map(|(name, count)| format!("{name:<22}{count:>14.1}")));
    lines.join("\n")
}
