//! Finds the LLVM that will load the plugin, and asks it about itself.

use crate::environment::{output_of, variable};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub const OLDEST: u32 = 19;
/// The version with which everything is tested.
const PREFERRED: u32 = 22;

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
        match ["lib/llvm", "llvm"].map(|part| rocm.join(part)).iter().find(|path| path.is_dir()) {
            Some(prefix) => Llvm::under(prefix),
            None => bail!("found no LLVM: install llvm-22-dev, or set WAVELIFT_LLVM_PREFIX"),
        }
    }

    fn under(prefix: &Path) -> Result<Llvm> {
        let llvm = Llvm(prefix.join("bin/llvm-config"));
        let is_rocm = prefix.join("bin/amdclang").exists()
            || prefix.iter().any(|part| part.to_string_lossy().starts_with("rocm"));
        ensure!(
            llvm.has_headers(),
            "{} lacks LLVM's headers or bin/llvm-config: install {}",
            prefix.display(),
            if is_rocm { "rocm-llvm-dev" } else { "its development package, such as llvm-22-dev" }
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
}
