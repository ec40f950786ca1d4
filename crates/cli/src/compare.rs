//! Builds both sides of every source, in parallel.

use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::build::{Build, Job, Side};
use crate::counts::{self, CountsByFile};
use crate::inputs::{self, Purpose};
use crate::interrupt::Deferral;
use crate::options::Options;
use crate::report::{Report, Unit};
use crate::toolchain::Toolchain;
use crate::{folders, launches, parallel};

pub fn run(options: &Options) -> Result<Report> {
    let purpose = Purpose::Compare { mcpu: &options.mcpu };
    let inputs = inputs::collect(&options.files, &options.clang_flags, purpose)?;
    let counts = match &options.counts {
        Some(path) => counts::read(path, &inputs)
            .with_context(|| format!("cannot use the counts in {}", path.display()))?,
        None => CountsByFile::new(),
    };
    let listed = options.launches.as_deref().map(launches::read).transpose()?;
    let listed = listed.unwrap_or_default().index();
    // Made before the temporary directory, and so dropped after it.
    let _deferral = Deferral::start()?;
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let toolchain = Toolchain::find(options)?;
    let sources = &inputs.sources;
    let root = options.keep.as_deref().unwrap_or(temporary.path());
    let directories = folders::make(root, sources, options.reuse_stock)?;

    let places: Vec<_> =
        directories.into_iter().map(|directory| (directory, OnceLock::new())).collect();
    let jobs = sources.iter().zip(&places).flat_map(|(source, (directory, invocation))| {
        [Side::Stock, Side::Wavelift].map(|side| {
            let counts = counts.get(&source.name).and_then(|sides| sides.get(&side));
            Job { options, toolchain: &toolchain, source, invocation, side, counts, directory }
        })
    });
    let jobs: Vec<_> = jobs.collect();
    let mut builds =
        parallel::map(&jobs, options.limits.jobs, |job| &job.source.name, Job::run)?.into_iter();
    let units = sources.iter().filter_map(|source| {
        Some(Unit::new(source.name.clone(), builds.next()?, builds.next()?, options, &listed))
    });
    let unreadable = inputs.unreadable.iter().map(|entry| {
        let build = Build::failed(entry.reason.clone());
        Unit::new(entry.name.clone(), build.clone(), build, options, &listed)
    });
    Ok(Report::new(units.chain(unreadable).collect(), options, &toolchain))
}
