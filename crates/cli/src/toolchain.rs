//! Finds the compiler and the plugin, and checks that they work together.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::options::Options;
use crate::process;

/// The plugin uses LLVM's C++ interface, which changes with each major version.
const LLVM_MAJOR: &str = "22";
const PLUGIN: &str = "libwavelift.so";
pub const TARGET: &str = "--target=amdgcn-amd-amdhsa";

pub struct Toolchain {
    pub clang: PathBuf,
    /// Such as `22.1.8`.
    pub version: String,
    /// Loads the plugin and sets its options.
    pub plugin_flags: Vec<String>,
}

impl Toolchain {
    pub fn find(options: &Options) -> Result<Self> {
        let (clang, version) = find_clang(options.clang.as_deref())?;
        let plugin = find_plugin(options.plugin.as_deref())?;
        let mut plugin_flags = vec![format!("-fpass-plugin={}", plugin.display())];
        plugin_flags.extend(options.plugin_flags().map(String::from));
        let toolchain = Self { clang, version, plugin_flags };

        // One message now is better than the same one for each file.
        let mcpu = &options.mcpu;
        toolchain
            .try_empty_file(mcpu, &[])
            .with_context(|| format!("cannot compile for `{mcpu}`"))?;
        toolchain
            .try_empty_file(mcpu, &toolchain.plugin_flags)
            .with_context(|| format!("clang cannot use the plugin {}", plugin.display()))?;
        Ok(toolchain)
    }

    fn try_empty_file(&self, mcpu: &str, flags: &[String]) -> Result<()> {
        let mut command = Command::new(&self.clang);
        command.args([TARGET, &format!("-mcpu={mcpu}"), "-nogpulib"]).args(flags);
        let Output { status, stderr, .. } =
            process::output(command.args(["-S", "-o-", "-xc", "/dev/null"]))?;
        ensure!(status.success(), "{}", String::from_utf8_lossy(&stderr).trim());
        Ok(())
    }
}

fn find_clang(given: Option<&Path>) -> Result<(PathBuf, String)> {
    let usual = [
        format!("clang-{LLVM_MAJOR}"),
        format!("/usr/lib/llvm-{LLVM_MAJOR}/bin/clang"),
        "clang".into(),
    ];
    let (clang, banner) = match given {
        Some(clang) => {
            // Compilers run in their entries' directories; a bare name is for `PATH` to resolve.
            let is_name = clang.components().count() == 1;
            let clang = if is_name { clang.to_owned() } else { path::absolute(clang)? };
            let banner =
                banner(&clang).with_context(|| format!("cannot run {}", clang.display()))?;
            (clang, banner)
        }
        None => (usual.map(PathBuf::from).into_iter())
            .find_map(|clang| banner(&clang).ok().map(|banner| (clang, banner)))
            .ok_or_else(|| anyhow!("no clang found. {}", remedy()))?,
    };
    let Some(version) = version(&banner) else {
        bail!("{} is not clang. {}", clang.display(), remedy());
    };
    ensure!(
        version.split('.').next() == Some(LLVM_MAJOR),
        "{} is LLVM {version}, but this wavelift is built for LLVM {LLVM_MAJOR}. {}",
        clang.display(),
        remedy()
    );
    Ok((clang, version.to_owned()))
}

fn remedy() -> String {
    format!("Install clang-{LLVM_MAJOR}, or name a clang {LLVM_MAJOR} with --clang.")
}

fn banner(clang: &Path) -> Result<String> {
    let output = process::output(Command::new(clang).arg("--version"))?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn version(banner: &str) -> Option<&str> {
    banner.split_once("clang version ")?.1.split_whitespace().next()
}

fn find_plugin(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(plugin) = given {
        ensure!(plugin.is_file(), "there is no plugin at {}", plugin.display());
        return Ok(path::absolute(plugin)?);
    }
    let command = std::env::current_exe().context("cannot locate this command")?;
    let places =
        [command.with_file_name(PLUGIN), command.with_file_name("../lib/wavelift").join(PLUGIN)];
    places.iter().find_map(|place| place.canonicalize().ok()).with_context(|| {
        let [built, installed] = places.each_ref().map(|place| place.display());
        format!("there is no plugin at {built} or {installed}. Name it with --plugin.")
    })
}
