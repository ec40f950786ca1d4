//! Checks the final code of the project's own kernels, and measures how much that check sees.
//!
//! The deletion that most often goes unnoticed is of `s_cbranch_execz`, which may only skip code
//! that no lane runs.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use wavelift_difftest::{LLVM_BIN, Module};
use wavelift_emulator::{CodeObject, Expected, Processor, Verdict};

use crate::Rounds;

const LANGUAGES: [Language; 2] = [Language::OpenCl, Language::Hip];
const GOALS: [&str; 2] = ["speed", "no-scratch"];

/// Deleting one of these can change only the time, or a hazard that is not modelled.
const WITHOUT_EFFECT: [&str; 6] = [
    "s_nop",
    "s_delay_alu",
    "s_clause",
    "s_waitcnt_depctr",
    "s_set_inst_prefetch_distance",
    "s_sendmsg",
];

#[derive(Args)]
pub struct Idioms {
    /// A folder of .c files that build as OpenCL and as HIP
    #[arg(default_value = "test/cases/idioms")]
    directory: PathBuf,
    /// The plugin
    #[arg(long, default_value = "target/release/libwavelift.so")]
    plugin: PathBuf,
    /// The directory of clang
    #[arg(long, default_value = LLVM_BIN)]
    llvm_bin: PathBuf,
    /// Only files whose name holds this text
    #[arg(long, default_value = "")]
    filter: String,
    #[command(flatten)]
    rounds: Rounds,
    /// Delete so many instructions of each build, one at a time, and count those that are missed
    #[arg(long, value_name = "N", default_value_t = 0)]
    deletions: usize,
}

#[derive(Clone, Copy, Debug)]
enum Language {
    OpenCl,
    Hip,
}

struct Case<'a> {
    file: &'a Path,
    language: Language,
    processor: Processor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Passed,
    Failed,
    /// Stock's own code is wrong, with or without ours.
    StockFails,
    StockDoesNotCompile,
    Caught,
    Missed,
}

impl Idioms {
    pub fn execute(self) -> Result<ExitCode> {
        let plugin = self.plugin.display();
        ensure!(self.plugin.is_file(), "{plugin} is missing: build it, or pass --plugin");
        let files = self.files()?;
        let cases = files.iter().flat_map(|file| {
            let case =
                move |language| Processor::ALL.map(|processor| Case { file, language, processor });
            LANGUAGES.into_iter().flat_map(case)
        });
        let cases: Vec<_> = cases.collect();
        let events = cases.par_iter().map(|case| self.check(case).with_context(|| case.name()));
        let events = events.collect::<Result<Vec<_>>>()?.concat();
        let count = |event| events.iter().filter(|&&own| own == event).count();
        writeln!(
            stdout(),
            "{} builds passed, {} failed; {} fail under stock too, and stock cannot compile {}",
            count(Event::Passed),
            count(Event::Failed),
            count(Event::StockFails),
            count(Event::StockDoesNotCompile),
        )?;
        if self.deletions > 0 {
            let (caught, all) = (count(Event::Caught), count(Event::Caught) + count(Event::Missed));
            writeln!(stdout(), "{caught} of {all} deletions were caught")?;
        }
        Ok(if count(Event::Failed) == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let directory = self.directory.display();
        let entries =
            self.directory.read_dir().with_context(|| format!("cannot read {directory}"))?;
        let mut files = Vec::new();
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            files.extend(
                (name.ends_with(".c") && name.contains(&self.filter)).then(|| entry.path()),
            );
        }
        ensure!(!files.is_empty(), "{directory} has no .c file whose name holds `{}`", self.filter);
        files.sort();
        Ok(files)
    }

