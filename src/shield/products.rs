//! The back end drops the mask of a 24-bit factor, as a 24-bit multiply ignores the top byte. It
//! then merges a 64-bit product with an addition, into an instruction that does read that byte.
//!
//! Behind empty inline assembly, the factor has 32 bits. It gets the same instruction, and its mask.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value};

const NARROW_BITS: u32 = 24;

pub fn widen_factors(context: &mut PassContext) -> Change {
    let products = context.function().instructions().filter(|&i| is_merged(context, i));
    let factors: Vec<(Value, Value)> = products
        .filter_map(|product| Some((product, product.operands().find(|&f| may_be_masked(f))?)))
        .collect();
    if factors.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    for (product, factor) in factors {
        builder.before(product);
        let hidden = dwords::map_elements(&builder, factor, |element| {
            let bits = element.ty().integer_bits().expect("an integer");
            builder.resize(builder.opaque(builder.resize(element, 32, false), 'v'), bits, false)
        });
        factor.replace_in(product, hidden);
    }
    Change::Instructions
}

fn is_merged(context: &PassContext, product: Value) -> bool {
    use Opcode::*;
    let is_narrow = |factor: Value| {
        let bounds = context.bounds(factor, product);
        context.is_below_power_of_two(factor, NARROW_BITS)
            || bounds.low >= 0 && bounds.high < 1 << NARROW_BITS
    };
    let may_add =
        |user: Value| matches!(user.opcode(), Add | Sub | Or | Xor | Gep | Freeze | ZExt | Regroup);
    product.is_multiplication()
        && product.ty().has_fixed_size()
        && product.ty().scalar().integer_bits().is_some_and(|bits| bits > 32)
        && product.users().any(may_add)
        && product.operands().all(is_narrow)
        && context.is_divergent(product)
}

/// The mask of a work-item's id also clears bits that a 24-bit multiply reads, so it stays.
fn may_be_masked(factor: Value) -> bool {
    let source = if factor.opcode() == Opcode::ZExt { factor.operand(0) } else { factor };
    !source.is_constant()
        && !source.intrinsic().is_some_and(|name| name.starts_with("amdgcn.workitem.id"))
}
