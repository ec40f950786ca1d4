//! Where lanes leave a loop at different times, each must keep its own copy of a uniform value. The
//! back end makes that copy in the loop, but may then read the scalar register after it, and so give
//! all lanes the last value.
//!
//! That happens to a copy that was made for another purpose: for a part of a wider value, or for a
//! vector instruction in the loop. Empty inline assembly holds a copy of its own in place.

use super::dwords;
use crate::llvm::{
    Builder, Change, Opcode, PassContext, Type, Value, backward_slice, forward_slice,
};
use crate::uniformity::Uniformity;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn copy_inside(context: &mut PassContext) -> Change {
    let function = context.function();
    if function.blocks().all(|block| context.loop_of(block).is_none()) {
        return Change::None;
    }
    let uniformity = Uniformity::of(context);
    let is_at_risk = |&(user, value): &(Value, Value)| {
        uniformity.outlives_divergent_loop(value, user)
            && value.opcode() != Opcode::Alloca
            && !value.is_terminator()
            && dwords::can_map(context.module(), value.ty())
            && (has_uniform_part(&uniformity, value, user)
                || may_be_copied(&uniformity, value, user))
    };
    let uses: Vec<(Value, Value)> = (function.instructions())
        .flat_map(|user| user.operands().map(move |value| (user, value)))
        .filter(is_at_risk)
        .collect();
    if uses.is_empty() {
        return Change::None;
    }
    let divergent: FxHashSet<Value> =
        uses.iter().map(|&(_, value)| value).filter(|&value| context.is_divergent(value)).collect();
    let builder = Builder::new(function);
    let allows_wave_calls = !function.has_convergence_tokens();
    let hold = |part| match allows_wave_calls {
        true => builder.opaque_in_place(part, 'v'),
        false => builder.opaque(part, 'v'),
    };
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    for (user, value) in uses {
        let copy = copies.entry(value).or_insert_with(|| {
            builder.before(value.block().terminator());
            dwords::map(&builder, value, hold)
        });
        // A value that is in vector registers anyway need not live on beside its copy.
        let is_later = |it: &Value| it.block() != value.block() || it.opcode() == Opcode::Phi;
        let others = value.users().filter(is_later).filter(|_| divergent.contains(&value));
        others.chain([user]).for_each(|user| value.replace_in(user, *copy));
    }
    Change::Instructions
}

/// Each dword of a wide value and each byte of a vector has a register of its own, which may be scalar
/// though another is not.
fn has_uniform_part<'ir>(
    uniformity: &Uniformity<'ir>,
    value: Value<'ir>,
    user: Value<'ir>,
) -> bool {
    use Opcode::*;
    let module = user.block().function().module();
    let is_in_loop = |part| uniformity.outlives_divergent_loop(part, user);
    let joins_parts = |it: Value<'ir>| {
        let has_parts = |ty: Type| module.bit_size(ty) > 32 || ty.vector_length().is_some();
        (matches!(it.opcode(), Regroup | BitCast | Or | ZExt) || it.constant_factor().is_some())
            && is_in_loop(it)
            && (it.is_extract_element() || it.ty().has_fixed_size() && has_parts(it.ty()))
    };
    let is_uniform = |part| is_in_loop(part) && !uniformity.may_diverge(part);
    // An index only picks among the parts.
    let parts_of = |it: Value<'ir>| {
        (0..it.operand_count())
            .filter(move |&at| it.element_index() != Some(at))
            .map(move |at| it.operand(at))
    };
    let joins = || backward_slice([value], joins_parts).into_iter().filter(|&it| joins_parts(it));
    joins_parts(value) && joins().flat_map(parts_of).chain([value]).any(is_uniform)
}

/// Whether a uniform value's register, by any of its names, may be needed as a vector operand.
fn may_be_copied<'ir>(uniformity: &Uniformity<'ir>, value: Value<'ir>, user: Value<'ir>) -> bool {
    use Opcode::*;
    let is_in_loop = |it| uniformity.outlives_divergent_loop(it, user);
    let may_fold = |it: Value<'ir>| {
        (it.is_cast() || matches!(it.opcode(), Freeze | And | Or | Regroup))
            && is_in_loop(it)
            && !uniformity.may_diverge(it)
    };
    // A comparison takes a scalar register as it is.
    let takes_scalars = |it: Value<'ir>| match it.opcode() {
        ICmp => true,
        Load | Store | Atomic | Call | Select => false,
        _ => it.ty().integer_bits().is_some() && !uniformity.may_diverge(it),
    };
    let sources = backward_slice([value], may_fold).into_iter().filter(|&it| is_in_loop(it));
    let mut users = forward_slice(sources, may_fold).into_iter().flat_map(Value::users);
    !uniformity.may_diverge(value) && users.any(|it| is_in_loop(it) && !takes_scalars(it))
}
