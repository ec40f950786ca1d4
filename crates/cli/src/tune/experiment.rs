//! Puts experiments in the user's launches file, which their build reads, and puts the file back.
//!
//! A copy lies beside it meanwhile, so that the next run can do that if this one is killed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wavelift_model::launches::File;

use crate::interrupt::Deferral;
use crate::{launches, output};

pub struct Experiment {
    path: PathBuf,
    /// A signal waits until the file is back.
    _deferral: Deferral,
}

fn saved(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(".before-tune");
    name.into()
}

/// An empty copy stands for no file.
fn restore(path: &Path) -> Result<()> {
    let before = fs::read(saved(path))?;
    match before.is_empty() {
        true if path.exists() => fs::remove_file(path)?,
        true => {}
        false => launches::write_whole(path, &before)?,
    }
    Ok(fs::remove_file(saved(path))?)
}

pub fn recover(path: &Path) -> Result<()> {
    if saved(path).exists() {
        restore(path).with_context(|| format!("cannot restore {}", saved(path).display()))?;
        output::say(&format!(
            "an earlier run was killed, and {} is now as before it",
            path.display()
        ));
    }
    Ok(())
}

impl Experiment {
    pub fn start(path: &Path) -> Result<Self> {
        let _deferral = Deferral::start()?;
        let before = if path.exists() { fs::read(path)? } else { Vec::new() };
        launches::write_whole(&saved(path), &before)
            .with_context(|| format!("cannot keep a copy of {}", path.display()))?;
        Ok(Experiment { path: path.into(), _deferral })
    }

    pub fn put(&self, file: &File) -> Result<()> {
        launches::write_whole(&self.path, launches::text(file).as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Experiment {
    fn drop(&mut self) {
        if let Err(error) = restore(&self.path) {
            output::say(&format!("cannot restore {}: {error:#}", saved(&self.path).display()));
        }
    }
}
