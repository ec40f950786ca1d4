//! `wavelift launches`: gathers each kernel's sizes from sources and traces, and then writes the
//! launches file or checks it.

mod check;
mod host;
mod kernels;
mod listing;
mod merge;
mod store;
pub mod trace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wavelift_model::launches::File;

use crate::inputs::{self, Purpose};
use crate::options::{Compilers, LaunchOptions};
use crate::output;
use crate::source::Inputs;
use crate::text::counted;

pub use kernels::Kernels;
pub use merge::merged;
pub use store::{Stored, text, write_whole};

pub enum Ending {
    Done,
    Stale,
    SourceFailed,
}

pub fn read(path: &Path) -> Result<File> {
    File::read(path).with_context(|| format!("cannot use the launches file {}", path.display()))
}

/// `None` if a source fails, which is then reported.
pub fn in_sources(inputs: &Inputs, compilers: &Compilers) -> Result<Option<Kernels>> {
    let Some(findings) = host::compile(inputs, compilers)? else {
        output::say("no sizes are given, as a source that did not compile may launch any kernel");
        return Ok(None);
    };
    Ok(Some(Kernels::of(findings)))
}

/// `stale_recipes` checks a file's recipes against sources.
pub fn run(
    options: &LaunchOptions,
    stale_recipes: impl Fn(&File, &[PathBuf]) -> Result<Vec<String>>,
) -> Result<Ending> {
    // All that can fail quickly comes before the compilers.
    let checked = options.check.as_deref().map(read).transpose()?;
    let stored = options.output.as_deref().map(store::Stored::open).transpose()?;
    let (traces, sources): (Vec<PathBuf>, Vec<_>) =
        options.inputs.iter().cloned().partition(|input| trace::is_trace(input));
    let traces: Vec<_> = traces.iter().map(|path| trace::read(path)).collect::<Result<_>>()?;

    let found = match sources.is_empty() {
        true => Some(Kernels::default()),
        false => {
            let inputs =
                inputs::collect(&sources, &options.compilers.clang_flags, Purpose::Launches)?;
            in_sources(&inputs, &options.compilers)?
        }
    };
    let Some(mut kernels) = found else { return Ok(Ending::SourceFailed) };
    traces.into_iter().for_each(|trace| kernels.observe(trace));

    if let Some((path, file)) = options.check.as_ref().zip(checked) {
        let differences = check::differences(&file, &kernels);
        let stale = if sources.is_empty() { Vec::new() } else { stale_recipes(&file, &sources)? };
        differences.iter().chain(&stale).for_each(|difference| output::say(difference));
        let path = path.display();
        if !differences.is_empty() {
            let kernels = counted(differences.len(), "kernel");
            let has_recipes = file.kernels.values().any(|it| !it.recipe.is_empty());
            let command = if has_recipes { "tune" } else { "launches" };
            output::say(&format!(
                "{path} is out of date for {kernels}; run `wavelift {command}` on these inputs again, with `-o {path}`"
            ));
        }
        if differences.len() + stale.len() > 0 {
            return Ok(Ending::Stale);
        }
        output::print(&format!("{path} agrees with the inputs.\n"))?;
        return Ok(Ending::Done);
    }
    let empty = File::default();
    let file = merge::merged(stored.as_ref().map_or(&empty, |stored| &stored.file), &kernels);
    stored.map(|stored| stored.replace(&file)).transpose()?;
    output::print(&listing::render(&file, &kernels))?;
    Ok(Ending::Done)
}
