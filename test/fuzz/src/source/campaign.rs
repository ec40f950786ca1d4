//! Runs a range of seeds, a batch to each file, and narrows a failure down to its seed.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::clang::Clang;
use super::judge::{attribute, judge, judge_each};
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
        for (&seed, judgement) in seeds.iter().zip(judgements) {
            summary.count_compiled();
            match judgement {
                Ok(passed) => summary.count_passed(passed),
                Err(failure) if self.origin.excuses(&failure) => summary.count_skipped(),
                Err(failure) => {
                    if matches!(failure.kind, Kind::Mismatch | Kind::WrongCode) {
                        summary.count_compared();
                    }
                    self.isolate(seed, (seeds, &program), failure, summary)?;
                }
            }
        }
        Ok(true)
    }

    /// Goes on with the parts of a program that does not compile.
    fn split(
        &self,
        seeds: &[u64],
        program: &Program,
        failure: Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        // A crash usually names its function, which saves a search.
        let named = program.dispatches.iter().position(|each| failure.names(&each.kernel));
        let parts = match named {
            _ if seeds.len() == 1 => Vec::new(),
            Some(index) => {
                vec![vec![seeds[index]], [&seeds[..index], &seeds[index + 1..]].concat()]
            }
            None => seeds.chunks(seeds.len().div_ceil(2)).map(<[u64]>::to_vec).collect(),
        };
        let mut parts_compile = true;
        for part in parts {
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
