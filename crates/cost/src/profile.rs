//! One function's blocks, each with how often it runs and what a run of it takes.

use std::cell::Cell;
use std::collections::BTreeMap;

use wavelift_model::timing::{Demand, Rates};

use crate::access::Memory;
use crate::clock::Clock;
use crate::constants::Constants;
use crate::error::Error;
use crate::expression::Evaluator;
use crate::frequency::Frequencies;
use crate::graph::Graph;
use crate::lanes::Lanes;
use crate::listing::{self, Function, Listing};
use crate::scratch::Scratch;
use crate::trips::Trips;
use crate::{counts, launch, odds, tails};

/// How often a wave runs each block, by function name and then by the name of the IR block.
///
/// Only ratios within a function matter. A function without an entry gets static weights.
pub type Counts = BTreeMap<String, BTreeMap<String, f64>>;

/// The weighted blocks of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: String,
    /// The reachable blocks, each before its successors but for back edges.
    pub blocks: Vec<BlockProfile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockProfile {
    /// `.LBB0_3`, or `%bb.3` for a block that nothing branches to.
    pub label: String,
    pub ir_name: Option<String>,
    /// By one wave, for each call of the function.
    pub runs: f64,
    /// Of one run, without callees.
    pub demand: Demand,
    /// The trips of the loop that this block heads, if it heads one.
    pub trips: Option<Trips>,
    /// One entry a call site; `None` where the callee is not known or not in the assembly.
    pub calls: Vec<Option<String>>,
}

/// Of one lane.
pub(crate) fn scratch_bytes<'a>(listing: &'a Listing<'a>, kernel: &Function<'a>) -> i64 {
    let text = kernel.figures.get("ScratchSize");
    text.and_then(|text| Evaluator::new(listing).evaluate(text)).unwrap_or(0)
}

impl Profile {
    /// `kernel` is one that reaches the function, and so shares its modes.
    pub(crate) fn of<'a>(
        listing: &'a Listing<'a>,
        kernel: &Function<'a>,
        function: &'a Function<'a>,
        counts: Option<&BTreeMap<String, f64>>,
        effort: &Cell<u64>,
    ) -> Result<Profile, Error> {
        let graph = Graph::of(function);
        let constants = Constants::propagate(&graph, effort);
        let trips: Vec<Trips> = graph.loops.iter().map(|cycle| constants.trips(cycle)).collect();
        let measured = counts.map(|counts| {
            counts::measured(&graph, &trips, counts).ok_or_else(|| {
                let name = &function.name;
                Error(format!("the block counts of `{name}` do not cover its entry block"))
            })
        });
        let measured = measured.transpose()?;
        let frequencies = Frequencies {
            graph: &graph,
            constants: &constants,
            trips: &trips,
            odds: &odds::of(function),
        };
        let mut expected = frequencies.of_blocks();
        let memory = Memory {
            rates: Rates::of(&launch::processor(listing, kernel)),
            scratch: Scratch::of(listing, function),
            scratch_bytes: scratch_bytes(listing, kernel) as f64,
        };
        let mut clock = Clock::new(&memory, listing.target.major);
        let lanes = Lanes::at_blocks(&graph, function.is_kernel);
        tails::weigh(&graph, &lanes, &memory, &mut expected);
        let defined = |symbol| Some(listing.function(&listing::unquote(symbol))?.name.clone());
        let blocks =
            graph.blocks.iter().zip(lanes).enumerate().map(|(id, (block, lanes))| BlockProfile {
                label: block.label.to_owned(),
                ir_name: block.ir_name.clone(),
                runs: measured.as_ref().map_or(expected[id].runs, |runs| runs[id]),
                demand: clock.block(block, lanes, expected[id].lanes),
                trips: graph.loops.iter().position(|cycle| cycle.header == id).map(|at| trips[at]),
                calls: constants
                    .callees(id)
                    .into_iter()
                    .map(|callee| callee.and_then(defined))
                    .collect(),
            });
        Ok(Profile { name: function.name.clone(), blocks: blocks.collect() })
    }
}
