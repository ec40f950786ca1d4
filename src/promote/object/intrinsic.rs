//! Copies and fills.

use crate::llvm::Value;

/// The memory intrinsics. Their first three arguments are the destination, the source or the
/// byte, and the length; the fourth says whether they are volatile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryIntrinsic {
    Fill,
    Copy,
    Move,
}

impl MemoryIntrinsic {
    pub fn of(instruction: Value) -> Option<MemoryIntrinsic> {
        match instruction.intrinsic()? {
            "memset" | "memset.inline" => Some(MemoryIntrinsic::Fill),
            "memcpy" | "memcpy.inline" => Some(MemoryIntrinsic::Copy),
            "memmove" => Some(MemoryIntrinsic::Move),
            _ => None,
        }
    }

    pub fn is_volatile(instruction: Value) -> bool {
        MemoryIntrinsic::of(instruction).is_some() && instruction.operand(3).as_signed() != Some(0)
    }
}
