//! Faults of the back end that depend on what is left in a function's frame.

use super::{dwords, indexing, opaque};
use crate::llvm::{
    Builder, Change, Feature, Opcode, PassContext, Value, backward_slice, forward_slice,
};

/// Where scratch is scaled, the back end works out an address in a callee's frame in a vector
/// register, even for a scalar select. An array of pointers becomes such selects.
pub fn hide_chosen_addresses(context: &mut PassContext) -> Change {
    use Opcode::*;
    let function = context.function();
    if function.is_kernel() || context.has(Feature::FlatScratch) {
        return Change::None;
    }
    let allocas = function.instructions().filter(|i| i.opcode() == Alloca);
    let addresses = forward_slice(allocas, |user| {
        user.is_cast() || matches!(user.opcode(), Gep | Add | Or | Freeze | Regroup)
    });
    let is_scalar_select = |i: &Value| {
        i.opcode() == Select
            && i.operands().any(|arm| addresses.contains(&arm))
            && dwords::can_map(context.module(), i.ty())
            && !context.is_divergent(*i)
    };
    let selects: Vec<Value> = function.instructions().filter(is_scalar_select).collect();
    let arms = selects.into_iter().flat_map(|select| [(select, 1), (select, 2)]);
    let arms = arms.filter(|&(select, n)| addresses.contains(&select.operand(n))).collect();
    opaque::hide_operands(context, arms)
}

/// An addition to a place in the frame may also stand for the undefined registers of a vector that it
/// goes into. If the back end folds it to a move, that loses its EXEC operand.
pub fn hide_bases_of_elements(context: &mut PassContext) -> Change {
    use Opcode::*;
    let function = context.function();
    let is_write = |i: &Value| i.element_index().is_some() && !i.is_extract_element();
    let elements = function.instructions().filter(is_write).map(|write| write.operand(1));
    let sources =
        backward_slice(elements, |i| i.is_cast() || matches!(i.opcode(), Gep | Phi | Freeze));
    let is_at_risk =
        |i: &Value| i.opcode() == Gep && i.operand(0).opcode() == Alloca && sources.contains(i);
    let steps = function.instructions().filter(is_at_risk);
    opaque::hide_operands(context, steps.map(|step| (step, 0)).collect())
}

/// If an offset into the frame turns 0 only in the machine code, as a wave's number can, the back
/// end folds the address into an invalid copy and may crash.
pub fn hide_offsets(context: &mut PassContext) -> Change {
    use Opcode::*;
    let function = context.function();
    let is_read = |i: &Value| i.intrinsic() == Some("amdgcn.readfirstlane");
    let mut reads: Vec<Value> = function.instructions().filter(is_read).collect();
    reads.retain(|read| read.ty().integer_bits() == Some(32));
    if reads.is_empty() || function.has_convergence_tokens() {
        return Change::None;
    }
    let is_step = |i: Value| matches!(i.opcode(), Gep | Add | Or);
    let allocas = function.instructions().filter(|i| i.opcode() == Alloca);
    let addresses = forward_slice(allocas, |user| is_step(user) || user.is_cast());
    let offsets = addresses.iter().filter(|&&it| is_step(it)).flat_map(|step| step.operands());
    let is_computed = |i: Value| i.opcode() != Load && !i.is_inline_assembly();
    let inputs = backward_slice(offsets, is_computed);
    reads.retain(|read| inputs.contains(read));
    let doubtful = indexing::doubtful(context, reads.iter().copied());
    reads.retain(|read| doubtful.contains(read));
    if reads.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(function);
    for read in reads {
        let users = read.users();
        builder.before(read.next_instruction().expect("a terminator"));
        let hidden = builder.opaque_in_place(read, 's');
        users.for_each(|user| read.replace_in(user, hidden));
    }
    Change::Instructions
}
