//! A function, ready to be run.

use std::collections::HashMap;

use wavelift_model::prices;

use crate::decode::Decoder;
use crate::graph::{BlockId, Graph};
use crate::listing::{Function, Listing};
use crate::scratch::Scratch;
use crate::{odds, trips};

pub struct Program<'a> {
    pub graph: Graph<'a>,
    /// Those whose addresses it takes, by their regions.
    pub symbols: HashMap<u64, String>,
    /// Of each block: its steps that are exit tests of its loop, each with its number in that loop.
    pub tests: Vec<Vec<(usize, usize)>>,
    /// Of each loop: whether an inner one helps to decide its exits.
    pub has_inner_tests: Vec<bool>,
    /// Of each block: the successor that LLVM expects it to go to rarely, with the odds.
    pub rare: Vec<Option<(BlockId, f64)>>,
}

impl<'a> Program<'a> {
    pub fn of(listing: &Listing, function: &'a Function<'a>, decoder: &mut Decoder<'a>) -> Self {
        let graph = Graph::of(function, decoder, &Scratch::of(listing, function));
        let mut tests = vec![Vec::new(); graph.blocks.len()];
        let mut has_inner_tests = Vec::new();
        for number in 0..graph.loops.len() {
            let (own, has_others) = trips::exit_tests(&graph, number);
            has_inner_tests.push(has_others);
            for (index, (block, step)) in own.into_iter().enumerate() {
                tests[block].push((step, index));
            }
        }
        let odds = odds::of(function);
        let rare =
            (0..graph.blocks.len()).map(|block| rare_successor(&graph, block, &odds)).collect();
        Program {
            graph,
            symbols: std::mem::take(&mut decoder.symbols),
            tests,
            has_inner_tests,
            rare,
        }
    }
}

/// A rare exit only says that its loop is long.
fn rare_successor(
    graph: &Graph,
    block: BlockId,
    odds: &HashMap<(&str, &str), f64>,
) -> Option<(BlockId, f64)> {
    let stays =
        |to: &BlockId| graph.innermost[block].is_none_or(|own| graph.loops[own].body.contains(to));
    let successors =
        Some(&graph.successors[block]).filter(|all| all.len() == 2 && all.iter().all(stays))?;
    let edge = |&to: &BlockId| {
        Some((to, *odds.get(&(graph.blocks[block].label, graph.blocks[to].label))?))
    };
    successors.iter().filter_map(edge).find(|edge| edge.1 < prices::RARE)
}
