//! What differs between LLVM versions in the C API. `cpp-shim/Compat.h` has the same for C++, and
//! `features.rs` the names of the target's features.
//!
//! llvm-sys and inkwell describe LLVM 22. A number that is not in one of their enums would be
//! undefined behaviour, so an enum that other versions extend is read here, as an integer.
//! `enumerators.rs` checks the numbers.

use super::enumerators::Enumerator;
use super::{Opcode, Type, Value, shim};
use llvm_sys::LLVMTypeKind;
use llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};
use std::borrow::Cow;
use std::ffi::CStr;
use std::sync::LazyLock;

/// `LLVM_PLUGIN_API_VERSION`, from the header.
pub const PLUGIN_API: u32 = match u32::from_str_radix(env!("WAVELIFT_PLUGIN_API"), 10) {
    Ok(version) => version,
    Err(_) => panic!("the build script writes a number"),
};

/// Every version numbers its opcodes in another way, and has fewer than this.
const MOST_OPCODES: u32 = 128;

static OPCODES: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
    // SAFETY: LLVM gives a static string for any number.
    let name = |number| unsafe { CStr::from_ptr(shim::wavelift_opcode_name(number)) };
    (0..MOST_OPCODES).map(|number| Opcode::named(&name(number).to_string_lossy())).collect()
});

pub fn opcode_name(value: Value) -> Cow<'static, str> {
    // SAFETY: any value may be asked, and LLVM gives a static string for any number.
    unsafe { CStr::from_ptr(shim::wavelift_opcode_name(shim::wavelift_opcode(value.0))) }
        .to_string_lossy()
}

pub fn opcode(value: Value) -> Opcode {
    // SAFETY: any value may be asked.
    OPCODES[unsafe { shim::wavelift_opcode(value.0) } as usize]
}

// SAFETY: a C enum is returned as an integer.
unsafe extern "C" {
    fn LLVMGetTypeKind(ty: LLVMTypeRef) -> u32;
    fn LLVMGetValueKind(value: LLVMValueRef) -> u32;
}

/// One of the host's `LLVMValueKind`s, which 23 has renumbered.
pub fn value_kind(value: Value) -> Enumerator {
    // SAFETY: any value may be asked.
    Enumerator(unsafe { LLVMGetValueKind(value.0) })
}

/// `None` for a type that has no `Shape`. Among those are 19's `x86_mmx` and 23's byte types.
pub fn type_kind(ty: Type) -> Option<LLVMTypeKind> {
    use LLVMTypeKind::*;
    // SAFETY: the type is live.
    let number = unsafe { LLVMGetTypeKind(ty.0) };
    let known = [
        LLVMIntegerTypeKind,
        LLVMPointerTypeKind,
        LLVMFloatTypeKind,
        LLVMVectorTypeKind,
        LLVMArrayTypeKind,
        LLVMStructTypeKind,
        LLVMHalfTypeKind,
        LLVMBFloatTypeKind,
        LLVMDoubleTypeKind,
        LLVMFP128TypeKind,
    ];
    known.into_iter().find(|&kind| kind as u32 == number)
}
