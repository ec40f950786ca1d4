//! What the analysis knows of a private object, and the rewrite needs.

use super::limits;
use super::offsets::{Offsets, Progression};
use super::plan::Index;
use crate::annotation::Pin;
use crate::llvm::{Type, Value};
use std::ops::Range;

/// Allocas whose pointers meet, laid end to end in one space of byte offsets.
pub struct Object {
    pub members: Vec<Member>,
    /// In program order, so a node's sources come first, but for those of a phi.
    pub nodes: Vec<Node>,
    pub accesses: Vec<Access>,
    pub observers: Vec<Observer>,
    pub markers: Vec<Marker>,
    pub pieces: Vec<Piece>,
    pub pin: Option<Pin>,
    pub is_volatile: bool,
    /// The width of the cells that pieces are made of: a dword, or the widest volatile access.
    pub cell_bytes: u32,
}

pub struct Member {
    pub alloca: Value,
    pub bytes: Range<u32>,
}

pub type NodeId = usize;

/// A pointer into the object.
pub struct Node {
    pub pointer: Value,
    pub origin: Origin,
    pub facts: Facts,
}

pub enum Origin {
    Member(usize),
    Step(Step),
    /// A cast, or an intrinsic that gives its argument back.
    Alias(NodeId),
    Freeze(NodeId),
    /// A phi's operands, or a select's two arms.
    Merge(Vec<Source>),
}

/// A GEP.
pub struct Step {
    pub base: NodeId,
    pub constant: i64,
    pub terms: Vec<Term>,
    pub is_flat: bool,
    pub in_bounds: bool,
    /// No index can be negative.
    pub ascends: bool,
}

pub struct Term {
    pub index: Value,
    pub scale: i64,
    /// How many low bits of the index are known, and their value.
    pub low_bits: (u32, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Node(NodeId),
    /// `ptr addrspace(5) null` is address 0, and a flat null is address -1.
    Null {
        address: i64,
    },
    Undefined,
}

/// What holds of a pointer whenever it comes from one of the allocas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub offsets: Offsets,
    /// The first byte and the end of the allocas that it may come from.
    pub within: (u32, u32),
    pub may_be_null: bool,
    /// Its address is then not modelled: a flat null is 0, but stands for the private pointer -1.
    pub may_be_moved_flat_null: bool,
}

/// A load, a store, or one side of a copy or a fill.
pub struct Access {
    pub instruction: Value,
    pub operand: u32,
    pub node: NodeId,
    pub writes: bool,
    /// It, or another access in its block, writes through the same pointer.
    pub is_stored_to: bool,
    /// Its parts, if one comparison or address serves them all. Otherwise 1.
    pub sharers: u32,
    pub extent: Extent,
    /// The offsets at which it can start. `None` if every one is out of bounds.
    pub reach: Option<Progression>,
    /// As [`Offsets::wraps`], at this instruction.
    pub wraps: bool,
    pub index: Index,
    pub parts: Vec<Part>,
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

/// Bytes of an access that lie in one slot, whatever the offset.
#[derive(Clone, Copy)]
pub struct Part {
    /// From the start of the access.
    pub at: u32,
    pub bytes: u32,
    pub piece: usize,
    /// The slots of the piece that it may lie in. Unless `byte` is `None`, one for each offset
    /// in the access's reach.
    pub slots: Progression,
    /// Where in the slot it starts, if that is the same for every offset.
    pub byte: Option<u32>,
}

/// Cells that some access cannot tell apart. Slot `n` is cell `first_cell + n × period`.
pub struct Piece {
    pub first_cell: u32,
    pub period: u32,
    pub slots: u32,
    pub slot_bytes: u32,
    /// The type of its slots, if it holds only pointers. Otherwise they are integers.
    pub pointer: Option<Type>,
    /// Its contents, if each byte only ever receives one constant.
    pub constant: Option<Vec<u32>>,
    pub has_narrow_stores: bool,
}

/// An instruction that looks at an address without using the memory there.
#[derive(Clone, Copy)]
pub enum Observer {
    Compare { instruction: Value, sides: [Source; 2] },
    Integer { instruction: Value, node: NodeId },
}

/// An intrinsic that only says something about the object.
#[derive(Clone, Copy)]
pub enum Marker {
    /// A lifetime starts or ends: the contents of this alloca become undefined.
    Lifetime {
        call: Value,
        alloca: Value,
    },
    ObjectSize(Value),
    Hint(Value),
}

impl Object {
    pub fn bytes(&self) -> u32 {
        self.members.iter().map(|member| member.bytes.len() as u32).sum()
    }

    /// The number of the member at an offset, or before it if the offset is in a gap.
    pub fn member_at(&self, offset: u32) -> usize {
        self.members.partition_point(|member| member.bytes.start <= offset) - 1
    }

    /// The offset of a slot in the object.
    pub fn slot_offset(&self, piece: &Piece, slot: u32) -> u32 {
        (piece.first_cell + slot * piece.period) * self.cell_bytes
    }
}

impl Access {
    pub fn is_long_transfer(&self) -> bool {
        matches!(self.extent, Extent::Bytes(bytes) if bytes > limits::SPLIT_TRANSFER_BYTES)
    }
}

impl Origin {
    pub fn sources(&self) -> Vec<NodeId> {
        match self {
            Origin::Member(_) => Vec::new(),
            Origin::Step(Step { base, .. }) | Origin::Alias(base) | Origin::Freeze(base) => {
                vec![*base]
            }
            Origin::Merge(sources) => sources.iter().filter_map(|source| source.node()).collect(),
        }
    }
}

impl Observer {
    pub fn nodes(&self) -> Vec<NodeId> {
        match self {
            Observer::Compare { sides, .. } => {
                sides.iter().filter_map(|side| side.node()).collect()
            }
            Observer::Integer { node, .. } => vec![*node],
        }
    }
}

impl Source {
    pub fn node(self) -> Option<NodeId> {
        if let Source::Node(node) = self { Some(node) } else { None }
    }
}

/// The memory intrinsics. Their first three arguments are the destination, the source or the
/// byte, and the length; the fourth says whether they are volatile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Fill,
    Copy,
    Move,
}

impl Transfer {
    pub fn of(instruction: Value) -> Option<Transfer> {
        match instruction.intrinsic()? {
            "memset" | "memset.inline" => Some(Transfer::Fill),
            "memcpy" | "memcpy.inline" => Some(Transfer::Copy),
            "memmove" => Some(Transfer::Move),
            _ => None,
        }
    }

    pub fn is_volatile(instruction: Value) -> bool {
        Transfer::of(instruction).is_some() && instruction.operand(3).as_signed() != Some(0)
    }
}
