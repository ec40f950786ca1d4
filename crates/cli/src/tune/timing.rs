//! Compares a kernel's measured times: over the same dispatches, and against their noise.

use std::collections::BTreeMap;

use wavelift_model::launches::{Shape, plain_name};

use crate::launches::trace::{self, Trace};
use crate::rocpd::Dispatch;

/// A difference counts if it has so many standard errors, and is such a share of stock's time.
const STANDARD_ERRORS: f64 = 4.0;
const LEAST_GAIN: f64 = 0.01;

/// Dispatches of one kernel with the same sizes are taken for the same work, in their order.
type Work = (Shape, [i64; 3]);

/// The nanoseconds of each dispatch in one run of the program, by kernel.
pub struct Run(BTreeMap<String, BTreeMap<Work, Vec<f64>>>);

impl Run {
    pub fn of(dispatches: Vec<Dispatch>) -> Run {
        let mut kernels = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for Dispatch { name, nanoseconds, shape, grid } in dispatches {
            kernels
                .entry(plain_name(&name))
                .or_default()
                .entry((shape, grid))
                .or_default()
                .push(nanoseconds);
        }
        Run(kernels)
    }

    fn times(&self, kernel: &str, work: &Work) -> &[f64] {
        self.0.get(kernel).and_then(|all| all.get(work)).map_or(&[], Vec::as_slice)
    }
}

pub fn trace(runs: &[Run]) -> Trace {
    let kernels = runs.iter().flat_map(|run| &run.0);
    trace::of(kernels.flat_map(|(name, works)| works.keys().map(|work| (name.clone(), work.0))))
}

/// How many dispatches of each kind all of stock's runs have.
pub struct Workload(BTreeMap<String, Vec<(Work, usize)>>);

impl Workload {
    pub fn of(stock: &[Run]) -> Workload {
        let common = |(kernel, works): (&String, &BTreeMap<Work, Vec<f64>>)| {
            let count = |work| stock.iter().map(|run| run.times(kernel, work).len()).min();
            let counts =
                works.keys().filter_map(|work| Some((*work, count(work).filter(|&it| it > 0)?)));
            Some((kernel.clone(), counts.collect::<Vec<_>>())).filter(|it| !it.1.is_empty())
        };
        Workload(stock.iter().take(1).flat_map(|run| &run.0).filter_map(common).collect())
    }

    pub fn kernels(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// A kernel of which one of the runs lacks a dispatch.
    pub fn missing(&self, runs: &[Run]) -> Option<&String> {
        self.kernels().find(|kernel| self.sample(kernel, runs).is_none())
    }

    /// The first of several like dispatches is left out, as it loads the code and warms the caches.
    pub fn sample(&self, kernel: &str, runs: &[Run]) -> Option<Sample> {
        let works = self.0.get(kernel)?;
        let total = |run: &Run| -> Option<f64> {
            let warm = |(work, count): &(Work, usize)| {
                Some(
                    run.times(kernel, work)
                        .get(usize::from(*count > 1)..*count)?
                        .iter()
                        .sum::<f64>(),
                )
            };
            works.iter().map(warm).sum()
        };
        runs.iter().map(total).collect::<Option<_>>().map(Sample)
    }
}

/// A kernel's nanoseconds in each run.
#[derive(Clone)]
pub struct Sample(pub Vec<f64>);

impl Sample {
    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    fn squares(&self) -> f64 {
        self.0.iter().map(|time| (time - self.mean()).powi(2)).sum()
    }

    /// The standard error of the difference of two means, from the spread of both.
    pub fn noise(&self, other: &Sample) -> f64 {
        let [own, others] = [self, other].map(|it| it.0.len() as f64);
        let variance = (self.squares() + other.squares()) / (own + others - 2.0);
        (variance * (1.0 / own + 1.0 / others)).sqrt()
    }

    pub fn beats(&self, stock: &Sample) -> bool {
        stock.mean() - self.mean()
            > (STANDARD_ERRORS * self.noise(stock)).max(LEAST_GAIN * stock.mean())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(times: &[f64]) -> Run {
        let shape = Shape::new([64, 1, 1]).unwrap();
        let dispatch =
            |&nanoseconds| Dispatch { name: "k.kd".into(), nanoseconds, shape, grid: [64, 1, 1] };
        Run::of(times.iter().map(dispatch).collect())
    }

    #[test]
    fn only_warm_dispatches_that_stock_always_has_are_counted() {
        let workload = Workload::of(&[run(&[90.0, 5.0, 5.0]), run(&[80.0, 6.0, 6.0, 6.0])]);
        assert_eq!(workload.sample("k", &[run(&[70.0, 3.0, 4.0, 50.0])]).unwrap().0, [7.0]);
        assert_eq!(workload.missing(&[run(&[70.0, 3.0])]).unwrap(), "k");
    }

    #[test]
    fn a_gain_must_pass_the_noise() {
        let (steady, noisy) = (Sample(vec![100.0, 101.0, 99.0]), Sample(vec![100.0, 120.0, 80.0]));
        let ours = Sample(vec![90.0, 91.0, 89.0]);
        assert!(ours.beats(&steady) && !ours.beats(&noisy) && !steady.beats(&ours));
    }
}
