//! Inline assembly and `readfirstlane` crash the back end on a number of an odd or large width.

use crate::llvm::{Builder, Value};

/// Applies `change` to a value whole, or else to each of its dwords.
pub fn map<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    change: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let module = builder.module;
    let bits = module.bit_size(value.ty()) as u32;
    if [16, 32, 64].contains(&bits) || value.ty().vector_length().is_some() {
        return change(value);
    }
    let count = bits.div_ceil(32);
    let padded = builder.resize(builder.bitcast(value, module.int(bits)), 32 * count, false);
    let dwords = builder.bitcast(padded, module.int(32).vector(count));
    let mapped = (0..count).map(|n| builder.word(n.into())).fold(dwords, |mapped, n| {
        builder.insert_element(mapped, change(builder.extract_element(dwords, n)), n)
    });
    builder.bitcast(builder.resize(builder.bitcast(mapped, padded.ty()), bits, false), value.ty())
}
