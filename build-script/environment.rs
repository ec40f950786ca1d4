//! The build's variables, files and programs.

use anyhow::{Context, Result, ensure};
use std::{env, path::PathBuf, process::Command};

pub fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Where to put a generated file.
pub fn generated(name: &str) -> Result<PathBuf> {
    Ok(PathBuf::from(env::var("OUT_DIR")?).join(name))
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {}", errors.trim());
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
