//! Runs one whole AMDGPU work-group on the CPU, and judges whether one module refines another.
//!
//! ```no_run
//! use wavelift_difftest::{Launch, Module, Verdict, compare};
//! let before = Module::load("before.ll".as_ref())?;
//! let after = Module::load("after.ll".as_ref())?;
//! let verdict = compare(&before, &after, &Launch::out_in("k", [64, 1, 1], 1));
//! assert!(matches!(verdict, Verdict::Same(_)), "{verdict}");
//! # anyhow::Ok(())
//! ```

mod launch;
mod random;

use std::fmt;

pub use launch::{Argument, Inputs, Launch};

/// A module in the interpreter's own form. It holds nothing of LLVM's, and is `Send + Sync`.
pub struct Module {}

impl Module {
    /// Parses and verifies IR text or bitcode. What the interpreter does not model is a
    /// `FaultKind::Unsupported` when it is reached, not an error here.
    pub fn parse(_bytes: &[u8]) -> anyhow::Result<Self> {
        anyhow::bail!("the interpreter is not written yet")
    }

    pub fn load(path: &std::path::Path) -> anyhow::Result<Self> {
        Self::parse(&std::fs::read(path)?)
    }

    /// The names of the `amdgpu_kernel` definitions.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }
}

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
    pub offset: u64,
    pub bytes: Vec<u8>,
    /// For each byte, the bits that are neither undef, poison nor an arbitrary frozen value.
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

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The candidate refines the reference.
    Same(Agreement),
    /// The candidate faults, or differs as described.
    Mismatch(String),
    /// Nothing was compared: the reference misbehaves, or one side cannot be run.
    Discarded(Fault),
}

/// How much a `Verdict::Same` is worth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agreement {
    /// Bytes of global memory that the reference wrote with at least one defined bit.
    pub compared_bytes: u64,
    /// The candidate's `Outcome::rewritten_steps`.
    pub rewritten_steps: u64,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same(agreement) => write!(f, "same ({} bytes)", agreement.compared_bytes),
            Self::Mismatch(description) => write!(f, "mismatch: {description}"),
            Self::Discarded(fault) => write!(f, "discarded: {fault}"),
        }
    }
}

/// Runs one work-group.
pub fn run(_module: &Module, _launch: &Launch) -> Result<Outcome, Fault> {
    Err(Fault { kind: FaultKind::Unsupported, message: "not written yet".into() })
}

/// Runs both modules on the same inputs, and checks that the candidate refines the reference.
pub fn compare(_reference: &Module, _candidate: &Module, _launch: &Launch) -> Verdict {
    Verdict::Discarded(Fault { kind: FaultKind::Unsupported, message: "not written yet".into() })
}
