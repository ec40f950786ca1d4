//! Where lanes leave a loop at different times, each must keep its own copy of a uniform value. The
//! back end makes that copy in the loop, but may then read the scalar register after it, and so give
//! all lanes the last value (LLVM PR 203256).
//!
//! Empty inline assembly holds the copy in place.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value};

pub fn copy_inside(context: &mut PassContext) -> Change {
    let function = context.function();
    let may_leave = |value: &Value| {
        context.loop_of(value.block()).is_some()
            && value.next_instruction().is_some()
            && dwords::can_map(context.module(), value.ty())
            && !context.is_divergent(*value)
    };
    let late_users = |value| {
        let is_late = |&user: &Value| {
            let mut operands = user.operands().zip(0..);
            operands.any(|(operand, at)| operand == value && context.is_divergent_use(user, at))
        };
        Some((value, Value::users(value).filter(is_late).collect::<Vec<_>>()))
            .filter(|(_, users)| !users.is_empty())
    };
    let values: Vec<_> = function.instructions().filter(may_leave).filter_map(late_users).collect();
    if values.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(function);
    let allows_wave_calls = !function.has_convergence_tokens();
    for (value, users) in values {
        let mut later = std::iter::successors(value.next_instruction(), |i| i.next_instruction());
        builder.before(later.find(|i| i.opcode() != Opcode::Phi).expect("a terminator"));
        let copy = dwords::map(&builder, value, |part| {
            let copy = builder.opaque(part, 'v');
            // No pass sinks such a call.
            if allows_wave_calls {
                copy.add_call_attribute("convergent");
            }
            copy
        });
        users.into_iter().for_each(|user| value.replace_in(user, copy));
    }
    Change::Instructions
}
