//! Finds the blocks that only the deep lanes of a short stack run.
//!
//! Such a stack has its first slots in LDS or registers, and a branch on its top leads to the rest.
//! So this follows the masks that come from comparing a drifting value with a constant.

use std::collections::BTreeMap;

use wavelift_model::Tail;

use crate::access::Memory;
use crate::decode::{EXEC, Operand, Register, VCC};
use crate::frequency::Frequency;
use crate::graph::{BlockId, Graph};
use crate::lanes::Lanes;
use crate::listing::Instruction;
use crate::spread::Spread;

/// The lanes on one side of the end of a stack's head.
#[derive(Clone, Copy, PartialEq)]
struct Side {
    head: u32,
    is_deep: bool,
}

/// The masks that are known to hold such lanes, by their first register.
#[derive(Clone, Default, PartialEq)]
pub struct Masks(BTreeMap<Register, Side>);

/// Lowers the frequency of each such block to that of its stack's tail.
pub fn weigh(graph: &Graph, lanes: &[Lanes], memory: &Memory, frequencies: &mut [Frequency]) {
    let count = |block: BlockId, test: &dyn Fn(&Instruction) -> bool| {
        graph.blocks[block].instructions.iter().filter(|&it| test(it)).count()
    };
    let in_lds = |block| count(block, &|it| it.is_any(&["ds_"])) > 0;
    let in_scratch = |block| count(block, &|it| memory.prices.reaches_scratch(it)) > 0;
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

impl Side {
    fn other(self) -> Side {
        Side { is_deep: !self.is_deep, ..self }
    }
}

impl Masks {
    fn active(&self) -> Option<Side> {
        self.0.get(&EXEC).copied()
    }

    pub fn merge(&mut self, other: &Masks) {
        self.0.retain(|mask, side| other.0.get(mask) == Some(side));
    }

    pub fn run(&mut self, instruction: &Instruction, spread: impl Fn(&str) -> Spread) {
        let is_comparison = instruction.is_any(&["v_cmp"]);
        if self.0.is_empty() && !is_comparison {
            return;
        }
        let operands: Vec<&str> = instruction.operands().collect();
        let mask = |at: usize| Operand::parse(operands.get(at)?).registers().next();
        let side = |at: usize| self.0.get(&mask(at)?).copied();
        let (mut result, mut active) = (None, self.active());
        if instruction.is_any(&["v_cmpx"]) {
            return self.set(Some(EXEC), compared(instruction.mnemonic, &operands, spread));
        } else if is_comparison {
            result = compared(instruction.mnemonic, &operands, spread);
        } else if instruction.is_any(&["s_and_saveexec", "s_andn2_saveexec", "s_and_not1_saveexec"])
        {
            active = side(1);
        } else if instruction.is_any(&["s_or_saveexec"]) {
            // It keeps the first way's lanes, which the next instruction takes out again.
            (result, active) = (active, None);
        } else if instruction.is_any(&["s_xor_b"]) && mask(1) == Some(EXEC) {
            result = active.or(side(2)).map(Side::other);
        } else if instruction.is_any(&["s_cbranch"]) {
            return;
        }
        self.set(Some(EXEC), active);
        self.set(mask(0), result);
        if instruction.mnemonic.contains("_co_") {
            self.set(mask(1).or(Some(VCC)), None);
        }
    }

    fn set(&mut self, mask: Option<Register>, side: Option<Side>) {
        match (mask, side) {
            (Some(mask), Some(side)) => _ = self.0.insert(mask, side),
            (Some(mask), None) => _ = self.0.remove(&mask),
            (None, _) => {}
        }
    }
}

/// The lanes that pass a comparison, if it is an unsigned one of a constant with a drifting value.
fn compared(mnemonic: &str, operands: &[&str], spread: impl Fn(&str) -> Spread) -> Option<Side> {
    let [.., bound, value] = operands else { return None };
    let (Operand::Literal(bound), value) = (Operand::parse(bound), spread(value)) else {
        return None;
    };
    let bound = u32::try_from(bound).ok()?;
    let side = match mnemonic.split('_').nth(2)? {
        "gt" => Side { head: bound, is_deep: false },
        "lt" => Side { head: bound.checked_add(1)?, is_deep: true },
        _ => return None,
    };
    // On a loop's first trip, it is still uniform.
    let drifts = value.is_drift && value.stride == 0;
    (drifts && mnemonic.contains("_u32")).then_some(side)
}
