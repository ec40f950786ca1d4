//! The functions that a kernel reaches: how often each block runs, and what a run of it takes.

use std::collections::BTreeMap;

use wavelift_model::prices;
use wavelift_model::timing::Demand;

use crate::counts;
use crate::error::Error;
use crate::graph::BlockId;
use crate::inputs::Draw;
use crate::machine::Machine;
use crate::program::Program;
use crate::survey::Surveyed;
use crate::walk::{MOST_RUNS, Tally, Walk};

/// How often a wave runs each block, by function name and then by the name of the IR block.
///
/// Only ratios within a function matter. A function without an entry keeps its estimate.
pub type Counts = BTreeMap<String, BTreeMap<String, f64>>;

/// For a kernel that bounds its inputs itself.
const ANY_BITS: [Draw; 4] = [
    Draw { seed: 1, memory: None, arguments: (16, 16) },
    Draw { seed: 2, memory: None, arguments: (64, 64) },
    Draw { seed: 3, memory: None, arguments: (4, 8) },
    Draw { seed: 4, memory: None, arguments: (32, 32) },
];

/// For one that takes them as lengths and indices.
pub const SMALL: [Draw; 4] = [
    Draw { seed: 5, memory: Some((1, 16)), arguments: (64, 64) },
    Draw { seed: 6, memory: Some((0, 3)), arguments: (32, 32) },
    Draw { seed: 7, memory: Some((1, 48)), arguments: (4, 8) },
    Draw { seed: 8, memory: Some((0, 8)), arguments: (16, 16) },
];

/// Any bits may fail a kernel's checks before its real work. So small inputs still count this much.
const SMALL_BESIDE_ANY: f64 = 1.0 / 8.0;

/// The odds of a way that no draw takes, though other inputs might. They are low, as such code
/// need not be the same work in every build: it is often one more version of an unrolled loop.
const UNSEEN: f64 = 1.0 / 256.0;

/// The survey counts as a run of this weight, which only shows where the draws ask nothing of a unit.
const SURVEYED: f64 = 1e-30;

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
    pub heads_loop: bool,
    /// One entry a call site; `None` where the callee is not known or not in the assembly.
    pub calls: Vec<Option<String>>,
}

/// Also whether a loop was cut short.
pub(crate) fn profiles<'a>(
    machine: &mut Machine<'a>,
    functions: &[Surveyed<'a>],
    counts: &Counts,
) -> Result<(Vec<Profile>, bool), Error> {
    let mut walk = Walk::new(machine, functions);
    if ANY_BITS.iter().all(|&draw| walk.draw(draw, 1.0)) {
        SMALL[..2].iter().for_each(|&draw| _ = walk.draw(draw, SMALL_BESIDE_ANY));
    } else {
        walk.forget();
        SMALL.iter().for_each(|&draw| _ = walk.draw(draw, 1.0));
    }
    let profile = |(surveyed, tallies): (&Surveyed, &Vec<Tally>)| {
        let (graph, name) = (&surveyed.program.graph, surveyed.function.name.clone());
        let mut runs = runs(&surveyed.program, tallies);
        if let Some(counts) = counts.get(&name) {
            let uncovered =
                || Error(format!("the block counts of `{name}` do not cover its entry block"));
            runs = counts::measured(graph, &runs, counts).ok_or_else(uncovered)?;
        }
        let callee = |at: &Option<usize>| Some(functions[(*at)?].function.name.clone());
        let blocks =
            graph.blocks.iter().zip(tallies).enumerate().map(|(id, (block, tally))| BlockProfile {
                label: block.label.to_owned(),
                ir_name: block.ir_name.clone(),
                runs: runs[id],
                demand: mean(tally, surveyed.demands[id]),
                heads_loop: graph.heads_loop(id),
                calls: surveyed.callees[id].iter().map(callee).collect(),
            });
        Ok(Profile { blocks: blocks.collect(), name })
    };
    let profiles = functions.iter().zip(&walk.tallies).map(profile);
    Ok((profiles.collect::<Result<_, _>>()?, walk.is_cut_short()))
}

fn mean(tally: &Tally, surveyed: Demand) -> Demand {
    let mut sum = surveyed * SURVEYED;
    sum += tally.demand;
    sum * (tally.runs + SURVEYED).recip()
}

/// For each call. A block that never ran gets a share of what passes the blocks that lead to it.
fn runs(program: &Program, tallies: &[Tally]) -> Vec<f64> {
    let (graph, calls) = (&program.graph, tallies[0].runs.max(f64::MIN_POSITIVE));
    let has_run = |block: BlockId| tallies[block].runs > 0.0;
    let mut runs: Vec<f64> = tallies.iter().map(|own| own.runs / calls).collect();
    // Into the blocks that never ran, as if their loops made one trip.
    let mut flows = vec![0.0; runs.len()];
    flows[0] = 1.0;
    for block in 0..runs.len() {
        let mut onward: Vec<BlockId> =
            graph.successors[block].iter().copied().filter(|&to| to > block).collect();
        if !has_run(block) {
            let loops = graph.loops_around(block).filter(|own| !has_run(own.header)).count();
            runs[block] =
                flows[block] * f64::from(prices::ASSUMED_TRIPS).powi(loops as i32).min(MOST_RUNS);
            if onward.is_empty() {
                onward.extend(graph.innermost[block].and_then(|number| graph.exit(number)));
            }
        }
        for &to in &onward {
            // A loop is left once for each time that it is entered.
            let left = graph.loops_around(block).filter(|own| !own.body.contains(&to)).last();
            let passes =
                left.map_or(runs[block], |own| graph.entries(own.header, &runs).min(runs[block]));
            flows[to] += match program.rare[block] {
                _ if !has_run(block) => flows[block] / onward.len() as f64,
                Some((_, odds)) => odds * passes,
                None => UNSEEN * passes,
            };
        }
    }
    runs
}
