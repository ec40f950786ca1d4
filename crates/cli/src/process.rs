//! Runs a compiler under a time limit, and tells a crash from an error.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

use crate::{interrupt, text};

/// How long a compiler has to remove its own temporary files when it is told to stop.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Error,
    Crash,
    Timeout,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// What the compiler said, if it did not succeed.
    pub message: String,
    /// User and system time, which other jobs on the machine disturb less than the clock's.
    pub cpu_seconds: f64,
}

impl Outcome {
    /// The cure for a known failure.
    pub fn hint(&self) -> Option<&'static str> {
        let cures = [
            (
                "undeclared identifier '__AMDGCN_WAVEFRONT_SIZE'",
                "these HIP headers need flags: see Debian's HIP in docs/builds.md",
            ),
            ("error: duplicate symbol", "these files may be several programs: compare each alone"),
        ];
        cures.into_iter().find(|(sign, _)| self.message.contains(sign)).map(|(_, cure)| cure)
    }
}

/// Runs `command` to its end, and says whether that came from `limit`. A signal is an error.
fn supervise(command: &mut Command, limit: Duration) -> Result<(ResUse, bool)> {
    interrupt::check()?;
    // The compiler may be a script, and a group lets its children be stopped with it.
    let mut child = command.stdin(Stdio::null()).process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    let (finished, wake) = mpsc::channel();
    interrupt::listen(child.id(), finished.clone());
    let watchdog = thread::spawn(move || {
        let stop = wake.recv_timeout(limit) != Err(RecvTimeoutError::Disconnected);
        if stop {
            // The group may be gone already.
            let _ = kill_process_group(group, Signal::TERM);
            let _ = wake.recv_timeout(GRACE);
            let _ = kill_process_group(group, Signal::KILL);
        }
        stop
    });
    let usage = child.wait4();
    interrupt::forget(child.id());
    drop(finished);
    let stopped = watchdog.join().unwrap_or(false);
    interrupt::check()?;
    Ok((usage?, stopped))
}

/// As `Command::output`, but a signal stops it.
pub fn output(command: &mut Command) -> Result<Output> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let (usage, _) = supervise(command, Duration::MAX)?;
    let contents = |mut file: File| -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    Ok(Output { status: usage.status, stdout: contents(stdout)?, stderr: contents(stderr)? })
}

/// Runs `command` with its output in the file `log`.
pub fn run(command: &mut Command, log: &Path, limit: Duration) -> Result<Outcome> {
    let file = File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
    command.stdout(file.try_clone()?).stderr(file);
    // A cache would falsify the times, and symbolising a crash takes seconds.
    command.env("CCACHE_DISABLE", "1").env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let (usage, killed) = supervise(command, limit)
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;

    let output = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    // The driver catches most crashes of the compiler proper, and exits with a status of its own.
    let crashed =
        usage.status.signal().is_some() || output.lines().any(|line| line == "Stack dump:");
    let (status, message) = match usage.status {
        status if status.success() => (Status::Ok, String::new()),
        _ if killed => {
            (Status::Timeout, format!("stopped after {} s (--time-limit)", limit.as_secs()))
        }
        status if crashed => (Status::Crash, format!("{}\n{status}", without_backtrace(&output))),
        status if output.trim().is_empty() => (Status::Error, status.to_string()),
        _ => (Status::Error, output),
    };
    let cpu_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Ok(Outcome { status, message: message.trim().to_owned(), cpu_seconds })
}

/// Keeps the lines that say which pass crashed on which function.
fn without_backtrace(output: &str) -> String {
    let noise = ["PLEASE submit", "Stack dump:", "0.\tProgram arguments"];
    let lines = output.lines().take_while(|line| !line.starts_with("Stack dump without symbol"));
    let lines = lines.filter(|line| !noise.iter().any(|start| line.starts_with(start)));
    // A pass manager's line spells out its whole pipeline.
    lines.map(|line| text::shortened(line, 240)).collect::<Vec<_>>().join("\n")
}
