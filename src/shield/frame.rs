//! Faults of the back end that depend on what is left in a function's frame.

use super::{dwords, indexing};
use crate::llvm::{
    Builder, Change, Feature, Opcode, PassContext, Value, backward_slice, forward_slice,
};

/// The largest wave.
const STEP: u32 = 64;

/// For a function whose promotion is over, as an object that these touch could no longer move.
pub fn after_last_round(context: &mut PassContext) -> Change {
    context.forget_analyses(Change::ControlFlow);
    let change = round_size(context).max(hide_chosen_addresses(context));
    context.forget_analyses(change);
    change
}

/// Where scratch is not scaled by the size of the wave, `stacksave` still divides by it. So a
/// restored stack starts inside the frame, unless the frame's size is a multiple. Promotion changes
/// that size, and what lies at the frame's end.
fn round_size(context: &PassContext) -> Change {
    let function = context.function();
    let rounds = |i: Value| {
        i.opcode() == Opcode::Alloca && i.static_alloca_size().is_some() && i.alignment() >= STEP
    };
    if !function.is_kernel()
        || !context.has(Feature::FlatScratch)
        || !function.instructions().any(|i| i.intrinsic() == Some("stackrestore"))
        || function.instructions().any(rounds)
    {
        return Change::None;
    }
    let builder = Builder::new(function);
    let padding = builder.buffer(4, STEP);
    builder.at_entry();
    // An unused alloca gets no place. No pass that follows drops a dead store.
    builder.store(builder.word(0), padding, STEP, false);
    Change::Instructions
}

/// Where scratch is scaled, the back end works out an address in a callee's frame in a vector
/// register, even for a scalar select (LLVM PR 178991). An array of pointers becomes such selects.
fn hide_chosen_addresses(context: &PassContext) -> Change {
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
    let (builder, allows_wave_calls) = (Builder::new(function), !function.has_convergence_tokens());
    for &select in &selects {
        builder.before(select);
        for arm in [1, 2].map(|n| select.operand(n)).into_iter().filter(|a| addresses.contains(a)) {
            let hide = |part| indexing::hidden(&builder, part, allows_wave_calls);
            arm.replace_in(select, dwords::map(&builder, arm, hide));
        }
    }
    if selects.is_empty() { Change::None } else { Change::Instructions }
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
