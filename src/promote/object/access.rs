//! The reads and writes of an object, cut into slices.

use super::intrinsic::MemoryIntrinsic;
use super::limits;
use super::pointer::NodeId;
use crate::llvm::{Module, Type, Value};
use wavelift_plan::{Index, PartitionId, StridedInterval};

/// A load, a store, or one side of a copy or a fill.
pub struct Access<'ir> {
    pub instruction: Value<'ir>,
    pub operand: u32,
    pub node: NodeId,
    pub writes: bool,
    /// It, or another access in its block, writes through the same pointer.
    pub is_stored_to: bool,
    /// Its slices, if one comparison or address serves them all. Otherwise 1.
    pub sharers: u32,
    pub extent: Extent,
    /// The offsets at which it can start. `None` if every one is out of bounds.
    pub starts: Option<StridedInterval>,
    /// As [`Offsets::wraps`], at this instruction.
    pub wraps: bool,
    pub index: Index,
    /// Lanes come apart only by taking small steps or not, as the top of a stack does.
    pub drifts: bool,
    /// It drifts, and starts at the low end of its offsets.
    pub is_stack_top: bool,
    pub slices: Vec<Slice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Typed(Type),
    /// A copy or a fill of constant length.
    Bytes(u32),
    /// A copy or a fill of variable length. The access is the body of a loop that moves this
    /// many bytes at a time.
    Granule(u32),
}

impl Extent {
    pub fn bytes(self, module: Module) -> u32 {
        match self {
            Extent::Typed(ty) => module.store_size(ty) as u32,
            Extent::Bytes(bytes) | Extent::Granule(bytes) => bytes,
        }
    }
}

/// Bytes of an access that lie in one slot, whatever the offset.
#[derive(Clone, Copy)]
pub struct Slice {
    /// From the start of the access.
    pub at: u32,
    pub bytes: u32,
    pub partition: PartitionId,
    /// The slots of the partition that it may lie in. Unless `byte` is `None`, one for each offset
    /// at which the access can start.
    pub slots: StridedInterval,
    /// Where in the slot it starts, if that is the same for every offset.
    pub byte: Option<u32>,
}

impl<'ir> Access<'ir> {
    /// Whether its elements are whole dwords, so that none of those is poison only in part.
    pub fn is_in_words(&self, module: Module) -> bool {
        let is_words =
            |ty: Type| !ty.is_aggregate() && module.bit_size(ty.scalar()).is_multiple_of(32);
        matches!(self.extent, Extent::Typed(ty) if is_words(ty))
    }

    /// Whether it writes zeros to bytes that are known before run time.
    pub fn is_fixed_clear(&self) -> bool {
        let is_zero = |value: Value| !value.ty().is_aggregate() && value == value.ty().zero();
        let instruction = self.instruction;
        self.writes
            && self.starts.is_some_and(|starts| starts.count == 1)
            && match self.extent {
                Extent::Typed(_) => {
                    instruction.is_simple_access() && is_zero(instruction.operand(0))
                }
                Extent::Bytes(_) => {
                    MemoryIntrinsic::of(instruction) == Some(MemoryIntrinsic::Fill)
                        && is_zero(instruction.operand(1))
                }
                Extent::Granule(_) => false,
            }
    }

    pub fn is_long_copy(&self) -> bool {
        matches!(self.extent, Extent::Bytes(bytes) if bytes > limits::SPLIT_TRANSFER_BYTES)
    }
}
