//! What the planner is told: plain data, with no reference to the IR.

use crate::interval::{Span, StridedInterval};
use index_vec::{IndexVec, define_index_type};
use wavelift_model::timing::Demand;
use wavelift_model::{Bytes, Goal, Registers, Target};

define_index_type! { pub struct ObjectId = u32; }
define_index_type! {
    /// Within its object.
    pub struct PartitionId = u32;
}
define_index_type! {
    /// Within its partition.
    pub struct UseId = u32;
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub goal: Goal,
    pub target: Target,
    pub is_entry_point: bool,
    /// Its work-groups wait for each other, so as many must fit as under stock LLVM.
    pub keeps_waves: bool,
    pub objects: IndexVec<ObjectId, Object>,
    /// The vector registers in use at each position, before any promotion.
    pub pressure: Vec<Registers>,
    /// The LDS that a work-group is known to take already.
    pub lds_taken: Bytes,
    /// `None` if the function can have no LDS from us.
    pub lds: Option<LdsUse>,
    pub allows_tables: bool,
    /// The bytes of the function's other objects, which stay in scratch.
    pub other_scratch: Bytes,
    /// What a wave asks of the units, but for the accesses to these objects.
    pub other_demand: Demand,
    /// The instructions that promotion may add.
    pub growth: f64,
    /// The user's limit on what goes to registers, in all.
    pub register_limit: Bytes,
}

#[derive(Clone, Copy, Debug)]
pub struct LdsUse {
    /// The instructions that find a lane's place.
    pub setup_cost: f64,
    /// It is only for what [`Object::needs_lds`].
    pub is_last_resort: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub partitions: IndexVec<PartitionId, Partition>,
    pub bytes: Bytes,
    pub pin: Option<Pin>,
    pub is_volatile: bool,
    /// Its partitions leave scratch all together or not at all.
    pub is_indivisible: bool,
    pub allows_registers: bool,
    /// The tail of a partition can have an alloca of its own, which lives just as the object does.
    pub allows_tails: bool,
    /// It is small, and is accessed in a block that has too many accesses for LDS.
    pub is_crowded: bool,
    /// If stock LLVM would take it out of scratch, so must we.
    pub stock_home: Option<StockHome>,
}

/// The home that the source asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pin {
    Registers,
    Lds,
    Constant,
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StockHome {
    /// As one vector, with elements of this size.
    Registers {
        element: Bytes,
    },
    Lds,
}

/// Slots of an object that some access cannot tell apart, and what is asked of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    pub slots: u32,
    pub slot_bytes: Bytes,
    pub live: Span,
    pub uses: IndexVec<UseId, Use>,
    pub is_constant: bool,
    /// Its slots are of a type that neither a vector nor LDS can hold.
    pub needs_scalars: bool,
    /// Its slots may hold addresses in scratch, which the back end cannot always put in a vector.
    pub holds_frame_addresses: bool,
}

/// The slices of accesses to a partition that have one pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    pub pattern: Pattern,
    pub sites: u32,
    pub runs: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// Those of which it touches one.
    pub slots: StridedInterval,
    pub index: Index,
    /// A divergent index starts alike in all lanes, and moves by small steps.
    pub drifts: bool,
    /// It drifts from the first slots, which are therefore the hot ones.
    pub is_stack_top: bool,
    pub width: Width,
    pub writes: bool,
    /// A store to the same place is at hand, if this is not one itself.
    pub is_stored_to: bool,
    /// The slices that share its comparisons and its address, itself among them.
    pub sharers: u32,
    /// The slices like it that one dword of the original access holds, if that is unaligned.
    pub slices_per_dword: u32,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Index {
    Constant,
    Uniform,
    Divergent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Slot,
    /// Some bytes of a slot, the same in each.
    FixedBytes,
    /// Some bytes of a slot, which the offset chooses.
    MovingBytes,
}

impl Pin {
    pub const ALL: [Pin; 4] = [Pin::Registers, Pin::Lds, Pin::Constant, Pin::Scratch];

    pub fn name(self) -> &'static str {
        match self {
            Pin::Registers => "registers",
            Pin::Lds => "lds",
            Pin::Constant => "constant",
            Pin::Scratch => "scratch",
        }
    }
}

impl Object {
    pub fn needs_lds(&self) -> bool {
        self.pin == Some(Pin::Lds) || self.stock_home == Some(StockHome::Lds)
    }

    /// Whether a pin asks for a home that has a budget.
    pub fn is_pinned(&self) -> bool {
        matches!(self.pin, Some(Pin::Registers | Pin::Lds))
    }
}

impl Partition {
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.uses.iter().map(|used| &used.pattern)
    }

    pub fn is_read(&self) -> bool {
        self.patterns().any(|pattern| !pattern.writes)
    }

    pub fn is_written(&self) -> bool {
        self.patterns().any(|pattern| pattern.writes)
    }

    /// The hardest kind of index among its uses.
    pub fn index(&self) -> Index {
        self.patterns().map(|pattern| pattern.index).max().unwrap_or(Index::Constant)
    }

    pub fn bytes(&self) -> Bytes {
        self.slot_bytes * self.slots
    }
}

impl Problem {
    pub fn peak_pressure(&self) -> Registers {
        self.pressure.iter().copied().max().unwrap_or_default()
    }

    pub fn has_refused_objects(&self) -> bool {
        self.other_scratch > Bytes::ZERO
    }

    /// Whether a plan for one is a plan for the other, budgets apart.
    pub fn has_objects_of(&self, other: &Problem) -> bool {
        self.objects.iter().map(|o| &o.partitions).eq(other.objects.iter().map(|o| &o.partitions))
    }

    /// What stock LLVM takes of LDS for each lane. It costs no wave against stock.
    pub fn lds_by_stock(&self) -> Bytes {
        let in_lds = self.objects.iter().filter(|object| object.stock_home == Some(StockHome::Lds));
        in_lds.map(|object| object.bytes).sum()
    }

    /// Whether scratch is no option for the object, whatever the other homes cost.
    pub fn must_move(&self, object: &Object) -> bool {
        self.goal == Goal::NoScratch || object.stock_home.is_some() || object.is_pinned()
    }
}
