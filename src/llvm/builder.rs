//! inkwell's builder over untyped [`Value`]s, for rewrites that work on any type.
//!
//! An operation with a neutral operand gives back the other one, so callers need no special cases.
//! One that was already built at the same position is reused. LLVM's simplifier cannot serve: it
//! reasons from the operands of phis, which a rewrite fills in last.
//!
//! inkwell has no `freeze`, no flags on a GEP but `inbounds`, and no location without a builder of
//! debug information, so llvm-sys makes those.

use super::function::attribute_kind;
use super::{Block, Function, IntPredicate, Module, Opcode, Type, Value, Weak, options, shim};
use inkwell::attributes::AttributeLoc;
use inkwell::builder::BuilderError;
use inkwell::intrinsics::Intrinsic;
use inkwell::types::BasicType;
use inkwell::values::{
    AsValueRef, BasicValueEnum, InstructionOpcode, IntValue, OperandBundle, PointerValue,
    VectorValue,
};
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDIBuilderCreateDebugLocation, LLVMDISubprogramGetLine};
use llvm_sys::prelude::LLVMValueRef;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

pub struct Builder<'ir> {
    inner: inkwell::builder::Builder<'ir>,
    function: Function<'ir>,
    pub module: Module<'ir>,
    marks_rewrites: bool,
    has_branched: Cell<bool>,
    created: RefCell<Vec<Weak>>,
    /// The operations built since the position was last set. Handles in a cell would keep `'ir`
    /// from being shortened.
    recent: RefCell<FxHashMap<(Operation, LLVMValueRef, LLVMValueRef), LLVMValueRef>>,
}

/// The two sides of a branch: each block's name, and what builds its code and gives its result.
type Arms<'a, 'ir> = [(&'a str, &'a dyn Fn() -> Option<Value<'ir>>); 2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Binary(u32),
    Compare(u32),
    Cast(Type),
    Resize { bits: u32, signed: bool },
    Freeze,
    Minimum,
    FirstLane,
    Extract,
    Address { stride: u32 },
}

fn ints<'ir>(left: Value<'ir>, right: Value<'ir>) -> (IntValue<'ir>, IntValue<'ir>) {
    assert_eq!(left.ty(), right.ty());
    (left.int(), right.int())
}

