//! Flattens types into scalars.

use llvm_sys::LLVMTypeKind::*;

use super::Lowered;
use crate::address::Space;
use crate::arith::{Format, wide::limb_widths};
use crate::llvm::{Module, Node, Type};
use crate::program::{Field, Meaning};

const MAX_SCALARS: usize = 1 << 16;
/// Shorter arrays of integers tend to hold counts, not data.
const LEAST_DATA_ARRAY: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int(u32),
    Float(Format),
    Pointer(Space),
}

impl Kind {
    /// The kind of a scalar, or of a vector's elements.
    pub fn of(ty: Type) -> Lowered<Self> {
        match ty.kind() {
            LLVMVectorTypeKind => Self::of(ty.element()),
            LLVMIntegerTypeKind => Ok(Self::Int(ty.integer_width())),
            LLVMHalfTypeKind => Ok(Self::Float(Format::Half)),
            LLVMBFloatTypeKind => Ok(Self::Float(Format::BFloat)),
            LLVMFloatTypeKind => Ok(Self::Float(Format::Single)),
            LLVMDoubleTypeKind => Ok(Self::Float(Format::Double)),
            LLVMPointerTypeKind => space(ty.address_space()).map(Self::Pointer),
            _ => Err(format!("the type {}", ty.describe())),
        }
    }

    pub const fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Float(format) => format.width(),
            Self::Pointer(space) => space.width(),
        }
    }

    pub const fn slots(self) -> usize {
        match self {
            Self::Pointer(_) => 2,
            _ => self.width().div_ceil(64) as usize,
        }
    }
}

pub fn space(address_space: u32) -> Lowered<Space> {
    Space::from_number(address_space).ok_or_else(|| format!("address space {address_space}"))
}

pub fn space_of(pointer: Node) -> Lowered<Space> {
    match Kind::of(pointer.ty())? {
        Kind::Pointer(space) => Ok(space),
        _ => Err(format!("{} as a pointer", pointer.describe())),
    }
}

pub fn format_of(number: Node) -> Lowered<Format> {
    match Kind::of(number.ty())? {
        Kind::Float(format) => Ok(format),
        _ => Err(format!("{} as a floating-point number", number.describe())),
    }
}

pub fn width_of(value: Node) -> Lowered<u32> {
    Kind::of(value.ty()).map(Kind::width)
}

/// For operations that are modelled only up to 64 bits.
pub fn narrow_width_of(value: Node) -> Lowered<u32> {
    let width = width_of(value)?;
    if width <= 64 { Ok(width) } else { Err(format!("this operation on i{width}")) }
}

pub fn element_count(ty: Type) -> usize {
    if ty.kind() == LLVMVectorTypeKind { ty.vector_length() as usize } else { 1 }
}

pub fn size_of(module: Module, ty: Type) -> Lowered<u64> {
    module.allocation_size(ty).ok_or_else(|| format!("the size of {}", ty.describe()))
}

/// The type and bit offset of each member of a vector, array or structure; `None` for a scalar.
pub fn members(module: Module, ty: Type) -> Lowered<Option<Vec<(Type, u64)>>> {
    let repeated = |count: u64, bits: u64| (0..count).map(|i| (ty.element(), i * bits)).collect();
    Ok(match ty.kind() {
        LLVMVectorTypeKind => {
            Some(repeated(ty.vector_length().into(), Kind::of(ty)?.width().into()))
        }
        // Empty members hold no scalar, and nested ones would take for ever to list.
        LLVMArrayTypeKind | LLVMStructTypeKind if size_of(module, ty)? == 0 => Some(Vec::new()),
        LLVMArrayTypeKind if ty.array_length() > 1 << 24 => {
            return Err(format!("a value as large as {}", ty.describe()));
        }
        LLVMArrayTypeKind => Some(repeated(ty.array_length(), 8 * size_of(module, ty.element())?)),
        LLVMStructTypeKind => {
            let field = |index: u32| (ty.field(index), 8 * module.field_offset(ty, index));
            Some((0..ty.field_count()).map(field).collect())
        }
        LLVMVoidTypeKind => Some(Vec::new()),
        _ => None,
    })
}

#[derive(Clone, Copy)]
pub struct Leaf {
    pub kind: Kind,
    bit_offset: u64,
    is_in_array: bool,
}

impl Leaf {
    pub const fn integer(width: u32) -> Self {
        Self { kind: Kind::Int(width), bit_offset: 0, is_in_array: false }
    }

    /// Where the scalar lies in memory: a field for each limb, and none for a pointer's anchor.
    pub fn fields(self) -> Lowered<impl Iterator<Item = Field>> {
        if !self.bit_offset.is_multiple_of(8) {
            return Err("an aggregate in memory with elements that are not whole bytes".to_owned());
        }
        let meaning = match self.kind {
            Kind::Int(_) if self.is_in_array => Meaning::Element,
            Kind::Int(_) => Meaning::Integer,
            Kind::Float(format) => Meaning::Float(format),
            Kind::Pointer(space) => Meaning::Pointer(space),
        };
        let offsets = (self.bit_offset / 8..).step_by(8);
        let limbs = limb_widths(self.kind.width()).zip(offsets);
        Ok(limbs.map(move |(width, offset)| Field { offset, width, meaning }))
    }
}

/// The scalars of a type, in order.
pub fn leaves(module: Module, ty: Type) -> Lowered<Vec<Leaf>> {
    let mut leaves = Vec::new();
    let mut rest = vec![(ty, 0, false)];
    while let Some((part, bit_offset, is_in_array)) = rest.pop() {
        match members(module, part)? {
            Some(members) => {
                let is_data = is_data_array(part);
                let members = members.into_iter().rev();
                rest.extend(members.map(|(member, bits)| (member, bit_offset + bits, is_data)));
            }
            None => leaves.push(Leaf { kind: Kind::of(part)?, bit_offset, is_in_array }),
        }
        if leaves.len() > MAX_SCALARS {
            return Err(format!("a value of more than {MAX_SCALARS} scalars"));
        }
    }
    Ok(leaves)
}

pub fn is_data_array(ty: Type) -> bool {
    ty.kind() == LLVMArrayTypeKind && ty.array_length() >= LEAST_DATA_ARRAY
}

pub fn slot_count(module: Module, ty: Type) -> Lowered<usize> {
    Ok(leaves(module, ty)?.iter().map(|leaf| leaf.kind.slots()).sum())
}

pub fn fields(module: Module, ty: Type) -> Lowered<Vec<Field>> {
    let mut fields = Vec::new();
    for leaf in leaves(module, ty)? {
        fields.extend(leaf.fields()?);
    }
    Ok(fields)
}

/// One index of a `getelementptr`.
pub enum Index {
    Scaled { index: Node, bytes: u64 },
    Field { offset: u64 },
}

/// The indices of a `getelementptr`, and the type that it ends at.
pub fn indices(module: Module, gep: Node) -> Lowered<(Vec<Index>, Type)> {
    let mut ty = gep.gep_source_type();
    let mut indices = Vec::new();
    for position in 1..gep.operand_count() {
        let index = gep.operand(position);
        if position > 1 && ty.kind() == LLVMStructTypeKind {
            let splat = || index.constant_element(0)?.as_integer();
            let field = index.as_integer().or_else(splat).ok_or("this field index")? as u32;
            indices.push(Index::Field { offset: module.field_offset(ty, field) });
            ty = ty.field(field);
        } else {
            ty = if position == 1 { ty } else { ty.element() };
            indices.push(Index::Scaled { index, bytes: size_of(module, ty)? });
        }
    }
    Ok((indices, ty))
}
