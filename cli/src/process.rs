//! Runs a compiler under a time limit, and tells a crash from an error.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::text;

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

/// Runs `command` with its output in the file `log`.
pub fn run(command: &mut Command, log: &Path, limit: Duration) -> Result<Outcome> {
    let file = File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
    command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
    // A cache would falsify the times, and symbolising a crash takes seconds.
    command.env("CCACHE_DISABLE", "1").env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;

    let pid = Pid::from_child(&child);
    let (finished, wake) = mpsc::channel::<()>();
    let watchdog = thread::spawn(move || {
        wake.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)
            && kill_process(pid, Signal::KILL).is_ok()
    });
    let usage = child.wait4();
    drop(finished);
    let killed = watchdog.join().unwrap_or(false);
    let usage = usage.context("cannot wait for the compiler")?;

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
