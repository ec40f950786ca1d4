//! How often each block runs, judged by the loops around it and the rare branches before it.
//!
//! LLVM's block frequencies are those of one lane, and give every loop 32 trips. A wave runs both
//! sides of most branches, so they serve only to find the blocks that even a whole wave seldom runs.

use crate::llvm::{Block, Loop, PassContext};
use crate::promote::analysis::Order;
use rustc_hash::FxHashMap;
use std::iter::successors;
use wavelift_model::prices;

/// Keeps sums finite under any depth of nesting.
const MOST_RUNS: f64 = 1e24;

pub struct Frequencies<'ir>(FxHashMap<Block<'ir>, f64>);

impl<'ir> Frequencies<'ir> {
    /// `loop_weight` is stock LLVM's setting: a use counts 1, plus this for each enclosing loop.
    pub fn of(
        context: &'ir PassContext,
        order: &Order<'ir>,
        loop_weight: Option<u32>,
    ) -> Frequencies<'ir> {
        let runs_inside = |inner: Loop, outside: f64| match loop_weight {
            Some(weight) => outside + f64::from(weight),
            None => {
                let is_telling = |&bound: &u32| bound <= prices::LARGEST_TELLING_BOUND;
                let at_most = || {
                    context
                        .max_trip_count(inner)
                        .filter(is_telling)
                        .unwrap_or(prices::FORECAST_TRIPS)
                };
                (outside * f64::from(context.trip_count(inner).unwrap_or_else(at_most)))
                    .min(MOST_RUNS)
            }
        };
        let mut loops: FxHashMap<Loop, f64> = FxHashMap::default();
        let mut blocks = FxHashMap::default();
        let mut shares: FxHashMap<Block, f64> = FxHashMap::default();
        for &block in &order.blocks {
            // A header comes before the rest of its loop, so the loops outside are known.
            let mut nest = successors(context.loop_of(block), |inner| inner.parent());
            let runs = nest.next().map_or(1.0, |inner| {
                let outside = nest.next().map_or(1.0, |outer| loops[&outer]);
                *loops.entry(inner).or_insert_with(|| runs_inside(inner, outside))
            });
            let share = guard(context, order, block).map_or(1.0, |(guard, odds)| {
                shares[&guard] * if odds < prices::RARE { odds } else { 1.0 }
            });
            shares.insert(block, share);
            blocks.insert(block, runs * share);
        }
        Frequencies(blocks)
    }

    pub fn runs(&self, block: Block) -> f64 {
        self.0[&block]
    }
}

/// The nearest dominator that runs on each trip that the block may, and the odds of going on from
/// there to the block. For a header, that is the odds of entering its loop.
fn guard<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    block: Block<'ir>,
) -> Option<(Block<'ir>, f64)> {
    let is_within = |outer: Option<Loop>| {
        let mut nest = successors(context.loop_of(block), |inner| inner.parent());
        outer.is_none_or(|outer| nest.any(|around| around == outer))
    };
    let mut dominators = successors(context.dominator(block), |&above| context.dominator(above));
    let guard = dominators.find(|&above| is_within(context.loop_of(above)))?;
    let position = |block: Block| order.span(block).map(|span| span.first);
    let mut earlier = order.predecessors(block).to_vec();
    earlier.retain(|&from| position(from) < position(block));
    earlier.dedup();
    let entering: f64 = earlier.into_iter().map(|from| context.edge_frequency(from, block)).sum();
    Some((guard, entering.max(1.0) / context.block_frequency(guard).max(1.0)))
}
