//! What the arithmetic instructions and intrinsics compute, for one lane.

mod float;
mod integer;
mod partial;
pub mod trig;
pub mod wide;

pub use float::{FloatOp, Format};
pub use integer::{IntOp, Predicate};

use crate::address::Space;
use crate::value::Value;

/// The promises that make a result poison when they are broken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub no_unsigned_wrap: bool,
    pub no_signed_wrap: bool,
    /// The operation's own: `exact`, `disjoint`, `nneg`, `samesign`, `inbounds`, or the poison
    /// argument of `abs`, `ctlz` and `cttz`.
    pub strict: bool,
}

impl Flags {
    pub const NONE: Self = Self { no_unsigned_wrap: false, no_signed_wrap: false, strict: false };
}

/// An operation on up to three operands of at most 64 bits.
#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    Int { op: IntOp, width: u32, flags: Flags },
    Float { op: FloatOp, format: Format },
    Select,
    CastPointer { from: Space, to: Space },
}

impl Scalar {
    pub const fn int(op: IntOp, width: u32) -> Self {
        Self::Int { op, width, flags: Flags::NONE }
    }

    /// The result for defined operands; `None` is poison.
    #[inline(always)]
    pub fn on_bits(self, [a, b, c]: [u64; 3]) -> Option<u64> {
        match self {
            Self::Int { op, width, flags } => integer::evaluate(op, width, flags, [a, b, c]),
            Self::Float { op, format } => float::evaluate(op, format, [a, b, c]),
            Self::Select => Some(if a == 0 { c } else { b }),
            Self::CastPointer { from, to } => Some(from.cast(to, a)),
        }
    }

    /// The result for any operands.
    pub fn on_values(self, operands: [Value; 3]) -> Value {
        if operands.iter().all(|operand| operand.unknown == 0) {
            return self.on_bits(operands.map(|operand| operand.bits)).into();
        }
        match self {
            Self::Select => partial::select(operands),
            _ if operands.iter().any(|operand| operand.is_poison()) => Value::POISON,
            Self::Int { op, width, flags } => partial::integer(op, width, flags, operands),
            Self::Float { op, format } => float::evaluate_partly(op, format, operands),
            Self::CastPointer { to, .. } => Value::undef(to.width()),
        }
    }
}
