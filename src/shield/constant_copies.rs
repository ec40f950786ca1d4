//! InstCombine puts a constant in the place of an array that is only copied from it. If a select has
//! such an array on one side and a loaded pointer on the other, it mixes their address spaces.
//!
//! An array of pointers that is withheld from stock LLVM's early pass can lead to that select. So the
//! addresses that it holds are laundered, which InstCombine does not follow.

use crate::llvm::{Builder, Change, Opcode, PassContext, Value, forward_slice, space};
use crate::stock::withheld;

pub fn launder_addresses(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_step = |user: Value| matches!(user.opcode(), Opcode::Gep | Opcode::Phi | Opcode::Select);
    let copies_constant = |call: &Value| {
        call.intrinsic().is_some_and(|name| name.starts_with("memcpy"))
            && call.operand(1).is_constant()
            && call.operand(0).ty().pointer_space() == Some(space::PRIVATE)
    };
    let copies = function.instructions().filter(copies_constant).map(|copy| copy.operand(0));
    let addresses = forward_slice(copies, is_step);
    let holders = forward_slice(withheld::allocas(function), is_step);
    let is_at_risk = |store: &Value| {
        store.opcode() == Opcode::Store
            && addresses.contains(&store.operand(0))
            && holders.contains(&store.operand(1))
    };
    let builder = Builder::new(function);
    let mut change = Change::None;
    for store in function.instructions().filter(is_at_risk).collect::<Vec<_>>() {
        builder.before(store);
        let address = store.operand(0);
        let laundered = builder.intrinsic("launder.invariant.group", &[address.ty()], &[address]);
        address.replace_in(store, laundered);
        change = Change::Instructions;
    }
    change
}
