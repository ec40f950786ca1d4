//! Wraps csmith's programs as kernels of one work-item.

mod adapt;

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::build::{Build, Language};
use super::origin::Origin;
use super::program::{Dispatch, Program, Shape};
use crate::tools::{Failure, Kind};
use adapt::{Globals, adapt};

/// Small programs with small arrays, which the passes can move. LLVM itself splits volatile
/// aggregates, which the tester would report.
const OPTIONS: &str = "--concise --no-argc --no-volatiles --max-funcs 4 --max-block-depth 3 \
    --max-array-dim 2 --max-array-len-per-dim 5 --max-struct-fields 5";

/// Takes the place of csmith's own header, which needs a C library.
const RUNTIME: &str = "\
#include <limits.h>
#include <stdint.h>
#define STATIC static
#define UNDEFINED(value) (value)
#define FUNC_NAME(name) (safe_##name)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <safe_math.h>
static uint64_t checksum;
#define transparent_crc(value, name, print) (checksum = checksum * 1099511628211u + (uint64_t)(value))
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(sum, print)
#define printf(...)
#define UNIFORM_0 (int)__builtin_amdgcn_workgroup_id_x()
#define DIVERGENT_0 (int)__builtin_amdgcn_workitem_id_x()
";

const KERNEL: &str = "\
__attribute__((amdgpu_kernel)) void k(uint64_t *out, const uint32_t *in, uint32_t n) {
  program();
  *out = checksum;
}
";

#[derive(Args)]
pub struct Csmith {
    /// The csmith program
    #[arg(long, global = true, default_value = "csmith")]
    csmith: PathBuf,
    /// The directory of csmith's safe_math.h
    #[arg(long, global = true, default_value = "/usr/include/csmith")]
    csmith_include: PathBuf,
}

impl Origin for Csmith {
    fn noun(&self) -> &'static str {
        "program"
    }

    fn default_seeds(&self) -> Range<u64> {
        0..36
    }

    fn batch(&self) -> u64 {
        1
    }

    fn program(&self, seeds: &[u64], processors: &[&str]) -> Result<Program> {
        let header = std::path::absolute(self.csmith_include.join("safe_math.h"))?;
        ensure!(
            header.is_file(),
            "{} is missing: install libcsmith-dev or pass --csmith-include",
            header.display()
        );
        let runtime = RUNTIME.replace("<safe_math.h>", &format!("\"{}\"", header.display()));
        let globals = if seeds[0].is_multiple_of(4) { Globals::Kept } else { Globals::Private };
        let code = adapt(&self.generate(seeds[0])?, globals);
        Ok(Program {
            build: Build::numbered(seeds[0], &[Language::C], processors),
            dispatches: vec![Dispatch {
                takes_table: false,
                kernel: "k".into(),
                shape: Shape([1; 3]),
                partial: None,
                inputs: 1,
            }],
            code: runtime + &code + KERNEL,
        })
    }

    /// Some programs never end, and some point at a member of a packed struct.
    fn excuses(&self, failure: &Failure) -> bool {
        failure.kind == Kind::GeneratorBug
    }
}

impl Csmith {
    fn generate(&self, seed: u64) -> Result<String> {
        // csmith leaves a file in its working directory.
        let directory = tempfile::tempdir()?;
        let is_path = self.csmith.components().count() > 1;
        let program =
            if is_path { std::path::absolute(&self.csmith)? } else { self.csmith.clone() };
        let output = Command::new(program)
            .args(OPTIONS.split_whitespace())
            .args(["--seed", &seed.to_string()])
            .current_dir(&directory)
            .output()
            .with_context(|| {
                format!("cannot run {}: install csmith or pass --csmith", self.csmith.display())
            })?;
        ensure!(output.status.success(), "csmith fails on seed {seed}: {}", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }
}
