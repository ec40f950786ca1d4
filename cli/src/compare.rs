//! Builds both sides of every source, in parallel.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use wavelift_cost::Counts;

use crate::build::{Build, Job, Side};
use crate::inputs::{self, Source};
use crate::options::Options;
use crate::report::{Report, Unit};
use crate::text;
use crate::toolchain::Toolchain;

/// Block counts by the name of a file, then by side: the two have different blocks.
type CountsByFile = BTreeMap<String, BTreeMap<Side, Counts>>;

pub fn run(options: &Options) -> Result<Report> {
    let sources = inputs::collect(&options.files, &options.clang_flags, &options.mcpu)?;
    let counts = match &options.counts {
        Some(path) => read_counts(path, &sources)
            .with_context(|| format!("cannot use the counts in {}", path.display()))?,
        None => CountsByFile::new(),
    };
    let toolchain = Toolchain::find(options)?;
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let directories =
        make_directories(options.keep.as_deref().unwrap_or(temporary.path()), &sources)?;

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
    Ok(Report::new(units.collect(), options, &toolchain))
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

fn read_counts(path: &Path, sources: &[Source]) -> Result<CountsByFile> {
    let counts: CountsByFile = serde_json::from_slice(&fs::read(path)?)?;
    for (file, sides) in &counts {
        ensure!(
            sources.iter().any(|source| source.name == *file),
            "`{file}` is not among the files"
        );
        let mut numbers = sides.values().flat_map(Counts::values).flat_map(BTreeMap::values);
        ensure!(numbers.all(|&count| count >= 0.0), "`{file}` has a negative count");
    }
    Ok(counts)
}

/// One directory for each source, named after it.
fn make_directories(root: &Path, sources: &[Source]) -> Result<Vec<PathBuf>> {
    let root = path::absolute(root)?;
    let mut taken = HashSet::new();
    let directory = |source: &Source| {
        let plain =
            source.name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
        let stem = plain[plain.len().saturating_sub(200)..].trim_start_matches(['.', '_']);
        let mut name = stem.to_owned();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            name = format!("{stem}-{number}");
        }
        let directory = root.join(name);
        fs::create_dir_all(&directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
        Ok(directory)
    };
    sources.iter().map(directory).collect()
}
