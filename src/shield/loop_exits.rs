//! Where lanes leave a loop at different times, each must keep its own copy of a uniform value. The
//! back end makes that copy in the loop, but may then read the scalar register after it, and so give
//! all lanes the last value (LLVM PR 203256).
//!
//! Empty inline assembly holds the copy in place.

use super::dwords;
use crate::llvm::{Builder, Change, Opcode, PassContext, Value};
use rustc_hash::FxHashMap;

pub fn copy_inside(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_late = |&(user, value, at): &(Value, Value, u32)| {
        value.is_instruction()
            && value.block() != user.block()
            && value.opcode() != Opcode::Alloca
            && value.next_instruction().is_some()
            && dwords::can_map(context.module(), value.ty())
            && !context.is_divergent(value)
            && context.is_divergent_use(user, at)
    };
    let uses: Vec<(Value, Value, u32)> = (function.instructions())
        .flat_map(|user| user.operands().zip(0..).map(move |(value, at)| (user, value, at)))
        .filter(is_late)
        .collect();
    if uses.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(function);
    let allows_wave_calls = !function.has_convergence_tokens();
    let hold = |part| match allows_wave_calls {
        true => builder.opaque_in_place(part, 'v'),
        false => builder.opaque(part, 'v'),
    };
    let mut copies: FxHashMap<Value, Value> = FxHashMap::default();
    for (user, value, _) in uses {
        let copy = copies.entry(value).or_insert_with(|| {
            builder.before(value.block().terminator());
            dwords::map(&builder, value, hold)
        });
        value.replace_in(user, *copy);
    }
    Change::Instructions
}
