//! What a run gives back.

use std::fmt;

use crate::address::Home;
use crate::machine::Group;

/// What a finished work-group leaves behind.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The global memory that the kernel could write, in the order of its parameters.
    pub buffers: Vec<Buffer>,
    /// For each work-item, its volatile accesses in order.
    pub volatile: Vec<Vec<VolatileAccess>>,
    /// Every block of every function that was entered, in the module's order.
    pub blocks: Vec<BlockCount>,
    pub waves: u32,
    pub steps: u64,
    /// Steps that ran an instruction marked `!wavelift.rewritten`.
    pub rewritten_steps: u64,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    /// `arg0`, `arg1`, ... or `@global`.
    pub name: String,
    /// Where `bytes` starts; not 0 only for synthetic memory, which is reported in pages.
    pub offset: i64,
    pub bytes: Vec<u8>,
    /// For each byte, the bits that are neither undef nor poison.
    pub defined: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VolatileAccess {
    pub is_store: bool,
    pub bytes: u32,
}

#[derive(Clone, Debug)]
pub struct BlockCount {
    pub function: String,
    /// The block's name, or its position in the function if it has none.
    pub block: String,
    /// How often a wave ran the block, summed over the `Outcome::waves` waves.
    pub runs: u64,
}

/// Why a run stopped early.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// What happened and where.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FaultKind {
    /// Undef or poison reached an address, a branch or a divisor.
    UndefinedUse,
    OutOfBounds,
    Misaligned,
    VectorIndex,
    /// Two work-items touched one byte of LDS that a pass added.
    SharedLdsSlot,
    /// An input was read under the `amdgpu-no-*` attribute that says it is not.
    StaleAttribute,
    /// Other undefined behaviour: `unreachable`, a trap, a division by zero, a false assumption.
    UndefinedBehaviour,
    /// On synthetic inputs, the reference's work-items share a byte with no barrier between them.
    Race,
    StepLimit,
    /// The launch does not fit the kernel.
    BadLaunch,
    /// The interpreter does not model something that the kernel does.
    Unsupported,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Fault {}

impl FaultKind {
    #[cold]
    pub(crate) fn because(self, message: impl Into<String>) -> Fault {
        Fault { kind: self, message: message.into() }
    }
}

impl Fault {
    #[cold]
    pub(crate) fn at(self, place: fmt::Arguments) -> Self {
        self.kind.because(format!("{}, {place}", self.message))
    }
}

impl Outcome {
    pub(crate) fn of(mut group: Group) -> Result<Self, Fault> {
        let mut buffers = Vec::new();
        for extent in group.memory.results() {
            let home = Home::of(extent.base);
            let name = group.memory.name(home);
            let offset = extent.base.wrapping_sub(group.memory.origin(home)) as i64;
            buffers.extend(group.memory.view(extent)?.map(|view| Buffer {
                name,
                offset,
                bytes: view.bits.to_vec(),
                defined: view.unknown.iter().map(|unknown| !unknown).collect(),
            }));
        }
        let functions = group.program.functions.iter().zip(&group.block_runs);
        let blocks = functions.flat_map(|(function, runs)| {
            function.block_names.iter().zip(runs).map(|(block, &runs)| BlockCount {
                function: function.name.clone(),
                block: block.clone(),
                runs,
            })
        });
        Ok(Self {
            buffers,
            blocks: blocks.collect(),
            volatile: group.volatile,
            waves: group.waves,
            steps: group.steps,
            rewritten_steps: group.rewritten_steps,
        })
    }
}
