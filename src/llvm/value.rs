//! What can be asked of any value, and of constants and globals.

use super::shim::{self, Text};
use super::{Function, Module, Type};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use std::iter::successors;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) LLVMValueRef);

type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl Value {
    pub(super) fn non_null(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    pub(super) fn is(self, kind: KindTest) -> bool {
        // SAFETY: the `LLVMIsA` functions take any value.
        !unsafe { kind(self.0) }.is_null()
    }

    pub fn ty(self) -> Type {
        // SAFETY: every value has a type.
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub(super) fn raw_name(self) -> Text {
        let mut size = 0;
        // SAFETY: every value has a name, if only an empty one.
        let data = unsafe { LLVMGetValueName2(self.0, &mut size) };
        Text::from_parts(data, size)
    }

    pub fn name(self) -> String {
        // SAFETY: the value owns its name.
        unsafe { self.raw_name().read() }.unwrap_or_default()
    }

    pub fn is_instruction(self) -> bool {
        self.is(LLVMIsAInstruction)
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_global(self) -> bool {
        self.is(LLVMIsAGlobalValue)
    }

    pub fn is_global_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    /// An alias of a variable, or of an address in one.
    pub fn is_variable_alias(self) -> bool {
        // SAFETY: any value may be asked.
        self.is(LLVMIsAGlobalAlias) && !unsafe { shim::wavelift_is_function_alias(self.0) }
    }

    pub fn is_read_only(self) -> bool {
        // SAFETY: only a global variable is asked.
        self.is_global_variable() && unsafe { LLVMIsGlobalConstant(self.0) } != 0
    }

    pub fn is_lds_pointer(self) -> bool {
        self.ty().pointer_space() == Some(super::space::LDS)
    }

    pub fn is_block_address(self) -> bool {
        self.is(LLVMIsABlockAddress)
    }

    pub fn is_null(self) -> bool {
        self.is(LLVMIsAConstantPointerNull)
    }

    /// A constant with no undef or poison in it.
    pub fn is_plain_data(self) -> bool {
        let kinds: [KindTest; 5] = [
            LLVMIsAConstantInt,
            LLVMIsAConstantFP,
            LLVMIsAConstantPointerNull,
            LLVMIsAConstantAggregateZero,
            LLVMIsAConstantDataSequential,
        ];
        kinds.into_iter().any(|kind| self.is(kind))
    }

    /// True of poison too.
    pub fn is_undef(self) -> bool {
        self.is(LLVMIsAUndefValue)
    }

    pub fn as_function(self) -> Option<Function> {
        self.is(LLVMIsAFunction).then_some(Function(self))
    }

    /// A constant integer of at most 64 bits, sign-extended.
    pub fn as_signed(self) -> Option<i64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().integer_bits()? <= 64;
        // SAFETY: the value is such an integer.
        fits.then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// A constant integer of at most 64 bits, zero-extended.
    pub fn as_unsigned(self) -> Option<u64> {
        // SAFETY: `as_signed` has checked the kind and the width.
        self.as_signed().map(|_| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// The C string that a constant pointer points to.
    pub fn as_string(self) -> Option<String> {
        self.ty().pointer_space()?;
        // SAFETY: the value is a pointer, and the module owns the string.
        unsafe { shim::wavelift_constant_string(self.0).read() }
    }

    pub fn operand_count(self) -> u32 {
        // SAFETY: only a user is asked.
        if self.is(LLVMIsAUser) { unsafe { LLVMGetNumOperands(self.0) as u32 } } else { 0 }
    }

    pub fn operand(self, index: u32) -> Value {
        assert!(index < self.operand_count());
        // SAFETY: the index is in range.
        Value::non_null(unsafe { LLVMGetOperand(self.0, index) }).expect("an operand that is set")
    }

    /// A global variable's operand is its initialiser.
    pub fn operands(self) -> impl Iterator<Item = Value> {
        // SAFETY: the index is in range.
        (0..self.operand_count())
            .filter_map(move |index| Value::non_null(unsafe { LLVMGetOperand(self.0, index) }))
    }

    /// One entry for each use. Nothing may change the uses while this runs.
    pub fn users(self) -> impl Iterator<Item = Value> {
        // Constant data has no use list.
        let has_list = !self.is_constant() || self.is_global() || self.operand_count() > 0;
        // SAFETY: the list exists, and each link is checked for null.
        let first = has_list.then(|| unsafe { LLVMGetFirstUse(self.0) }).filter(|u| !u.is_null());
        // SAFETY: as above.
        successors(first, |&used| Some(unsafe { LLVMGetNextUse(used) }).filter(|u| !u.is_null()))
            // SAFETY: every use has a user.
            .map(|used| Value(unsafe { LLVMGetUser(used) }))
    }

    pub fn is_unused(self) -> bool {
        self.users().next().is_none()
    }

    pub fn replace_uses_with(self, replacement: Value) {
        assert!(self.is_instruction() && self != replacement && self.ty() == replacement.ty());
        // SAFETY: the values differ and have one type.
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }

    /// Makes one instruction use `replacement` in the place of this value.
    pub fn replace_in(self, user: Value, replacement: Value) {
        assert!(user.is_instruction() && self.ty() == replacement.ty());
        for operand in (0..user.operand_count()).filter(|&operand| user.operand(operand) == self) {
            // SAFETY: the instruction has this operand, of this type.
            unsafe { LLVMSetOperand(user.0, operand, replacement.0) }
        }
    }

    /// The type of a global's contents.
    pub fn global_type(self) -> Type {
        assert!(self.is_global());
        // SAFETY: the value is a global.
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn is_declaration(self) -> bool {
        // SAFETY: only a global is asked.
        self.is_global() && unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    /// Whether the linker may put another definition in the place of this global.
    pub fn is_interposable(self) -> bool {
        // SAFETY: only a global is asked.
        self.is_global() && unsafe { shim::wavelift_is_interposable(self.0) }
    }

    /// Whether a global has `!absolute_symbol`, as LDS variables do once they are laid out.
    pub fn has_fixed_address(self) -> bool {
        // SAFETY: only a variable is asked, and the name is terminated.
        self.is_global_variable()
            && !unsafe { shim::wavelift_global_metadata(self.0, c"absolute_symbol".as_ptr()) }
                .is_null()
    }

    /// Of a load, a store, an alloca or a global variable. Only the last may have none, which is 0.
    pub fn alignment(self) -> u32 {
        let kinds: [KindTest; 4] =
            [LLVMIsALoadInst, LLVMIsAStoreInst, LLVMIsAAllocaInst, LLVMIsAGlobalVariable];
        assert!(kinds.into_iter().any(|kind| self.is(kind)));
        // SAFETY: the kind is checked.
        match unsafe { LLVMGetAlignment(self.0) } {
            // The C API wraps the largest alignment, 2^32. To claim less is sound.
            0 if self.is_instruction() => 1 << 31,
            alignment => alignment,
        }
    }
}

impl Module {
    /// What a load of `ty` gives `at` bytes into the stored constant `source`.
    pub fn read_constant(self, source: Value, ty: Type, at: u32) -> Option<Value> {
        if !source.is_constant() {
            return None;
        }
        // SAFETY: the source is a constant.
        Value::non_null(unsafe { shim::wavelift_read_constant(self.0, source.0, ty.0, at.into()) })
    }

    /// What a load of `ty` gives `at` bytes past `pointer`, if that is constant memory.
    pub fn read_through(self, pointer: Value, ty: Type, at: u32) -> Option<Value> {
        if !pointer.is_constant() || pointer.ty().pointer_space().is_none() {
            return None;
        }
        // SAFETY: the source is a constant pointer.
        Value::non_null(unsafe {
            shim::wavelift_read_through_constant(self.0, pointer.0, ty.0, at.into())
        })
    }
}
