//! What can be asked of instructions, and LLVM's utilities that act on one.

use super::{Block, Function, IntPredicate, Value, compat, shim};
use llvm_sys::core::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMGEPFlagInBounds, LLVMGEPFlagNUW};

/// The operations that the passes tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Alloca,
    Load,
    Store,
    Gep,
    Phi,
    Select,
    Call,
    ICmp,
    Freeze,
    BitCast,
    AddrSpaceCast,
    PtrToInt,
    IntToPtr,
    Trunc,
    ZExt,
    SExt,
    Add,
    Sub,
    And,
    Or,
    Xor,
    /// Any other computation whose result depends on its operands alone.
    Arithmetic,
    /// `extractelement`, `insertelement`, `shufflevector` and the like for aggregates.
    Regroup,
    Atomic,
    Return,
    Other,
}

impl Opcode {
    /// By the name in LLVM's assembly, which is the same in every version.
    pub(super) fn named(name: &str) -> Opcode {
        match name {
            "alloca" => Self::Alloca,
            "load" => Self::Load,
            "store" => Self::Store,
            "getelementptr" => Self::Gep,
            "phi" => Self::Phi,
            "select" => Self::Select,
            "call" => Self::Call,
            "icmp" => Self::ICmp,
            "freeze" => Self::Freeze,
            "bitcast" => Self::BitCast,
            "addrspacecast" => Self::AddrSpaceCast,
            "ptrtoint" | "ptrtoaddr" => Self::PtrToInt,
            "inttoptr" => Self::IntToPtr,
            "trunc" => Self::Trunc,
            "zext" => Self::ZExt,
            "sext" => Self::SExt,
            "add" => Self::Add,
            "sub" => Self::Sub,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "fneg"
            | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fcmp" | "fptoui" | "fptosi"
            | "uitofp" | "sitofp" | "fptrunc" | "fpext" => Self::Arithmetic,
            "extractelement" | "insertelement" | "shufflevector" | "extractvalue"
            | "insertvalue" => Self::Regroup,
            "atomicrmw" | "cmpxchg" => Self::Atomic,
            "ret" => Self::Return,
            _ => Self::Other,
        }
    }
}

/// A GEP's offset in bytes: `constant + Σ index × scale`, each index sign-extended.
#[derive(Clone, Debug)]
pub struct GepOffset {
    pub constant: i64,
    pub terms: Vec<(Value, i64)>,
    pub in_bounds: bool,
    pub no_unsigned_wrap: bool,
}

impl Value {
    /// Of an instruction or a constant expression; `Other` for any other value.
    pub fn opcode(self) -> Opcode {
        compat::opcode(self)
    }

