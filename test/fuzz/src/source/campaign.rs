//! Runs a range of seeds, a batch to each file, and narrows a failure down to its seed.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::baseline::{Comparison, Figures, measure_stock};
use super::clang::Clang;
use super::judge::{against_stock, attribute, explain, first_failure, judge, judge_each};
use super::origin::Origin;
use super::program::Program;
use super::report::annotated;
use super::summary::Summary;
use crate::output::say;
use crate::tools::{Failure, Kind};

pub struct Campaign<'a> {
    pub clang: &'a Clang<'a>,
    pub origin: &'a dyn Origin,
    pub processors: &'a [&'a str],
    /// Where failing programs are kept.
    pub directory: &'a Path,
}

impl Campaign<'_> {
    pub fn run(&self, Range { start, end }: Range<u64>) -> Result<Summary> {
        let size = self.origin.batch();
        (start / size..end.div_ceil(size))
            .into_par_iter()
            .map(|batch| {
                let seeds = start.max(batch * size)..end.min((batch * size).saturating_add(size));
                let mut summary = Summary::default();
                self.run_together(&seeds.collect::<Vec<_>>(), &mut summary)?;
                Ok(summary)
            })
            .try_reduce(Summary::default, |one, other| Ok(one.merged(other)))
    }

    /// Accounts for each of `seeds` once. Returns whether they compile together.
    fn run_together(&self, seeds: &[u64], summary: &mut Summary) -> Result<bool> {
        let program = self.origin.program(seeds, self.processors)?;
        let judgements = match judge_each(self.clang, &program)? {
            Ok(judgements) => judgements,
            Err(failure) => {
                self.split(seeds, &program, failure, summary)?;
                return Ok(false);
            }
        };
        let mut measured = Vec::new();
        for (&seed, judgement) in seeds.iter().zip(judgements) {
            summary.count_compiled();
            match judgement {
                Ok(passed) => {
                    measured.extend(passed.figures.map(|figures| (seed, figures)));
                    summary.count_passed(passed);
                }
                Err(failure) if self.origin.excuses(&failure) => summary.count_skipped(),
                Err(failure) => {
                    if matches!(failure.kind, Kind::Mismatch | Kind::WrongCode) {
                        summary.count_compared();
                    }
                    self.isolate(seed, (seeds, &program), failure, summary)?;
                }
            }
        }
        self.hold_against_stock(&measured, &program, summary)?;
        Ok(true)
    }

    /// Compares kernels of `batch` with one stock compile of them all, or of those that compile.
    fn hold_against_stock(
        &self,
        measured: &[(u64, Figures)],
        batch: &Program,
        summary: &mut Summary,
    ) -> Result<()> {
        if measured.is_empty() {
            return Ok(());
        }
        let seeds: Vec<u64> = measured.iter().map(|&(seed, _)| seed).collect();
        let program = self.origin.program(&seeds, self.processors)?;
        let stock = match measure_stock(self.clang, &program)? {
            Ok(stock) => stock,
            Err(_) if seeds.len() == 1 => {
                summary.count_against_stock(seeds[0], None);
                return Ok(());
            }
            Err(failure) => {
                return (parts(measured, &program, &failure).iter())
                    .try_for_each(|part| self.hold_against_stock(part, batch, summary));
            }
        };
        for (&(seed, ours), dispatch) in measured.iter().zip(&program.dispatches) {
            let ratio = match stock.get(&dispatch.kernel).map(|stock| ours.against(stock)) {
                Some(Comparison { failure: Some(_), .. }) => self.confirm(seed, batch, summary)?,
                comparison => comparison.map(|comparison| comparison.ratio),
            };
            summary.count_against_stock(seed, ratio);
        }
        Ok(())
    }

    /// Reports a kernel that seems worse than stock's, if it is so alone or else with its company.
    /// Gives its time over stock's.
    fn confirm(&self, seed: u64, batch: &Program, summary: &mut Summary) -> Result<Option<f64>> {
        let alone = self.origin.program(&[seed], self.processors)?;
        let together = Program { dispatches: alone.dispatches.clone(), ..batch.clone() };
        let mut ratio = None;
        for program in [alone, together] {
            let passed = match first_failure(self.clang, &program)? {
                Ok(passed) => passed,
                Err(failure) => {
                    let failure = attribute(self.clang, &program, failure)?;
                    return self.report(&[seed], &program, &failure, summary).map(|()| None);
                }
            };
            let Some((kernel, comparison)) = against_stock(self.clang, &program, &passed)? else {
                break;
            };
            ratio = Some(comparison.ratio);
            if let Some(failure) = comparison.failure {
                let failure = explain(self.clang, &program, kernel, failure)?;
                self.report(&[seed], &program, &failure, summary)?;
                break;
            }
        }
        Ok(ratio)
    }

    /// Goes on with the parts of a program that does not compile.
    fn split(
        &self,
        seeds: &[u64],
        program: &Program,
        failure: Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        let mut parts_compile = true;
        for part in parts(seeds, program, &failure) {
            parts_compile &= self.run_together(&part, summary)?;
        }
        if parts_compile {
            self.report(seeds, program, &attribute(self.clang, program, failure)?, summary)?;
        }
        Ok(())
    }

    /// Reports a kernel that ran wrongly: alone if it fails alone, or else with its company.
    fn isolate(
        &self,
        seed: u64,
        (seeds, program): (&[u64], &Program),
        failure: Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        let alone = self.origin.program(&[seed], self.processors)?;
        if seeds.len() > 1
            && let Err(failure) = judge(self.clang, &alone)?
        {
            return self.report(&[seed], &alone, &failure, summary);
        }
        // Only this kernel is launched, so that another's failure under stock is no excuse for it.
        let together = Program { dispatches: alone.dispatches, ..program.clone() };
        self.report(&[seed], &together, &attribute(self.clang, &together, failure)?, summary)
    }

    fn report(
        &self,
        seeds: &[u64],
        program: &Program,
        failure: &Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        summary.count_failure(failure.kind);
        let (noun, first) = (self.origin.noun(), seeds[0]);
        let which = match seeds {
            [.., last] if seeds.len() > 1 => format!("{noun}s-{first}-to-{last}"),
            _ => format!("{noun}-{first}"),
        };
        let file =
            self.directory.join(format!("{}-{which}.{}", failure.kind, program.build.extension()));
        let (description, text) = annotated(self.clang, program, failure, &file)?;
        fs::create_dir_all(self.directory)
            .and_then(|()| fs::write(&file, text))
            .with_context(|| format!("cannot write {}", file.display()))?;
        match failure.kind {
            Kind::ShieldCost => {
                say(format_args!("worse only with its shields: {}", file.display()))
            }
            kind if !kind.is_ours() => {
                say(format_args!("stock clang fails too: {}", file.display()))
            }
            _ => say(format_args!(
                "{which} ({}): {}",
                program.build,
                description.replace('\n', "\n    ")
            )),
        }
    }
}

/// What to try next of the kernels of a program that does not compile.
fn parts<T: Copy>(kernels: &[T], program: &Program, failure: &Failure) -> Vec<Vec<T>> {
    // A crash usually names its function, which saves a search.
    match program.dispatches.iter().position(|each| failure.names(&each.kernel)) {
        _ if kernels.len() == 1 => Vec::new(),
        Some(at) => vec![vec![kernels[at]], [&kernels[..at], &kernels[at + 1..]].concat()],
        None => kernels.chunks(kernels.len().div_ceil(2)).map(<[T]>::to_vec).collect(),
    }
}
