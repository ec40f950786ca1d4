//! The back end folds arithmetic on a cast of a select of constants into the select's arms, and
//! crashes if the cast of an arm is no constant. That is so of an address, or of half of one.
//!
//! With the cast moved into the arms, one arm is an instruction that nothing can fold.

use super::dwords;
use crate::llvm::{Block, Builder, Change, DeadInstructions, Opcode, PassContext, Value};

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

/// From LDS, and from behind a freeze or a phi, the back end can bring such a number into a select.
pub fn hide_addresses(context: &mut PassContext) -> Change {
    use Opcode::*;
    let (function, module) = (context.function(), context.module());
    let is_number = |value: &Value| {
        has_expression(*value)
            && value.ty().pointer_space().is_none()
            && dwords::can_map(module, value.ty())
    };
    let may_pass_on = |user: &Value| match user.opcode() {
        Store => user.operand(1).is_lds_pointer(),
        opcode => matches!(opcode, Freeze | Phi | Select | Regroup),
    };
    let uses: Vec<(Value, Value)> = (function.instructions().filter(may_pass_on))
        .flat_map(|user| user.operands().filter(is_number).map(move |number| (user, number)))
        .collect();
    if uses.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(function);
    for (user, number) in uses {
        let place = match user.opcode() {
            Phi => context.dominator(user.block()).map(Block::terminator),
            _ => Some(user),
        };
        let Some(place) = place else { continue };
        builder.before(place);
        number.replace_in(user, dwords::map(&builder, number, |part| builder.opaque(part, 's')));
    }
    Change::Instructions
}

fn has_expression(value: Value) -> bool {
    value.is_constant()
        && !value.is_global()
        && (value.opcode() != Opcode::Other || value.operands().any(has_expression))
}

fn crashes(cast: Value) -> bool {
    let arms = || cast.operand(0).operands().skip(1);
    cast.is_cast()
        && cast.operand(0).opcode() == Opcode::Select
        && arms().all(Value::is_constant)
        && !arms().all(|arm| cast.cast_folds(arm))
        && cast.users().any(Value::is_binary_operator)
}
