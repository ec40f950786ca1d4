//! A uniform select and a uniform branch on the result of a vector comparison share one `s_and` with
//! EXEC. A late peephole erases it as the branch needs none, though the select reads the SCC it sets.
//!
//! A branch on a hidden condition shares nothing.

use super::opaque;
use crate::llvm::{Change, Opcode, PassContext, Value, backward_slice, host};

pub fn hide_conditions(context: &mut PassContext) -> Change {
    let is_at_risk = |&branch: &Value| {
        branch.opcode() == Opcode::Branch
            && branch.block().successors().nth(1).is_some()
            && branch.block().instructions().any(|i| chooses_alike(context, i, branch))
            && !context.is_divergent_use(branch, 0)
            && may_use_vector_unit(branch.operand(0))
    };
    let branches = context.function().blocks().map(|block| block.terminator());
    opaque::hide_operands(context, branches.filter(is_at_risk).map(|it| (it, 0)).collect())
}

/// Whether it may become a scalar select on the branch's comparison, or on its opposite.
fn chooses_alike(context: &PassContext, choice: Value, branch: Value) -> bool {
    let is_select = match choice.opcode() {
        Opcode::Select | Opcode::SExt => true,
        Opcode::ZExt => !host::is_before(23, 0),
        _ => false,
    };
    is_select && {
        let [ours, theirs] = [choice, branch].map(|it| comparison(it.operand(0)));
        let is_twin = || {
            ours.ty() == theirs.ty()
                && [ours, theirs].iter().all(|it| it.is_instruction() && it.operand_count() == 2)
                && ours.operands().all(|side| theirs.operands().any(|other| other == side))
        };
        (ours == theirs || is_twin()) && !context.is_divergent(choice)
    }
}

fn comparison(condition: Value<'_>) -> Value<'_> {
    match condition.opcode() {
        Opcode::Freeze => condition.operand(0),
        Opcode::Xor if condition.operand(1).is_constant() => condition.operand(0),
        _ => condition,
    }
}

/// Only plain arithmetic on the dwords that a kernel is given is sure to stay in the scalar unit.
fn may_use_vector_unit(condition: Value) -> bool {
    use Opcode::*;
    let is_plain = |it: Value| {
        matches!(it.opcode(), ICmp | Phi | Select | Freeze | Add | Sub | And | Or | Xor)
            || it.opcode() == Arithmetic && it.constant_factor().is_some()
    };
    let is_scalar = |it: Value| {
        matches!(it.ty().integer_bits(), Some(1 | 32)) && (is_plain(it) || !it.is_instruction())
    };
    !backward_slice([condition], is_plain).into_iter().all(is_scalar)
}
