//! The reachable instructions in one line, so that a live range is a span of positions.

use crate::llvm::{Block, Function, Value};
use rustc_hash::FxHashMap;
use wavelift_plan::Span;

pub struct Order<'ir> {
    /// In reverse post-order: a definition comes before its uses, but for those in phis.
    pub blocks: Vec<Block<'ir>>,
    pub instructions: Vec<Value<'ir>>,
    positions: FxHashMap<Value<'ir>, u32>,
    spans: FxHashMap<Block<'ir>, Span>,
    predecessors: FxHashMap<Block<'ir>, Vec<Block<'ir>>>,
    /// The disjoint spans that back edges cover. Control that leaves one never comes back.
    cycles: Vec<Span>,
}

impl<'ir> Order<'ir> {
    pub fn of(function: Function<'ir>) -> Order<'ir> {
        let blocks = function.reverse_post_order();
        let mut instructions = Vec::new();
        let mut spans = FxHashMap::default();
        for &block in &blocks {
            let first = instructions.len() as u32;
            instructions.extend(block.instructions());
            spans.insert(block, Span { first, last: instructions.len() as u32 - 1 });
        }
        let mut predecessors: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        let mut cycles: Vec<Span> = Vec::new();
        for &block in &blocks {
            for successor in block.successors() {
                predecessors.entry(successor).or_default().push(block);
                let mut cycle = Span { first: spans[&successor].first, last: spans[&block].last };
                if cycle.first <= cycle.last {
                    while let Some(earlier) = cycles.pop_if(|earlier| earlier.last >= cycle.first) {
                        cycle = cycle.hull(earlier);
                    }
                    cycles.push(cycle);
                }
            }
        }
        let positions = instructions.iter().copied().zip(0..).collect();
        Order { blocks, instructions, positions, spans, predecessors, cycles }
    }

    /// `None` for anything but a reachable instruction.
    pub fn position(&self, value: Value) -> Option<u32> {
        self.positions.get(&value).copied()
    }

    /// `None` for an unreachable block.
    pub fn span(&self, block: Block) -> Option<Span> {
        self.spans.get(&block).copied()
    }

    pub fn predecessors(&self, block: Block<'ir>) -> &[Block<'ir>] {
        self.predecessors.get(&block).map_or(&[], Vec::as_slice)
    }

    pub fn cycles(&self) -> &[Span] {
        &self.cycles
    }

    /// A span that holds every path between two positions of `span`.
    pub fn closed(&self, span: Span) -> Span {
        [span.first, span.last].into_iter().fold(span, |closed, end| {
            let cycle = self.cycles.get(self.cycles.partition_point(|cycle| cycle.last < end));
            cycle.filter(|cycle| cycle.first <= end).map_or(closed, |&cycle| closed.hull(cycle))
        })
    }
}