    fn check(&self, case: &Case) -> Result<Vec<Event>> {
        let unoptimised =
            self.compile(case, &["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"])?;
        let reference = Module::parse(&unoptimised)?;
        let rounds = self.rounds.launches().map(|launch| Expected::of(&reference, &launch));
        let rounds = rounds.collect::<Result<Vec<_>, _>>().context("the reference does not run")?;
        let mut events = Vec::new();
        let mut report = |event, build: &str, text: String| {
            events.push(event);
            writeln!(stdout(), "{} {build}: {text}", case.name())
        };
        let stock =
            self.compile(case, &[]).ok().map(|bytes| CodeObject::parse(&bytes)).transpose()?;
        let stock = stock.map(|object| first_failure(&object, &rounds));
        let is_stock_wrong = matches!(stock, Some(Some(Verdict::Mismatch(_))));
        let blame = |verdict: &Verdict| match verdict {
            Verdict::Mismatch(_) if is_stock_wrong => Event::StockFails,
            _ => Event::Failed,
        };
        let mut quiet = Vec::new();
        match stock {
            None => report(Event::StockDoesNotCompile, "stock", "does not compile".into())?,
            Some(Some(verdict)) => report(blame(&verdict), "stock", verdict.to_string())?,
            Some(None) => quiet.push(Event::Passed),
        }
        let load = format!("-fpass-plugin={}", self.plugin.display());
        for goal in GOALS {
            let option = format!("-wavelift-goal={goal}");
            let built = self.compile(case, &[&load, "-Xclang", "-mllvm", "-Xclang", &option]);
            let mut object = match built.and_then(|bytes| CodeObject::parse(&bytes)) {
                Ok(object) => object,
                Err(error) => {
                    report(Event::Failed, goal, format!("{error:#}"))?;
                    continue;
                }
            };
            if let Some(verdict) = first_failure(&object, &rounds) {
                report(blame(&verdict), goal, verdict.to_string())?;
                continue;
            }
            quiet.push(Event::Passed);
            for (address, text) in self.victims(&object, &format!("{} {goal}", case.name())) {
                match object.without(address, |mutant| first_failure(mutant, &rounds)) {
                    Some(Some(Verdict::Mismatch(_))) => quiet.push(Event::Caught),
                    _ => report(Event::Missed, goal, format!("passes without `{text}`"))?,
                }
            }
        }
        Ok([events, quiet].concat())
    }

    /// A random choice of the instructions that have run, which is the same for the same build.
    fn victims(&self, object: &CodeObject, build: &str) -> Vec<(u64, String)> {
        let has_effect = |text: &str| !WITHOUT_EFFECT.iter().any(|name| text.starts_with(name));
        let reached = object.reached().filter(|(_, text)| has_effect(text));
        let seed = build.bytes().fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
        let owned = reached.map(|(address, text)| (address, text.to_owned()));
        fastrand::Rng::with_seed(seed).choose_multiple(owned, self.deletions.min(1 << 20))
    }

    fn compile(&self, case: &Case, options: &[&str]) -> Result<Vec<u8>> {
        let (directory, processor) = (tempfile::tempdir()?, case.processor.name());
        let (program, output) = (self.llvm_bin.join("clang"), directory.path().join("output"));
        let mut clang = Command::new(&program);
        match case.language {
            Language::OpenCl => clang
                .args(["-xcl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa"])
                .arg(format!("-mcpu={processor}")),
            Language::Hip => clang
                .args(["-xhip", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpuinc"])
                .arg(format!("--offload-arch={processor}")),
        };
        clang.args(["-O3", "-nogpulib", "-fno-crash-diagnostics"]).args(options);
        clang.env("LLVM_DISABLE_SYMBOLIZATION", "1").arg(case.file).arg("-o").arg(&output);
        let result = clang.output().with_context(|| format!("cannot run {}", program.display()))?;
        let complaint = String::from_utf8_lossy(&result.stderr);
        ensure!(result.status.success(), "clang fails: {}", complaint.lines().next().unwrap_or(""));
        Ok(std::fs::read(output)?)
    }
}

impl Case<'_> {
    fn name(&self) -> String {
        let file = self.file.file_name().unwrap_or_default().display();
        format!("{file} {:?} {}", self.language, self.processor.name())
    }
}

fn first_failure(object: &CodeObject, rounds: &[Expected]) -> Option<Verdict> {
    let mut verdicts = rounds.iter().zip(1..).map(|(round, noise)| round.check(object, noise));
    verdicts.find(|verdict| *verdict != Verdict::Same)
}
