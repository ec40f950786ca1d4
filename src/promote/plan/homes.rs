//! What the planner answers.

use super::problem::{Demand, Problem};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// By object, and then by piece.
    pub homes: Vec<Vec<Home>>,
    /// For each object, why some of it stays in scratch.
    pub shortfalls: Vec<Option<Shortfall>>,
    /// The occupancy whose budgets it keeps.
    pub waves: u32,
    /// The estimated peak of live vector registers.
    pub pressure: u32,
    pub cost: f64,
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
        lanes: u32,
    },
    /// A row holds one slot of every lane. Rows are numbered apart for each width of slot.
    Lds {
        first_row: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub obstacle: Obstacle,
    /// The LDS that each lane would need beyond what is left.
    pub lds_bytes: u32,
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
        lacking: u32,
        waves: u32,
    },
}

impl Segment {
    pub fn len(&self) -> u32 {
        self.slots.end - self.slots.start
    }

    pub fn is_lds(&self) -> bool {
        matches!(self.form, Form::Lds { .. })
    }
}

impl Home {
    pub fn segments(&self) -> &[Segment] {
        if let Home::Segments(segments) = self { segments } else { &[] }
    }
}

impl Plan {
    /// Takes over another plan's reasons for what both leave in scratch, and `rest` for the rest.
    pub fn explain_as(&mut self, other: Plan, rest: impl Fn(Shortfall) -> Shortfall) {
        for (own, other) in self.shortfalls.iter_mut().zip(other.shortfalls) {
            *own = own.map(|own| other.unwrap_or_else(|| rest(own)));
        }
    }

    /// The bytes that it gives registers, without padding.
    pub fn register_bytes(&self, problem: &Problem) -> u32 {
        let pieces = problem.objects.iter().flat_map(|object| &object.pieces);
        let bytes = |(piece, home): (&Demand, &Home)| {
            let in_registers = home.segments().iter().filter(|segment| !segment.is_lds());
            in_registers.map(Segment::len).sum::<u32>() * piece.slot_bytes
        };
        pieces.zip(self.homes.iter().flatten()).map(bytes).sum()
    }

    /// A plan that was not weighed against any budget.
    pub fn of(homes: Vec<Vec<Home>>) -> Plan {
        Plan { shortfalls: vec![None; homes.len()], homes, waves: 0, pressure: 0, cost: 0.0 }
    }
}