    pub fn block(self) -> Block {
        assert!(self.is_instruction());
        // SAFETY: the value is an instruction, and none is ever left outside a block.
        Block(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn next_instruction(self) -> Option<Value> {
        assert!(self.is_instruction());
        // SAFETY: the value is an instruction.
        Value::non_null(unsafe { LLVMGetNextInstruction(self.0) })
    }

    pub fn is_volatile(self) -> bool {
        // SAFETY: only a load or a store is asked.
        matches!(self.opcode(), Opcode::Load | Opcode::Store)
            && unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    pub fn predicate(self) -> IntPredicate {
        assert!(self.is(LLVMIsAICmpInst));
        // SAFETY: the value is an `icmp`.
        IntPredicate::from(unsafe { LLVMGetICmpPredicate(self.0) })
    }

    /// The predecessor of each operand of a phi.
    pub fn incoming_blocks(self) -> impl Iterator<Item = Block> {
        assert!(self.is(LLVMIsAPHINode));
        // SAFETY: the value is a phi, with one block for each operand.
        (0..self.operand_count()).map(move |i| Block(unsafe { LLVMGetIncomingBlock(self.0, i) }))
    }

    pub fn add_incoming(self, value: Value, from: Block) {
        assert!(self.is(LLVMIsAPHINode) && self.ty() == value.ty());
        // SAFETY: the value is a phi of this type, and each array has one element.
        unsafe { LLVMAddIncoming(self.0, [value.0].as_mut_ptr(), [from.0].as_mut_ptr(), 1) }
    }

    pub fn is_extract_element(self) -> bool {
        self.is(LLVMIsAExtractElementInst)
    }

    /// The operand that is the index of an `extractelement` or an `insertelement`.
    pub fn element_index(self) -> Option<u32> {
        let has_index = self.is_extract_element() || self.is(LLVMIsAInsertElementInst);
        has_index.then(|| self.operand_count() - 1)
    }

    pub fn set_element_index(self, index: Value) {
        let operand = self.element_index().expect("an access to an element");
        assert!(index.ty().integer_bits().is_some());
        // SAFETY: the operand is the index, which may be any integer.
        unsafe { LLVMSetOperand(self.0, operand, index.0) }
    }

    /// The operand and the element from which a element of a `Regroup` is copied. A scalar has element 0.
    ///
    /// `None` if that is decided at run time, or the element is poison, or this is an aggregate.
    pub fn element_source(self, element: u32) -> Option<(Value, u32)> {
        let index = |operand: u32| u32::try_from(self.operand(operand).as_unsigned()?).ok();
        if self.is_extract_element() {
            return Some((self.operand(0), index(1)?));
        }
        if self.is(LLVMIsAInsertElementInst) {
            let is_new = index(2)? == element;
            return Some(if is_new { (self.operand(1), 0) } else { (self.operand(0), element) });
        }
        if !self.is(LLVMIsAShuffleVectorInst) || element >= self.ty().vector_length()? {
            return None;
        }
        // SAFETY: the value is a shuffle, and its mask has this element.
        let from = u32::try_from(unsafe { LLVMGetMaskValue(self.0, element) }).ok()?;
        let length = self.operand(0).ty().vector_length()?;
        Some((self.operand(from / length), from % length))
    }

    /// `None` for a scalable or a vector GEP.
    pub fn gep_offset(self) -> Option<GepOffset> {
        assert!(self.is(LLVMIsAGetElementPtrInst));
        self.ty().pointer_space()?;
        let mut terms = Vec::new();
        // SAFETY: the value is a GEP instruction.
        let (known, flags) = unsafe {
            (
                shim::wavelift_gep_terms(self.0, &mut terms, shim::push_pair),
                LLVMGEPGetNoWrapFlags(self.0),
            )
        };
        let (_, constant) = terms.pop().filter(|_| known)?;
        Some(GepOffset {
            constant,
            terms: terms.into_iter().map(|(index, scale)| (Value(index), scale)).collect(),
            in_bounds: flags & LLVMGEPFlagInBounds != 0,
            no_unsigned_wrap: flags & LLVMGEPFlagNUW != 0,
        })
    }

    /// The bytes of an alloca that runs once, with a size known before run time.
    pub fn static_alloca_size(self) -> Option<u64> {
        assert!(self.is(LLVMIsAAllocaInst));
        let mut bytes = 0;
        // SAFETY: the value is an alloca.
        unsafe { shim::wavelift_static_alloca_size(self.0, &mut bytes) }.then_some(bytes)
    }

    pub fn allocated_type(self) -> super::Type {
        assert!(self.is(LLVMIsAAllocaInst));
        // SAFETY: the value is an alloca.
        super::Type(unsafe { LLVMGetAllocatedType(self.0) })
    }

    /// True of `call`, `invoke` and `callbr`.
    pub fn is_any_call(self) -> bool {
        self.is(LLVMIsACallInst) || self.is(LLVMIsAInvokeInst) || self.is(LLVMIsACallBrInst)
    }

    fn called_value(self) -> Option<Value> {
        // SAFETY: only a call is asked.
        self.is_any_call().then(|| Value(unsafe { LLVMGetCalledValue(self.0) }))
    }

    /// The function that a call names, if the two agree on its type.
    pub fn callee(self) -> Option<Function> {
        let callee = self.called_value()?.as_function()?;
        // SAFETY: the value is a call.
        (unsafe { LLVMGetCalledFunctionType(self.0) } == callee.0.global_type().0).then_some(callee)
    }

    /// A call of anything but an intrinsic, or of an intrinsic that calls its operand.
    pub fn may_run_a_function(self) -> bool {
        self.is_any_call() && self.intrinsic().is_none_or(|name| name.starts_with("amdgcn.call."))
    }

    pub fn is_inline_assembly(self) -> bool {
        self.called_value().is_some_and(|called| called.is(LLVMIsAInlineAsm))
    }

    /// The name of the intrinsic that this calls, without `llvm.` and the type suffixes.
    pub fn intrinsic(self) -> Option<&'static str> {
        self.called_value()?.as_function()?.intrinsic()
    }

    /// A call's first operands are its arguments.
    pub fn argument_count(self) -> u32 {
        assert!(self.is_any_call());
        // SAFETY: the value is a call.
        unsafe { LLVMGetNumArgOperands(self.0) }
    }

    pub fn argument_alignment(self, argument: u32) -> u64 {
        assert!(argument < self.argument_count());
        // SAFETY: the call has this argument.
        unsafe { shim::wavelift_param_align(self.0, argument) }
    }

    pub fn has_operand_bundles(self) -> bool {
        // SAFETY: only a call is asked.
        self.is_any_call() && unsafe { LLVMGetNumOperandBundles(self.0) > 0 }
    }

    pub fn has_call_attribute(self, name: &str) -> bool {
        assert!(self.is_any_call());
        let kind = super::function::attribute_kind(name);
        // SAFETY: the value is a call.
        !unsafe { LLVMGetCallSiteEnumAttribute(self.0, LLVMAttributeFunctionIndex, kind) }.is_null()
    }

    pub fn add_call_attribute(self, name: &str) {
        assert!(self.is_any_call());
        let (kind, module) =
            (super::function::attribute_kind(name), self.block().function().module());
        // SAFETY: the value is a call, and the attribute is of its context.
        unsafe {
            let attribute = LLVMCreateEnumAttribute(module.context(), kind, 0);
            LLVMAddCallSiteAttribute(self.0, LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn is_cast(self) -> bool {
        self.is(LLVMIsACastInst)
    }

    pub fn is_binary_operator(self) -> bool {
        self.is(LLVMIsABinaryOperator)
    }

    /// Whether this cast of a constant could be written as a constant.
    pub fn cast_folds(self, source: Value) -> bool {
        assert!(self.is_cast() && source.is_constant() && source.ty() == self.operand(0).ty());
        // SAFETY: the value is a cast, and the constant has the type of its operand.
        unsafe { shim::wavelift_cast_folds(self.0, source.0) }
    }

    /// Moves this instruction and those after it to a new block, and branches there.
    pub fn split_block_before(self) -> Block {
        assert!(self.is_instruction() && self.opcode() != Opcode::Phi);
        // SAFETY: the value is an instruction past the phis.
        Block(unsafe { shim::wavelift_split_block(self.0) })
    }

    pub fn move_before(self, next: Value) {
        assert!(self.is_instruction() && next.is_instruction());
        // SAFETY: both are instructions.
        unsafe { shim::wavelift_move_before(self.0, next.0) }
    }

    /// A constant that answers a call of `llvm.objectsize`, which then no longer asks for more.
    ///
    /// LLVM's run-time answer mixes 32-bit and 64-bit offsets behind a cast to flat.
    pub fn lower_object_size(self) -> Value {
        const IS_DYNAMIC: u32 = 3;
        assert_eq!(self.intrinsic(), Some("objectsize"));
        // SAFETY: the value is such a call; the shim asks for an answer in every case.
        unsafe {
            LLVMSetOperand(self.0, IS_DYNAMIC, self.operand(IS_DYNAMIC).ty().constant(0).0);
            Value(shim::wavelift_lower_object_size(self.0))
        }
    }

    /// Takes the value out of the operand bundles of `llvm.assume`.
    pub fn drop_from_assumptions(self) {
        // SAFETY: any value may be asked.
        unsafe { shim::wavelift_drop_droppable_uses(self.0) }
    }
}
