//! Builds both sides of every source, in parallel.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::build::{Build, Job, Side};
use crate::counts::{self, CountsByFile};
use crate::interrupt::Deferral;
use crate::options::Options;
use crate::report::{Report, Unit};
use crate::toolchain::Toolchain;
use crate::{folders, inputs, text};

pub fn run(options: &Options) -> Result<Report> {
    let inputs = inputs::collect(&options.files, &options.clang_flags, &options.mcpu)?;
    let counts = match &options.counts {
        Some(path) => counts::read(path, &inputs)
            .with_context(|| format!("cannot use the counts in {}", path.display()))?,
        None => CountsByFile::new(),
    };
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
    let mut builds = run_all(&jobs.collect::<Vec<_>>(), options)?.into_iter();
    let units = sources.iter().filter_map(|source| {
        Some(Unit::new(source.name.clone(), builds.next()?, builds.next()?, options))
    });
    let unreadable = inputs.unreadable.iter().map(|entry| {
        let build = Build::failed(entry.reason.clone());
        Unit::new(entry.name.clone(), build.clone(), build, options)
    });
    Ok(Report::new(units.chain(unreadable).collect(), options, &toolchain))
}

fn run_all(jobs: &[Job], options: &Options) -> Result<Vec<Build>> {
    // The bar draws itself on a terminal only.
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
    bar.enable_steady_tick(std::time::Duration::from_secs(1));
    let threads = options.jobs.map_or(0, |count| count.get().min(jobs.len()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    // A bridge hands out the jobs one by one, so both sides of a file meet the same load.
    let builds: BTreeMap<usize, Build> = pool.install(|| {
        let builds = jobs.iter().enumerate().par_bridge().map(|(position, job)| {
            bar.set_message(text::printable(&job.source.name));
            let build = job.run();
            bar.inc(1);
            (position, build)
        });
        builds.collect()
    });
    bar.finish_and_clear();
    Ok(builds.into_values().collect())
}
