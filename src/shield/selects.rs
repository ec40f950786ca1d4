//! The back end folds arithmetic on a cast of a select of constants into the select's arms, and
//! crashes if the cast of an arm is no constant. That is so of an address, or of half of one.
//!
//! With the cast moved into the arms, one arm is an instruction that nothing can fold.

use crate::llvm::{Builder, Change, DeadInstructions, Opcode, PassContext, Value};

pub fn cast_arms(context: &mut PassContext) -> Change {
    let casts: Vec<Value> = context.function().instructions().filter(|&i| crashes(i)).collect();
    if casts.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    let mut dead = DeadInstructions::default();
    for cast in casts {
        builder.before(cast);
        let select = cast.operand(0);
        let [then, otherwise] = [1, 2].map(|arm| builder.cast_like(cast, select.operand(arm)));
        dead.replace(cast, builder.select(select.operand(0), then, otherwise));
    }
    drop(builder);
    let selects = context.erase(dead);
    context.erase_if_dead(&selects);
    Change::Instructions
}

fn crashes(cast: Value) -> bool {
    let arms = || cast.operand(0).operands().skip(1);
    cast.is_cast()
        && cast.operand(0).opcode() == Opcode::Select
        && arms().all(Value::is_constant)
        && !arms().all(|arm| cast.cast_folds(arm))
        && cast.users().any(Value::is_binary_operator)
}
