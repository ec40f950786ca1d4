//! Passes operands through empty inline assembly, which no pass can look through.

use super::dwords;
use crate::llvm::{Builder, Change, PassContext, Value};
use crate::uniformity::Uniformity;

/// Each is an instruction and the number of an operand that LLVM takes for uniform.
pub fn hide_operands<'ir>(context: &'ir PassContext, operands: Vec<(Value<'ir>, u32)>) -> Change {
    if operands.is_empty() {
        return Change::None;
    }
    let (function, uniformity) = (context.function(), Uniformity::of(context));
    let allows_wave_calls = !function.has_convergence_tokens();
    let is_scalar = |(user, at)| allows_wave_calls && !uniformity.may_diverge_at(user, at);
    let operands: Vec<_> = operands.into_iter().map(|it| (it, is_scalar(it))).collect();
    let builder = Builder::new(function);
    for ((user, at), is_scalar) in operands {
        // A uniform value may still be in a vector register, and is again after a loop that lanes
        // leave at different times.
        let hide = |part| match is_scalar {
            true => builder.opaque_in_place(builder.first_lane(part), 's'),
            false => builder.opaque(part, 'v'),
        };
        builder.before(user);
        let value = user.operand(at);
        match user.element_index() == Some(at) {
            true => user.set_element_index(hide(builder.resize(value, 32, false))),
            false => value.replace_in(user, dwords::map(&builder, value, hide)),
        }
    }
    Change::Instructions
}

/// Each is an instruction and the number of an operand, which LLVM then takes for divergent.
pub fn hide_as_divergent<'ir>(
    context: &'ir PassContext,
    operands: Vec<(Value<'ir>, u32)>,
) -> Change {
    if operands.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    for (user, at) in operands {
        builder.before(user);
        let value = user.operand(at);
        value.replace_in(user, dwords::map(&builder, value, |part| builder.opaque(part, 'v')));
    }
    Change::Instructions
}
