//! What can be asked of instructions, and LLVM's utilities that act on one.
//!
//! inkwell's opcodes are those of one LLVM, it has neither a shuffle's mask nor all of a GEP's
//! flags, and it panics on an alloca or a phi of a type that it does not know. llvm-sys serves for
//! those.

use super::enumerators::host::LLVMInlineAsmValueKind;
use super::function::attribute_kind;
use super::{Block, Function, IntPredicate, Value, compat, shim};
use inkwell::AtomicOrdering;
use inkwell::attributes::AttributeLoc;
use llvm_sys::core::*;
use llvm_sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUW};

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
    /// `invoke` and `callbr`, which end a block.
    BranchingCall,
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
    /// `br`, with or without a condition.
    Branch,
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
            "invoke" | "callbr" => Self::BranchingCall,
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
            "br" => Self::Branch,
            "ret" => Self::Return,
            _ => Self::Other,
        }
    }
}

/// A GEP's offset in bytes: `constant + Σ index × scale`, each index sign-extended.
#[derive(Clone, Debug)]
pub struct GepOffset<'ir> {
    pub constant: i64,
    pub terms: Vec<(Value<'ir>, i64)>,
    pub in_bounds: bool,
    pub no_unsigned_wrap: bool,
}

impl<'ir> Value<'ir> {
    /// Of an instruction or a constant expression; `Other` for any other value.
    pub fn opcode(self) -> Opcode {
        compat::opcode(self)
    }

