//! Predicts which values the back end keeps in vector registers.
//!
//! Divergent ones are, and so are uniform ones that only the vector units can produce.

use crate::llvm::{Opcode, PassContext, Shape, Value, space};
use crate::promote::analysis::Order;
use rustc_hash::FxHashSet;

pub struct Banks<'a> {
    context: &'a PassContext,
    uniform_in_vectors: FxHashSet<Value<'a>>,
}

impl<'a> Banks<'a> {
    pub fn of(context: &'a PassContext, order: &Order<'a>) -> Self {
        let mut uniform_in_vectors = FxHashSet::default();
        let mut pending = order.instructions.clone();
        pending.retain(|&instruction| needs_vector_unit(instruction));
        while let Some(value) = pending.pop() {
            if !context.is_divergent(value) && uniform_in_vectors.insert(value) {
                pending.extend(value.users().filter(|&user| follows_its_operands(user)));
            }
        }
        Banks { context, uniform_in_vectors }
    }

    pub fn is_vector(&self, value: Value) -> bool {
        self.uniform_in_vectors.contains(&value) || self.context.is_divergent(value)
    }
}

/// The scalar unit has no floating point on most targets, and cannot reach LDS.
fn needs_vector_unit(instruction: Value) -> bool {
    match instruction.opcode() {
        Opcode::Arithmetic | Opcode::Call => instruction.ty().scalar().shape() == Shape::Float,
        Opcode::Load => instruction.operand(0).ty().pointer_space() == Some(space::LDS),
        _ => false,
    }
}

/// A condition becomes a mask in scalar registers, and a scalar load reads its address from a lane.
fn follows_its_operands(user: Value) -> bool {
    user.ty().integer_bits() != Some(1)
        && user.opcode() != Opcode::Load
        && !matches!(user.intrinsic(), Some("amdgcn.readfirstlane" | "amdgcn.readlane"))
}
