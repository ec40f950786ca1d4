//! Finds a compiler, and asks it what it is.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::language::Language;
use crate::llvm_build::LlvmBuild;
use crate::{process, rocm};

pub const TARGET: &str = "--target=amdgcn-amd-amdhsa";
/// For a plugin that does not say what it was built for.
const USUAL_MAJOR: &str = "22";

pub struct Compiler {
    /// As the user named it.
    pub program: PathBuf,
    /// The same, or the clang behind `hipcc`.
    pub clang: PathBuf,
    pub build: LlvmBuild,
}

impl Compiler {
    /// The given one, or else the best match for the LLVM that the plugin was built for.
    pub fn find(given: Option<&Path>, wanted: Option<&LlvmBuild>) -> Result<Self> {
        if let Some(program) = given {
            // Compilers run in their entries' directories; a bare name is for `PATH` to resolve.
            let is_name = program.components().count() == 1;
            return Self::ask(if is_name { program.to_owned() } else { path::absolute(program)? });
        }
        let major = wanted.map_or(USUAL_MAJOR, LlvmBuild::major);
        let own = wanted.and_then(|build| build.programs.as_ref()).map(|place| place.join("clang"));
        // The short name comes first because `--reuse-stock` knows a result by its command.
        let short = PathBuf::from(format!("clang-{major}"));
        let others = [&format!("/usr/lib/llvm-{major}/bin/clang"), "amdclang", "clang"];
        let programs = [short].into_iter().chain(own).chain(others.map(PathBuf::from));
        let programs = programs.chain(rocm::compilers());
        let mut found = Vec::new();
        for compiler in programs.filter_map(|program| Self::ask(program).ok()) {
            if wanted.is_none_or(|build| build.is_same_as(&compiler.build)) {
                return Ok(compiler);
            }
            found.push(compiler);
        }
        let best = found.into_iter().min_by_key(|compiler| compiler.build.major() != major);
        best.with_context(|| {
            format!("no clang found. Install clang-{major}, or name a clang {major} with --clang.")
        })
    }

    fn ask(program: PathBuf) -> Result<Self> {
        let output = process::output(Command::new(&program).arg("--version"))
            .with_context(|| format!("cannot run {}", program.display()))?;
        let banner = String::from_utf8_lossy(&output.stdout);
        let is_hipcc = banner.lines().any(|line| line.starts_with("HIP version:"));
        let build = LlvmBuild::of_banner(&banner).with_context(|| match is_hipcc {
            true => format!("{} finds no clang. Check HIP_CLANG_PATH.", program.display()),
            false => format!("{} is not clang. Name a clang with --clang.", program.display()),
        })?;
        let behind = build.programs.as_ref().map(|place| place.join("clang"));
        let clang = behind.filter(|clang| is_hipcc && clang.is_file());
        Ok(Self { clang: clang.unwrap_or_else(|| program.clone()), program, build })
    }

    /// `hipcc` adds flags that change HIP's code, and others that suit no other language.
    pub fn program_for(&self, language: Language) -> &Path {
        if language == Language::Hip { &self.program } else { &self.clang }
    }
}
