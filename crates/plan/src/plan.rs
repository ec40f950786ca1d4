//! What the planner answers.

use crate::problem::{ObjectId, PartitionId, Problem, UseId};
use index_vec::IndexVec;
use std::ops::Range;
use wavelift_model::timing::Cycles;
use wavelift_model::{Bytes, Registers, Waves};

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub objects: IndexVec<ObjectId, ObjectPlan>,
    /// The occupancy whose budgets it keeps.
    pub waves: Waves,
    /// The estimated peak of live vector registers.
    pub pressure: Registers,
    /// The forecast of its time, over that of stock LLVM's choice.
    pub ratio: Cycles,
    /// The reported scenario's, as a mean over the sizes of launch.
    pub mean_ratio: f64,
    pub outlook: Outlook,
}

/// Whether a plan is better than stock LLVM's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    NoGain,
    /// Only a trial could show it.
    Possible,
    /// By the forecast, but within its error.
    Likely,
    /// By far more than that error.
    Sure,
    /// It frees the kernel of scratch, and adds neither registers nor work.
    Harmless,
    /// A pin or the goal asks for it, whatever it costs.
    Required,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectPlan {
    pub partitions: IndexVec<PartitionId, Placement>,
    /// Why some of it stays in scratch.
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub home: Home,
    pub lowerings: IndexVec<UseId, Lowering>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Scratch,
    /// Never read, or never written: no access to it has any effect.
    Unused,
    /// Constant, and read by so few slots at a time that the code can hold the values.
    Immediates,
    /// Constant, in a global.
    Table,
    /// Rising, and together all its slots.
    Segments(Vec<Segment>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub slots: Range<u32>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalars,
    Vector {
        elements: u32,
    },
    /// A row holds one slot of every lane. Rows are numbered apart for each width of slot.
    Lds {
        first_row: u32,
    },
    /// The cold tail of a stack, in an alloca of its own. It follows one head.
    Scratch,
}

/// The code that a use becomes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// It stays an access to scratch.
    Scratch,
    /// A read gives undefined bytes, and a write does nothing.
    Dropped,
    /// Selects between the constants that it may read.
    Immediates(Selection),
    TableLoad,
    /// One LDS instruction, as wide as the slice, in the segment with this number.
    Lds {
        segment: usize,
    },
    /// One access to the tail in scratch, as wide as the slice.
    Tail,
    /// A 64-bit shift finds its bytes in two scalars of the segment with this number.
    PairShift {
        segment: usize,
    },
    /// It visits each segment that may hold its slot, in rising order. A narrower slice is cut out
    /// of the slot, or merged into it.
    Slots(Vec<Visit>),
    /// A branch leads to the first visit, or else to the others. So a wave whose lanes are all in
    /// the head does not pay for the tail. A way that lies in memory is one instruction.
    Branch(Vec<Visit>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Visit {
    pub segment: usize,
    /// Which of the pattern's slots lie there.
    pub ordinals: Range<u32>,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// At an address that is clamped into the segment.
    Lds,
    /// Only behind a branch.
    Scratch,
    /// An element of a vector, by indirect register addressing.
    Indirect,
    /// An element of a short vector, which the back end turns into such selects or into a load.
    ShortVector(Selection),
    Selects(Selection),
}

/// How a read picks one of several values. A write always has one select for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A comparison for each value.
    Chain,
    /// A mask and a comparison for each bit of the ordinal.
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub obstacle: Obstacle,
    /// The LDS that each lane would need beyond what is left.
    pub lds: Bytes,
}

/// Why registers are no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Volatile,
    UserLimit,
    /// Registers would be slower than scratch.
    Slower,
    Growth,
    /// The gain is within the error of the estimates.
    SmallGain,
    /// The function spills, and any change may make it spill more.
    Spills,
    Registers {
        lacking: Registers,
        waves: Waves,
    },
}

impl Outlook {
    pub fn name(self) -> &'static str {
        match self {
            Outlook::NoGain => "unlikely",
            Outlook::Possible => "possible",
            Outlook::Likely => "likely",
            Outlook::Sure | Outlook::Harmless => "sure",
            Outlook::Required => "not needed",
        }
    }
}

impl Segment {
    pub fn slot_count(&self) -> u32 {
        self.slots.end - self.slots.start
    }

    pub fn is_lds(&self) -> bool {
        matches!(self.form, Form::Lds { .. })
    }

    pub fn is_in_registers(&self) -> bool {
        matches!(self.form, Form::Scalars | Form::Vector { .. })
    }
}

impl Home {
    pub fn segments(&self) -> &[Segment] {
        if let Home::Segments(segments) = self { segments } else { &[] }
    }

    pub fn tail_in_scratch(&self) -> Option<&Segment> {
        self.segments().last().filter(|last| last.form == Form::Scratch)
    }
}

impl ObjectPlan {
    pub fn homes(&self) -> impl Iterator<Item = &Home> + Clone {
        self.partitions.iter().map(|placement| &placement.home)
    }

    pub fn keeps_scratch(&self) -> bool {
        self.homes().any(|home| *home == Home::Scratch || home.tail_in_scratch().is_some())
    }

    pub fn leave_in_scratch(&mut self) {
        for placement in &mut self.partitions {
            placement.home = Home::Scratch;
            placement.lowerings.iter_mut().for_each(|lowering| *lowering = Lowering::Scratch);
        }
        self.shortfall.get_or_insert(Shortfall { obstacle: Obstacle::SmallGain, lds: Bytes::ZERO });
    }

    /// Whether nothing of it moves. An object that nothing touches is dropped.
    pub fn stays(&self) -> bool {
        !self.partitions.is_empty() && self.homes().all(|home| *home == Home::Scratch)
    }
}

impl Plan {
    /// Moves nothing that stock LLVM would not, even to a home that takes no budget.
    pub(crate) fn strictly_as_stock(mut self, problem: &Problem) -> Plan {
        let objects = self.objects.iter_mut().zip(&problem.objects);
        objects
            .filter(|(_, stated)| stated.stock_home.is_none())
            .for_each(|(plan, _)| plan.leave_in_scratch());
        self
    }

    pub fn homes(&self) -> impl Iterator<Item = &Home> + Clone {
        self.objects.iter().flat_map(ObjectPlan::homes)
    }

    pub fn frees_all(&self) -> bool {
        !self.objects.iter().any(ObjectPlan::keeps_scratch)
    }

    /// What it gives registers, without padding.
    pub fn register_bytes(&self, problem: &Problem) -> Bytes {
        let partitions = problem.objects.iter().flat_map(|object| &object.partitions);
        let bytes = partitions.zip(self.homes()).flat_map(|(partition, home)| {
            let in_registers = home.segments().iter().filter(|segment| segment.is_in_registers());
            in_registers.map(|segment| partition.slot_bytes * segment.slot_count())
        });
        bytes.sum()
    }
}
