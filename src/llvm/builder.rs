//! inkwell's builder over untyped [`Value`]s, for rewrites that work on any type.
//!
//! An operation with a neutral operand gives back the other one, so callers need no special cases.
//! One that was already built at the same position is reused.

use super::{
    Block, Function, IntPredicate, Module, Opcode, Type, Value, Weak, compat, options, shim,
};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::BuilderError;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{AsValueRef, BasicValueEnum, IntValue, PointerValue, VectorValue};
use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDIBuilderCreateDebugLocation, LLVMGetSubprogram};
use llvm_sys::debuginfo::{LLVMDISubprogramGetLine, LLVMInstructionGetDebugLoc};
use llvm_sys::prelude::{LLVMMetadataRef, LLVMValueRef};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub struct Builder {
    inner: inkwell::builder::Builder<'static>,
    function: Function,
    pub module: Module,
    /// The metadata kind and node for `-wavelift-mark-rewrites`.
    mark: Option<(u32, LLVMValueRef)>,
    created: RefCell<Vec<Weak>>,
    /// The operations built since the position was last set.
    recent: RefCell<FxHashMap<(Operation, Value, Value), Value>>,
}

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

fn basic(value: Value) -> BasicValueEnum<'static> {
    assert!(compat::type_kind(value.ty()).is_some());
    // SAFETY: the value is live; inkwell knows its kind, and panics if that is not a basic one.
    unsafe { BasicValueEnum::new(value.0) }
}

fn basic_type(ty: Type) -> BasicTypeEnum<'static> {
    assert!(compat::type_kind(ty).is_some());
    // SAFETY: the type is live; inkwell knows its kind, and panics if that is not a basic one.
    unsafe { BasicTypeEnum::new(ty.0) }
}

fn basic_block(block: Block) -> BasicBlock<'static> {
    // SAFETY: the block is live.
    unsafe { BasicBlock::new(block.0) }.expect("a block")
}

fn int(value: Value) -> IntValue<'static> {
    basic(value).into_int_value()
}

fn ints(left: Value, right: Value) -> (IntValue<'static>, IntValue<'static>) {
    assert_eq!(left.ty(), right.ty());
    (int(left), int(right))
}

fn pointer(value: Value) -> PointerValue<'static> {
    basic(value).into_pointer_value()
}

fn vector(value: Value) -> VectorValue<'static> {
    basic(value).into_vector_value()
}

