//! Finds the blocks that only the deep lanes of a short stack run.
//!
//! Such a stack has its first slots in LDS or registers, and a branch on its top leads to the rest.

use wavelift_model::Tail;

use crate::access::Memory;
use crate::frequency::Frequency;
use crate::graph::{BlockId, Graph};
use crate::lanes::Lanes;
use crate::listing::Instruction;
use crate::masks::Side;

/// Lowers the frequency of each such block to that of its stack's tail.
pub fn weigh(graph: &Graph, lanes: &[Lanes], memory: &Memory, frequencies: &mut [Frequency]) {
    let count = |block: BlockId, test: &dyn Fn(&Instruction) -> bool| {
        graph.blocks[block].instructions.iter().filter(|&it| test(it)).count()
    };
    let in_lds = |block| count(block, &|it| it.is_any(&["ds_"])) > 0;
    let in_scratch = |block| count(block, &|it| memory.scratch.is_reached_by(it)) > 0;
    let selects = |block| count(block, &|it| it.is_any(&["v_cndmask", "v_dual_cndmask"]));
    let sides: Vec<(BlockId, Side)> =
        (0..).zip(lanes).filter_map(|(block, at)| Some((block, at.masks.active()?))).collect();
    for &(block, side) in sides.iter().filter(|(_, side)| side.is_deep) {
        let is_head = |&(head, other): &(BlockId, Side)| {
            other == side.other()
                && !in_scratch(head)
                && (in_lds(head) || in_scratch(block) && selects(head) > 0)
        };
        let slots =
            if in_scratch(block) { memory.scratch_bytes / 4.0 } else { selects(block) as f64 };
        if slots > 0.0 && sides.iter().any(is_head) {
            let (frequency, head) = (&mut frequencies[block], f64::from(side.head));
            let active = memory.rates.wave_size * frequency.lanes * lanes[block].active();
            let tail = Tail::of_stack(head, head + slots, active);
            // A short block loses the branch around it.
            frequency.runs *= if graph.always_follows(block) { 1.0 } else { tail.odds };
            frequency.lanes *= tail.lanes;
        }
    }
}
