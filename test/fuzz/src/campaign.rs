//! Runs a range of seeds, a batch to each `opt` process.

use std::ops::Range;
use std::slice;

use anyhow::Result;
use rayon::prelude::*;

use crate::check::{Compiled, Trial};
use crate::config::{BATCH, Config};
use crate::generate::Kernel;
use crate::output::say;
use crate::summary::Summary;
use crate::tools::{Failure, Kind, Tools};

pub struct Campaign<'a> {
    pub tools: &'a Tools,
    pub seeds: Range<u64>,
    /// Seeds that are a multiple of this go through `llc` too; none do if it is 0.
    pub llc_every: u64,
    /// Likewise for batches and the emulator.
    pub emulate_every: u64,
}

impl Campaign<'_> {
    pub fn run(&self) -> Result<Summary> {
        let Range { start, end } = self.seeds;
        (start / BATCH..end.div_ceil(BATCH))
            .into_par_iter()
            .map(|batch| {
                self.run_batch(
                    start.max(batch * BATCH)..end.min((batch * BATCH).saturating_add(BATCH)),
                )
            })
            .try_reduce(Summary::default, |one, other| Ok(one.merged(other)))
    }

    fn run_batch(&self, seeds: Range<u64>) -> Result<Summary> {
        let config = self.tools.config(seeds.start);
        let kernels: Vec<_> = seeds.clone().map(|seed| config.kernel(seed)).collect();
        let text = config.module(&kernels);
        let trial = Trial::new(self.tools, &config, text.as_bytes())?;
        let compiled = trial.compile()?;
        let mut summary = Summary::default();
        if let Ok(compiled) = &compiled {
            summary.count_changes(&config, &kernels, compiled);
        }
        let mut failed = Vec::new();
        for kernel in &kernels {
            let with_llc = self.llc_every != 0 && kernel.seed.is_multiple_of(self.llc_every);
            summary.count_kernel(with_llc);
            let in_batch = compiled.as_ref().ok().and_then(|compiled| compiled.compare(kernel));
            if compiled.is_ok() && in_batch.is_none() && !with_llc {
                continue;
            }
            if let Some(failure) = self.judge_alone(&config, kernel, with_llc)? {
                failed.push(kernel.seed);
                self.report(&config, kernel.seed..kernel.seed + 1, &failure, &mut summary)?;
            } else if let Some(failure) = in_batch {
                self.report(&config, seeds.clone(), &failure, &mut summary)?;
            }
        }
        if let (Err(failure), true) = (&compiled, failed.is_empty()) {
            self.report(&config, seeds, failure, &mut summary)?;
        } else if self.emulate_every != 0
            && (seeds.start / BATCH).is_multiple_of(self.emulate_every)
            && config.dialect.can_be_emulated
        {
            match compiled {
                Ok(compiled) if failed.is_empty() => {
                    self.emulate(&config, &kernels, (&trial, &compiled), &mut summary)?;
                }
                _ => {
                    let sound = kernels.into_iter().filter(|own| !failed.contains(&own.seed));
                    self.compile_and_emulate(&config, &sound.collect::<Vec<_>>(), &mut summary)?;
                }
            }
        }
        Ok(summary)
    }

    fn compile_and_emulate(
        &self,
        config: &Config,
        kernels: &[Kernel],
        summary: &mut Summary,
    ) -> Result<()> {
        if kernels.is_empty() {
            return Ok(());
        }
        let text = config.module(kernels);
        let trial = Trial::new(self.tools, config, text.as_bytes())?;
        match trial.compile()? {
            Ok(compiled) => self.emulate(config, kernels, (&trial, &compiled), summary),
            Err(failure) => self.report(config, span(kernels), &failure, summary),
        }
    }

    /// Runs the final code of kernels whose IR is right, with one `llc` for as many as it can take.
    fn emulate(
        &self,
        config: &Config,
        kernels: &[Kernel],
        (trial, compiled): (&Trial, &Compiled),
        summary: &mut Summary,
    ) -> Result<()> {
        let object = match (trial.code()?, kernels) {
            (Ok(Some(object)), _) => object,
            (Ok(None), _) => return Ok(()),
            (Err(failure), [only]) => return self.isolate(config, only, kernels, failure, summary),
            (Err(failure), _) => {
                let named = kernels.iter().position(|kernel| failure.names(&kernel.name));
                let mut rest = kernels.to_vec();
                let part = match named {
                    Some(index) => vec![rest.remove(index)],
                    None => rest.split_off(rest.len() / 2),
                };
                self.compile_and_emulate(config, &part, summary)?;
                return self.compile_and_emulate(config, &rest, summary);
            }
        };
        for kernel in kernels {
            match compiled.emulate(self.tools, &object, kernel) {
                Ok(emulated) => summary.emulated.count(emulated),
                Err(failure) => self.isolate(config, kernel, kernels, failure, summary)?,
            }
        }
        Ok(())
    }

    /// Reports a kernel's code: alone if it fails alone, or else with its company.
    fn isolate(
        &self,
        config: &Config,
        kernel: &Kernel,
        company: &[Kernel],
        failure: Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        match self.judge_alone(config, kernel, true)? {
            Some(alone) => self.report(config, span(slice::from_ref(kernel)), &alone, summary),
            None => self.report(config, span(company), &failure, summary),
        }
    }

    fn judge_alone(
        &self,
        config: &Config,
        kernel: &Kernel,
        with_llc: bool,
    ) -> Result<Option<Failure>> {
        let text = config.module(slice::from_ref(kernel));
        Trial::new(self.tools, config, text.as_bytes())?.judge(kernel, with_llc)
    }

    /// `seeds` is longer than one for a failure that shows only in the whole batch.
    fn report(
        &self,
        config: &Config,
        seeds: Range<u64>,
        failure: &Failure,
        summary: &mut Summary,
    ) -> Result<()> {
        summary.count_failure(failure.kind);
        let Range { start, end } = seeds;
        let message = failure.message.replace('\n', "\n    ");
        let which = if end - start == 1 {
            format!("seed {start}")
        } else {
            format!("seeds {start}..{end} together")
        };
        let mut text = format!("{which}: {} ({config})\n    {message}\n", failure.kind);
        let words =
            [vec![std::env::current_exe()?.display().to_string()], self.tools.arguments()].concat();
        let program = shlex::try_join(words.iter().map(String::as_str))?;
        text += &format!(
            "  repeat: {program} run --seeds {start}..{end} --llc-every {} --emulate-every {}\n",
            self.llc_every, self.emulate_every
        );
        if end - start == 1 && failure.kind != Kind::GeneratorBug {
            text += &format!("  reduce: {program} shrink {start}\n");
        }
        say(text.trim_end())
    }
}

fn span(kernels: &[Kernel]) -> Range<u64> {
    kernels[0].seed..kernels[kernels.len() - 1].seed + 1
}
