//! The handles as inkwell's typed values, and back. Each view checks the kind that it claims.
//!
//! The passes cannot hold inkwell's own types: those panic on tokens, labels and metadata, and
//! nothing ties them to the life of an instruction.

use super::{Block, Function, Module, Opcode, Type, Value, compat};
use inkwell::basic_block::BasicBlock;
use inkwell::context::ContextRef;
use inkwell::types::{AnyType, AsTypeRef, BasicTypeEnum};
use inkwell::values::{
    AsValueRef, BasicValueEnum, CallSiteValue, FunctionValue, GlobalValue, InstructionValue,
    IntValue, PhiValue,
};
use llvm_sys::prelude::LLVMTypeRef;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

impl<'ir> Value<'ir> {
    /// The caller chooses `'ir`, and takes it from the handle that led to the value.
    pub(super) fn of(value: impl AsValueRef) -> Self {
        Value(value.as_value_ref(), PhantomData)
    }

    pub(super) fn basic(self) -> BasicValueEnum<'ir> {
        assert!(compat::type_kind(self.ty()).is_some());
        // SAFETY: inkwell knows the kind of the type.
        unsafe { BasicValueEnum::new(self.0) }
    }

    pub(super) fn int(self) -> IntValue<'ir> {
        self.basic().into_int_value()
    }

    /// Its `get_opcode` knows only the opcodes of LLVM 22, so check [`Value::opcode`] first.
    pub(super) fn instruction(self) -> InstructionValue<'ir> {
        assert!(self.is_instruction());
        // SAFETY: the kind is checked.
        unsafe { InstructionValue::new(self.0) }
    }

    pub(super) fn phi(self) -> PhiValue<'ir> {
        assert_eq!(self.opcode(), Opcode::Phi);
        // SAFETY: the kind is checked.
        unsafe { PhiValue::new(self.0) }
    }

    pub(super) fn call(self) -> Option<CallSiteValue<'ir>> {
        // SAFETY: the kind is checked.
        self.is_any_call().then(|| unsafe { CallSiteValue::new(self.0) })
    }

    pub(super) fn global(self) -> Option<GlobalValue<'ir>> {
        // SAFETY: the kind is checked.
        self.is_global().then(|| unsafe { GlobalValue::new(self.0) })
    }

    pub fn as_function(self) -> Option<Function<'ir>> {
        // SAFETY: inkwell checks the kind.
        unsafe { FunctionValue::new(self.0) }.map(Function)
    }
}

impl<'ir> Block<'ir> {
    pub(super) fn non_null(raw: llvm_sys::prelude::LLVMBasicBlockRef) -> Option<Self> {
        // SAFETY: callers pass null, or a block that LLVM has just given them.
        unsafe { BasicBlock::new(raw) }.map(Block)
    }
}

impl<'ir> Module<'ir> {
    /// inkwell's module would free the host's when dropped.
    pub(super) fn typed(self) -> ManuallyDrop<inkwell::module::Module<'ir>> {
        // SAFETY: the module is live, and stays the host's.
        ManuallyDrop::new(unsafe { inkwell::module::Module::new(self.0) })
    }

    pub(super) fn context(self) -> ContextRef<'ir> {
        self.typed().get_context()
    }
}

impl Type {
    pub(super) fn of(ty: impl AsTypeRef) -> Type {
        Type(ty.as_type_ref())
    }

    pub(super) fn basic(self) -> BasicTypeEnum<'static> {
        assert!(compat::type_kind(self).is_some());
        // SAFETY: inkwell knows the kind.
        unsafe { BasicTypeEnum::new(self.0) }
    }
}

// SAFETY: a `Type` is a live type.
unsafe impl AsTypeRef for Type {
    fn as_type_ref(&self) -> LLVMTypeRef {
        self.0
    }
}

// SAFETY: as above.
unsafe impl AnyType<'_> for Type {}
