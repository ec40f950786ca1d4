//! What each instruction means, after AMD's CDNA3 and RDNA3 instruction set manuals.
//!
//! Decoding returns `None` for whatever it does not know, and every modifier must be taken by
//! someone. So an instruction is either understood in full or reported.
//!
//! A new ALU opcode is one line in `integer`, `float` or `scalar`, from which all encodings follow.

pub mod access;
pub mod control;
pub mod dpp;
mod float;
pub mod function;
mod integer;
pub mod lanes;
pub mod scalar;
pub mod syntax;
pub mod vector;

use crate::fault::Result;
use crate::{FaultKind, Processor};
use syntax::Statement;

pub struct Instruction {
    pub text: String,
    pub size: usize,
    pub action: Action,
}

pub enum Action {
    Control(control::Control),
    Scalar(scalar::Scalar),
    Vector(vector::Vector),
    CrossLane(lanes::CrossLane),
    ScalarLoad(access::ScalarLoad),
    Access(access::Access),
}

impl Instruction {
    pub fn decode(text: String, size: usize, processor: Processor) -> Result<Self> {
        let mut statements: Vec<_> = text.split(" :: ").map(Statement::parse).collect();
        let action = match &mut statements[..] {
            [x, y] => vector::decode_dual(x, y).map(Action::Vector),
            [statement] => decode(statement, processor),
            _ => None,
        };
        if let Some(action) = action.filter(|_| statements.iter().all(Statement::is_used_up)) {
            return Ok(Self { text, size, action });
        }
        let opcodes: Vec<_> = statements.iter().map(|statement| statement.opcode).collect();
        Err(FaultKind::UnknownOpcode(opcodes.join("::")).because(format!("`{text}`")))
    }
}

fn decode(statement: &mut Statement, processor: Processor) -> Option<Action> {
    match statement.opcode.split_once('_')? {
        ("s", rest) if rest.starts_with("load_") => {
            access::decode_scalar(statement).map(Action::ScalarLoad)
        }
        ("s" | "buffer", _) => control::decode(statement)
            .map(Action::Control)
            .or_else(|| scalar::decode(statement, processor).map(Action::Scalar)),
        ("v", _) | ("ds", "bpermute_b32" | "permute_b32") => lanes::decode(statement)
            .map(Action::CrossLane)
            .or_else(|| vector::decode(statement, processor).map(Action::Vector)),
        _ => access::decode(statement).map(Action::Access),
    }
}
