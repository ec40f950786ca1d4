//! Puts numbers in the place of variables, and sees which values and branches they decide.

use crate::llvm::{Block, Opcode, Value, forward_slice};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where a value is used: in a block, or by a phi on one edge out of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Point<'ir> {
    pub block: Block<'ir>,
    pub edge_to: Option<Block<'ir>>,
}

impl<'ir> Point<'ir> {
    pub fn at(instruction: Value<'ir>) -> Self {
        Point { block: instruction.block(), edge_to: None }
    }
}

/// Whether constant operands make it a constant.
pub fn is_foldable(value: Value) -> bool {
    value.is_instruction()
        && (value.is_cast()
            || value.is_binary_operator()
            || matches!(value.opcode(), Opcode::ICmp | Opcode::Select | Opcode::Freeze)
            || matches!(value.intrinsic(), Some("smin" | "smax" | "umin" | "umax")))
}

/// The instructions that are computed from some variables, each after its operands.
pub struct Derived<'ir>(Vec<Value<'ir>>);

impl<'ir> Derived<'ir> {
    pub fn from(variables: &[Value<'ir>], used: Point<'ir>) -> Self {
        let derived = forward_slice(variables.iter().copied(), is_foldable);
        let blocks = used.block.function().reverse_post_order().into_iter();
        let all = blocks.flat_map(Block::instructions);
        Derived(all.filter(|it| derived.contains(it) && !variables.contains(it)).collect())
    }

    pub fn given(&self, numbers: impl IntoIterator<Item = (Value<'ir>, u64)>) -> Known<'ir> {
        let constant = |(it, number): (Value<'ir>, u64)| (it, it.ty().constant(number as i64));
        let mut known: FxHashMap<Value, Value> = numbers.into_iter().map(constant).collect();
        for &instruction in &self.0 {
            let operands: Vec<_> =
                instruction.operands().map(|it| *known.get(&it).unwrap_or(&it)).collect();
            let result =
                instruction.simplified_with(&operands).filter(|it| it.as_unsigned().is_some());
            known.extend(result.map(|result| (instruction, result)));
        }
        Known(known)
    }
}

pub struct Known<'ir>(FxHashMap<Value<'ir>, Value<'ir>>);

impl<'ir> Known<'ir> {
    pub fn number(&self, value: Value<'ir>) -> Option<u64> {
        self.0.get(&value).unwrap_or(&value).as_unsigned()
    }

    /// Whether a path leads from the definition of the only variable to its use. The last one that
    /// a run takes does not define it again, so each branch on the way sees the same number.
    pub fn reaches(&self, variable: Value<'ir>, used: Point<'ir>) -> bool {
        let next = |block: Block<'ir>| match block.terminator().destination(|it| self.number(it)) {
            Some(only) => vec![only],
            None => block.successors().collect(),
        };
        let entry = used.block.function().entry();
        let start = if variable.is_instruction() { variable.block() } else { entry };
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(block) = pending.pop() {
            if block == used.block {
                return used.edge_to.is_none_or(|to| next(block).contains(&to));
            }
            if seen.insert(block) {
                pending.extend(next(block));
            }
        }
        false
    }
}
