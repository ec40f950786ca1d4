//! One side's files in a source's folder, and the records by which a later run reuses them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::result::Side;
use crate::invocation::RETARGETED;
use crate::options::Options;
use crate::process::{self, Outcome, Status};
use crate::source::Source;
use crate::toolchain::Toolchain;

/// What a kept result was made from.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    command: Vec<String>,
    compiler_version: String,
    modified: Option<SystemTime>,
}

fn read_kept(path: &Path) -> Option<(Recipe, Outcome)> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Whether an earlier run kept stock's results for `source` in `directory`.
pub fn holds_stock_of(directory: &Path, source: &Source) -> bool {
    let files = [&source.file, &directory.join(RETARGETED)].map(|file| file.display().to_string());
    read_kept(&directory.join("stock.json"))
        .is_some_and(|(recipe, _)| files.iter().any(|file| recipe.command.contains(file)))
}

pub fn words(command: &Command) -> Vec<String> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy().into_owned()).collect()
}

pub fn read_text(path: &Path) -> Result<String> {
    let extension = path.extension().unwrap_or_default().display();
    let bytes =
        fs::read(path).with_context(|| format!("the compiler wrote no .{extension} file"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub options: &'a Options,
    pub toolchain: &'a Toolchain,
    pub source: &'a Source,
    pub side: Side,
    pub directory: &'a Path,
}

impl Workspace<'_> {
    pub fn path(&self, extension: &str) -> PathBuf {
        let stem = if self.side == Side::Stock { "stock" } else { "wavelift" };
        self.directory.join(format!("{stem}.{extension}"))
    }

    /// A link may generate its code in several parts, which count from 1.
    pub fn part(&self, number: usize, extension: &str) -> PathBuf {
        match number {
            1 => self.path(extension),
            _ => self.path(&format!("{number}.{extension}")),
        }
    }

    /// The first part, and the others that exist.
    pub fn parts(&self, extension: &str) -> Vec<PathBuf> {
        let others = (2..).map(|number| self.part(number, extension));
        [self.path(extension)].into_iter().chain(others.take_while(|p| p.exists())).collect()
    }

    /// Files of an earlier run must not pass for this one's.
    pub fn remove(&self, extensions: &[&str]) -> Result<()> {
        let paths = extensions.iter().flat_map(|extension| self.parts(extension));
        Ok(paths.filter(|path| path.exists()).try_for_each(fs::remove_file)?)
    }

    pub fn start(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.source.directory);
        command
    }

    pub fn run(&self, command: &mut Command, log: &str) -> Result<Outcome> {
        process::run(command, &self.path(log), self.options.compilers.time())
    }

    pub fn recipe<'a>(&self, command: &Command, inputs: impl Iterator<Item = &'a Path>) -> Recipe {
        Recipe {
            command: words(command),
            compiler_version: self.toolchain.version.clone(),
            modified: inputs.filter_map(|file| fs::metadata(file).ok()?.modified().ok()).max(),
        }
    }

    pub fn kept(&self, record: &str, recipe: &Recipe) -> Option<Outcome> {
        if self.side != Side::Stock || !self.options.reuse_stock {
            return None;
        }
        let (kept, outcome) = read_kept(&self.path(record))?;
        (kept == *recipe).then_some(outcome)
    }

    /// An error or a timeout may have a cause that the recipe does not show.
    pub fn keep(&self, record: &str, recipe: &Recipe, outcome: &Outcome) -> Result<()> {
        if matches!(outcome.status, Status::Ok | Status::Crash) {
            fs::write(self.path(record), serde_json::to_vec(&(recipe, outcome))?)?;
        }
        Ok(())
    }
}
