//! Finds the LLVM that will load the plugin, and asks it about itself.

use crate::environment::{output_of, variable};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub const OLDEST: u32 = 19;
pub const NEWEST_TESTED: u32 = 23;
/// The version with which everything is tested.
const PREFERRED: u32 = 22;

/// The version in the name of one of TheRock's releases, such as `core-7.12`.
fn release_number(directory: &Path) -> Option<Vec<u32>> {
    let number = directory.file_name()?.to_str()?.strip_prefix("core-")?;
    number.split('.').map(|part| part.parse().ok()).collect()
}

/// Their LLVMs, newest first.
fn releases_of_the_rock(rocm: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(rocm).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut releases: Vec<_> =
        entries.filter_map(|path| Some((release_number(&path)?, path))).collect();
    releases.sort();
    releases.into_iter().rev().map(|(_, path)| path.join("lib/llvm"))
}

fn development_package(prefix: &Path) -> &'static str {
    let real = prefix.canonicalize().unwrap_or(prefix.into());
    if real.ancestors().nth(2).and_then(release_number).is_some() {
        "amdrocm-llvm-dev"
    } else if prefix.join("bin/amdclang").exists()
        || prefix.iter().any(|part| part.to_string_lossy().starts_with("rocm"))
    {
        "rocm-llvm-dev"
    } else {
        "its development package, such as llvm-22-dev"
    }
}

/// An `llvm-config`.
pub struct Llvm(PathBuf);

impl Llvm {
    pub fn find() -> Result<Llvm> {
        for name in ["WAVELIFT_LLVM_PREFIX", "LLVM_SYS_221_PREFIX"] {
            if let Some(prefix) = variable(name) {
                return Llvm::under(prefix.as_ref()).with_context(|| format!("{name} is {prefix}"));
            }
        }
        if let Some(llvm) = Llvm::on_path() {
            return Ok(llvm);
        }
        let rocm = PathBuf::from(variable("ROCM_PATH").unwrap_or("/opt/rocm".into()));
        let classic = ["lib/llvm", "llvm"].map(|part| rocm.join(part));
        match classic.into_iter().chain(releases_of_the_rock(&rocm)).find(|path| path.is_dir()) {
            Some(prefix) => Llvm::under(&prefix),
            None => bail!("found no LLVM: install llvm-22-dev, or set WAVELIFT_LLVM_PREFIX"),
        }
    }

    fn under(prefix: &Path) -> Result<Llvm> {
        let llvm = Llvm(prefix.join("bin/llvm-config"));
        ensure!(
            llvm.has_headers(),
            "{} lacks LLVM's headers or bin/llvm-config: install {}",
            prefix.display(),
            development_package(prefix)
        );
        Ok(llvm)
    }

    /// The preferred `llvm-config-N` that has its headers, or else the newest.
    fn on_path() -> Option<Llvm> {
        let path = env::var_os("PATH")?;
        let files = env::split_paths(&path).flat_map(fs::read_dir).flatten().flatten();
        let major = |file: fs::DirEntry| -> Option<u32> {
            file.file_name().to_str()?.strip_prefix("llvm-config-")?.parse().ok()
        };
        let mut majors: Vec<u32> = files.filter_map(major).filter(|&n| n >= OLDEST).collect();
        majors.sort_by_key(|&major| (major == PREFERRED, major));
        let newest_first = majors.into_iter().rev();
        newest_first.map(|n| Llvm(format!("llvm-config-{n}").into())).find(Llvm::has_headers)
    }

    fn has_headers(&self) -> bool {
        self.header("llvm/IR/Module.h").is_ok()
    }

    fn header(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(Path::new(&self.ask(&["--includedir"])?).join(name))?)
    }

    pub fn ask(&self, arguments: &[&str]) -> Result<String> {
        output_of(Command::new(&self.0).args(arguments))
    }

    pub fn plugin_api_version(&self) -> Result<u32> {
        let header = (self.header("llvm/Plugins/PassPlugin.h"))
            .or_else(|_| self.header("llvm/Passes/PassPlugin.h"))
            .context("this LLVM has no PassPlugin.h")?;
        let version =
            header.lines().find_map(|l| l.strip_prefix("#define LLVM_PLUGIN_API_VERSION"));
        Ok(version.context("PassPlugin.h names no API version")?.trim().parse()?)
    }

    /// As the linker's `-l` takes it. `None` where LLVM is built as static libraries.
    pub fn shared_library(&self) -> Option<String> {
        let flags = self.ask(&["--link-shared", "--libs", "core"]).ok()?;
        Some(flags.split_whitespace().next()?.strip_prefix("-l")?.to_owned())
    }

    /// Whether its compilers hold LLVM themselves, as they may even beside a shared library.
    pub fn is_static(&self) -> Result<bool> {
        let clang = Path::new(&self.ask(&["--bindir"])?).join("clang");
        let needs = output_of(Command::new("readelf").arg("--dynamic").arg(clang));
        let is_static = |needs: String| !needs.contains("[libLLVM") && !needs.contains("[libclang");
        Ok(self.shared_library().is_none() || needs.is_ok_and(is_static))
    }
}
