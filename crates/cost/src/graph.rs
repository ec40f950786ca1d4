//! The control-flow graph of a function and its loops.

use std::collections::{BTreeSet, HashMap};

use crate::decode::{Decoder, Step};
use crate::listing::{Block, Function};
use crate::scratch::Scratch;

/// A block's position in reverse post-order, so an edge to a lower or equal id is a back edge.
pub type BlockId = usize;

pub struct Graph<'a> {
    /// The reachable blocks; the entry is first.
    pub blocks: Vec<&'a Block<'a>>,
    /// What each block does, with a step for every way out of it.
    pub steps: Vec<Vec<Step>>,
    pub successors: Vec<Vec<BlockId>>,
    pub predecessors: Vec<Vec<BlockId>>,
    /// Each before those inside it.
    pub loops: Vec<Loop>,
    /// The number of each block's innermost loop.
    pub innermost: Vec<Option<usize>>,
}

pub struct Loop {
    pub header: BlockId,
    parent: Option<usize>,
    /// The header and all other blocks, those of inner loops too.
    pub body: BTreeSet<BlockId>,
}

impl<'a> Graph<'a> {
    /// Whether the block runs whenever the one before it does.
    pub fn always_follows(&self, block: BlockId) -> bool {
        matches!(self.predecessors[block][..], [only] if self.successors[only].len() == 1)
    }

    pub fn heads_loop(&self, block: BlockId) -> bool {
        self.innermost[block].is_some_and(|number| self.loops[number].header == block)
    }

    /// From the innermost one outwards.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        let parent = |&number: &usize| self.loops[number].parent;
        std::iter::successors(self.innermost[block], parent).map(|number| &self.loops[number])
    }

    /// At most how often a loop is entered, if blocks run so often.
    pub fn entries(&self, header: BlockId, runs: &[f64]) -> f64 {
        self.predecessors[header].iter().filter(|&&own| own < header).map(|&own| runs[own]).sum()
    }

    /// Where the last of a loop's exits leads.
    pub fn exit(&self, number: usize) -> Option<BlockId> {
        let body = &self.loops[number].body;
        body.iter()
            .rev()
            .flat_map(|&block| &self.successors[block])
            .copied()
            .find(|to| !body.contains(to))
    }

    pub fn of(function: &'a Function<'a>, decoder: &mut Decoder<'a>, scratch: &Scratch) -> Self {
        let labels: HashMap<&str, usize> =
            function.blocks.iter().enumerate().map(|(at, block)| (block.label, at)).collect();
        let next = |at: usize| Some(at + 1).filter(|&next| next < function.blocks.len());
        let mut decoded: Vec<Vec<Step>> = (function.blocks.iter().enumerate())
            .map(|(at, block)| decoder.block(block, &labels, next(at), scratch))
            .collect();

        let order = reverse_post_order(&decoded.iter_mut().map(|s| targets(s)).collect::<Vec<_>>());
        let ids: HashMap<usize, BlockId> =
            order.iter().enumerate().map(|(id, &at)| (at, id)).collect();
        let mut steps: Vec<_> = order.iter().map(|&at| std::mem::take(&mut decoded[at])).collect();
        for target in steps.iter_mut().flatten().filter_map(|step| step.action.target()) {
            *target = ids[target];
        }

        let successors: Vec<_> = steps.iter_mut().map(|steps| targets(steps)).collect();
        let mut predecessors = vec![Vec::new(); steps.len()];
        for (block, successors) in successors.iter().enumerate() {
            successors.iter().for_each(|&successor| predecessors[successor].push(block));
        }
        let mut loops: Vec<Loop> =
            (0..steps.len()).filter_map(|id| natural_loop(id, &predecessors)).collect();
        let mut innermost = vec![None; steps.len()];
        for (number, cycle) in loops.iter_mut().enumerate() {
            cycle.parent = innermost[cycle.header];
            cycle.body.iter().for_each(|&block| innermost[block] = Some(number));
        }
        let blocks = order.iter().map(|&at| &function.blocks[at]).collect();
        Self { blocks, steps, successors, predecessors, loops, innermost }
    }
}

fn targets(steps: &mut [Step]) -> Vec<usize> {
    let targets = steps.iter_mut().filter_map(|step| step.action.target().copied());
    targets.collect::<BTreeSet<_>>().into_iter().collect()
}

fn reverse_post_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut path = vec![(0, successors[0].iter().rev())];
    while let Some((block, remaining)) = path.last_mut() {
        if let Some(&next) = remaining.find(|&&next| !seen[next]) {
            seen[next] = true;
            path.push((next, successors[next].iter().rev()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

/// The blocks that reach a back edge to `header`. Stopping at earlier blocks keeps a cycle with
/// two entries from swallowing the code before it.
fn natural_loop(header: BlockId, predecessors: &[Vec<BlockId>]) -> Option<Loop> {
    let later = |block: BlockId| predecessors[block].iter().copied().filter(move |&p| p >= header);
    let mut pending: Vec<BlockId> = later(header).collect();
    if pending.is_empty() {
        return None;
    }
    let mut body = BTreeSet::from([header]);
    while let Some(block) = pending.pop() {
        if body.insert(block) {
            pending.extend(later(block));
        }
    }
    Some(Loop { header, parent: None, body })
}
