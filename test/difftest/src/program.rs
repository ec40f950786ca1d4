//! The interpreter's form of a module.
//!
//! Every IR value is a list of slots of at most 64 bits: one for each element of a vector or an
//! aggregate, several for a wide integer, and two for a pointer (address and anchor). What only
//! moves elements about is settled during lowering and costs nothing at run time.

use std::collections::{HashMap, HashSet};

use crate::address::{Extent, Home, Space};
use crate::arith::{Flags, Format, IntOp, Scalar};
use crate::memory::Bytes;
use crate::value::Column;
use crate::{Fault, FaultKind};

pub struct Program {
    pub functions: Vec<Function>,
    pub constants: Vec<Column>,
    pub globals: HashMap<Home, Global>,
    /// Code object 5 moved the work-group's size into the implicit arguments.
    pub has_v5_implicit_arguments: bool,
    pub is_for_mesa: bool,
}

impl Program {
    pub fn kernel(&self, name: &str) -> Result<(usize, &Function, &Kernel), Fault> {
        let mut named = self.functions.iter().enumerate().filter(|(_, f)| f.name == name);
        named
            .find_map(|(index, function)| Some((index, function, function.kernel.as_ref()?)))
            .ok_or_else(|| FaultKind::BadLaunch.because(format!("there is no kernel @{name}")))
    }

    /// A function and all that it may call.
    pub fn reachable_from(&self, root: usize) -> impl Iterator<Item = (usize, &Function)> {
        let (mut seen, mut rest) = (HashSet::from([root]), vec![root]);
        std::iter::from_fn(move || {
            let index = rest.pop()?;
            let function = &self.functions[index];
            let ops = function.blocks.iter().flat_map(|block| &block.ops);
            rest.extend(ops.filter_map(|(op, _)| match *op {
                Op::Call { callee, .. } if seen.insert(callee) => Some(callee),
                _ => None,
            }));
            Some((index, function))
        })
    }
}

pub struct Global {
    pub name: String,
    pub extent: Extent,
    pub contents: Contents,
    pub is_read_only: bool,
    /// The host can see it, so it is part of the result.
    pub is_exported: bool,
}

pub enum Contents {
    Undef,
    Zero,
    /// Left to the host: zero, or made up when the inputs are synthetic.
    HostProvided,
    Bytes(Bytes),
    Unsupported(String),
}

/// A register of the current frame, or a constant of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Register(Register),
    Constant(u32),
}

/// A result is always numbered above its operands.
pub type Register = u32;

pub struct Function {
    pub name: String,
    pub kernel: Option<Kernel>,
    pub parameters: Vec<Parameter>,
    /// The inputs that an `amdgpu-no-*` attribute disclaims.
    pub disclaimed: Vec<Input>,
    pub registers: u32,
    /// In the order that makes lanes reconverge; the entry is first.
    pub blocks: Vec<Block>,
    /// The IR's blocks, in the IR's order.
    pub block_names: Vec<String>,
}

pub struct Kernel {
    pub wave_size: u32,
    pub required_shape: Option<[u32; 3]>,
    pub work_items: std::ops::RangeInclusive<u32>,
    /// No group may be cut short by the edge of the grid.
    pub has_whole_groups: bool,
}

pub struct Parameter {
    pub registers: std::ops::Range<Register>,
    /// For a kernel, where each register's value lies in the argument.
    pub fields: Vec<Field>,
    /// The size and fields of a `byref` object.
    pub by_reference: Option<(u64, Vec<Field>)>,
}

pub struct Block {
    /// The index into `block_names`; none for the place where lanes wait for a loop's next trip.
    pub source: Option<usize>,
    pub instructions: u64,
    pub rewritten_instructions: u64,
    /// Each with the position in the IR block of the instruction that it came from.
    pub ops: Vec<(Op, u32)>,
    pub exit: Exit,
}

pub enum Exit {
    Jump(Edge),
    /// Also a conditional branch.
    Switch {
        selector: Slot,
        cases: Vec<(u64, Edge)>,
        default: Edge,
    },
    Return(Vec<Slot>),
    Fail(Fault),
}

pub struct Edge {
    pub target: usize,
    /// The target's phis, as copies that may be made one after another.
    pub copies: Vec<(Register, Slot)>,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub address: Slot,
    pub anchor: Slot,
    pub space: Space,
}

/// What one slot of a value in memory is for. Synthetic memory is made up to suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Integer,
    /// An integer in an array, which is more often data than a count.
    Element,
    /// An integer that is looked up in a buffer of nothing else: data, an index or a bitmap.
    Entry,
    /// An integer that is passed to the kernel.
    Argument,
    Float(Format),
    Pointer(Space),
}

