//! Holds a code object's results against those of its unoptimised IR.

use std::fmt;

use wavelift_difftest::{Buffer, Launch, Module, format_word};

use crate::{CodeObject, FaultKind, run};

/// One instruction of IR may become a long chain of selects. Code that takes more steps than this
/// for each of the reference's is taken to hang.
pub const STEP_FACTOR: u64 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// The code faults, or differs as described.
    Mismatch(String),
    /// Nothing was compared, as the emulator lacks this opcode.
    Skipped {
        opcode: String,
        message: String,
    },
}

/// What the reference leaves in global memory after one launch.
pub struct Expected {
    launch: Launch,
    buffers: Vec<Buffer>,
}

impl Expected {
    pub fn of(reference: &Module, launch: &Launch) -> Result<Self, wavelift_difftest::Fault> {
        let outcome = wavelift_difftest::run_as_reference(reference, launch)?;
        let launch = Launch { step_limit: outcome.steps * STEP_FACTOR, ..launch.clone() };
        Ok(Self { launch, buffers: outcome.buffers })
    }

    /// Every bit that the reference defines must be the same.
    pub fn check(&self, object: &CodeObject, noise: u64) -> Verdict {
        let found = match run(object, &self.launch, noise) {
            Ok(run) => run.buffers,
            Err(fault) => {
                return match fault.kind.clone() {
                    FaultKind::UnknownOpcode(opcode) => {
                        Verdict::Skipped { opcode, message: fault.to_string() }
                    }
                    _ => Verdict::Mismatch(format!("the code faults: {fault}")),
                };
            }
        };
        let difference = |wanted: &Buffer| match found.iter().find(|own| own.0 == wanted.name) {
            Some((_, bytes)) if bytes.len() == wanted.bytes.len() => difference(wanted, bytes),
            _ => Some(format!("the code has no {} of the same size", wanted.name)),
        };
        self.buffers.iter().find_map(difference).map_or(Verdict::Same, Verdict::Mismatch)
    }
}

fn difference(wanted: &Buffer, found: &[u8]) -> Option<String> {
    let differs =
        |&index: &usize| (wanted.bytes[index] ^ found[index]) & wanted.defined[index] != 0;
    let start = (0..found.len()).find(differs)? & !3;
    let word = start..found.len().min(start + 4);
    let unknown: Vec<u8> = wanted.defined[word.clone()].iter().map(|bits| !bits).collect();
    let found = format_word(&found[word.clone()], &[0; 4]);
    let expected = format_word(&wanted.bytes[word], &unknown);
    Some(format!("{} has {found} at byte {start}, not {expected}", wanted.name))
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same => f.write_str("same"),
            Self::Mismatch(message) => write!(f, "mismatch: {message}"),
            Self::Skipped { message, .. } => write!(f, "not compared: {message}"),
        }
    }
}
