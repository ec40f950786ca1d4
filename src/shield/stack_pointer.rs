//! Where scratch is not scaled by the size of the wave, `stacksave` still divides by that size, and
//! `stackrestore` multiplies again. So the restored stack starts inside the frame, and the next
//! variable-length array overwrites what lies at its end.
//!
//! Restoring one more than was saved rounds the pointer up. Done once at the start, that makes each
//! later save exact, as the back end allocates in multiples of the wave's size.

use crate::llvm::{Builder, Change, Feature, Opcode, PassContext, Value, space};

const SAVE: &str = "stacksave";
const RESTORE: &str = "stackrestore";

pub fn round_up(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_call = |name| move |i: &Value| i.intrinsic() == Some(name);
    let is_rounded = (function.entry().instructions().find(is_call(SAVE)))
        .is_some_and(|save| save.users().any(|user| user.opcode() == Opcode::Gep));
    if !context.has(Feature::FlatScratch)
        || is_rounded
        || !function.instructions().any(|i| is_call(RESTORE)(&i))
    {
        return Change::None;
    }
    let (builder, pointer) = (Builder::new(function), context.module().pointer(space::PRIVATE));
    let is_static = |i: &Value| i.opcode() == Opcode::Alloca && i.static_alloca_size().is_some();
    builder.before(function.entry().instructions().find(|i| !is_static(i)).expect("a terminator"));
    let next = builder.address(builder.intrinsic(SAVE, &[pointer], &[]), builder.word(1));
    builder.intrinsic(RESTORE, &[pointer], &[next]);
    Change::Instructions
}
