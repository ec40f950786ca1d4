//! The back end drops the mask of a 24-bit factor, as a 24-bit multiply ignores the top byte. It
//! then merges a 64-bit product with an addition, into an instruction that does read that byte
//! (LLVM PR 198729).
//!
//! Empty inline assembly keeps the product apart.

use super::dwords;
use crate::llvm::{Builder, Change, PassContext, Value};

const SHIELDED: &str = "wavelift.apart";

pub fn keep_apart(context: &mut PassContext) -> Change {
    let is_at_risk = |&product: &Value| {
        // LLVM has no bounds for a vector.
        let is_narrow = |factor: Value| {
            let bounds = context.bounds(factor, product);
            factor.ty().vector_length().is_some() || bounds.low >= 0 && bounds.high < 1 << 24
        };
        product.is_multiplication()
            && product.ty().scalar().integer_bits().is_some_and(|bits| bits > 32)
            && dwords::can_map(context.module(), product.ty())
            && product.operands().all(is_narrow)
            && context.is_divergent(product)
            && !product.has_tag(SHIELDED)
    };
    let products: Vec<Value> = context.function().instructions().filter(is_at_risk).collect();
    if products.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    for product in products {
        let users = product.users();
        builder.tag(product, SHIELDED);
        builder.before(product.next_instruction().expect("a terminator"));
        let hidden = dwords::map(&builder, product, |part| builder.opaque(part, 'v'));
        users.for_each(|user| product.replace_in(user, hidden));
    }
    Change::Instructions
}
