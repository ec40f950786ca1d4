//! Runs compilers side by side, under a progress bar.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::text;

/// The results are in the order of the jobs.
pub fn map<Job: Sync, Done: Send>(
    jobs: &[Job],
    at_once: Option<NonZeroUsize>,
    name: impl Fn(&Job) -> &str + Sync,
    run: impl Fn(&Job) -> Done + Sync,
) -> Result<Vec<Done>> {
    // The bar draws itself on a terminal only.
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    let threads = at_once.map_or(0, |count| count.get().min(jobs.len()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    // A bridge hands out the jobs one by one, so both sides of a file meet the same load.
    let results: BTreeMap<usize, Done> = pool.install(|| {
        let results = jobs.iter().enumerate().par_bridge().map(|(position, job)| {
            bar.set_message(text::printable(name(job)));
            let result = run(job);
            bar.inc(1);
            (position, result)
        });
        results.collect()
    });
    bar.finish_and_clear();
    Ok(results.into_values().collect())
}
