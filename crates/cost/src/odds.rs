//! LLVM's branch probabilities, from the map of basic blocks that it prints on request. They tell of
//! `__builtin_expect` and of profiles, which the instructions do not. LLVM 19
//! forgets the odds of a divergent branch.

use std::collections::HashMap;

use crate::data;
use crate::listing::{Function, Instruction};

/// What clang needs to print the map.
pub const ODDS_FLAGS: [&str; 6] = [
    "-Xclang",
    "-fbasic-block-address-map",
    "-Xclang",
    "-mllvm",
    "-Xclang",
    "-pgo-analysis-map=br-prob",
];

/// What lld needs.
pub const ODDS_LINK_FLAGS: [&str; 2] =
    ["--lto-basic-block-address-map", "-mllvm=-pgo-analysis-map=br-prob"];

const CERTAIN: f64 = (1u64 << 31) as f64;

/// By the labels of an edge's two blocks.
pub fn of<'a>(function: &Function<'a>) -> HashMap<(&'a str, &'a str), f64> {
    let mut blocks = function.blocks.iter().map(|block| block.label);
    let mut labels: HashMap<u64, &str> = HashMap::new();
    let mut sources = blocks.clone();
    let (mut from, mut to) = (None, None);
    let mut odds = HashMap::new();
    for (directive, comment) in &function.block_map {
        let Some(number) = number(directive) else { continue };
        match *comment {
            "BB id" => labels.extend(blocks.next().map(|label| (number, label))),
            "basic block successor count" => from = sources.next(),
            "successor BB ID" => to = labels.get(&number).copied(),
            "successor branch probability" => {
                odds.extend(from.zip(to).map(|edge| (edge, number as f64 / CERTAIN)))
            }
            _ => {}
        }
    }
    odds
}

/// A ULEB128, which is printed as a number or as the string of its bytes.
fn number(directive: &Instruction) -> Option<u64> {
    let Some(bytes) = data::string(directive.rest) else { return directive.rest.parse().ok() };
    Some(bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}
