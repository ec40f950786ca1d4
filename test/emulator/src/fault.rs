//! Why a run stops early.

use std::fmt;

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// What happened and where.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The emulator lacks this opcode, or this form of it.
    UnknownOpcode(String),
    /// The bytes are no instruction, or lie outside the code.
    IllegalInstruction,
    RegisterOutOfRange,
    LdsOutOfRange,
    ScratchOutOfRange,
    /// An address in no buffer, or a store to one that is read-only.
    GlobalOutOfRange,
    /// A register is used while a load may still write it.
    MissingWait,
    Trap,
    StepLimit,
    /// The launch does not fit the kernel, or the kernel asks for a mode that is not modelled.
    BadLaunch,
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl FaultKind {
    #[cold]
    pub(crate) fn because(self, message: impl Into<String>) -> Fault {
        Fault { kind: self, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FaultKind::UnknownOpcode(_) => write!(f, "UnknownOpcode: {}", self.message),
            kind => write!(f, "{kind:?}: {}", self.message),
        }
    }
}

impl std::error::Error for Fault {}