fn pointer(value: Value<'_>) -> PointerValue<'_> {
    value.basic().into_pointer_value()
}

fn vector(value: Value<'_>) -> VectorValue<'_> {
    value.basic().into_vector_value()
}

impl<'ir> Builder<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let module = function.module();
        let inner = module.context().create_builder();
        let marks_rewrites = options::MARK_REWRITES.is_on();
        let (has_branched, created, recent) = Default::default();
        let builder =
            Self { inner, function, module, marks_rewrites, has_branched, created, recent };
        builder.at_entry();
        builder
    }

    /// Every instruction built, for deleting those that turned out not to be needed.
    pub fn finish(self) -> Vec<Weak> {
        self.created.into_inner()
    }

    pub fn has_branched(&self) -> bool {
        self.has_branched.get()
    }

    fn built(&self, result: Result<impl AsValueRef, BuilderError>) -> Value<'ir> {
        self.record(result.expect("a positioned builder and matching types").as_value_ref())
    }

    fn record(&self, raw: LLVMValueRef) -> Value<'ir> {
        let value = Value::new(raw);
        if value.is_constant() {
            // The builder folds without the data layout, and so leaves expressions.
            // SAFETY: the value is a constant.
            return Value::new(unsafe { shim::wavelift_fold_constant(self.module.0, raw) });
        }
        if value.is_instruction() {
            if self.marks_rewrites {
                self.attach_empty_node(value, "wavelift.rewritten");
            }
            self.created.borrow_mut().push(Weak::new(value));
        }
        value
    }

    fn attach_empty_node(&self, instruction: Value<'ir>, kind: &str) {
        let context = self.module.context();
        let (node, kind) = (context.metadata_node(&[]), context.get_kind_id(kind));
        instruction.instruction().set_metadata(node, kind).expect("a node");
    }

    fn once(
        &self,
        key: (Operation, Value<'ir>, Value<'ir>),
        build: impl FnOnce() -> Value<'ir>,
    ) -> Value<'ir> {
        let key = (key.0, key.1.0, key.2.0);
        let known = self.recent.borrow().get(&key).copied();
        let value = known.map_or_else(build, Value::new);
        self.recent.borrow_mut().insert(key, value.0);
        value
    }

    fn binary(&self, opcode: InstructionOpcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.once((Operation::Binary(opcode as u32), left, right), || {
            let (left, right) = ints(left, right);
            self.built(self.inner.build_binop(opcode, left, right, ""))
        })
    }

    /// The operation that `model` is, without its flags.
    pub fn binary_like(
        &self,
        model: Value<'ir>,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        assert!(model.is_binary_operator());
        // Binary operators have the same numbers in every version.
        self.binary(model.instruction().get_opcode(), left, right)
    }

    /// For code that belongs to no statement.
    fn on_first_line(&self) {
        let Some(scope) = self.function.0.get_subprogram().map(|scope| scope.as_mut_ptr()) else {
            return self.inner.unset_current_debug_location();
        };
        let context = self.module.context().raw();
        // SAFETY: the scope is a subprogram, and a location need not be inlined anywhere.
        unsafe {
            let line = LLVMDISubprogramGetLine(scope);
            let location =
                LLVMDIBuilderCreateDebugLocation(context, line, 0, scope, std::ptr::null_mut());
            LLVMSetCurrentDebugLocation2(self.inner.as_mut_ptr(), location);
        }
    }

    /// Builds in front of an instruction, on its source line.
    pub fn before(&self, instruction: Value<'ir>) {
        self.recent.take();
        self.inner.position_before(&instruction.instruction());
        match instruction.instruction().get_debug_location() {
            Some(location) => self.inner.set_current_debug_location(location),
            None => self.on_first_line(),
        }
    }

    /// Builds at the start of the function, after its leading allocas.
    pub fn at_entry(&self) {
        let first = self.function.entry().instructions().find(|i| i.opcode() != Opcode::Alloca);
        self.before(first.expect("a terminator"));
        self.on_first_line();
    }

    /// Builds at the end of a block that has no terminator yet, on the current source line.
    pub fn at_end(&self, block: Block<'ir>) {
        self.recent.take();
        self.inner.position_at_end(block.0);
    }

    pub fn new_block_before(&self, next: Block<'ir>, name: &str) -> Block<'ir> {
        Block(self.module.context().prepend_basic_block(next.0, name))
    }

    pub fn word(&self, value: i64) -> Value<'ir> {
        self.module.int(32).constant(value)
    }

    pub fn add(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        match (left.as_signed(), right.as_signed()) {
            (_, Some(0)) => left,
            (Some(0), _) => right,
            _ => self.binary(InstructionOpcode::Add, left, right),
        }
    }

    pub fn offset(&self, value: Value<'ir>, by: i64) -> Value<'ir> {
        self.add(value, value.ty().constant(by))
    }

    pub fn sub(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.binary(InstructionOpcode::Sub, left, right)
    }

    pub fn mul(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        match right.as_unsigned() {
            Some(0) => right,
            Some(power) if power.is_power_of_two() => {
                self.shl(left, left.ty().constant(power.ilog2().into()))
            }
            _ => self.binary(InstructionOpcode::Mul, left, right),
        }
    }

    pub fn scale(&self, value: Value<'ir>, by: i64) -> Value<'ir> {
        self.mul(value, value.ty().constant(by))
    }

    /// Unsigned division.
    pub fn divide(&self, value: Value<'ir>, by: u32) -> Value<'ir> {
        match by.is_power_of_two() {
            true => self.lshr(value, value.ty().constant(by.ilog2().into())),
            false => self.binary(InstructionOpcode::UDiv, value, value.ty().constant(by.into())),
        }
    }

    pub fn and(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.binary(InstructionOpcode::And, left, right)
    }

    pub fn mask(&self, value: Value<'ir>, bits: i64) -> Value<'ir> {
        self.and(value, value.ty().constant(bits))
    }

    pub fn or(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        if left.as_signed() == Some(0) {
            right
        } else {
            self.binary(InstructionOpcode::Or, left, right)
        }
    }

    pub fn xor(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.binary(InstructionOpcode::Xor, left, right)
    }

    pub fn float_add(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        let [left, right] = [left, right].map(|side| side.basic().into_float_value());
        self.built(self.inner.build_float_add(left, right, ""))
    }

    pub fn float_sub(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        let [left, right] = [left, right].map(|side| side.basic().into_float_value());
        self.built(self.inner.build_float_sub(left, right, ""))
    }

    pub fn not(&self, value: Value<'ir>) -> Value<'ir> {
        self.xor(value, value.ty().constant(-1))
    }

    fn shift(&self, opcode: InstructionOpcode, value: Value<'ir>, by: Value<'ir>) -> Value<'ir> {
        if by.as_signed() == Some(0) { value } else { self.binary(opcode, value, by) }
    }

    pub fn shl(&self, value: Value<'ir>, by: Value<'ir>) -> Value<'ir> {
        self.shift(InstructionOpcode::Shl, value, by)
    }

    pub fn lshr(&self, value: Value<'ir>, by: Value<'ir>) -> Value<'ir> {
        self.shift(InstructionOpcode::LShr, value, by)
    }

    pub fn ashr(&self, value: Value<'ir>, by: u32) -> Value<'ir> {
        self.shift(InstructionOpcode::AShr, value, value.ty().constant(by.into()))
    }

    pub fn umin(&self, value: Value<'ir>, most: i64) -> Value<'ir> {
        let most = value.ty().constant(most);
        self.once((Operation::Minimum, value, most), || {
            self.intrinsic("umin", &[value.ty()], &[value, most])
        })
    }

    pub fn first_lane(&self, value: Value<'ir>) -> Value<'ir> {
        self.once((Operation::FirstLane, value, value), || {
            self.intrinsic("amdgcn.readfirstlane", &[value.ty()], &[value])
        })
    }

    pub fn compare(
        &self,
        predicate: IntPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        self.once((Operation::Compare(predicate as u32), left, right), || {
            let (left, right) = ints(left, right);
            self.built(self.inner.build_int_compare(predicate, left, right, ""))
        })
    }

    pub fn compare_pointers(
        &self,
        predicate: IntPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        self.built(self.inner.build_int_compare(predicate, pointer(left), pointer(right), ""))
    }

    pub fn select(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Value<'ir> {
        assert_eq!(then.ty(), otherwise.ty());
        if then == otherwise {
            return then;
        }
        self.built(self.inner.build_select(condition.int(), then.basic(), otherwise.basic(), ""))
    }

    /// Truncates, or extends with the sign if `signed` and with zeros if not.
    pub fn resize(&self, value: Value<'ir>, bits: u32, signed: bool) -> Value<'ir> {
        let ty = self.module.int(bits);
        if value.ty() == ty {
            return value;
        }
        self.once((Operation::Resize { bits, signed }, value, value), || {
            let ty = ty.basic().into_int_type();
            self.built(self.inner.build_int_cast_sign_flag(value.int(), ty, signed, ""))
        })
    }

    pub fn bitcast(&self, value: Value<'ir>, ty: Type) -> Value<'ir> {
        if value.ty() == ty {
            return value;
        }
        assert_eq!(self.module.bit_size(value.ty()), self.module.bit_size(ty));
        self.once((Operation::Cast(ty), value, value), || {
            self.built(self.inner.build_bit_cast(value.basic(), ty.basic(), ""))
        })
    }

    /// The cast that `model` is, of another value, or of one element of its operand.
    pub fn cast_like(&self, model: Value<'ir>, value: Value<'ir>) -> Value<'ir> {
        let is_whole = model.operand(0).ty() == value.ty();
        assert!(model.is_cast() && (is_whole || model.operand(0).ty().scalar() == value.ty()));
        let ty = if is_whole { model.ty() } else { model.ty().scalar() };
        // Casts have the same numbers in every version.
        let opcode = model.instruction().get_opcode();
        self.built(self.inner.build_cast(opcode, value.basic(), ty.basic(), ""))
    }

    /// The same address as a pointer of another type.
    pub fn cast_pointer(&self, value: Value<'ir>, ty: Type) -> Value<'ir> {
        if value.ty() == ty {
            return value;
        }
        let ty = ty.basic().into_pointer_type();
        self.built(self.inner.build_address_space_cast(pointer(value), ty, ""))
    }

    /// The value, in a register of the class `constraint`, behind assembly that does nothing.
    pub fn opaque(&self, value: Value<'ir>, constraint: char) -> Value<'ir> {
        let signature = value.ty().basic().fn_type(&[value.ty().basic().into()], false);
        let constraints = format!("={constraint},0");
        let assembly = signature.get_context().create_inline_asm(
            signature,
            String::new(),
            constraints,
            false,
            false,
            None,
            false,
        );
        let arguments = [value.basic().into()];
        let call = self.built(self.inner.build_indirect_call(signature, assembly, &arguments, ""));
        // A `memory` of 0 is `memory(none)`.
        ["memory", "nounwind", "willreturn"].into_iter().for_each(|a| call.add_call_attribute(a));
        call
    }

    /// The same, in a call that no pass moves out of its loop or branch. A function with convergence
    /// tokens cannot have one.
    pub fn opaque_in_place(&self, value: Value<'ir>, constraint: char) -> Value<'ir> {
        let call = self.opaque(value, constraint);
        call.add_call_attribute("convergent");
        call
    }

    /// Of a pointer or a vector of them.
    pub fn pointer_to_int(&self, value: Value<'ir>, ty: Type) -> Value<'ir> {
        assert!(value.ty().scalar().pointer_space().is_some());
        self.built(self.inner.build_cast(
            InstructionOpcode::PtrToInt,
            value.basic(),
            ty.basic(),
            "",
        ))
    }

    pub fn int_to_pointer(&self, value: Value<'ir>, ty: Type) -> Value<'ir> {
        assert!(ty.scalar().pointer_space().is_some());
        self.built(self.inner.build_cast(
            InstructionOpcode::IntToPtr,
            value.basic(),
            ty.basic(),
            "",
        ))
    }

    pub fn freeze(&self, value: Value<'ir>) -> Value<'ir> {
        if value.is_plain_data() || value.opcode() == Opcode::Freeze {
            return value;
        }
        self.once((Operation::Freeze, value, value), || {
            // SAFETY: the builder is positioned; inkwell has no `freeze`.
            self.record(unsafe { LLVMBuildFreeze(self.inner.as_mut_ptr(), value.0, c"".as_ptr()) })
        })
    }

    pub fn extract_element(&self, from: Value<'ir>, index: Value<'ir>) -> Value<'ir> {
        self.once((Operation::Extract, from, index), || {
            self.built(self.inner.build_extract_element(vector(from), index.int(), ""))
        })
    }

    pub fn insert_element(
        &self,
        into: Value<'ir>,
        element: Value<'ir>,
        index: Value<'ir>,
    ) -> Value<'ir> {
        self.built(self.inner.build_insert_element(vector(into), element.basic(), index.int(), ""))
    }

    pub fn extract_field(&self, from: Value<'ir>, field: u32) -> Value<'ir> {
        self.built(match from.basic() {
            BasicValueEnum::ArrayValue(array) => self.inner.build_extract_value(array, field, ""),
            other => self.inner.build_extract_value(other.into_struct_value(), field, ""),
        })
    }

    pub fn insert_field(&self, into: Value<'ir>, value: Value<'ir>, field: u32) -> Value<'ir> {
        let value = value.basic();
        self.built(match into.basic() {
            BasicValueEnum::ArrayValue(array) => {
                self.inner.build_insert_value(array, value, field, "")
            }
            other => self.inner.build_insert_value(other.into_struct_value(), value, field, ""),
        })
    }

    pub fn phi(&self, ty: Type) -> Value<'ir> {
        self.built(self.inner.build_phi(ty.basic(), ""))
    }

    pub fn alloca(&self, ty: Type, name: &str) -> Value<'ir> {
        self.built(self.inner.build_alloca(ty.basic(), name))
    }

    /// An alloca of so many bytes.
    pub fn buffer(&self, bytes: u32, alignment: u32) -> Value<'ir> {
        let alloca = self.alloca(self.module.int(8).array(bytes), "");
        alloca.instruction().set_alignment(alignment).expect("a power of two");
        alloca
    }

    /// `base + bytes`, which may leave the object.
    pub fn address(&self, base: Value<'ir>, bytes: Value<'ir>) -> Value<'ir> {
        self.indexed(base, bytes, 1)
    }

    /// `base + index × stride`, which may leave the object.
    pub fn indexed(&self, base: Value<'ir>, index: Value<'ir>, stride: u32) -> Value<'ir> {
        if index.as_signed() == Some(0) {
            return base;
        }
        let byte = self.module.int(8);
        let element = if stride == 1 { byte } else { byte.array(stride) }.basic();
        self.once((Operation::Address { stride }, base, index), || {
            // SAFETY: a single index suits any element type.
            self.built(unsafe { self.inner.build_gep(element, pointer(base), &[index.int()], "") })
        })
    }

    /// A GEP with the type and the flags of `model`, for one element of its operands.
    pub fn gep_like(&self, model: Value<'ir>, operands: &[Value<'ir>]) -> Value<'ir> {
        assert!(model.is_instruction() && model.opcode() == Opcode::Gep);
        assert!(model.operands().map(|o| o.ty().scalar()).eq(operands.iter().map(|o| o.ty())));
        let mut indices: Vec<LLVMValueRef> = operands[1..].iter().map(|index| index.0).collect();
        // SAFETY: the operands have the model's types, and an element of a field's number is constant.
        self.record(unsafe {
            LLVMBuildGEPWithNoWrapFlags(
                self.inner.as_mut_ptr(),
                LLVMGetGEPSourceElementType(model.0),
                operands[0].0,
                indices.as_mut_ptr(),
                indices.len() as u32,
                c"".as_ptr(),
                LLVMGEPGetNoWrapFlags(model.0),
            )
        })
    }

    pub fn load(
        &self,
        ty: Type,
        address: Value<'ir>,
        alignment: u32,
        volatile: bool,
    ) -> Value<'ir> {
        let load = self.built(self.inner.build_load(ty.basic(), pointer(address), ""));
        Self::qualify(load, alignment, volatile);
        load
    }

    pub fn store(&self, value: Value<'ir>, address: Value<'ir>, alignment: u32, volatile: bool) {
        let store = self.built(self.inner.build_store(pointer(address), value.basic()));
        Self::qualify(store, alignment, volatile);
    }

    /// The address of the bytes that lie `at` into a load or a store, and its alignment.
    pub fn address_within(&self, access: Value<'ir>, at: u32) -> (Value<'ir>, u32) {
        let base = access.operand(access.operand_count() - 1);
        let alignment = 1 << (access.alignment() | at).trailing_zeros();
        (self.address(base, self.word(at.into())), alignment)
    }

    /// A plain load or store again, at an address in any space. The result is what it loads.
    pub fn access_like(&self, model: Value<'ir>, address: Value<'ir>) -> Option<Value<'ir>> {
        if model.opcode() == Opcode::Load {
            return Some(self.load(model.ty(), address, model.alignment(), false));
        }
        self.store(model.operand(0), address, model.alignment(), false);
        None
    }

    /// A copy again, from a source in any space that is aligned to `most` at best.
    pub fn copy_like(&self, model: Value<'ir>, source: Value<'ir>, most: u32) {
        let arguments = [model.operand(0), source, model.operand(2), model.operand(3)];
        let types = [0, 1, 2].map(|operand| arguments[operand].ty());
        let copy = self.intrinsic(model.intrinsic().expect("a copy"), &types, &arguments);
        for (operand, most) in [(0, u32::MAX / 2 + 1), (1, most)] {
            let alignment = model.argument_alignment(operand).min(most.into()) as u32;
            copy.set_address(operand, copy.operand(operand), alignment);
        }
    }

    /// An instruction again, with some operands replaced.
    pub fn repeat(&self, model: Value<'ir>, operands: &[(u32, Value<'ir>)]) -> Value<'ir> {
        assert!(!model.is_terminator());
        let new = model.instruction().explicit_clone();
        self.inner.insert_instruction(&new, None);
        let new = self.record(new.as_value_ref());
        operands.iter().for_each(|&(operand, value)| new.set_operand(operand, value));
        new
    }

    pub fn fill(&self, address: Value<'ir>, alignment: u32, byte: Value<'ir>, bytes: u32) {
        let length = self.word(bytes.into()).int();
        self.built(self.inner.build_memset(pointer(address), alignment, byte.int(), length));
    }

    fn qualify(access: Value<'ir>, alignment: u32, volatile: bool) {
        access.instruction().set_alignment(alignment).expect("a power of two");
        access.instruction().set_volatile(volatile).expect("a load or a store");
    }

    /// Calls `llvm.<name>`, for the given overloaded types.
    pub fn intrinsic(
        &self,
        name: &str,
        overloads: &[Type],
        arguments: &[Value<'ir>],
    ) -> Value<'ir> {
        let intrinsic = Intrinsic::find(&format!("llvm.{name}"))
            .filter(|found| found.is_overloaded() != overloads.is_empty())
            .unwrap_or_else(|| panic!("this LLVM has no llvm.{name} with such overloads"));
        let overloads: Vec<_> = overloads.iter().map(|ty| ty.basic()).collect();
        let callee =
            intrinsic.get_declaration(&self.module.typed(), &overloads).expect("a declaration");
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.basic().into()).collect();
        self.built(self.inner.build_call(callee, &arguments, ""))
    }

    /// A use of the values that no pass removes or looks through, and that becomes no instruction.
    pub fn keep_alive(&self, values: &[Value<'ir>]) -> Value<'ir> {
        /// `memory(inaccessiblemem: readwrite)`, which orders no load or store.
        const OWN_MEMORY: u64 = 0b1100;
        let nothing = Intrinsic::find("llvm.donothing").expect("an intrinsic of every LLVM");
        let nothing = nothing.get_declaration(&self.module.typed(), &[]).expect("a declaration");
        let values: Vec<_> = values.iter().map(|value| value.basic().into()).collect();
        let bundles = [OperandBundle::create("ExplicitUse", &values)];
        let call = self.built(self.inner.build_direct_call_with_operand_bundles(
            nothing,
            &[],
            &bundles,
            "",
        ));
        let memory =
            self.module.context().create_enum_attribute(attribute_kind("memory"), OWN_MEMORY);
        call.call().expect("a call").add_attribute(AttributeLoc::Function, memory);
        call
    }

    /// A call by the callee's own convention.
    pub fn call(&self, callee: Function<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        assert!(callee.parameters().map(Value::ty).eq(arguments.iter().map(|a| a.ty())));
        let typed: Vec<_> = arguments.iter().map(|argument| argument.basic().into()).collect();
        let call = self.built(self.inner.build_call(callee.0, &typed, ""));
        let site = call.call().expect("a call");
        site.set_call_convention(callee.0.get_call_conventions());
        for place in (0..arguments.len() as u32).map(AttributeLoc::Param) {
            callee.0.attributes(place).into_iter().for_each(|a| site.add_attribute(place, a));
        }
        call
    }

    /// A lifetime marker of the model's kind, for all of another alloca.
    pub fn mark_like(&self, model: Value<'ir>, alloca: Value<'ir>) {
        // Before LLVM 22, a marker starts with a size, in which -1 stands for all.
        let size = (model.argument_count() == 2).then(|| model.operand(0).ty().constant(-1));
        let arguments: Vec<Value> = size.into_iter().chain([alloca]).collect();
        self.call(model.callee().expect("a marker"), &arguments);
    }

    /// Tells LLVM that a load gives the same value whenever it runs.
    pub fn mark_invariant(&self, load: Value<'ir>) {
        assert_eq!(load.opcode(), Opcode::Load);
        self.attach_empty_node(load, "invariant.load");
    }

    /// Attaches metadata that means nothing to LLVM, and that [`Value::has_tag`] finds.
    pub fn tag(&self, instruction: Value<'ir>, kind: &str) {
        self.attach_empty_node(instruction, kind);
    }

    /// Builds each arm in a block of that name, and goes on after them. Gives the value of the arm that
    /// has run, if they have values.
    pub fn either(&self, condition: Value<'ir>, arms: Arms<'_, 'ir>) -> Option<Value<'ir>> {
        self.fork(condition, arms, None)
    }

    /// The same, for a condition that is expected to hold, as by `__builtin_expect`.
    pub fn mostly(&self, condition: Value<'ir>, arms: Arms<'_, 'ir>) -> Option<Value<'ir>> {
        self.fork(condition, arms, Some([2000, 1]))
    }

    fn fork(
        &self,
        condition: Value<'ir>,
        arms: Arms<'_, 'ir>,
        weights: Option<[i64; 2]>,
    ) -> Option<Value<'ir>> {
        // A new instruction, which shows where we are. A branch on poison would be undefined.
        // SAFETY: the builder has a position, and the value is live.
        let condition = self
            .record(unsafe { LLVMBuildFreeze(self.inner.as_mut_ptr(), condition.0, c"".as_ptr()) });
        let next = condition.next_instruction().expect("a terminator");
        let (before, after) = (next.block(), next.split_block_before());
        let blocks = arms.map(|(name, _)| self.new_block_before(after, name));
        self.at_end(before);
        let branch = self.branch(condition, blocks[0], blocks[1]);
        if let Some([then, otherwise]) =
            weights.map(|both| both.map(|it| self.word(it).basic().into()))
        {
            let context = self.module.context();
            let node = context.metadata_node(&[
                context.metadata_string("branch_weights").into(),
                then,
                otherwise,
            ]);
            branch.instruction().set_metadata(node, context.get_kind_id("prof")).expect("a node");
        }
        let results = [0, 1].map(|arm| {
            self.at_end(blocks[arm]);
            let exit = self.built(self.inner.build_unconditional_branch(after.0));
            self.before(exit);
            Some((arms[arm].1()?, exit.block()))
        });
        self.before(next);
        let [Some(first), Some(second)] = results else { return None };
        let joined = self.phi(first.0.ty());
        [first, second].into_iter().for_each(|(value, from)| joined.add_incoming(value, from));
        Some(joined)
    }

    /// Ends the current block.
    pub fn jump(&self, to: Block<'ir>) {
        self.has_branched.set(true);
        self.built(self.inner.build_unconditional_branch(to.0));
    }

    /// Ends the current block.
    pub fn branch(
        &self,
        condition: Value<'ir>,
        then: Block<'ir>,
        otherwise: Block<'ir>,
    ) -> Value<'ir> {
        self.has_branched.set(true);
        self.built(self.inner.build_conditional_branch(condition.int(), then.0, otherwise.0))
    }
}
