//! What the planner is told: plain data, with no reference to the IR.

use crate::annotation::Pin;
use crate::options::Goal;
use crate::promote::offsets::Progression;
use crate::target::Target;

#[derive(Clone)]
pub struct Problem {
    pub goal: Goal,
    pub target: Target,
    pub is_entry_point: bool,
    pub objects: Vec<Candidate>,
    /// The vector registers in use at each position, before any promotion.
    pub pressure: Vec<u32>,
    /// The bytes of LDS that a work-group is known to take already.
    pub lds_taken: u32,
    /// `None` if the function can have no LDS from us.
    pub lds: Option<LdsUse>,
    pub allows_tables: bool,
    /// The function has objects besides the candidates, so no plan can free it of scratch.
    pub has_refused_objects: bool,
    /// The estimated cost of all but the accesses to the candidates.
    pub other_cost: f64,
    /// The instructions that promotion may add.
    pub growth: f64,
    /// The user's limit on the bytes that go to registers, in all.
    pub register_bytes: u32,
}

#[derive(Clone, Copy)]
pub struct LdsUse {
    pub lanes: u32,
    /// The instructions that find a lane's place.
    pub setup_cost: f64,
    /// It is only for what [`Candidate::needs_lds`].
    pub is_last_resort: bool,
}

#[derive(Clone, Default)]
pub struct Candidate {
    pub pieces: Vec<Demand>,
    pub bytes: u32,
    pub pin: Option<Pin>,
    pub is_volatile: bool,
    /// Its pieces leave scratch all together or not at all.
    pub is_indivisible: bool,
    pub allows_registers: bool,
    /// It is small, and is accessed in a block that has too many accesses for LDS.
    pub is_crowded: bool,
    /// If stock LLVM would take it out of scratch, so must we.
    pub stock_home: Option<StockHome>,
    /// The object is of a kind for which that prediction does not err.
    pub is_stock_sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StockHome {
    Registers,
    Lds,
}

/// A piece, and what is asked of it.
#[derive(Clone)]
pub struct Demand {
    pub slots: u32,
    pub slot_bytes: u32,
    pub live: Span,
    pub uses: Vec<Use>,
    pub is_constant: bool,
    /// Its slots are of a type that neither a vector nor an LDS row can hold.
    pub needs_scalars: bool,
}

/// The accesses to a piece that have one pattern.
#[derive(Clone, Copy)]
pub struct Use {
    pub pattern: Pattern,
    pub sites: u32,
    pub runs: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub slots: Progression,
    pub index: Index,
    pub width: Width,
    pub writes: bool,
    /// A store to the same place is at hand, if this is not one itself.
    pub is_stored_to: bool,
    /// The accesses to other pieces that share its comparisons and its address, and itself.
    pub sharers: u32,
    /// The parts like it that one dword of the original access holds, if that is unaligned.
    pub parts_per_dword: u32,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Index {
    Constant,
    Uniform,
    Divergent,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Width {
    Slot,
    FixedBytes,
    MovingBytes,
}

/// Positions in the function, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    pub fn at(position: u32) -> Span {
        Span { first: position, last: position }
    }

    pub fn hull(self, other: Span) -> Span {
        Span { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

impl Candidate {
    pub fn needs_lds(&self) -> bool {
        self.pin == Some(Pin::Lds) || self.stock_home == Some(StockHome::Lds)
    }
}

impl Demand {
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.uses.iter().map(|used| &used.pattern)
    }

    pub fn is_read(&self) -> bool {
        self.patterns().any(|pattern| !pattern.writes)
    }

    pub fn is_written(&self) -> bool {
        self.patterns().any(|pattern| pattern.writes)
    }

    /// The hardest kind of index among its accesses.
    pub fn index(&self) -> Index {
        self.patterns().map(|pattern| pattern.index).max().unwrap_or(Index::Constant)
    }

    pub fn bytes(&self) -> u32 {
        self.slots * self.slot_bytes
    }
}

impl Problem {
    pub fn peak_pressure(&self) -> u32 {
        self.pressure.iter().copied().max().unwrap_or(0)
    }
}
