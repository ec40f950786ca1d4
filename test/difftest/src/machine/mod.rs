//! Runs a work-group: each wave in turn up to its next barrier, and each instruction for all of a
//! wave's active lanes at once.

mod access;
mod compute;
mod cross_lane;
mod setup;
mod wave;

use crate::memory::{Private, Shared, Synthesis};
use crate::program::{Function, Program, Register, Slot};
use crate::value::{Column, LaneMask, Value};
use crate::{Fault, FaultKind, Launch, VolatileAccess};
pub use setup::check_shape;
use wave::{Pause, Wave};

/// What a run does where LLVM allows more than one result: `freeze` and the bits of a NaN.
pub enum Role<'a> {
    /// Keeps such bits undefined, so that nothing is compared that depends on them.
    Reference {
        /// Synthetic inputs to use in place of the seed's own.
        inputs: Option<Synthesis>,
    },
    /// Picks one result, as a machine would.
    Candidate {
        /// LDS that this program lacks must not be shared between work-items.
        original: &'a Program,
        /// The synthetic inputs that the reference chose.
        inputs: Option<Synthesis>,
    },
}

/// The state of a work-group, during a run and after it.
pub struct Group<'a> {
    pub program: &'a Program,
    kernel: &'a Function,
    launch: &'a Launch,
    is_reference: bool,
    wave_size: u32,
    pub memory: Shared<'a>,
    pub volatile: Vec<Vec<VolatileAccess>>,
    /// By function and by the IR's block; empty for a function that was never entered.
    pub block_runs: Vec<Vec<u64>>,
    pub waves: u32,
    pub steps: u64,
    pub rewritten_steps: u64,
}

pub fn run<'a>(
    program: &'a Program,
    launch: &'a Launch,
    role: Role<'a>,
) -> Result<Group<'a>, Fault> {
    let (mut group, kernel, arguments) = setup::prepare(program, launch, role)?;
    let mut waiting = Vec::new();
    for index in 0..group.waves {
        let mut wave = Wave::new(&group, kernel, index, &arguments);
        if wave.resume(&mut group)? == Pause::Barrier {
            waiting.push(wave);
        }
    }
    // As on the hardware, a barrier waits for whole waves, and not for those that have ended.
    while !waiting.is_empty() {
        group.memory.barriers += 1;
        for mut wave in std::mem::take(&mut waiting) {
            if wave.resume(&mut group)? == Pause::Barrier {
                waiting.push(wave);
            }
        }
    }
    Ok(group)
}

/// One frame's registers, and the constants.
struct Registers<'a> {
    frame: &'a mut [Column],
    constants: &'a [Column],
}

impl Registers<'_> {
    #[inline]
    fn column(&self, slot: Slot) -> &Column {
        match slot {
            Slot::Register(register) => &self.frame[register as usize],
            Slot::Constant(index) => &self.constants[index as usize],
        }
    }

    #[inline]
    fn get(&self, slot: Slot, lane: usize) -> Value {
        self.column(slot).get(lane)
    }

    #[inline]
    fn set(&mut self, register: Register, lane: usize, value: Value) {
        self.frame[register as usize].set(lane, value);
    }

    /// The value of an operand that must be defined.
    #[inline]
    fn defined(&self, slot: Slot, lane: usize, role: &str) -> Result<u64, Fault> {
        let value = self.get(slot, lane);
        let complain =
            || FaultKind::UndefinedUse.because(format!("{role} is {}", value.undefined_as()));
        value.defined().ok_or_else(complain)
    }

    /// A result's column, and the registers below it, which hold its operands.
    #[inline]
    fn split(&mut self, result: Register) -> (&mut Column, Registers<'_>) {
        let (below, rest) = self.frame.split_at_mut(result as usize);
        (&mut rest[0], Registers { frame: below, constants: self.constants })
    }

    fn copy(&mut self, target: Register, source: Slot, mask: LaneMask) {
        match source {
            Slot::Constant(index) => {
                self.frame[target as usize].copy_from(&self.constants[index as usize], mask);
            }
            Slot::Register(source) => {
                // Copying a register onto itself does nothing.
                if let Ok([to, from]) =
                    self.frame.get_disjoint_mut([target as usize, source as usize])
                {
                    to.copy_from(from, mask);
                }
            }
        }
    }
}

/// Everything that one operation may use.
struct Step<'s, 'a> {
    group: &'s mut Group<'a>,
    function: &'a Function,
    registers: Registers<'s>,
    private: &'s mut Private,
    exec: LaneMask,
    /// The flat id of the wave's first work-item.
    first_item: usize,
}

impl Step<'_, '_> {
    /// Runs `each` for the active lanes, and says which work-item a fault comes from.
    #[inline(always)]
    fn for_lanes(
        &mut self,
        mut each: impl FnMut(&mut Self, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        crate::value::lanes(self.exec).try_for_each(|lane| {
            each(self, lane)
                .map_err(|fault| fault.at(format_args!("work-item {}", self.first_item + lane)))
        })
    }
}
