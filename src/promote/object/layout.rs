//! A loaded or stored type, taken apart into leaves at byte offsets.

use super::{Access, Extent};
use crate::llvm::{Module, Shape, Type};

/// One value inside another. A parent comes before its children.
pub struct Component {
    pub ty: Type,
    pub at: u32,
    /// The parent's number in the list, and this component's number in the parent.
    pub parent: Option<(usize, u32)>,
    pub is_leaf: bool,
}

/// The components of a type of fixed, limited size, starting with the type itself.
///
/// A vector of elements that are not whole words is a leaf, since its bits are packed.
pub fn components(module: Module, ty: Type) -> Vec<Component> {
    let mut all = vec![Component { ty, at: 0, parent: None, is_leaf: false }];
    let mut next = 0;
    while let Some(&Component { ty, at, .. }) = all.get(next) {
        let repeated = |element: Type, length: u64, stride: u64| -> Vec<(Type, u64)> {
            (0..length).map(|index| (element, index * stride)).collect()
        };
        let children = match ty.shape() {
            _ if module.store_size(ty) == 0 => Vec::new(),
            Shape::Struct { fields } => (0..)
                .zip(fields)
                .map(|(field, child)| (child, module.field_offset(ty, field)))
                .collect(),
            Shape::Array { element, length } => {
                repeated(element, length, module.alloc_size(element))
            }
            Shape::Vector { element, length } if module.bit_size(element).is_multiple_of(32) => {
                repeated(element, length.into(), module.store_size(element))
            }
            _ => {
                all[next].is_leaf = true;
                Vec::new()
            }
        };
        all.extend((0..).zip(children).map(|(index, (ty, offset))| Component {
            ty,
            at: at + offset as u32,
            parent: Some((next, index)),
            is_leaf: false,
        }));
        next += 1;
    }
    all
}

/// The offset and type of each leaf, by offset.
pub fn leaves(module: Module, ty: Type) -> Vec<(u32, Type)> {
    let components = components(module, ty).into_iter().filter(|component| component.is_leaf);
    let mut leaves: Vec<_> = components.map(|leaf| (leaf.at, leaf.ty)).collect();
    leaves.sort_by_key(|&(at, _)| at);
    leaves
}

/// The offset and type of each pointer that an access loads or stores.
pub fn pointers_in(module: Module, access: &Access) -> Vec<(u32, Type)> {
    let Extent::Typed(ty) = access.extent else { return Vec::new() };
    let mut leaves = leaves(module, ty);
    leaves.retain(|(_, ty)| ty.pointer_space().is_some());
    leaves
}

/// The width of a vector's elements, if it is not a power of two. LLVM 22 misfolds the `bitcast` of a
/// constant between two vectors when neither element width divides the other.
pub fn odd_element_bits(ty: Type) -> Option<u32> {
    ty.vector_length()?;
    ty.scalar().integer_bits().filter(|bits| !bits.is_power_of_two())
}

/// Joins the spans, given as offset and length in rising order, that touch each other.
pub fn coalesce(spans: impl IntoIterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for (at, bytes) in spans {
        match runs.last_mut() {
            Some((start, length)) if *start + *length == at => *length += bytes,
            _ => runs.push((at, bytes)),
        }
    }
    runs
}