impl Builder {
    pub fn new(function: Function) -> Self {
        let module = function.module();
        let context = module.context();
        let key = "wavelift.rewritten";
        // SAFETY: the context is live, and inkwell takes over the new builder.
        let (inner, mark) = unsafe {
            let mark = options::MARK_REWRITES.is_on().then(|| {
                let node = LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0);
                let kind = LLVMGetMDKindIDInContext(context, key.as_ptr().cast(), key.len() as u32);
                (kind, LLVMMetadataAsValue(context, node))
            });
            (inkwell::builder::Builder::new(LLVMCreateBuilderInContext(context)), mark)
        };
        let (created, recent) = Default::default();
        let builder = Self { inner, function, module, mark, created, recent };
        builder.at_entry();
        builder
    }

    /// Every instruction built, for deleting those that turned out not to be needed.
    pub fn finish(self) -> Vec<Weak> {
        self.created.into_inner()
    }

    fn built(&self, result: Result<impl AsValueRef, BuilderError>) -> Value {
        self.record(result.expect("a positioned builder and matching types").as_value_ref())
    }

    fn record(&self, raw: LLVMValueRef) -> Value {
        let value = Value(raw);
        if value.is_constant() {
            // The builder folds without the data layout, and so leaves expressions.
            // SAFETY: the value is a constant.
            return Value(unsafe { shim::wavelift_fold_constant(self.module.0, raw) });
        }
        if value.is_instruction() {
            if let Some((kind, node)) = self.mark {
                // SAFETY: the value is an instruction, and the node is metadata.
                unsafe { LLVMSetMetadata(raw, kind, node) };
            }
            self.created.borrow_mut().push(Weak::new(value));
        }
        value
    }

    fn once(&self, key: (Operation, Value, Value), build: impl FnOnce() -> Value) -> Value {
        let known = self.recent.borrow().get(&key).copied();
        let value = known.unwrap_or_else(build);
        self.recent.borrow_mut().insert(key, value);
        value
    }

    fn binary(&self, opcode: LLVMOpcode, left: Value, right: Value) -> Value {
        self.once((Operation::Binary(opcode as u32), left, right), || {
            let (left, right) = ints(left, right);
            self.built(self.inner.build_binop(opcode.into(), left, right, ""))
        })
    }

    fn set_location(&self, location: LLVMMetadataRef) {
        // SAFETY: a location is made only inside a subprogram that exists; null clears it.
        unsafe {
            let scope = LLVMGetSubprogram(self.function.0.0);
            let location = if location.is_null() && !scope.is_null() {
                let line = LLVMDISubprogramGetLine(scope);
                LLVMDIBuilderCreateDebugLocation(self.module.context(), line, 0, scope, location)
            } else {
                location
            };
            LLVMSetCurrentDebugLocation2(self.inner.as_mut_ptr(), location);
        }
    }

    /// Builds in front of an instruction, on its source line.
    pub fn before(&self, instruction: Value) {
        self.at_end(instruction.block());
        // SAFETY: `block` has checked that the value is an instruction.
        unsafe {
            LLVMPositionBuilderBefore(self.inner.as_mut_ptr(), instruction.0);
            self.set_location(LLVMInstructionGetDebugLoc(instruction.0));
        }
    }

    /// Builds at the start of the function, after its leading allocas.
    pub fn at_entry(&self) {
        let first = self.function.entry().instructions().find(|i| i.opcode() != Opcode::Alloca);
        self.before(first.expect("a terminator"));
        self.set_location(std::ptr::null_mut());
    }

    /// Builds at the end of a block that has no terminator yet, on the current source line.
    pub fn at_end(&self, block: Block) {
        self.recent.take();
        self.inner.position_at_end(basic_block(block));
    }

    pub fn new_block_before(&self, next: Block, name: &std::ffi::CStr) -> Block {
        // SAFETY: the block is in a function of this context, and the name is terminated.
        Block(unsafe {
            LLVMInsertBasicBlockInContext(self.module.context(), next.0, name.as_ptr())
        })
    }

    pub fn word(&self, value: i64) -> Value {
        self.module.int(32).constant(value)
    }

    pub fn add(&self, left: Value, right: Value) -> Value {
        match (left.as_signed(), right.as_signed()) {
            (_, Some(0)) => left,
            (Some(0), _) => right,
            _ => self.binary(LLVMOpcode::LLVMAdd, left, right),
        }
    }

    pub fn offset(&self, value: Value, by: i64) -> Value {
        self.add(value, value.ty().constant(by))
    }

    pub fn sub(&self, left: Value, right: Value) -> Value {
        self.binary(LLVMOpcode::LLVMSub, left, right)
    }

    pub fn mul(&self, left: Value, right: Value) -> Value {
        match right.as_unsigned() {
            Some(0) => right,
            Some(power) if power.is_power_of_two() => {
                self.shl(left, left.ty().constant(power.ilog2().into()))
            }
            _ => self.binary(LLVMOpcode::LLVMMul, left, right),
        }
    }

    pub fn scale(&self, value: Value, by: i64) -> Value {
        self.mul(value, value.ty().constant(by))
    }

    /// Unsigned division.
    pub fn divide(&self, value: Value, by: u32) -> Value {
        match by.is_power_of_two() {
            true => self.lshr(value, value.ty().constant(by.ilog2().into())),
            false => self.binary(LLVMOpcode::LLVMUDiv, value, value.ty().constant(by.into())),
        }
    }

    pub fn and(&self, left: Value, right: Value) -> Value {
        self.binary(LLVMOpcode::LLVMAnd, left, right)
    }

    pub fn mask(&self, value: Value, bits: i64) -> Value {
        self.and(value, value.ty().constant(bits))
    }

    pub fn or(&self, left: Value, right: Value) -> Value {
        if left.as_signed() == Some(0) {
            right
        } else {
            self.binary(LLVMOpcode::LLVMOr, left, right)
        }
    }

    pub fn not(&self, value: Value) -> Value {
        self.binary(LLVMOpcode::LLVMXor, value, value.ty().constant(-1))
    }

    fn shift(&self, opcode: LLVMOpcode, value: Value, by: Value) -> Value {
        if by.as_signed() == Some(0) { value } else { self.binary(opcode, value, by) }
    }

    pub fn shl(&self, value: Value, by: Value) -> Value {
        self.shift(LLVMOpcode::LLVMShl, value, by)
    }

    pub fn lshr(&self, value: Value, by: Value) -> Value {
        self.shift(LLVMOpcode::LLVMLShr, value, by)
    }

    pub fn ashr(&self, value: Value, by: u32) -> Value {
        self.shift(LLVMOpcode::LLVMAShr, value, value.ty().constant(by.into()))
    }

    pub fn umin(&self, value: Value, most: i64) -> Value {
        let most = value.ty().constant(most);
        self.once((Operation::Minimum, value, most), || {
            self.intrinsic("umin", &[value.ty()], &[value, most])
        })
    }

    pub fn first_lane(&self, value: Value) -> Value {
        self.once((Operation::FirstLane, value, value), || {
            self.intrinsic("amdgcn.readfirstlane", &[value.ty()], &[value])
        })
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.once((Operation::Compare(predicate as u32), left, right), || {
            let (left, right) = ints(left, right);
            self.built(self.inner.build_int_compare(predicate, left, right, ""))
        })
    }

    pub fn compare_pointers(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.built(self.inner.build_int_compare(predicate, pointer(left), pointer(right), ""))
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        assert_eq!(then.ty(), otherwise.ty());
        if then == otherwise {
            return then;
        }
        self.built(self.inner.build_select(int(condition), basic(then), basic(otherwise), ""))
    }

    /// Truncates, or extends with the sign if `signed` and with zeros if not.
    pub fn resize(&self, value: Value, bits: u32, signed: bool) -> Value {
        let ty = self.module.int(bits);
        if value.ty() == ty {
            return value;
        }
        self.once((Operation::Resize { bits, signed }, value, value), || {
            let ty = basic_type(ty).into_int_type();
            self.built(self.inner.build_int_cast_sign_flag(int(value), ty, signed, ""))
        })
    }

    pub fn bitcast(&self, value: Value, ty: Type) -> Value {
        if value.ty() == ty {
            return value;
        }
        assert_eq!(self.module.bit_size(value.ty()), self.module.bit_size(ty));
        self.once((Operation::Cast(ty), value, value), || {
            self.built(self.inner.build_bit_cast(basic(value), basic_type(ty), ""))
        })
    }

    /// The cast that `model` is, of another value.
    pub fn cast_like(&self, model: Value, value: Value) -> Value {
        assert!(model.is_cast() && model.operand(0).ty() == value.ty());
        // SAFETY: the model is a cast, and casts have the same numbers in every version.
        let opcode = unsafe { LLVMGetInstructionOpcode(model.0) };
        self.built(self.inner.build_cast(opcode.into(), basic(value), basic_type(model.ty()), ""))
    }

    /// The value, in a register of the class `constraint`, behind assembly that does nothing.
    pub fn opaque(&self, value: Value, constraint: char) -> Value {
        let signature = basic_type(value.ty()).fn_type(&[basic_type(value.ty()).into()], false);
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
        let arguments = [basic(value).into()];
        let call = self.built(self.inner.build_indirect_call(signature, assembly, &arguments, ""));
        // A `memory` of 0 is `memory(none)`.
        ["memory", "nounwind", "willreturn"].into_iter().for_each(|a| call.add_call_attribute(a));
        call
    }

    pub fn pointer_to_int(&self, value: Value, ty: Type) -> Value {
        self.built(self.inner.build_ptr_to_int(pointer(value), basic_type(ty).into_int_type(), ""))
    }

    pub fn int_to_pointer(&self, value: Value, ty: Type) -> Value {
        self.built(self.inner.build_int_to_ptr(int(value), basic_type(ty).into_pointer_type(), ""))
    }

    pub fn freeze(&self, value: Value) -> Value {
        if value.is_plain_data() || value.opcode() == Opcode::Freeze {
            return value;
        }
        self.once((Operation::Freeze, value, value), || {
            // SAFETY: the builder is positioned; inkwell has no `freeze`.
            self.record(unsafe { LLVMBuildFreeze(self.inner.as_mut_ptr(), value.0, c"".as_ptr()) })
        })
    }

    pub fn extract_element(&self, from: Value, index: Value) -> Value {
        self.once((Operation::Extract, from, index), || {
            self.built(self.inner.build_extract_element(vector(from), int(index), ""))
        })
    }

    pub fn insert_element(&self, into: Value, element: Value, index: Value) -> Value {
        self.built(self.inner.build_insert_element(vector(into), basic(element), int(index), ""))
    }

    pub fn extract_field(&self, from: Value, field: u32) -> Value {
        self.built(match basic(from) {
            BasicValueEnum::ArrayValue(array) => self.inner.build_extract_value(array, field, ""),
            other => self.inner.build_extract_value(other.into_struct_value(), field, ""),
        })
    }

    pub fn insert_field(&self, into: Value, value: Value, field: u32) -> Value {
        let value = basic(value);
        self.built(match basic(into) {
            BasicValueEnum::ArrayValue(array) => {
                self.inner.build_insert_value(array, value, field, "")
            }
            other => self.inner.build_insert_value(other.into_struct_value(), value, field, ""),
        })
    }

    pub fn phi(&self, ty: Type) -> Value {
        self.built(self.inner.build_phi(basic_type(ty), ""))
    }

    pub fn alloca(&self, ty: Type, name: &str) -> Value {
        self.built(self.inner.build_alloca(basic_type(ty), name))
    }

    /// `base + bytes`, which may leave the object.
    pub fn address(&self, base: Value, bytes: Value) -> Value {
        self.indexed(base, bytes, 1)
    }

    /// `base + index × stride`, which may leave the object.
    pub fn indexed(&self, base: Value, index: Value, stride: u32) -> Value {
        if index.as_signed() == Some(0) {
            return base;
        }
        let byte = self.module.int(8);
        let element = basic_type(if stride == 1 { byte } else { byte.array(stride.into()) });
        self.once((Operation::Address { stride }, base, index), || {
            // SAFETY: a single index suits any element type.
            self.built(unsafe { self.inner.build_gep(element, pointer(base), &[int(index)], "") })
        })
    }

    /// A GEP with the type and the flags of `model`, for one element of its operands.
    pub fn gep_like(&self, model: Value, operands: &[Value]) -> Value {
        assert!(model.is(LLVMIsAGetElementPtrInst));
        assert!(model.operands().map(|o| o.ty().scalar()).eq(operands.iter().map(|o| o.ty())));
        let mut indices: Vec<LLVMValueRef> = operands[1..].iter().map(|index| index.0).collect();
        // SAFETY: the operands have the model's types, and a element of a field's number is constant.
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

    pub fn load(&self, ty: Type, address: Value, alignment: u32, volatile: bool) -> Value {
        let load = self.built(self.inner.build_load(basic_type(ty), pointer(address), ""));
        Self::qualify(load, alignment, volatile);
        load
    }

    pub fn store(&self, value: Value, address: Value, alignment: u32, volatile: bool) {
        let store = self.built(self.inner.build_store(pointer(address), basic(value)));
        Self::qualify(store, alignment, volatile);
    }

    fn qualify(access: Value, alignment: u32, volatile: bool) {
        assert!(alignment.is_power_of_two());
        // SAFETY: the value is the load or the store just built.
        unsafe {
            LLVMSetAlignment(access.0, alignment);
            LLVMSetVolatile(access.0, volatile.into());
        }
    }

    /// Calls `llvm.<name>`, for the given overloaded types.
    pub fn intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        let name = format!("llvm.{name}");
        let mut overloads: Vec<_> = overloads.iter().map(|ty| ty.0).collect();
        let arguments: Vec<_> = arguments.iter().map(|&argument| basic(argument).into()).collect();
        // SAFETY: the id is checked, and callers give each intrinsic its own number of types.
        let callee = unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "LLVM has no {name}");
            let is_overloaded = LLVMIntrinsicIsOverloaded(id) != 0;
            assert!(is_overloaded != overloads.is_empty(), "{name} has other overloads here");
            let (types, count) = (overloads.as_mut_ptr(), overloads.len());
            let declared = LLVMGetIntrinsicDeclaration(self.module.0, id, types, count);
            inkwell::values::FunctionValue::new(declared).expect("a declaration")
        };
        self.built(self.inner.build_call(callee, &arguments, ""))
    }

    /// Tells LLVM that a load gives the same value whenever it runs.
    pub fn mark_invariant(&self, load: Value) {
        assert_eq!(load.opcode(), Opcode::Load);
        let (context, key) = (self.module.context(), "invariant.load");
        // SAFETY: the value is a load, and this kind takes an empty node.
        unsafe {
            let kind = LLVMGetMDKindIDInContext(context, key.as_ptr().cast(), key.len() as u32);
            let node = LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0);
            LLVMSetMetadata(load.0, kind, LLVMMetadataAsValue(context, node));
        }
    }

    /// Ends the current block.
    pub fn branch(&self, condition: Value, then: Block, otherwise: Block) -> Value {
        let (then, otherwise) = (basic_block(then), basic_block(otherwise));
        self.built(self.inner.build_conditional_branch(int(condition), then, otherwise))
    }
}
