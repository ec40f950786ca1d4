//! Types, their sizes and their constants.
//!
//! inkwell panics on an element or a field of a type that it does not know, cuts an array's length
//! to 32 bits, hides the number of an address space, and has no poison for a token. It also cannot
//! borrow a module's data layout. llvm-sys serves for those.

use super::{Module, Value, compat, shim};
use inkwell::targets::TargetData;
use inkwell::types::{BasicType, BasicTypeEnum, IntType, StructType, VectorType};
use llvm_sys::LLVMTypeKind as Kind;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::target::LLVMGetModuleDataLayout;
use std::mem::ManuallyDrop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) LLVMTypeRef);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Integer {
        bits: u32,
    },
    Float,
    Pointer {
        space: u32,
    },
    Vector {
        element: Type,
        length: u32,
    },
    Array {
        element: Type,
        length: u64,
    },
    Struct {
        fields: Vec<Type>,
    },
    /// Void, labels, tokens, metadata, scalable vectors, target extensions, and the floats of x86
    /// and PowerPC.
    Other,
}

impl Type {
    pub fn shape(self) -> Shape {
        let Some(kind) = compat::type_kind(self) else { return Shape::Other };
        let ty = self.0;
        // SAFETY: each query follows the check for its kind.
        unsafe {
            match kind {
                Kind::LLVMIntegerTypeKind => {
                    Shape::Integer { bits: IntType::new(ty).get_bit_width() }
                }
                Kind::LLVMPointerTypeKind => {
                    Shape::Pointer { space: LLVMGetPointerAddressSpace(ty) }
                }
                Kind::LLVMVectorTypeKind => Shape::Vector {
                    element: Type(LLVMGetElementType(ty)),
                    length: VectorType::new(ty).get_size(),
                },
                Kind::LLVMArrayTypeKind => Shape::Array {
                    element: Type(LLVMGetElementType(ty)),
                    length: LLVMGetArrayLength2(ty),
                },
                Kind::LLVMStructTypeKind => Shape::Struct {
                    fields: (0..StructType::new(ty).count_fields())
                        .map(|field| Type(LLVMStructGetTypeAtIndex(ty, field)))
                        .collect(),
                },
                _ => Shape::Float,
            }
        }
    }

    pub fn integer_bits(self) -> Option<u32> {
        if let Shape::Integer { bits } = self.shape() { Some(bits) } else { None }
    }

    pub fn pointer_space(self) -> Option<u32> {
        if let Shape::Pointer { space } = self.shape() { Some(space) } else { None }
    }

    pub fn vector_length(self) -> Option<u32> {
        if let Shape::Vector { length, .. } = self.shape() { Some(length) } else { None }
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.shape(), Shape::Struct { .. } | Shape::Array { .. })
    }

    /// The type of a vector's elements, or else the type itself.
    pub fn scalar(self) -> Type {
        if let Shape::Vector { element, .. } = self.shape() { element } else { self }
    }

    /// Whether the type has a size that is known before run time.
    pub fn has_fixed_size(self) -> bool {
        if matches!(self.shape(), Shape::Integer { .. } | Shape::Float | Shape::Pointer { .. }) {
            return true;
        }
        let mut pending = vec![self];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match ty.shape() {
                Shape::Other => return false,
                Shape::Array { element, .. } | Shape::Vector { element, .. } => {
                    pending.push(element)
                }
                Shape::Struct { fields } if seen.insert(ty) => pending.extend(fields),
                _ => {}
            }
        }
        self.basic().is_sized()
    }

    pub fn vector(self, length: u32) -> Type {
        Type::of(match self.basic() {
            BasicTypeEnum::IntType(element) => element.vec_type(length),
            BasicTypeEnum::FloatType(element) => element.vec_type(length),
            other => other.into_pointer_type().vec_type(length),
        })
    }

    pub fn array(self, length: u32) -> Type {
        Type::of(self.basic().array_type(length))
    }

    /// The low bits of `value`, in an integer type.
    pub fn constant(self, value: i64) -> Value<'static> {
        let ty = self.basic().into_int_type();
        Value::of(ty.const_int(value as u64, ty.get_bit_width() >= 64))
    }

    pub fn undef(self) -> Value<'static> {
        match self.basic() {
            BasicTypeEnum::IntType(ty) => Value::of(ty.get_undef()),
            BasicTypeEnum::FloatType(ty) => Value::of(ty.get_undef()),
            BasicTypeEnum::PointerType(ty) => Value::of(ty.get_undef()),
            BasicTypeEnum::VectorType(ty) => Value::of(ty.get_undef()),
            BasicTypeEnum::ArrayType(ty) => Value::of(ty.get_undef()),
            other => Value::of(other.into_struct_type().get_undef()),
        }
    }

    pub fn poison(self) -> Value<'static> {
        // SAFETY: the type is live.
        Value::new(unsafe { LLVMGetPoison(self.0) })
    }

    pub fn zero(self) -> Value<'static> {
        Value::of(self.basic().const_zero())
    }
}

/// Sizes take a type for which [`Type::has_fixed_size`] holds.
impl Module<'_> {
    fn layout(self) -> ManuallyDrop<TargetData> {
        // SAFETY: the module is live and owns its layout.
        ManuallyDrop::new(unsafe { TargetData::new(LLVMGetModuleDataLayout(self.0)) })
    }

    pub fn int(self, bits: u32) -> Type {
        let bits = bits.try_into().expect("a width that is not zero");
        Type::of(self.context().custom_width_int_type(bits).expect("a width that LLVM allows"))
    }

    pub fn pointer(self, space: u32) -> Type {
        Type::of(self.context().ptr_type(space.try_into().expect("an address space")))
    }

    pub fn structure(self, fields: &[Type]) -> Type {
        let fields: Vec<_> = fields.iter().map(|field| field.basic()).collect();
        Type::of(self.context().struct_type(&fields, false))
    }

    pub fn bit_size(self, ty: Type) -> u64 {
        self.layout().get_bit_size(&ty)
    }

    /// The bytes that a store of the type writes.
    pub fn store_size(self, ty: Type) -> u64 {
        self.bit_size(ty).div_ceil(8)
    }

    /// The distance between two elements of an array of the type.
    pub fn alloc_size(self, ty: Type) -> u64 {
        self.layout().get_abi_size(&ty)
    }

    pub fn field_offset(self, structure: Type, field: u32) -> u64 {
        let structure = structure.basic().into_struct_type();
        self.layout().offset_of_element(&structure, field).expect("a field of the structure")
    }

    /// Whether the type is a pointer that must not pass through an integer.
    pub fn is_non_integral(self, ty: Type) -> bool {
        // SAFETY: any type may be asked.
        unsafe { shim::wavelift_is_non_integral(self.0, ty.0) }
    }
}
