//! The pointers into an object, as a graph of where each comes from.

use super::offsets::Offsets;
use crate::llvm::Value;

index_vec::define_index_type! { pub struct NodeId = u32; }

/// A pointer into the object.
pub struct Node<'ir> {
    pub pointer: Value<'ir>,
    pub origin: Origin<'ir>,
    pub facts: Facts,
}

pub enum Origin<'ir> {
    Member(usize),
    Step(Step<'ir>),
    /// A cast, or an intrinsic that gives its argument back.
    Alias(NodeId),
    Freeze(NodeId),
    /// A phi's operands, a select's two arms, or all that a cell is given.
    Merge(Vec<Source>),
    /// An `inttoptr` of an address in any member.
    Integer,
}

/// A GEP.
pub struct Step<'ir> {
    pub base: NodeId,
    pub constant: i64,
    pub terms: Vec<Term<'ir>>,
    pub is_flat: bool,
    pub in_bounds: bool,
    /// No index can be negative.
    pub ascends: bool,
}

pub struct Term<'ir> {
    pub index: Value<'ir>,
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
    /// A pointer of unknown origin. No [`Object`](super::Object) has one.
    Foreign,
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

/// A pointer into the object that a call is given.
#[derive(Clone, Copy)]
pub struct Argument<'ir> {
    pub call: Value<'ir>,
    pub operand: u32,
    pub facts: Facts,
}

/// An instruction that looks at an address without using the memory there.
#[derive(Clone, Copy)]
pub enum Observer<'ir> {
    Compare { instruction: Value<'ir>, sides: [Source; 2] },
    Integer { instruction: Value<'ir>, node: NodeId },
}

impl<'ir> Origin<'ir> {
    pub fn sources(&self) -> Vec<NodeId> {
        match self {
            Origin::Member(_) | Origin::Integer => Vec::new(),
            Origin::Step(Step { base, .. }) | Origin::Alias(base) | Origin::Freeze(base) => {
                vec![*base]
            }
            Origin::Merge(sources) => sources.iter().filter_map(|source| source.node()).collect(),
        }
    }
}

impl<'ir> Observer<'ir> {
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
