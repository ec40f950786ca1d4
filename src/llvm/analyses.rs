//! LLVM's analyses of the host's function. Each is computed when it is first asked.
//!
//! They describe the function as it was: ask before any change, or after [`PassContext::forget_analyses`].

use super::shim::{self, Opaque};
use super::{Block, Borrow, PassContext, Value};
use llvm_sys::prelude::LLVMBasicBlockRef;
use std::marker::PhantomData;

/// Inclusive signed bounds of an integer.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

/// A natural loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loop<'ir>(Opaque, Borrow<'ir>);

impl Loop<'_> {
    fn non_null(raw: Opaque) -> Option<Self> {
        (!raw.is_null()).then_some(Loop(raw, PhantomData))
    }

    pub fn contains(self, block: Block) -> bool {
        // SAFETY: the loop and the block are live.
        unsafe { shim::wavelift_loop_contains(self.0, block.0.as_mut_ptr()) }
    }

    pub fn parent(self) -> Option<Self> {
        // SAFETY: the loop is live.
        Loop::non_null(unsafe { shim::wavelift_loop_parent(self.0) })
    }
}

fn is_narrow_integer(value: Value) -> bool {
    value.ty().integer_bits().is_some_and(|bits| bits <= 64)
}

impl PassContext {
    fn own_block(&self, block: Block) -> LLVMBasicBlockRef {
        assert!(block.function() == self.function());
        block.0.as_mut_ptr()
    }

    /// Whether lanes may differ where the value is defined.
    pub fn is_divergent(&self, value: Value) -> bool {
        assert!(self.owns(value));
        // SAFETY: the value is of this function, or of none.
        unsafe { shim::wavelift_is_divergent(&self.raw, value.0) }
    }

    /// Whether lanes may differ where the value is used, as they do after a divergent loop exit.
    pub fn is_divergent_use(&self, user: Value, operand: u32) -> bool {
        assert!(user.is_instruction() && self.owns(user) && operand < user.operand_count());
        // SAFETY: the instruction has this operand.
        unsafe { shim::wavelift_is_divergent_use(&self.raw, user.0, operand) }
    }

    /// False if the types in the source forbid two loads or stores to touch the same bytes.
    pub fn types_may_alias(&self, a: Value, b: Value) -> bool {
        assert!(self.owns(a) && self.owns(b));
        // SAFETY: both are loads or stores.
        !(a.is_simple_access() && b.is_simple_access())
            || unsafe { shim::wavelift_types_may_alias(&self.raw, a.0, b.0) }
    }

    /// Whether `to` lies outside a cycle that holds `from`.
    pub fn leaves_cycle(&self, from: Block, to: Block) -> bool {
        // SAFETY: the blocks are live.
        unsafe { shim::wavelift_leaves_cycle(&self.raw, self.own_block(from), self.own_block(to)) }
    }

    /// What branches and loop counts say about an integer, at an instruction that it dominates.
    pub fn bounds(&self, value: Value, at: Value) -> Bounds {
        if !is_narrow_integer(value) {
            return Bounds { low: i64::MIN, high: i64::MAX };
        }
        assert!(at.is_instruction() && self.owns(at) && self.owns(value));
        // SAFETY: the integer has at most 64 bits, and `at` is an instruction.
        let (a, b) = unsafe {
            (
                shim::wavelift_bounds_by_conditions(&self.raw, value.0, at.0),
                shim::wavelift_bounds_by_evolution(&self.raw, value.0),
            )
        };
        let both = Bounds { low: a.low.max(b.low), high: a.high.min(b.high) };
        // They contradict each other only where `at` never runs.
        if both.low <= both.high { both } else { b }
    }

    /// For an integer of at most 64 bits, or for all those in a vector.
    fn known_bits(&self, value: Value) -> Option<shim::Bits> {
        value.ty().scalar().integer_bits().filter(|&bits| bits <= 64)?;
        // SAFETY: the integers have at most 64 bits.
        Some(unsafe { shim::wavelift_known_bits(&self.raw, value.0) })
    }

    /// How many low bits of an integer are known, up to `most`, and their value.
    pub fn low_bits(&self, value: Value, most: u32) -> (u32, u64) {
        let Some(bits) = value.ty().integer_bits() else { return (0, 0) };
        let Some(known) = self.known_bits(value) else { return (0, 0) };
        // The sign bit also fills the bits above it, so it does not count as a low one.
        let count = (known.zero | known.one).trailing_ones().min(most).min(bits - 1);
        (count, known.one & ((1 << count) - 1))
    }

    /// Whether every bit of an integer is known, though it is not written as a constant.
    pub fn has_known_value(&self, value: Value) -> bool {
        let Some(bits) = value.ty().integer_bits() else { return false };
        self.known_bits(value).is_some_and(|known| (known.zero | known.one).count_ones() == bits)
    }

    /// The bits, with the sign, that are sure to hold an integer, or each one in a vector.
    pub fn signed_width(&self, value: Value) -> u32 {
        assert!(value.ty().scalar().integer_bits().is_some());
        // SAFETY: the value holds integers.
        unsafe { shim::wavelift_signed_width(&self.raw, value.0) }
    }

    /// Whether all higher bits of an integer, or of each one in a vector, are known to be 0.
    pub fn is_below_power_of_two(&self, value: Value, power: u32) -> bool {
        let Some(bits) = value.ty().scalar().integer_bits() else { return false };
        self.known_bits(value).is_some_and(|known| (power..bits).all(|n| known.zero >> n & 1 == 1))
    }

    /// How many low bits of an integer instruction anything reads.
    pub fn demanded_width(&self, instruction: Value) -> u32 {
        assert!(instruction.is_instruction() && self.owns(instruction));
        assert!(instruction.ty().integer_bits().is_some());
        // SAFETY: the value is an integer instruction.
        unsafe { shim::wavelift_demanded_width(&self.raw, instruction.0) }
    }

    pub fn loop_of(&self, block: Block) -> Option<Loop<'_>> {
        // SAFETY: the block is live.
        Loop::non_null(unsafe { shim::wavelift_loop_of(&self.raw, self.own_block(block)) })
    }

    pub fn trip_count(&self, of: Loop) -> Option<u32> {
        // SAFETY: the loop is live.
        Some(unsafe { shim::wavelift_trip_count(&self.raw, of.0) }).filter(|&trips| trips > 0)
    }

    pub fn max_trip_count(&self, of: Loop) -> Option<u32> {
        // SAFETY: the loop is live.
        Some(unsafe { shim::wavelift_max_trip_count(&self.raw, of.0) }).filter(|&trips| trips > 0)
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    pub fn dominator(&self, block: Block) -> Option<Block<'_>> {
        // SAFETY: the block is live.
        Block::non_null(unsafe { shim::wavelift_dominator(&self.raw, self.own_block(block)) })
    }

    /// How often one lane runs a block, on a scale of the function's own.
    pub fn block_frequency(&self, block: Block) -> f64 {
        // SAFETY: the block is live.
        unsafe { shim::wavelift_block_frequency(&self.raw, self.own_block(block)) as f64 }
    }

    /// The same for all the edges from one block to another.
    pub fn edge_frequency(&self, from: Block, to: Block) -> f64 {
        // SAFETY: the blocks are live.
        unsafe {
            shim::wavelift_edge_frequency(&self.raw, self.own_block(from), self.own_block(to))
                as f64
        }
    }
}
