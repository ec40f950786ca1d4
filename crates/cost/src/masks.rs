//! Follows the masks of lanes that come from comparing a drifting value with a constant.

use std::collections::BTreeMap;

use crate::decode::{EXEC, Operand, Register, VCC};
use crate::listing::Instruction;
use crate::spread::Spread;

/// The lanes on one side of the end of a stack's head.
#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub head: u32,
    pub is_deep: bool,
}

/// The masks that are known to hold such lanes, by their first register.
#[derive(Clone, Default, PartialEq)]
pub struct Masks(BTreeMap<Register, Side>);

impl Side {
    pub fn other(self) -> Side {
        Side { is_deep: !self.is_deep, ..self }
    }
}

impl Masks {
    pub fn active(&self) -> Option<Side> {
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
        let (is, active) = (|prefixes| instruction.is_any(prefixes), self.active());
        // What it leaves in its first operand, and in EXEC.
        let (result, active) = match () {
            _ if is(&["s_cbranch"]) => return,
            _ if is(&["v_cmpx"]) => {
                return self.set(Some(EXEC), compared(instruction.mnemonic, &operands, spread));
            }
            _ if is_comparison => (compared(instruction.mnemonic, &operands, spread), active),
            _ if is(&["s_and_saveexec", "s_andn2_saveexec", "s_and_not1_saveexec"]) => {
                (None, side(1))
            }
            // It keeps the first way's lanes, which the next instruction takes out again.
            _ if is(&["s_or_saveexec"]) => (active, None),
            _ if is(&["s_xor_b"]) && mask(1) == Some(EXEC) => {
                (active.or(side(2)).map(Side::other), active)
            }
            _ => (None, active),
        };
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
