//! Runs the user's build, and their program under rocprofv3.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::timing::Run;
use crate::interrupt::Deferral;
use crate::{process, rocpd};

const PROGRAM: &str = "rocprofv3";

/// The lines of a failed command's output that are shown.
const LAST_LINES: usize = 20;

/// The inner error is the user's command's, and says what that printed.
pub type Attempt<T> = Result<Result<T, String>>;

pub struct Profiler<'a> {
    program: PathBuf,
    build: &'a str,
    run: &'a str,
    repeats: u16,
}

impl<'a> Profiler<'a> {
    pub fn find(build: &'a str, run: &'a str, repeats: u16) -> Result<Self> {
        let rocm = std::env::var_os("ROCM_PATH").map_or("/opt/rocm".into(), PathBuf::from);
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&path).chain([rocm.join("bin")]);
        let program = folders.map(|folder| folder.join(PROGRAM)).find(|it| it.is_file()).context(
            "--run needs rocprofv3, which is neither on the path nor in ROCm's bin. \
             Install the package rocprofiler-sdk of ROCm 7.0 or later",
        )?;
        Ok(Profiler { program, build, run, repeats })
    }

    pub fn build(&self) -> Attempt<()> {
        let _deferral = Deferral::start()?;
        attempt(Command::new("sh").args(["-c", self.build]), "the build")
    }

    pub fn build_and_run(&self) -> Attempt<Vec<Run>> {
        if let Err(failure) = self.build()? {
            return Ok(Err(failure));
        }
        let mut runs = Vec::new();
        for _ in 0..self.repeats {
            let folder = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
            let mut command = Command::new(&self.program);
            command.args(["--kernel-trace", "--mangled-kernels", "--output-format", "rocpd"]);
            command.arg("--output-directory").arg(folder.path()).args(["--", "sh", "-c", self.run]);
            if let Err(failure) = attempt(&mut command, "the run")? {
                return Ok(Err(failure));
            }
            runs.push(read_all(folder.path())?);
        }
        Ok(Ok(runs))
    }
}

fn attempt(command: &mut Command, what: &str) -> Attempt<()> {
    let output = process::output(command)?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let lines: Vec<&str> = printed.lines().collect();
    let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
    Ok(output
        .status
        .success()
        .then_some(())
        .ok_or(format!("{what} fails with {}\n{last}", output.status)))
}

/// Each process has a database of its own.
fn read_all(folder: &Path) -> Result<Run> {
    let mut dispatches = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if rocpd::is_database(&path) {
            dispatches.extend(rocpd::read(&path).context("cannot read the profiler's database")?);
        }
    }
    Ok(Run::of(dispatches))
}
