//! `wavelift launches`: gathers each kernel's sizes from sources and traces, and then writes the
//! launches file or checks it.

mod check;
mod host;
mod kernels;
mod listing;
mod merge;
mod store;
mod trace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wavelift_model::launches::File;

use crate::options::LaunchOptions;
use crate::output;
use crate::text::counted;
use kernels::Kernels;

pub enum Ending {
    Done,
    Stale,
    SourceFailed,
}

pub fn read(path: &Path) -> Result<File> {
    File::read(path).with_context(|| format!("cannot use the launches file {}", path.display()))
}

pub fn run(options: &LaunchOptions) -> Result<Ending> {
    // All that can fail quickly comes before the compilers.
    let checked = options.check.as_deref().map(read).transpose()?;
    let stored = options.output.as_deref().map(store::Stored::open).transpose()?;
    let (traces, sources): (Vec<PathBuf>, _) =
        options.inputs.iter().cloned().partition(|input| trace::is_trace(input));
    let traces: Vec<_> = traces.iter().map(|path| trace::read(path)).collect::<Result<_>>()?;

    let Some(findings) = host::compile(&sources, options)? else {
        output::say("no sizes are given, as a source that did not compile may launch any kernel");
        return Ok(Ending::SourceFailed);
    };
    let mut kernels = Kernels::join(findings);
    traces.into_iter().for_each(|trace| kernels.observe(trace));

    if let Some((path, file)) = options.check.as_ref().zip(checked) {
        let differences = check::differences(&file, &kernels);
        differences.iter().for_each(|difference| output::say(difference));
        let (path, count) = (path.display(), differences.len());
        if count > 0 {
            let kernels = counted(count, "kernel");
            output::say(&format!("{path} is out of date for {kernels}; update it with -o"));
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
