//! Inline assembly and `readfirstlane` crash the back end on a value of an odd or large width, so a
//! shield gives them its dwords.

use crate::llvm::{Builder, Module, Shape, Type, Value};

/// A condition is a mask of lanes, and a buffer's descriptor has no cast to a number.
pub fn can_map(module: Module, ty: Type) -> bool {
    match ty.scalar().shape() {
        Shape::Integer { bits } => bits > 1 && ty.has_fixed_size(),
        Shape::Float => ty.has_fixed_size(),
        Shape::Pointer { .. } => ty.vector_length().is_none() && module.bit_size(ty) <= 64,
        _ => false,
    }
}

/// Applies `change` to a scalar of 32 or 64 bits, or else to each dword of the value.
pub fn map<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    change: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let module = builder.module;
    let (bits, is_vector) =
        (module.bit_size(value.ty()) as u32, value.ty().vector_length().is_some());
    if [32, 64].contains(&bits) && !is_vector {
        return change(value);
    }
    // One element's poison must not reach another.
    let whole =
        builder.bitcast(if is_vector { builder.freeze(value) } else { value }, module.int(bits));
    let count = bits.div_ceil(32);
    let padded = builder.resize(whole, 32 * count, false);
    let mapped = match count {
        1 => change(padded),
        _ => {
            let dwords = builder.bitcast(padded, module.int(32).vector(count));
            (0..count).map(|n| builder.word(n.into())).fold(dwords, |mapped, n| {
                builder.insert_element(mapped, change(builder.extract_element(dwords, n)), n)
            })
        }
    };
    builder.bitcast(builder.resize(builder.bitcast(mapped, padded.ty()), bits, false), value.ty())
}
