//! The bytes that one access moves, as values at offsets, and how to regroup them.
//!
//! Memory holds poison byte by byte, and a register holds it for a whole value. So a value is
//! frozen before it shares an integer with a neighbour.

use crate::llvm::{Builder, Shape, Type, Value};
use crate::promote::object::layout;

#[derive(Clone, Copy)]
pub struct Fragment<'ir> {
    pub at: u32,
    pub bytes: u32,
    /// Not an aggregate. Its store size is `bytes`.
    pub value: Value<'ir>,
}

/// Fragments that do not overlap, by offset. Bytes in none of them are undefined.
pub struct Contents<'ir>(Vec<Fragment<'ir>>);

impl<'ir> Contents<'ir> {
    pub fn new(mut fragments: Vec<Fragment<'ir>>) -> Contents<'ir> {
        fragments.sort_by_key(|fragment| fragment.at);
        Contents(fragments)
    }

    /// What a store of `value` writes.
    pub fn of(builder: &Builder<'ir>, value: Value<'ir>) -> Contents<'ir> {
        let components = layout::components(builder.module, value.ty());
        let mut values: Vec<Value> = Vec::new();
        for component in &components {
            values.push(match component.parent {
                None => value,
                Some((parent, element)) if is_vector(components[parent].ty) => {
                    builder.extract_element(values[parent], builder.word(element.into()))
                }
                Some((parent, field)) => builder.extract_field(values[parent], field),
            });
        }
        let leaves = components.iter().zip(values).filter(|(component, _)| component.is_leaf);
        let fragment = |(leaf, value): (&layout::Component, _)| Fragment {
            at: leaf.at,
            bytes: builder.module.store_size(leaf.ty) as u32,
            value,
        };
        Contents::new(leaves.map(fragment).collect())
    }

    /// What a load of `ty` reads.
    pub fn assemble(&self, builder: &Builder<'ir>, ty: Type) -> Value<'ir> {
        let components = layout::components(builder.module, ty);
        let mut values: Vec<Value> = (components.iter())
            .map(|component| match component.is_leaf {
                true => self.take(builder, component.at, component.ty),
                false => component.ty.poison(),
            })
            .collect();
        // Siblings are neighbours in the list, and come before all their children.
        let numbers: Vec<usize> = (1..components.len()).collect();
        let parent = |number: usize| components[number].parent.expect("only the first has none");
        for &child in numbers.chunk_by(|&a, &b| parent(a).0 == parent(b).0).rev().flatten() {
            let (whole, index) = parent(child);
            values[whole] = match is_vector(components[whole].ty) {
                true => {
                    builder.insert_element(values[whole], values[child], builder.word(index.into()))
                }
                false => builder.insert_field(values[whole], values[child], index),
            };
        }
        values[0]
    }

    /// The bytes at `at` as a value of `ty`, which is not an aggregate.
    pub fn take(&self, builder: &Builder<'ir>, at: u32, ty: Type) -> Value<'ir> {
        let bytes = builder.module.store_size(ty) as u32;
        let value = match self.overlapping(at, bytes) {
            [] => return ty.undef(),
            [only] if (only.at, only.bytes) == (at, bytes) => only.value,
            _ if is_several_words(bytes) => {
                let word = builder.module.int(32);
                (0..bytes / 4).fold(word.vector(bytes / 4).poison(), |words, n| {
                    let element = self.take(builder, at + 4 * n, word);
                    builder.insert_element(words, element, builder.word(n.into()))
                })
            }
            [only] if only.at <= at && at + bytes <= only.at + only.bytes => {
                cut(builder, only, at - only.at, bytes)
            }
            several => join(builder, several, at, bytes),
        };
        convert(builder, value, ty)
    }

    fn overlapping(&self, at: u32, bytes: u32) -> &[Fragment<'ir>] {
        let first = self.0.partition_point(|fragment| fragment.at + fragment.bytes <= at);
        &self.0[first..self.0.partition_point(|fragment| fragment.at < at + bytes)]
    }
}

fn is_vector(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Vector { .. })
}

pub fn is_several_words(bytes: u32) -> bool {
    bytes > 4 && bytes.is_multiple_of(4)
}

/// `bytes` bytes of a fragment, as an integer.
fn cut<'ir>(builder: &Builder<'ir>, fragment: &Fragment<'ir>, from: u32, bytes: u32) -> Value<'ir> {
    let module = builder.module;
    let (source, from) = if is_several_words(fragment.bytes) && from % 4 + bytes <= 4 {
        let words = convert(builder, fragment.value, module.int(32).vector(fragment.bytes / 4));
        (builder.extract_element(words, builder.word((from / 4).into())), from % 4)
    } else {
        (convert(builder, fragment.value, module.int(8 * fragment.bytes)), from)
    };
    builder.resize(builder.lshr(source, source.ty().constant((8 * from).into())), 8 * bytes, false)
}

fn join<'ir>(
    builder: &Builder<'ir>,
    fragments: &[Fragment<'ir>],
    at: u32,
    bytes: u32,
) -> Value<'ir> {
    let ty = builder.module.int(8 * bytes);
    fragments.iter().fold(ty.zero(), |joined, fragment| {
        let (first, end) = (at.max(fragment.at), (at + bytes).min(fragment.at + fragment.bytes));
        let bits = builder.freeze(cut(builder, fragment, first - fragment.at, end - first));
        let wide = builder.resize(bits, 8 * bytes, false);
        builder.or(joined, builder.shl(wide, ty.constant((8 * (first - at)).into())))
    })
}

