//! What the analysis knows of a private object, and the rewrite needs.

mod access;
mod cell;
mod intrinsic;
pub mod layout;
pub mod limits;
pub mod offsets;
mod pointer;
mod refusal;

pub use access::{Access, Extent, Slice};
pub use cell::Cell;
pub use intrinsic::MemoryIntrinsic;
pub use pointer::{Argument, Facts, Node, NodeId, Observer, Origin, Source, Step, Term};
pub use refusal::{Reason, Refusal};

use crate::llvm::{Type, Value};
use index_vec::IndexVec;
use std::ops::Range;
use wavelift_plan::{PartitionId, Pin};

/// Allocas whose pointers meet, laid end to end in one space of byte offsets.
pub struct Object<'ir> {
    pub members: Vec<Member<'ir>>,
    /// In program order, so a node's sources come first, but for those of a phi.
    pub nodes: IndexVec<NodeId, Node<'ir>>,
    pub accesses: Vec<Access<'ir>>,
    /// Empty, but in a survey across calls.
    pub arguments: Vec<Argument<'ir>>,
    pub observers: Vec<Observer<'ir>>,
    /// Something looks at the low bits of an address in it.
    pub tests_alignment: bool,
    pub markers: Vec<Marker<'ir>>,
    pub partitions: IndexVec<PartitionId, Partition<'ir>>,
    pub pin: Option<Pin>,
    pub is_volatile: bool,
    /// The width of the cells that partitions are made of: a dword, or the widest volatile access.
    pub cell_bytes: u32,
}

pub struct Member<'ir> {
    pub alloca: Value<'ir>,
    pub bytes: Range<u32>,
}

/// Cells that some access cannot tell apart. Slot `n` is cell `first_cell + n × period`.
pub struct Partition<'ir> {
    pub first_cell: u32,
    pub period: u32,
    pub slots: u32,
    pub slot_bytes: u32,
    /// The type of its slots, if it holds only pointers. Otherwise they are integers.
    pub pointer: Option<Type>,
    /// The contents of its slots, if each byte only ever receives one constant.
    pub constant: Option<Vec<Value<'ir>>>,
    pub has_narrow_stores: bool,
}

/// An intrinsic that only says something about the object.
#[derive(Clone, Copy)]
pub enum Marker<'ir> {
    /// A lifetime starts or ends: the contents of this alloca become undefined.
    Lifetime {
        call: Value<'ir>,
        alloca: Value<'ir>,
    },
    ObjectSize(Value<'ir>),
    Hint(Value<'ir>),
}

impl<'ir> Object<'ir> {
    pub fn bytes(&self) -> u32 {
        self.members.iter().map(|member| member.bytes.len() as u32).sum()
    }

    /// Whether a pointer into it is made from an integer, which is right only for a made-up address.
    pub fn has_pointers_from_integers(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.origin, Origin::Integer))
    }

    pub fn is_asked_its_size(&self) -> bool {
        self.markers.iter().any(|marker| matches!(marker, Marker::ObjectSize(_)))
    }

    /// Whether a long copy or fill would become one instruction a word, if some of it stayed in
    /// scratch. A fill stays one fill for each stretch that does.
    pub fn is_bound_by_a_copy(&self) -> bool {
        let is_in_stretches = |access: &Access| {
            MemoryIntrinsic::of(access.instruction) == Some(MemoryIntrinsic::Fill)
                && access.slices.iter().all(|slice| self.partitions[slice.partition].period == 1)
        };
        self.accesses.iter().any(|access| access.is_long_copy() && !is_in_stretches(access))
    }

    /// The number of the member at an offset, or before it if the offset is in a gap.
    pub fn member_at(&self, offset: u32) -> usize {
        self.members.partition_point(|member| member.bytes.start <= offset) - 1
    }

    /// The offset of a slot in the object.
    pub fn slot_offset(&self, partition: &Partition, slot: u32) -> u32 {
        (partition.first_cell + slot * partition.period) * self.cell_bytes
    }
}
