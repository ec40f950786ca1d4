//! The back end makes a `v_dot4` of a sum of products of bytes. It takes any operation on such a product
//! for one more addition, and drops the upper half of a 64-bit sum. LLVM 19 also reads a factor from
//! the wrong dword of a wide value, which any load may become.
//!
//! Behind empty inline assembly, a product ends the chain.

use super::{dwords, opaque};
use crate::llvm::{
    Change, Feature, Opcode, PassContext, Value, backward_slice, forward_slice, host,
};

pub fn hide_products(context: &mut PassContext) -> Change {
    if !context.has(Feature::DotProducts) {
        return Change::None;
    }
    let instructions = || context.function().instructions();
    let is_byte = |factor: Value| {
        !factor.is_constant()
            && (context.is_below_power_of_two(factor, 8) || context.signed_width(factor) <= 8)
    };
    let products = instructions().filter(|i| i.is_multiplication() && i.operands().all(is_byte));
    let products = forward_slice(products, passes_on);
    // The back end reorders a sum, so any of its terms may come next to a product.
    let is_inner = |i: Value| is_sum(i) || passes_on(i) || i.opcode() == Opcode::Sub;
    let partial_sums = forward_slice(products.iter().copied(), is_inner);
    let terms = backward_slice(partial_sums.iter().copied().filter(|&i| is_sum(i)), is_inner);

    let is_chain = |sum: Value| {
        sum.opcode() == Opcode::Call
            || sum.operands().all(|it| partial_sums.contains(&it))
            || sum.users().any(is_sum)
    };
    let is_mishandled = |&term: &Value| match term.opcode() {
        _ if is_sum(term) => {
            (host::is_before(20, 1) || term.ty().scalar().integer_bits() > Some(32))
                && is_chain(term)
        }
        Opcode::Phi => false,
        _ => !passes_on(term),
    };
    let is_product = |&(term, at): &(Value, u32)| {
        let operand = term.operand(at);
        products.contains(&operand) && dwords::can_map(context.module(), operand.ty())
    };
    let users = instructions().filter(|i| terms.contains(i)).filter(is_mishandled);
    let operands = users.flat_map(|term| (0..term.operand_count()).map(move |at| (term, at)));
    opaque::hide_operands(context, operands.filter(is_product).collect())
}

fn is_sum(value: Value) -> bool {
    value.opcode() == Opcode::Add || value.intrinsic() == Some("vector.reduce.add")
}

/// Whether the back end may find its operand in its place.
fn passes_on(instruction: Value) -> bool {
    use Opcode::*;
    matches!(instruction.opcode(), Trunc | ZExt | SExt | Freeze | Regroup)
}
