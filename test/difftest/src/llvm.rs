//! A read-only view of a parsed module. All of the crate's `unsafe` is here.
//!
//! Handles are made only inside [`with_module`] and mean nothing after it. As in LLVM's C API, an
//! accessor that is named for one kind of value or type must be asked only of that kind.

use std::ffi::{CStr, c_char};
use std::iter::successors;
use std::ptr::null_mut;
use std::sync::Once;

use anyhow::{Result, bail};
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;
use llvm_sys::{
    LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMLinkage, LLVMOpcode, LLVMRealPredicate, LLVMTypeKind,
    LLVMValueKind,
};

/// What `opt` infers from the triple. The C API does not, and default alignments depend on it.
const DEFAULT_LAYOUT: &str = "target datalayout = \"e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-\
    p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-\
    v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-\
    S32-A5-G1-ni:7:8:9\" ";

/// Calls into LLVM.
macro_rules! ffi {
    ($call:expr) => {
        // SAFETY: the handles are live and of the kind that the call needs (see the module's
        // comment), and each pointer and length comes from a live Rust value or from LLVM.
        unsafe { $call }
    };
}

#[derive(Clone, Copy)]
pub struct Module(LLVMModuleRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(LLVMValueRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block(LLVMBasicBlockRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(LLVMTypeRef);

/// Owns the modules that are parsed into it.
struct Context(LLVMContextRef);

impl Drop for Context {
    fn drop(&mut self) {
        ffi!(LLVMContextDispose(self.0));
    }
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde")
}

/// Parses and verifies IR text or bitcode, and lends the module to `read`.
pub fn with_module<T>(bytes: &[u8], read: impl FnOnce(Module) -> T) -> Result<T> {
    static SET_UP: Once = Once::new();
    // With debug information, the reader would verify the module itself, and end the process.
    SET_UP.call_once(|| {
        let words = [c"".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
        ffi!(llvm_sys::support::LLVMParseCommandLineOptions(2, words.as_ptr(), c"".as_ptr()));
    });
    let prefix = if is_bitcode(bytes) { "" } else { DEFAULT_LAYOUT };
    let source = [prefix.as_bytes(), bytes].concat();
    let context = Context(ffi!(LLVMContextCreate()));
    let (start, name) = (source.as_ptr().cast(), c"input".as_ptr());
    let buffer = ffi!(LLVMCreateMemoryBufferWithMemoryRangeCopy(start, source.len(), name));
    let (mut module, mut message) = (null_mut(), null_mut());
    let failed = ffi!(llvm_sys::ir_reader::LLVMParseIRInContext2(
        context.0,
        buffer,
        &mut module,
        &mut message
    ));
    ffi!(LLVMDisposeMemoryBuffer(buffer));
    if failed != 0 {
        bail!("{}", take_message(message).replace(DEFAULT_LAYOUT, "").trim_end());
    }
    ffi!(llvm_sys::debuginfo::LLVMStripModuleDebugInfo(module));
    let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
    let broken = ffi!(LLVMVerifyModule(module, action, &mut message));
    let complaint = take_message(message);
    if broken != 0 {
        bail!("invalid IR: {}", complaint.trim_end());
    }
    Ok(read(Module(module)))
}

fn take_message(message: *mut c_char) -> String {
    let text = ffi!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    ffi!(LLVMDisposeMessage(message));
    text
}

fn text(start: *const c_char, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    String::from_utf8_lossy(ffi!(std::slice::from_raw_parts(start.cast(), length))).into_owned()
}

fn node(raw: LLVMValueRef) -> Option<Node> {
    (!raw.is_null()).then_some(Node(raw))
}

fn attribute_kind(name: &str) -> u32 {
    ffi!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

impl Module {
    pub fn functions(self) -> impl Iterator<Item = Node> {
        successors(node(ffi!(LLVMGetFirstFunction(self.0))), |f| {
            node(ffi!(LLVMGetNextFunction(f.0)))
        })
    }

    pub fn globals(self) -> impl Iterator<Item = Node> {
        successors(node(ffi!(LLVMGetFirstGlobal(self.0))), |g| node(ffi!(LLVMGetNextGlobal(g.0))))
    }

    pub fn triple(self) -> String {
        ffi!(CStr::from_ptr(LLVMGetTarget(self.0))).to_string_lossy().into_owned()
    }

    pub fn integer_flag(self, name: &str) -> Option<u64> {
        let flag = ffi!(LLVMGetModuleFlag(self.0, name.as_ptr().cast(), name.len()));
        if flag.is_null() {
            return None;
        }
        let wrapped = Node(ffi!(LLVMMetadataAsValue(LLVMGetModuleContext(self.0), flag)));
        wrapped.metadata_operands().first()?.as_integer()
    }

    pub fn metadata_kind(self, name: &str) -> u32 {
        let context = ffi!(LLVMGetModuleContext(self.0));
        ffi!(LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32))
    }

    fn layout(self) -> LLVMTargetDataRef {
        ffi!(LLVMGetModuleDataLayout(self.0))
    }

    /// The distance between array elements of this type, if it is fixed.
    pub fn allocation_size(self, ty: Type) -> Option<u64> {
        ty.has_fixed_size().then(|| ffi!(LLVMABISizeOfType(self.layout(), ty.0)))
    }

    pub fn store_size(self, ty: Type) -> u64 {
        ffi!(LLVMStoreSizeOfType(self.layout(), ty.0))
    }

    pub fn abi_alignment(self, ty: Type) -> u64 {
        ffi!(LLVMABIAlignmentOfType(self.layout(), ty.0)).into()
    }

    pub fn field_offset(self, structure: Type, field: u32) -> u64 {
        ffi!(LLVMOffsetOfElement(self.layout(), structure.0, field))
    }
}

/// Defines accessors that are one call each.
macro_rules! accessors {
    ($($name:ident($($argument:ident)?) -> $result:ty = $function:ident $(=> $wrap:expr)?;)*) => {$(
        pub fn $name(self $(, $argument: u32)?) -> $result {
            let raw = ffi!($function(self.0 $(, $argument)?));
            $(let raw = $wrap(raw);)?
            raw
        }
    )*};
}

fn truth(flag: LLVMBool) -> bool {
    flag != 0
}

impl Type {
    accessors! {
        kind() -> LLVMTypeKind = LLVMGetTypeKind;
        integer_width() -> u32 = LLVMGetIntTypeWidth;
        address_space() -> u32 = LLVMGetPointerAddressSpace;
        element() -> Type = LLVMGetElementType => Type;
        vector_length() -> u32 = LLVMGetVectorSize;
        array_length() -> u64 = LLVMGetArrayLength2;
        field_count() -> u32 = LLVMCountStructElementTypes;
        field(index) -> Type = LLVMStructGetTypeAtIndex => Type;
    }

    pub fn describe(self) -> String {
        take_message(ffi!(LLVMPrintTypeToString(self.0)))
    }

    fn has_fixed_size(self) -> bool {
        match self.kind() {
            _ if ffi!(LLVMTypeIsSized(self.0)) == 0 => false,
            LLVMTypeKind::LLVMScalableVectorTypeKind | LLVMTypeKind::LLVMTargetExtTypeKind => false,
            LLVMTypeKind::LLVMArrayTypeKind => self.element().has_fixed_size(),
            LLVMTypeKind::LLVMStructTypeKind => {
                (0..self.field_count()).all(|index| self.field(index).has_fixed_size())
            }
            _ => true,
        }
    }
}

impl Block {
    accessors! {
        terminator() -> Node = LLVMGetBasicBlockTerminator => Node;
        as_node() -> Node = LLVMBasicBlockAsValue => Node;
    }

    pub fn instructions(self) -> impl Iterator<Item = Node> {
        successors(node(ffi!(LLVMGetFirstInstruction(self.0))), |i| {
            node(ffi!(LLVMGetNextInstruction(i.0)))
        })
    }
}

impl Node {
    accessors! {
        kind() -> LLVMValueKind = LLVMGetValueKind;
        ty() -> Type = LLVMTypeOf => Type;
        operand(index) -> Node = LLVMGetOperand => Node;
        operand_count() -> u32 = LLVMGetNumOperands => i32::unsigned_abs;
        alignment() -> u64 = LLVMGetAlignment => u64::from;
        is_volatile() -> bool = LLVMGetVolatile => truth;
        has_nuw() -> bool = LLVMGetNUW => truth;
        has_nsw() -> bool = LLVMGetNSW => truth;
        is_exact() -> bool = LLVMGetExact => truth;
        is_disjoint() -> bool = LLVMGetIsDisjoint => truth;
        has_nneg() -> bool = LLVMGetNNeg => truth;
        has_samesign() -> bool = LLVMGetICmpSameSign => truth;
        gep_flags() -> u32 = LLVMGEPGetNoWrapFlags;
        gep_source_type() -> Type = LLVMGetGEPSourceElementType => Type;
        allocated_type() -> Type = LLVMGetAllocatedType => Type;
        integer_predicate() -> LLVMIntPredicate = LLVMGetICmpPredicate;
        float_predicate() -> LLVMRealPredicate = LLVMGetFCmpPredicate;
        atomic_operation() -> LLVMAtomicRMWBinOp = LLVMGetAtomicRMWBinOp;
        mask_length() -> u32 = LLVMGetNumMaskElements;
        mask_element(index) -> Option<usize> = LLVMGetMaskValue => |i| usize::try_from(i).ok();
        incoming_count() -> u32 = LLVMCountIncoming;
        incoming_value(index) -> Node = LLVMGetIncomingValue => Node;
        incoming_block(index) -> Block = LLVMGetIncomingBlock => Block;
        successor_count() -> u32 = LLVMGetNumSuccessors;
        successor(index) -> Block = LLVMGetSuccessor => Block;
        branch_condition() -> Node = LLVMGetCondition => Node;
        case_value(successor) -> Node = LLVMGetSwitchCaseValue => Node;
        callee() -> Node = LLVMGetCalledValue => Node;
        called_type() -> Type = LLVMGetCalledFunctionType => Type;
        argument_count() -> u32 = LLVMGetNumArgOperands;
        parameter_count() -> u32 = LLVMCountParams;
        parameter(index) -> Node = LLVMGetParam => Node;
        calling_convention() -> u32 = LLVMGetFunctionCallConv;
        aliasee() -> Node = LLVMAliasGetAliasee => Node;
        value_type() -> Type = LLVMGlobalGetValueType => Type;
        initializer() -> Option<Node> = LLVMGetInitializer => node;
        is_declaration() -> bool = LLVMIsDeclaration => truth;
        is_read_only() -> bool = LLVMIsGlobalConstant => truth;
        is_externally_initialized() -> bool = LLVMIsExternallyInitialized => truth;
        linkage() -> LLVMLinkage = LLVMGetLinkage;
        is_zero() -> bool = LLVMIsNull => truth;
        is_used() -> bool = LLVMGetFirstUse => |first: LLVMUseRef| !first.is_null();
        constant_element(index) -> Option<Node> = LLVMGetAggregateElement => node;
        metadata(kind) -> Option<Node> = LLVMGetMetadata => node;
    }

    pub fn name(self) -> String {
        let mut length = 0;
        text(ffi!(LLVMGetValueName2(self.0, &mut length)), length)
    }

    pub fn describe(self) -> String {
        take_message(ffi!(LLVMPrintValueToString(self.0)))
    }

    /// The opcode of an instruction or a constant expression.
    pub fn opcode(self) -> Option<LLVMOpcode> {
        match self.kind() {
            LLVMValueKind::LLVMInstructionValueKind => Some(ffi!(LLVMGetInstructionOpcode(self.0))),
            LLVMValueKind::LLVMConstantExprValueKind => Some(ffi!(LLVMGetConstOpcode(self.0))),
            _ => None,
        }
    }

    /// The value of a scalar integer constant of at most 64 bits.
    pub fn as_integer(self) -> Option<u64> {
        let fits = self.kind() == LLVMValueKind::LLVMConstantIntValueKind
            && self.ty().kind() == LLVMTypeKind::LLVMIntegerTypeKind
            && self.ty().integer_width() <= 64;
        fits.then(|| ffi!(LLVMConstIntGetZExtValue(self.0)))
    }

    /// The encoding of a floating-point constant of this width.
    pub fn float_bits(self, width: u32) -> Option<u64> {
        let integer = ffi!(LLVMIntTypeInContext(LLVMGetTypeContext(self.ty().0), width));
        Node(ffi!(LLVMConstBitCast(self.0, integer))).as_integer()
    }

    pub fn aggregate_indices(self) -> Vec<u32> {
        let count = ffi!(LLVMGetNumIndices(self.0)) as usize;
        ffi!(std::slice::from_raw_parts(LLVMGetIndices(self.0), count)).to_vec()
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let block = |raw: LLVMBasicBlockRef| (!raw.is_null()).then_some(Block(raw));
        successors(block(ffi!(LLVMGetFirstBasicBlock(self.0))), move |b| {
            block(ffi!(LLVMGetNextBasicBlock(b.0)))
        })
    }

    pub fn users(self) -> impl Iterator<Item = Node> {
        let some = |raw: LLVMUseRef| (!raw.is_null()).then_some(raw);
        successors(some(ffi!(LLVMGetFirstUse(self.0))), move |&u| some(ffi!(LLVMGetNextUse(u))))
            .map(|u| Node(ffi!(LLVMGetUser(u))))
    }

    pub fn assembly(self) -> String {
        let mut length = 0;
        text(ffi!(LLVMGetInlineAsmAsmString(self.0, &mut length)), length)
    }

    pub fn function_attribute(self, name: &str) -> Option<String> {
        let (index, key) = (llvm_sys::LLVMAttributeFunctionIndex, name.as_ptr().cast());
        let attribute = ffi!(LLVMGetStringAttributeAtIndex(self.0, index, key, name.len() as u32));
        let mut length = 0;
        (!attribute.is_null()).then(|| {
            text(ffi!(LLVMGetStringAttributeValue(attribute, &mut length)), length as usize)
        })
    }

    /// An attribute of a function's parameter or of a call's argument.
    fn parameter_attribute(self, index: u32, name: &str) -> Option<LLVMAttributeRef> {
        let attribute = if self.kind() == LLVMValueKind::LLVMFunctionValueKind {
            ffi!(LLVMGetEnumAttributeAtIndex(self.0, index + 1, attribute_kind(name)))
        } else {
            ffi!(LLVMGetCallSiteEnumAttribute(self.0, index + 1, attribute_kind(name)))
        };
        (!attribute.is_null()).then_some(attribute)
    }

    pub fn parameter_alignment(self, index: u32) -> Option<u64> {
        self.parameter_attribute(index, "align").map(|a| ffi!(LLVMGetEnumAttributeValue(a)))
    }

    /// The type of a `byval` or `byref` attribute.
    pub fn parameter_pointee(self, index: u32, name: &str) -> Option<Type> {
        self.parameter_attribute(index, name).map(|a| Type(ffi!(LLVMGetTypeAttributeValue(a))))
    }

    pub fn function_metadata(self, kind: u32) -> Option<Node> {
        let mut count = 0;
        let entries = ffi!(LLVMGlobalCopyAllMetadata(self.0, &mut count));
        let context = ffi!(LLVMGetTypeContext(self.ty().0));
        let found = (0..count as u32)
            .find(|&i| ffi!(LLVMValueMetadataEntriesGetKind(entries, i)) == kind)
            .map(|i| ffi!(LLVMValueMetadataEntriesGetMetadata(entries, i)))
            .map(|metadata| Node(ffi!(LLVMMetadataAsValue(context, metadata))));
        ffi!(LLVMDisposeValueMetadataEntries(entries));
        found
    }

    pub fn metadata_operands(self) -> Vec<Node> {
        let mut operands = vec![null_mut(); ffi!(LLVMGetMDNodeNumOperands(self.0)) as usize];
        ffi!(LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr()));
        operands.into_iter().filter_map(node).collect()
    }

    pub fn metadata_string(self) -> String {
        let mut length = 0;
        text(ffi!(LLVMGetMDString(self.0, &mut length)), length as usize)
    }
}
