//! The back end folds arithmetic on a cast of a select of constants into the select's arms, and
//! crashes if the cast of an arm is no constant. That is so of an address, or of half of one.
//!
//! It also brings such a number into a select from LDS, or from behind a freeze or a phi. Behind empty
//! inline assembly, the number is no constant.

use super::dwords;
use crate::llvm::{Block, Builder, Change, Opcode, PassContext, Value, backward_slice};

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
    let mut uses: Vec<(Value, Value)> = (function.instructions().filter(may_pass_on))
        .flat_map(|user| user.operands().filter(is_number).map(move |number| (user, number)))
        .collect();
    if !uses.is_empty() {
        let selects = function.instructions().filter(|&i| is_folded_through_cast(i));
        let arms = backward_slice(selects, |it| it.opcode() != Store && may_pass_on(&it));
        let reads_lds = arms.iter().any(|it| it.opcode() == Load && it.operand(0).is_lds_pointer());
        uses.retain(
            |(user, _)| if user.opcode() == Store { reads_lds } else { arms.contains(user) },
        );
    }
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

fn is_folded_through_cast(select: Value) -> bool {
    select.opcode() == Opcode::Select
        && select
            .users()
            .filter(|user| user.is_cast())
            .flat_map(Value::users)
            .any(Value::is_binary_operator)
}

fn has_expression(value: Value) -> bool {
    value.is_constant()
        && !value.is_global()
        && (value.opcode() != Opcode::Other || value.operands().any(has_expression))
}