/// Where one slot of a value lies in memory.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: u64,
    pub width: u32,
    pub meaning: Meaning,
}

impl Field {
    pub const fn bytes(&self) -> usize {
        self.width.div_ceil(8) as usize
    }
}

#[derive(Clone, Copy)]
pub struct Access {
    pub pointer: Pointer,
    pub alignment: u64,
    pub is_volatile: bool,
}

/// `width` bits of `source` from bit `from`, placed at bit `to`. Even no bits pass on poison.
#[derive(Clone, Copy)]
pub struct BitRange {
    pub source: Slot,
    pub from: u32,
    pub width: u32,
    pub to: u32,
}

/// One index of a `getelementptr`.
#[derive(Clone, Copy)]
pub struct Stride {
    pub index: Slot,
    pub width: u32,
    pub bytes: i64,
}

#[derive(Clone, Copy)]
pub enum Update {
    Exchange,
    CompareExchange { expected: Slot },
    Apply(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    WorkItemId(usize),
    WorkGroupId(usize),
    WorkGroupSize(usize),
    DispatchPacket,
    ImplicitArguments,
    Lane,
    WaveSize,
}

impl Input {
    /// The attribute by which a function says that it does not read this input.
    pub fn disclaimer(self) -> Option<&'static str> {
        let items =
            ["amdgpu-no-workitem-id-x", "amdgpu-no-workitem-id-y", "amdgpu-no-workitem-id-z"];
        let groups =
            ["amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z"];
        match self {
            Self::WorkItemId(axis) => Some(items[axis]),
            Self::WorkGroupId(axis) => Some(groups[axis]),
            Self::DispatchPacket => Some("amdgpu-no-dispatch-ptr"),
            Self::ImplicitArguments => Some("amdgpu-no-implicitarg-ptr"),
            Self::WorkGroupSize(_) | Self::Lane | Self::WaveSize => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum CrossLane {
    Ballot,
    ReadFirstLane,
    /// A lane that is not active holds `inactive`.
    ReadLane {
        lane: Slot,
        inactive: Option<Slot>,
    },
    WriteLane {
        lane: Slot,
        others: Slot,
    },
    SwapHalves,
    Shuffle {
        lane: Slot,
    },
    BackwardPermute {
        byte_address: Slot,
    },
    Reduce(Scalar),
    Dpp {
        old: Slot,
        control: u64,
        row_mask: u64,
        bank_mask: u64,
        zero_if_invalid: bool,
    },
}

/// A result of several slots takes consecutive registers, from `result` on.
pub enum Op {
    Scalar {
        result: Register,
        scalar: Scalar,
        operands: [Slot; 3],
    },
    Wide {
        result: Register,
        op: IntOp,
        width: u32,
        flags: Flags,
        operands: Vec<Vec<Slot>>,
    },
    Pack {
        result: Register,
        parts: Vec<BitRange>,
    },
    Freeze {
        result: Register,
        source: Slot,
        width: u32,
    },
    Extract {
        result: Register,
        vector: Vec<Slot>,
        element_slots: usize,
        index: Slot,
    },
    Insert {
        result: Register,
        vector: Vec<Slot>,
        element: Vec<Slot>,
        index: Slot,
        /// A select may discard it, so LLVM may have lifted it out of the branch that guards it.
        is_speculated: bool,
    },
    Offset {
        result: Register,
        base: Pointer,
        strides: Vec<Stride>,
        flags: Flags,
    },
    Allocate {
        result: Register,
        bytes: u64,
        count: Slot,
        alignment: u64,
        is_live: bool,
    },
    Lifetime {
        object: Pointer,
        starts: bool,
    },
    ObjectSize {
        result: Register,
        pointer: Pointer,
        width: u32,
        if_unknown: u64,
    },
    Load {
        result: Register,
        access: Access,
        bytes: u64,
        fields: Vec<Field>,
        noundef: bool,
    },
    Store {
        access: Access,
        bytes: u64,
        fields: Vec<(Field, Slot)>,
    },
    Atomic {
        result: Register,
        access: Access,
        field: Field,
        update: Update,
        operand: Slot,
        commutes: bool,
    },
    Copy {
        to: Access,
        from: Access,
        bytes: Slot,
        may_overlap: bool,
        layout: Vec<Field>,
    },
    Fill {
        to: Access,
        byte: Slot,
        bytes: Slot,
    },
    Input {
        result: Register,
        input: Input,
    },
    CrossLane {
        result: Register,
        op: CrossLane,
        source: Slot,
        width: u32,
    },
    Call {
        result: Register,
        callee: usize,
        arguments: Vec<Slot>,
    },
    Barrier,
    /// Undefined behaviour unless the condition holds.
    Require {
        condition: Slot,
        what: &'static str,
    },
    Fail(Fault),
}