/// Reads a value's bytes as another type of the same store size.
fn convert<'ir>(builder: &Builder<'ir>, value: Value<'ir>, ty: Type) -> Value<'ir> {
    let (module, from) = (builder.module, value.ty());
    if from == ty {
        return value;
    }
    let is_pointer = |ty: Type| ty.pointer_space().is_some();
    let (from_bits, to_bits) = (module.bit_size(from) as u32, module.bit_size(ty) as u32);
    let needs_integer = |ty: Type| is_pointer(ty) || layout::odd_element_bits(ty).is_some();
    let is_direct = from_bits == to_bits && !needs_integer(from) && !needs_integer(ty);
    let value = match from.shape() {
        Shape::Vector { element, .. } if module.bit_size(element) != 32 || !is_direct => {
            builder.freeze(value)
        }
        _ => value,
    };
    if is_direct {
        return builder.bitcast(value, ty);
    }
    let integer = to_integer(builder, value, from_bits);
    from_integer(builder, builder.resize(integer, to_bits, false), ty)
}

fn to_integer<'ir>(builder: &Builder<'ir>, value: Value<'ir>, bits: u32) -> Value<'ir> {
    let (from, integer) = (value.ty(), builder.module.int(bits));
    match (from.shape(), layout::odd_element_bits(from)) {
        (Shape::Pointer { .. }, _) => builder.pointer_to_int(value, integer),
        (Shape::Vector { length, .. }, Some(step)) => (0..length).fold(integer.zero(), |all, n| {
            let element = builder.extract_element(value, builder.word(n.into()));
            let wide = builder.resize(element, bits, false);
            builder.or(all, builder.shl(wide, integer.constant((n * step).into())))
        }),
        _ => builder.bitcast(value, integer),
    }
}

fn from_integer<'ir>(builder: &Builder<'ir>, value: Value<'ir>, ty: Type) -> Value<'ir> {
    match (ty.shape(), layout::odd_element_bits(ty)) {
        (Shape::Pointer { .. }, _) => builder.int_to_pointer(value, ty),
        (Shape::Vector { length, .. }, Some(step)) => (0..length).fold(ty.poison(), |all, n| {
            let element = builder.lshr(value, value.ty().constant((n * step).into()));
            builder.insert_element(
                all,
                builder.resize(element, step, false),
                builder.word(n.into()),
            )
        }),
        _ => builder.bitcast(value, ty),
    }
}
