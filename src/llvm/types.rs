//! Types, their sizes and their constants.

use super::{Module, Value, compat, shim};
use llvm_sys::LLVMTypeKind as Kind;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::target::*;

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
        let ty = self.0;
        let Some(kind) = compat::type_kind(self) else { return Shape::Other };
        // SAFETY: each query follows the check for its kind.
        unsafe {
            match kind {
                Kind::LLVMIntegerTypeKind => Shape::Integer { bits: LLVMGetIntTypeWidth(ty) },
                Kind::LLVMHalfTypeKind
                | Kind::LLVMBFloatTypeKind
                | Kind::LLVMFloatTypeKind
                | Kind::LLVMDoubleTypeKind
                | Kind::LLVMFP128TypeKind => Shape::Float,
                Kind::LLVMPointerTypeKind => {
                    Shape::Pointer { space: LLVMGetPointerAddressSpace(ty) }
                }
                Kind::LLVMVectorTypeKind => Shape::Vector {
                    element: Type(LLVMGetElementType(ty)),
                    length: LLVMGetVectorSize(ty),
                },
                Kind::LLVMArrayTypeKind => Shape::Array {
                    element: Type(LLVMGetElementType(ty)),
                    length: LLVMGetArrayLength2(ty),
                },
                Kind::LLVMStructTypeKind => Shape::Struct {
                    fields: (0..LLVMCountStructElementTypes(ty))
                        .map(|field| Type(LLVMStructGetTypeAtIndex(ty, field)))
                        .collect(),
                },
                _ => Shape::Other,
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
        // SAFETY: any type may be asked.
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    pub fn vector(self, length: u32) -> Type {
        assert!(length > 0);
        // SAFETY: callers pass scalar types, and the length is not zero.
        Type(unsafe { LLVMVectorType(self.0, length) })
    }

    pub fn array(self, length: u64) -> Type {
        // SAFETY: any sized type can be an element.
        Type(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The low bits of `value`, in an integer type.
    pub fn constant(self, value: i64) -> Value {
        let bits = self.integer_bits().expect("an integer type");
        let unused = 64u32.saturating_sub(bits);
        // SAFETY: the type is an integer, and the value is a sign extension of its width.
        Value(unsafe { LLVMConstInt(self.0, ((value << unused) >> unused) as u64, 1) })
    }

    pub fn undef(self) -> Value {
        // SAFETY: the type is live.
        Value(unsafe { LLVMGetUndef(self.0) })
    }

    pub fn poison(self) -> Value {
        // SAFETY: the type is live.
        Value(unsafe { LLVMGetPoison(self.0) })
    }

    pub fn zero(self) -> Value {
        assert!(self.shape() != Shape::Other);
        // SAFETY: every type with a shape has a null value.
        Value(unsafe { LLVMConstNull(self.0) })
    }

    /// A constant array of this element type.
    pub fn constant_array(self, elements: &[Value]) -> Value {
        assert!(elements.iter().all(|element| element.is_constant() && element.ty() == self));
        let mut raw: Vec<_> = elements.iter().map(|element| element.0).collect();
        // SAFETY: the elements are constants of this type.
        Value(unsafe { LLVMConstArray2(self.0, raw.as_mut_ptr(), raw.len() as u64) })
    }
}

/// Sizes take a type for which [`Type::has_fixed_size`] holds.
impl Module {
    fn layout(self) -> LLVMTargetDataRef {
        // SAFETY: the module is live and owns its layout.
        unsafe { LLVMGetModuleDataLayout(self.0) }
    }

    pub fn int(self, bits: u32) -> Type {
        assert!(bits > 0);
        // SAFETY: the context is live, and the width is not zero.
        Type(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    pub fn bit_size(self, ty: Type) -> u64 {
        // SAFETY: the type is sized.
        unsafe { LLVMSizeOfTypeInBits(self.layout(), ty.0) }
    }

    /// The bytes that a store of the type writes.
    pub fn store_size(self, ty: Type) -> u64 {
        self.bit_size(ty).div_ceil(8)
    }

    /// The distance between two elements of an array of the type.
    pub fn alloc_size(self, ty: Type) -> u64 {
        // SAFETY: the type is sized.
        unsafe { LLVMABISizeOfType(self.layout(), ty.0) }
    }

    pub fn field_offset(self, structure: Type, field: u32) -> u64 {
        // SAFETY: callers take the field's number from the structure's `Shape`.
        unsafe { LLVMOffsetOfElement(self.layout(), structure.0, field) }
    }

    /// Whether the type is a pointer that must not pass through an integer.
    pub fn is_non_integral(self, ty: Type) -> bool {
        // SAFETY: any type may be asked.
        unsafe { shim::wavelift_is_non_integral(self.0, ty.0) }
    }
}
