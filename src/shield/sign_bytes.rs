//! Two faults of the back end in the bytes that an arithmetic shift fills with the sign. Behind empty
//! inline assembly, the shift's result is a value of its own.

use super::{dwords, opaque};
use crate::llvm::{Change, Feature, Opcode, PassContext, Value, backward_slice, forward_slice};

/// An `or` of whole bytes becomes one `v_perm_b32`, and so do the factors of a dot product. It takes
/// the bytes of the sign for zeros, or for bytes of the shifted value.
pub fn hide_from_joins(context: &mut PassContext) -> Change {
    let divergent = || context.function().instructions().filter(|&i| context.is_divergent(i));
    let products = divergent().filter(|i| i.is_multiplication());
    let factors = backward_slice(products.flat_map(Value::operands), moves_bytes);
    // A factor that is just a signed byte is taken rightly, and must keep its dot product.
    let is_beyond_low_byte = |i: Value| {
        !i.is_cast() && (i.opcode() != Opcode::And || i.operand(1).as_unsigned() != Some(0xff))
    };
    let joins = divergent().filter(|&i| {
        joins_bytes(i) || factors.contains(&i) && moves_bytes(i) && is_beyond_low_byte(i)
    });
    let parts = backward_slice(joins, moves_bytes);
    hide_where(context, |user, _| parts.contains(&user) && moves_bytes(user))
}

/// A 16-bit shift clears the upper half of its register, and the back end relies on that. It then
/// merges the shift into its user as an SDWA operand, which extends the sign through that half.
pub fn hide_in_halves(context: &mut PassContext) -> Change {
    use Opcode::*;
    if !context.has(Feature::Sdwa) {
        return Change::None;
    }
    let is_hidden = |user: Value| {
        let is_cast = |i: Value| i.is_cast() || i.opcode() == Freeze;
        let mut users = forward_slice([user], is_cast).into_iter().flat_map(Value::users);
        users.all(|it| is_cast(it) || it.is_inline_assembly())
    };
    hide_where(context, |user, shift| {
        matches!(user.opcode(), ZExt | BitCast | Freeze | Regroup)
            && shift.ty().scalar().integer_bits() == Some(16)
            && context.is_divergent(shift)
            && !is_hidden(user)
    })
}

/// The test gets a user, and its operand that has bytes of the sign.
fn hide_where<'ir>(
    context: &'ir PassContext,
    is_at_risk: impl Fn(Value<'ir>, Value<'ir>) -> bool,
) -> Change {
    let instructions = context.function().instructions();
    let operands =
        instructions.flat_map(|user| (0..user.operand_count()).map(move |at| (user, at)));
    let operands = operands.filter(|&(user, at)| {
        let shift = user.operand(at);
        has_sign_bytes(shift)
            && is_at_risk(user, shift)
            && dwords::can_map(context.module(), shift.ty())
    });
    opaque::hide_operands(context, operands.collect())
}

fn joins_bytes(instruction: Value) -> bool {
    let ty = instruction.ty();
    let is_packed =
        ty.vector_length().is_some() && matches!(ty.scalar().integer_bits(), Some(8 | 16));
    match instruction.opcode() {
        Opcode::Or => true,
        Opcode::Trunc | Opcode::Regroup => is_packed,
        _ => matches!(instruction.intrinsic(), Some("fshl" | "fshr")),
    }
}

fn moves_bytes(instruction: Value) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        And => instruction.operand(1).is_constant(),
        Trunc | ZExt | SExt | BitCast | Freeze | Regroup => true,
        Arithmetic => ["shl", "lshr", "ashr"].into_iter().any(|it| shifts_bytes(instruction, it)),
        _ => joins_bytes(instruction) || instruction.intrinsic() == Some("bswap"),
    }
}

/// Whether it is an arithmetic shift by whole bytes, or the back end may make one of it.
fn has_sign_bytes(value: Value) -> bool {
    use Opcode::*;
    let is_byte_power = |it: u64| it.is_power_of_two() && it.trailing_zeros().is_multiple_of(8);
    let is_upper_part = |part: Value| match part.opcode() {
        Trunc => shifts_bytes(part.operand(0), "lshr"),
        // An element at an even index never ends a register or its half.
        _ => {
            part.is_extract_element() && part.operand(1).as_unsigned().is_none_or(|at| at % 2 == 1)
        }
    };
    match value.opcode() {
        SExt => is_upper_part(value.operand(0)),
        Arithmetic => shifts_bytes(value, "ashr") || is_by_constant(value, "sdiv", is_byte_power),
        _ => false,
    }
}

fn shifts_bytes(value: Value, shift: &str) -> bool {
    is_by_constant(value, shift, |bits| bits.is_multiple_of(8))
}

/// Any constant vector passes the test.
fn is_by_constant(value: Value, operation: &str, test: impl Fn(u64) -> bool) -> bool {
    value.opcode() == Opcode::Arithmetic
        && value.opcode_name() == operation
        && value.operand(1).is_constant()
        && value.operand(1).as_unsigned().is_none_or(test)
}
