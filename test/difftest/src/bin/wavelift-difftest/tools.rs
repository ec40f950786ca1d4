//! Runs LLVM's programs, with the plugin or without.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Goal {
    Speed,
    NoScratch,
}

impl Goal {
    pub const fn option(self) -> &'static str {
        match self {
            Self::Speed => "-wavelift-goal=speed",
            Self::NoScratch => "-wavelift-goal=no-scratch",
        }
    }
}

/// Whose passes are tested.
#[derive(Args)]
pub struct Subject {
    /// The plugin
    #[arg(long, default_value = "target/release/libwavelift.so")]
    plugin: PathBuf,
    /// Test LLVM's own passes in place of the plugin
    #[arg(long, conflicts_with = "plugin")]
    stock: bool,
    /// The directory of the clang and opt that the plugin was built for
    #[arg(long, default_value = env!("WAVELIFT_LLVM_BIN"))]
    llvm_bin: PathBuf,
}

impl Subject {
    pub fn plugin(&self) -> Result<Option<PathBuf>> {
        let missing = || format!("cannot find the plugin {}; see --plugin", self.plugin.display());
        (!self.stock).then(|| self.plugin.canonicalize().with_context(missing)).transpose()
    }

    pub fn llvm(&self, program: &str) -> Command {
        let mut command = Command::new(self.llvm_bin.join(program));
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command
    }

    /// clang at -O3, writing IR.
    pub fn clang(&self) -> Command {
        let mut command = self.llvm("clang");
        command.args(["-O3", "-nogpulib", "-emit-llvm", "-fno-crash-diagnostics"]);
        command
    }
}

/// Loads the plugin into clang, and passes it options in the way that also suits HIP.
pub fn load_plugin(clang: &mut Command, plugin: &Path, options: &[&str]) {
    // Before LLVM 22, only `-fplugin` loads it in time for its options.
    clang.args(["-fpass-plugin=", "-fplugin="].map(|option| joined(option, plugin)));
    clang.args(options.iter().flat_map(|option| ["-Xclang", "-mllvm", "-Xclang", option]));
}

/// After LLVM 23, only `-load` loads the plugin into opt in time for its options.
pub fn opt_loaders(plugin: &Path) -> [OsString; 2] {
    ["-load=", "-load-pass-plugin="].map(|option| joined(option, plugin))
}

pub fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

/// What a program prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let start: Vec<&str> = complaint.lines().take(3).collect();
        bail!("{} from {command:?}\n{}", output.status, start.join("\n"));
    }
    Ok(output.stdout)
}

/// The files `directory/*/*` with one of these extensions, in order. There must be some.
pub fn files_below(directory: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = |directory: &Path| -> Result<Vec<PathBuf>> {
        let entries =
            directory.read_dir().with_context(|| format!("cannot read {}", directory.display()))?;
        entries.map(|entry| Ok(entry?.path())).collect()
    };
    let mut files = Vec::new();
    for group in entries(directory)?.iter().filter(|path| path.is_dir()) {
        files.extend(entries(group)?);
    }
    files.retain(|file| file.extension().is_some_and(|own| extensions.iter().any(|&e| own == e)));
    ensure!(!files.is_empty(), "{} has no */*.{{{}}}", directory.display(), extensions.join(","));
    files.sort();
    Ok(files)
}

/// `group/file`.
pub fn short_name(file: &Path, directory: &Path) -> String {
    file.strip_prefix(directory).unwrap_or(file).display().to_string()
}
