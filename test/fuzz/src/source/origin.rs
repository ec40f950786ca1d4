//! Where programs come from.

use std::ops::Range;

use anyhow::Result;
use clap::Args;

use super::build::{Build, Language};
use super::family::Family;
use super::generate;
use super::program::Program;
use crate::tools::Failure;

pub trait Origin: Sync {
    /// What a program is called in messages and in the names of files.
    fn noun(&self) -> &'static str;

    /// Those of CI.
    fn default_seeds(&self) -> Range<u64>;

    /// How many consecutive seeds share a build, and so may share a file.
    fn batch(&self) -> u64;

    /// The program of some seeds of one batch, for one of these processors.
    fn program(&self, seeds: &[u64], processors: &[&str]) -> Result<Program>;

    /// Whether this failure to run a program that has compiled is to be expected.
    fn excuses(&self, _failure: &Failure) -> bool {
        false
    }
}

/// Our own generator.
#[derive(Args)]
pub struct Kernels {
    /// Make only kernels or builds of this family
    #[arg(long, global = true, value_name = "FAMILY")]
    only: Option<Family>,
}

impl Origin for Kernels {
    fn noun(&self) -> &'static str {
        "kernel"
    }

    /// About three minutes on two cores.
    fn default_seeds(&self) -> Range<u64> {
        0..8000
    }

    /// Starting clang for each stage costs as much as a few kernels do.
    fn batch(&self) -> u64 {
        40
    }

    fn program(&self, seeds: &[u64], processors: &[&str]) -> Result<Program> {
        use Language::*;
        let languages = [Cl12, Cl20, Cl20, Cl20, Hip, Hip, Hip, Hip];
        let languages = if self.only == Some(Family::Frames) { &[Hip][..] } else { &languages };
        let number = seeds[0] / self.batch();
        let build = Build::numbered(number, languages, processors).varied(number, self.only);
        let (kernels, dispatches): (String, _) =
            seeds.iter().map(|&seed| generate::kernel(&build, seed, self.only)).unzip();
        Ok(Program { code: generate::prelude(&build, &kernels) + &kernels, build, dispatches })
    }
}