    pub fn block(self) -> Block<'ir> {
        Block(self.instruction().get_parent().expect("an instruction in a block"))
    }

    pub fn next_instruction(self) -> Option<Value<'ir>> {
        self.instruction().get_next_instruction().map(Value::of)
    }

    pub fn has_tag(self, kind: &str) -> bool {
        let kind = self.block().function().module().context().get_kind_id(kind);
        self.instruction().get_metadata(kind).is_some()
    }

    /// Of a multiplication or a left shift by a constant.
    pub fn constant_factor(self) -> Option<u64> {
        let by = self.is_binary_operator().then(|| self.operand(1).as_unsigned())?;
        match compat::opcode_name(self).as_ref() {
            "mul" => by,
            "shl" => 1u64.checked_shl(by?.try_into().ok()?),
            _ => None,
        }
    }

    pub fn is_multiplication(self) -> bool {
        self.opcode() == Opcode::Arithmetic && compat::opcode_name(self) == "mul"
    }

    /// `None` unless this gives the quotient or the remainder of integers.
    pub fn is_signed_division(self) -> Option<bool> {
        match self.is_binary_operator().then(|| compat::opcode_name(self))?.as_ref() {
            "sdiv" | "srem" => Some(true),
            "udiv" | "urem" => Some(false),
            _ => None,
        }
    }

    pub fn is_volatile(self) -> bool {
        matches!(self.opcode(), Opcode::Load | Opcode::Store)
            && self.instruction().get_volatile() == Ok(true)
    }

    /// A load or a store that is neither volatile nor atomic.
    pub fn is_simple_access(self) -> bool {
        matches!(self.opcode(), Opcode::Load | Opcode::Store)
            && !self.is_volatile()
            && self.instruction().get_atomic_ordering() == Ok(AtomicOrdering::NotAtomic)
    }

    /// The system's scope has the empty name.
    pub fn is_fence_in(self, scope: &std::ffi::CStr) -> bool {
        // SAFETY: the shim tests the kind of the value, and copies the name.
        unsafe { shim::wavelift_is_fence_in(self.0, scope.as_ptr()) }
    }

    pub fn predicate(self) -> IntPredicate {
        assert_eq!(self.opcode(), Opcode::ICmp);
        self.instruction().get_icmp_predicate().expect("a comparison")
    }

    /// The predecessor of each operand of a phi.
    pub fn incoming_blocks(self) -> impl Iterator<Item = Block<'ir>> {
        // SAFETY: the value is a phi, and the index is in range.
        let block = move |index| Block::non_null(unsafe { LLVMGetIncomingBlock(self.0, index) });
        (0..self.phi().count_incoming()).filter_map(block)
    }

    pub fn set_incoming(self, index: u32, value: Value<'ir>) {
        assert!(self.opcode() == Opcode::Phi && self.operand(index).ty() == value.ty());
        self.instruction().set_operand(index, value.basic());
    }

    /// Of an instruction, to a value of the same type.
    pub fn set_operand(self, operand: u32, value: Value<'ir>) {
        assert_eq!(self.operand(operand).ty(), value.ty());
        self.instruction().set_operand(operand, value.basic());
    }

    pub fn add_incoming(self, value: Value<'ir>, from: Block<'ir>) {
        assert_eq!(self.ty(), value.ty());
        self.phi().add_incoming(&[(&value.basic(), from.0)]);
    }

    pub fn is_extract_element(self) -> bool {
        self.is(LLVMIsAExtractElementInst)
    }

    /// The operand that is the index of an `extractelement` or an `insertelement`.
    pub fn element_index(self) -> Option<u32> {
        let has_index = self.is_extract_element() || self.is(LLVMIsAInsertElementInst);
        has_index.then(|| self.operand_count() - 1)
    }

    /// The index of an `insertelement`, if that is constant.
    pub fn written_element(self) -> Option<u64> {
        let index = self.element_index().filter(|_| !self.is_extract_element())?;
        self.operand(index).as_unsigned()
    }

    pub fn set_element_index(self, index: Value<'ir>) {
        let operand = self.element_index().expect("an access to an element");
        self.instruction().set_operand(operand, index.int());
    }

    /// The operand and the element from which a element of a `Regroup` is copied. A scalar has element 0.
    ///
    /// `None` if that is decided at run time, or the element is poison, or this is an aggregate.
    pub fn element_source(self, element: u32) -> Option<(Value<'ir>, u32)> {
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
    pub fn gep_offset(self) -> Option<GepOffset<'ir>> {
        assert!(self.is_instruction() && self.opcode() == Opcode::Gep);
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
            terms: terms.into_iter().map(|(index, scale)| (Value::new(index), scale)).collect(),
            in_bounds: flags & LLVMGEPFlagInBounds != 0,
            no_unsigned_wrap: flags & LLVMGEPFlagNUW != 0,
        })
    }

    pub fn gep_source_type(self) -> super::Type {
        assert!(self.is_instruction() && self.opcode() == Opcode::Gep);
        // SAFETY: the value is a GEP.
        super::Type(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    /// The bytes of an alloca that runs once, with a size known before run time.
    pub fn static_alloca_size(self) -> Option<u64> {
        assert_eq!(self.opcode(), Opcode::Alloca);
        let mut bytes = 0;
        // SAFETY: the value is an alloca.
        unsafe { shim::wavelift_static_alloca_size(self.0, &mut bytes) }.then_some(bytes)
    }

    pub fn allocated_type(self) -> super::Type {
        assert_eq!(self.opcode(), Opcode::Alloca);
        // SAFETY: the value is an alloca.
        super::Type(unsafe { LLVMGetAllocatedType(self.0) })
    }

    /// Makes an alloca one of so many bytes.
    pub fn resize_alloca(self, bytes: u32) {
        assert_eq!(self.opcode(), Opcode::Alloca);
        let module = self.block().function().module();
        self.instruction().set_operand(0, module.int(32).constant(1).basic());
        self.set_group_ranges(&[]);
        // SAFETY: the value is an alloca, and the type has a size.
        unsafe { shim::wavelift_set_allocated_type(self.0, module.int(8).array(bytes).0) }
    }

    /// Makes an alloca's contents undefined in front of `next`.
    pub fn start_lifetime_before(self, next: Value<'ir>) {
        assert!(self.opcode() == Opcode::Alloca && next.is_instruction());
        // SAFETY: the values are an alloca and an instruction.
        unsafe { shim::wavelift_start_lifetime(self.0, next.0) }
    }

    /// Gives a load, a store or a memory intrinsic another address of the same type.
    pub fn set_address(self, operand: u32, address: Value<'ir>, alignment: u32) {
        assert_eq!(self.operand(operand).ty(), address.ty());
        self.instruction().set_operand(operand, address.basic());
        match self.call() {
            Some(call) => call.set_alignment_attribute(AttributeLoc::Param(operand), alignment),
            None => self.instruction().set_alignment(alignment).expect("a power of two"),
        }
    }

    /// The path to the field that an `extractvalue` or an `insertvalue` names. Otherwise empty.
    pub fn field_path(self) -> Vec<u32> {
        if !self.is(LLVMIsAExtractValueInst) && !self.is(LLVMIsAInsertValueInst) {
            return Vec::new();
        }
        // SAFETY: such an instruction owns this many indices.
        unsafe {
            std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize)
        }
        .to_vec()
    }

    /// True of `call`, `invoke` and `callbr`.
    pub fn is_any_call(self) -> bool {
        matches!(self.opcode(), Opcode::Call | Opcode::BranchingCall)
    }

    fn called_value(self) -> Option<Value<'ir>> {
        // SAFETY: only a call is asked.
        self.is_any_call().then(|| Value::new(unsafe { LLVMGetCalledValue(self.0) }))
    }

    /// The function that a call names, if the two agree on its type.
    pub fn callee(self) -> Option<Function<'ir>> {
        self.call()?.get_called_fn_value().map(Function)
    }

    /// A call of anything but an intrinsic, or of an intrinsic that calls its operand.
    pub fn may_run_a_function(self) -> bool {
        self.is_any_call() && self.intrinsic().is_none_or(|name| name.starts_with("amdgcn.call."))
    }

    pub fn is_inline_assembly(self) -> bool {
        self.called_value().is_some_and(|called| called.is_one_of([LLVMInlineAsmValueKind]))
    }

    /// The name of the intrinsic that this calls, without `llvm.` and the type suffixes.
    pub fn intrinsic(self) -> Option<&'static str> {
        self.called_value()?.as_function()?.intrinsic()
    }

    /// A call's first operands are its arguments.
    pub fn argument_count(self) -> u32 {
        self.call().expect("a call").count_arguments()
    }

    pub fn argument_alignment(self, argument: u32) -> u64 {
        assert!(argument < self.argument_count());
        // SAFETY: the call has this argument.
        unsafe { shim::wavelift_param_align(self.0, argument) }
    }

    pub fn has_operand_bundles(self) -> bool {
        self.call().is_some_and(|call| call.get_operand_bundles().next().is_some())
    }

    pub fn has_call_attribute(self, name: &str) -> bool {
        let call = self.call().expect("a call");
        call.get_enum_attribute(AttributeLoc::Function, attribute_kind(name)).is_some()
    }

    pub fn opcode_name(self) -> std::borrow::Cow<'static, str> {
        super::compat::opcode_name(self)
    }

    /// What it comes to with other operands of the same types, if that is a value that exists.
    pub fn simplified_with(self, operands: &[Value<'ir>]) -> Option<Value<'ir>> {
        assert!(
            self.is_instruction()
                && self.operands().map(Value::ty).eq(operands.iter().map(|it| it.ty()))
        );
        let mut raw: Vec<_> = operands.iter().map(|operand| operand.0).collect();
        // SAFETY: the operands fit the instruction.
        Value::non_null(unsafe { shim::wavelift_simplify(self.0, raw.as_mut_ptr(), raw.len()) })
    }

    pub fn remove_call_attribute(self, name: &str) {
        let call = self.call().expect("a call");
        call.remove_enum_attribute(AttributeLoc::Function, attribute_kind(name));
    }

    pub fn add_call_attribute(self, name: &str) {
        let context = self.block().function().module().context();
        let attribute = context.create_enum_attribute(attribute_kind(name), 0);
        self.call().expect("a call").add_attribute(AttributeLoc::Function, attribute);
    }

    pub fn is_cast(self) -> bool {
        self.is(LLVMIsACastInst)
    }

    pub fn is_binary_operator(self) -> bool {
        self.is(LLVMIsABinaryOperator)
    }

    /// Moves this instruction and those after it to a new block, but for those that must not leave
    /// theirs. The old one is left without a terminator.
    pub fn split_block_before(self) -> Block<'ir> {
        assert!(self.is_instruction() && self.opcode() != Opcode::Phi);
        let is_bound_to_block = |instruction: &Value| match instruction.opcode() {
            Opcode::Alloca => instruction.static_alloca_size().is_some(),
            _ => matches!(
                instruction.intrinsic(),
                Some("experimental.convergence.entry" | "experimental.convergence.loop")
            ),
        };
        let rest = std::iter::successors(self.next_instruction(), |at| at.next_instruction());
        let bound: Vec<Value> = rest.filter(is_bound_to_block).collect();
        bound.into_iter().for_each(|instruction| instruction.move_before(self));
        let first_half = self.block();
        // SAFETY: the value is an instruction past the phis.
        let second_half = Block::non_null(unsafe { shim::wavelift_split_block(self.0) });
        // LLVM has just made this branch, so no handle names it.
        first_half.terminator().instruction().erase_from_basic_block();
        second_half.expect("a new block")
    }

    pub fn move_before(self, next: Value<'ir>) {
        assert!(self.is_instruction() && next.is_instruction());
        // SAFETY: both are instructions.
        unsafe { shim::wavelift_move_before(self.0, next.0) }
    }

    /// A constant that answers a call of `llvm.objectsize`, which then no longer asks for more.
    ///
    /// LLVM's run-time answer mixes 32-bit and 64-bit offsets behind a cast to flat.
    pub fn lower_object_size(self) -> Value<'ir> {
        const IS_DYNAMIC: u32 = 3;
        assert_eq!(self.intrinsic(), Some("objectsize"));
        self.instruction().set_operand(IS_DYNAMIC, self.operand(IS_DYNAMIC).ty().zero().basic());
        // SAFETY: the value is such a call; the shim asks for an answer in every case.
        Value::new(unsafe { shim::wavelift_lower_object_size(self.0) })
    }

    /// Takes the value out of the operand bundles of `llvm.assume`.
    pub fn drop_from_assumptions(self) {
        // SAFETY: any value may be asked.
        unsafe { shim::wavelift_drop_droppable_uses(self.0) }
    }
}
