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
    let (module, ty) = (builder.module, value.ty());
    let (bits, is_vector) = (module.bit_size(ty) as u32, ty.vector_length().is_some());
    let count = bits.div_ceil(32);
    if [32, 64].contains(&bits) && !is_vector {
        return change(value);
    }
    if module.bit_size(ty.scalar()) % 32 == 0 {
        let dwords = builder.bitcast(value, module.int(32).vector(count));
        return builder.bitcast(map_elements(builder, dwords, change), ty);
    }
    // One element's poison must not reach another.
    let whole = if is_vector { builder.freeze(value) } else { value };
    let padded = builder.resize(builder.bitcast(whole, module.int(bits)), 32 * count, false);
    builder.bitcast(builder.resize(map(builder, padded, change), bits, false), ty)
}

/// A scalar is its own one element.
pub fn map_elements<'ir>(
    builder: &Builder<'ir>,
    value: Value<'ir>,
    mut change: impl FnMut(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let Some(length) = value.ty().vector_length() else { return change(value) };
    (0..length).map(|n| builder.word(n.into())).fold(value.ty().poison(), |mapped, n| {
        builder.insert_element(mapped, change(builder.extract_element(value, n)), n)
    })
}
