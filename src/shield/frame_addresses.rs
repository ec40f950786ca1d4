//! The back end may note on the addition for a fixed address in the frame that it also defines a
//! vector's unused registers. When it then folds the addition to a move, it drops the EXEC operand.
//!
//! In a scalar register, the addition has no such operand.

use crate::llvm::{Builder, Change, Opcode, PassContext, Value, forward_slice};

pub fn hide_in_vectors(context: &mut PassContext) {
    let instructions = || context.function().instructions();
    let allocas =
        instructions().filter(|i| i.opcode() == Opcode::Alloca && i.static_alloca_size().is_some());
    let is_fixed_step = |user: Value| {
        user.opcode() == Opcode::Gep && user.operands().skip(1).all(Value::is_constant)
    };
    let addresses = forward_slice(allocas, is_fixed_step);
    let is_at_risk = |write: &Value| {
        !write.is_extract_element()
            && write.element_index().is_some()
            && addresses.contains(&write.operand(1))
    };
    let writes: Vec<Value> = instructions().filter(is_at_risk).collect();
    if writes.is_empty() {
        return;
    }
    let builder = Builder::new(context.function());
    for write in writes {
        builder.before(write);
        let address = write.operand(1);
        address.replace_in(write, builder.opaque(address, 's'));
    }
    drop(builder);
    context.forget_analyses(Change::Instructions);
}
