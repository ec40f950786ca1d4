//! Runs the compiler under test, in a temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::cases::SOURCE;
use crate::compiler::Compiler;
use crate::plugin_file::PluginFile;
use crate::process::{self, Status};

/// Every supported LLVM knows it.
pub const PROCESSOR: &str = "gfx90a";
const SOURCE_FILE: &str = "kernels.hip";
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Trial<'a> {
    pub compiler: &'a Compiler,
    pub plugin: &'a PluginFile,
    pub options: [String; 1],
    directory: TempDir,
}

impl<'a> Trial<'a> {
    pub fn new(compiler: &'a Compiler, plugin: &'a PluginFile) -> Result<Self> {
        let directory = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
        fs::write(directory.path().join(SOURCE_FILE), SOURCE)?;
        Ok(Self { compiler, plugin, options: ["-wavelift-goal=no-scratch".into()], directory })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// A compile of the kernels by `program`, still without an output.
    pub fn kernels(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.args(["-O2", "-nogpuinc", "-nogpulib", &format!("--offload-arch={PROCESSOR}")]);
        command.arg("-xhip").arg(self.file(SOURCE_FILE));
        command
    }

    /// What `command` writes to the file `output`.
    pub fn run(&self, command: &mut Command, output: &str) -> Result<Vec<u8>> {
        command.arg("-fno-crash-diagnostics").arg("-o").arg(self.file(output));
        let outcome = process::run(command, &self.file("log"), TIME_LIMIT)?;
        match outcome.status {
            Status::Ok => {}
            Status::Timeout => bail!("the compiler did not finish"),
            Status::Error | Status::Crash => bail!("{}", outcome.message),
        }
        fs::read(self.file(output)).or_else(|_| bail!("the compiler wrote no output"))
    }
}
