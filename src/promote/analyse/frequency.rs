//! How often each block runs, judged by the loops around it.

use super::order::Order;
use crate::llvm::{Block, Host, Loop};
use rustc_hash::FxHashMap;
use std::iter::successors;
use wavelift_cost::Trips;

/// Keeps sums finite under any depth of nesting.
const MOST_RUNS: f64 = 1e24;

pub struct Frequencies(FxHashMap<Block, f64>);

impl Frequencies {
    /// `loop_weight` is stock LLVM's setting: a use counts 1, plus this for each enclosing loop.
    pub fn of(host: &Host, order: &Order, loop_weight: Option<u32>) -> Frequencies {
        let runs_inside = |inner: Loop, outside: f64| match loop_weight {
            Some(weight) => outside + f64::from(weight),
            None => {
                let is_telling = |&bound: &u32| bound <= Trips::LARGEST_BOUND;
                let at_most =
                    || host.max_trip_count(inner).filter(is_telling).unwrap_or(Trips::ASSUMED);
                (outside * f64::from(host.trip_count(inner).unwrap_or_else(at_most))).min(MOST_RUNS)
            }
        };
        let mut loops: FxHashMap<Loop, f64> = FxHashMap::default();
        let mut blocks = FxHashMap::default();
        for &block in &order.blocks {
            // A header comes before the rest of its loop, so the loops outside are known.
            let mut nest = successors(host.loop_of(block), |inner| inner.parent());
            let runs = nest.next().map_or(1.0, |inner| {
                let outside = nest.next().map_or(1.0, |outer| loops[&outer]);
                *loops.entry(inner).or_insert_with(|| runs_inside(inner, outside))
            });
            blocks.insert(block, runs);
        }
        Frequencies(blocks)
    }

    pub fn runs(&self, block: Block) -> f64 {
        self.0[&block]
    }
}
