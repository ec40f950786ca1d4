//! What can be asked of any value, and of constants and globals.
//!
//! inkwell has no test of a value's kind, and panics on operands, users and types that are labels,
//! tokens or metadata. So llvm-sys walks the graph of uses.

use super::enumerators::{Enumerator, host::*};
use super::shim::{self, Text};
use super::{Borrow, Function, Module, Opcode, Type, compat};
use inkwell::values::IntValue;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMUseRef, LLVMValueRef};
use std::iter::successors;
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<'ir>(pub(super) LLVMValueRef, pub(super) Borrow<'ir>);

type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl<'ir> Value<'ir> {
    /// The caller chooses `'ir`, and takes it from the handle that led to the value.
    pub(super) fn new(raw: LLVMValueRef) -> Value<'ir> {
        Value(raw, PhantomData)
    }

    pub(super) fn non_null(raw: LLVMValueRef) -> Option<Value<'ir>> {
        (!raw.is_null()).then_some(Value::new(raw))
    }

    pub(super) fn is(self, class: KindTest) -> bool {
        // SAFETY: the `LLVMIsA` functions take any value.
        !unsafe { class(self.0) }.is_null()
    }

    pub(super) fn is_one_of<const N: usize>(self, kinds: [Enumerator; N]) -> bool {
        kinds.contains(&compat::value_kind(self))
    }

    pub fn ty(self) -> Type {
        // SAFETY: every value has a type.
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        let mut size = 0;
        // SAFETY: every value owns a name, if only an empty one.
        unsafe { Text::from_parts(LLVMGetValueName2(self.0, &mut size), size).read() }
            .unwrap_or_default()
    }

    pub fn is_instruction(self) -> bool {
        self.is(LLVMIsAInstruction)
    }

    pub fn is_parameter(self) -> bool {
        self.is(LLVMIsAArgument)
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_global(self) -> bool {
        self.is(LLVMIsAGlobalValue)
    }

    pub fn is_global_variable(self) -> bool {
        self.is_one_of([LLVMGlobalVariableValueKind])
    }

    /// An alias of a variable, or of an address in one.
    /// The function of which this is another name, if no link can change that.
    pub fn aliased_function(self) -> Option<Function<'ir>> {
        let is_fixed = self.is(LLVMIsAGlobalAlias) && !self.is_interposable();
        is_fixed.then(|| self.operand(0).as_function()).flatten()
    }

    pub fn is_variable_alias(self) -> bool {
        // SAFETY: any value may be asked.
        self.is_one_of([LLVMGlobalAliasValueKind])
            && !unsafe { shim::wavelift_is_function_alias(self.0) }
    }

    pub fn is_read_only(self) -> bool {
        self.is_global_variable() && self.global().is_some_and(|global| global.is_constant())
    }

    pub fn is_lds_pointer(self) -> bool {
        self.ty().pointer_space() == Some(super::space::LDS)
    }

    pub fn is_block_address(self) -> bool {
        self.is_one_of([LLVMBlockAddressValueKind])
    }

    pub fn is_null(self) -> bool {
        self.is_one_of([LLVMConstantPointerNullValueKind])
    }

    /// A constant with no undef or poison in it.
    pub fn is_plain_data(self) -> bool {
        self.is_one_of([
            LLVMConstantIntValueKind,
            LLVMConstantFPValueKind,
            LLVMConstantPointerNullValueKind,
            LLVMConstantAggregateZeroValueKind,
            LLVMConstantDataArrayValueKind,
            LLVMConstantDataVectorValueKind,
        ])
    }

    /// True of poison too.
    pub fn is_undef(self) -> bool {
        self.is_one_of([LLVMUndefValueValueKind, LLVMPoisonValueValueKind])
    }

    /// A splat is a `ConstantInt` too, of a vector type.
    fn constant_int(self) -> Option<IntValue<'ir>> {
        let is_scalar =
            self.is_one_of([LLVMConstantIntValueKind]) && self.ty().integer_bits().is_some();
        is_scalar.then(|| self.int())
    }

    /// A constant integer of at most 64 bits, sign-extended.
    pub fn as_signed(self) -> Option<i64> {
        self.constant_int()?.get_sign_extended_constant()
    }

    /// A constant integer of at most 64 bits, zero-extended.
    pub fn as_unsigned(self) -> Option<u64> {
        self.constant_int()?.get_zero_extended_constant()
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

    pub fn operand(self, index: u32) -> Value<'ir> {
        assert!(index < self.operand_count());
        // SAFETY: the index is in range.
        Value::non_null(unsafe { LLVMGetOperand(self.0, index) }).expect("an operand that is set")
    }

    /// A global variable's operand is its initialiser.
    pub fn operands(self) -> impl Iterator<Item = Value<'ir>> {
        // SAFETY: the index is in range.
        (0..self.operand_count())
            .filter_map(move |index| Value::non_null(unsafe { LLVMGetOperand(self.0, index) }))
    }

    fn first_use(self) -> Option<LLVMUseRef> {
        // Constant data has no use list from LLVM 21, and before that one for all modules.
        let has_list = !self.is_constant() || self.is_global() || self.operand_count() > 0;
        // SAFETY: the list exists.
        has_list.then(|| unsafe { LLVMGetFirstUse(self.0) }).filter(|first| !first.is_null())
    }

    /// One entry for each use. They are read at once, as a phi that grows frees its uses.
    pub fn users(self) -> std::vec::IntoIter<Value<'ir>> {
        // SAFETY: each link is checked for null, and every use has a user.
        let users: Vec<Value> = unsafe {
            successors(self.first_use(), |&at| Some(LLVMGetNextUse(at)).filter(|u| !u.is_null()))
                .map(|used| Value::new(LLVMGetUser(used)))
                .collect()
        };
        users.into_iter()
    }

    pub fn is_unused(self) -> bool {
        self.first_use().is_none()
    }

    pub(super) fn replace_uses_with(self, replacement: Value<'ir>) {
        assert!(self.is_instruction() && self != replacement && self.ty() == replacement.ty());
        // SAFETY: the values differ and have one type.
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }

    /// Makes one instruction use `replacement` in the place of this value.
    pub fn replace_in(self, user: Value<'ir>, replacement: Value<'ir>) {
        assert!(user.is_instruction() && self.ty() == replacement.ty());
        for operand in (0..user.operand_count()).filter(|&operand| user.operand(operand) == self) {
            user.instruction().set_operand(operand, replacement.basic());
        }
    }

    /// The module of a global.
    pub(super) fn module(self) -> Module<'ir> {
        assert!(self.is_global());
        // SAFETY: the value is a global.
        Module(unsafe { LLVMGetGlobalParent(self.0) }, PhantomData)
    }

    /// The type of a global's contents.
    pub fn global_type(self) -> Type {
        assert!(self.is_global());
        // SAFETY: the value is a global.
        Type(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn is_declaration(self) -> bool {
        self.global().is_some_and(|global| global.is_declaration())
    }

    /// Whether the linker may put another definition in the place of this global.
    pub fn is_interposable(self) -> bool {
        // SAFETY: only a global is asked.
        self.is_global() && unsafe { shim::wavelift_is_interposable(self.0) }
    }

    /// Whether a global has `!absolute_symbol`, as LDS variables do once they are laid out.
    pub fn has_fixed_address(self) -> bool {
        self.is_global_variable() && self.integer_metadata(c"absolute_symbol").is_some()
    }

    /// Of a load, a store, an alloca or a global variable. Only the last may have none, which is 0.
    pub fn alignment(self) -> u32 {
        if let Some(variable) = self.global().filter(|_| self.is_global_variable()) {
            return variable.get_alignment();
        }
        assert!(matches!(self.opcode(), Opcode::Load | Opcode::Store | Opcode::Alloca));
        match self.instruction().get_alignment().expect("an instruction that has one") {
            // The C API wraps the largest alignment, 2^32. To claim less is sound.
            0 => 1 << 31,
            alignment => alignment,
        }
    }
}
