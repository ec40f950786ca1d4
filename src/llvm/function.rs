//! Blocks, functions and modules.

use super::shim::{self, Text};
use super::{Type, Value};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMContextRef, LLVMModuleRef};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv, LLVMLinkage, LLVMUnnamedAddr};
use std::ffi::CStr;
use std::iter::successors;

const KERNEL_TWIN: &str = "__clang_ocl_kern_imp_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(super) LLVMBasicBlockRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Value);

#[derive(Clone, Copy)]
pub struct Module(pub(super) LLVMModuleRef);

pub(super) fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the pointer and the length are of one string.
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    assert!(kind != 0, "LLVM has no attribute {name}");
    kind
}

impl Block {
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        // SAFETY: the block is live.
        let first = Value::non_null(unsafe { LLVMGetFirstInstruction(self.0) });
        successors(first, |instruction| instruction.next_instruction())
    }

    pub fn terminator(self) -> Value {
        // SAFETY: the block is live.
        Value::non_null(unsafe { LLVMGetBasicBlockTerminator(self.0) }).expect("a finished block")
    }

    pub fn successors(self) -> impl Iterator<Item = Block> {
        let terminator = self.terminator().0;
        // SAFETY: the value is a terminator, and the index is in range.
        (0..unsafe { LLVMGetNumSuccessors(terminator) })
            .map(move |index| Block(unsafe { LLVMGetSuccessor(terminator, index) }))
    }

    pub fn function(self) -> Function {
        // SAFETY: no block is ever left outside a function.
        Function(Value(unsafe { LLVMGetBasicBlockParent(self.0) }))
    }
}

impl Function {
    pub fn value(self) -> Value {
        self.0
    }

    pub fn name(self) -> String {
        self.0.name()
    }

    /// The name as the source spells it.
    pub fn source_name(self) -> String {
        let mut bytes = Vec::new();
        // SAFETY: the value is a function.
        unsafe { shim::wavelift_demangled_name(self.0.0, &mut bytes, shim::push) };
        let name = String::from_utf8_lossy(&bytes);
        name.strip_prefix(KERNEL_TWIN).unwrap_or(&name).into()
    }

    /// Whether it is the callable copy that clang makes of each OpenCL kernel, and nothing calls it.
    pub fn is_idle_twin(self) -> bool {
        self.name().contains(KERNEL_TWIN) && !self.0.users().any(Value::is_any_call)
    }

    pub fn module(self) -> Module {
        // SAFETY: a function is a global.
        Module(unsafe { LLVMGetGlobalParent(self.0.0) })
    }

    pub fn is_declaration(self) -> bool {
        self.0.is_declaration()
    }

    /// The intrinsic's name, without `llvm.` and the type suffixes.
    pub fn intrinsic(self) -> Option<&'static str> {
        // SAFETY: the value is a function; an intrinsic's base name is in a static table.
        let name = unsafe {
            let id = Some(LLVMGetIntrinsicID(self.0.0)).filter(|&id| id != 0)?;
            shim::wavelift_intrinsic_name(id).bytes()?
        };
        str::from_utf8(name).ok()?.strip_prefix("llvm.")
    }

    fn convention(self) -> u32 {
        // SAFETY: the value is a function.
        unsafe { LLVMGetFunctionCallConv(self.0.0) }
    }

    pub fn has_personality(self) -> bool {
        // SAFETY: the value is a function.
        unsafe { LLVMHasPersonalityFn(self.0.0) != 0 }
    }

    pub fn is_kernel(self) -> bool {
        [LLVMCallConv::LLVMAMDGPUKERNELCallConv, LLVMCallConv::LLVMSPIRKERNELCallConv]
            .into_iter()
            .any(|kernel| kernel as u32 == self.convention())
    }

    /// A kernel or a shader: the hardware starts it, so it saves no registers for a caller.
    pub fn is_entry_point(self) -> bool {
        use LLVMCallConv::*;
        let shaders = [
            LLVMAMDGPUVSCallConv,
            LLVMAMDGPUGSCallConv,
            LLVMAMDGPUPSCallConv,
            LLVMAMDGPUCSCallConv,
            LLVMAMDGPUHSCallConv,
            LLVMAMDGPULSCallConv,
            LLVMAMDGPUESCallConv,
        ];
        self.is_kernel() || shaders.into_iter().any(|shader| shader as u32 == self.convention())
    }

    /// A shader of any stage but compute, which has no work-groups.
    pub fn is_graphics_shader(self) -> bool {
        let is_compute = self.convention() == LLVMCallConv::LLVMAMDGPUCSCallConv as u32;
        self.is_entry_point() && !self.is_kernel() && !is_compute
    }

    pub fn parameters(self) -> impl Iterator<Item = Value> {
        // SAFETY: the value is a function, and the index is in range.
        (0..unsafe { LLVMCountParams(self.0.0) })
            .map(move |index| Value(unsafe { LLVMGetParam(self.0.0, index) }))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let checked = |raw: LLVMBasicBlockRef| (!raw.is_null()).then_some(Block(raw));
        // SAFETY: the value is a function, and each link is checked for null.
        successors(checked(unsafe { LLVMGetFirstBasicBlock(self.0.0) }), move |block| {
            checked(unsafe { LLVMGetNextBasicBlock(block.0) })
        })
    }

    pub fn entry(self) -> Block {
        self.blocks().next().expect("a function with a body")
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The reachable blocks, each after all that dominate it.
    pub fn reverse_post_order(self) -> Vec<Block> {
        assert!(!self.is_declaration());
        let mut blocks = Vec::new();
        // SAFETY: the function has a body.
        unsafe { shim::wavelift_reverse_post_order(self.0.0, &mut blocks, shim::push) };
        blocks.into_iter().map(Block).collect()
    }

    /// A new convergent call in such a function would need a token too.
    pub fn has_convergence_tokens(self) -> bool {
        let is_token = |name: &str| name.starts_with("experimental.convergence.");
        self.instructions().filter_map(Value::intrinsic).any(is_token)
    }

    pub fn has_flag(self, name: &str) -> bool {
        let kind = attribute_kind(name);
        // SAFETY: the value is a function.
        !unsafe { LLVMGetEnumAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, kind) }
            .is_null()
    }

    pub fn remove_flag(self, name: &str) {
        let kind = attribute_kind(name);
        // SAFETY: the value is a function.
        unsafe { LLVMRemoveEnumAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, kind) }
    }

    pub fn attribute(self, key: &str) -> Option<String> {
        let (data, size) = (key.as_ptr().cast(), key.len() as u32);
        // SAFETY: the value is a function, and only an attribute that exists is read.
        unsafe {
            let found =
                LLVMGetStringAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, data, size);
            if found.is_null() {
                return None;
            }
            let mut size = 0;
            let data = LLVMGetStringAttributeValue(found, &mut size);
            Some(Text::from_parts(data, size as usize).read().unwrap_or_default())
        }
    }

    pub fn set_attribute(self, key: &str, value: &str) {
        // SAFETY: the value is a function, and LLVM copies both strings.
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                self.module().context(),
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32,
            );
            LLVMAddAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, attribute);
        }
    }

    pub fn remove_attribute(self, key: &str) {
        let (data, size) = (key.as_ptr().cast(), key.len() as u32);
        // SAFETY: the value is a function.
        unsafe {
            LLVMRemoveStringAttributeAtIndex(self.0.0, LLVMAttributeFunctionIndex, data, size)
        }
    }

    /// The operands of the function's metadata of one kind; `None` for one that is no integer.
    pub fn integer_metadata(self, kind: &CStr) -> Option<Vec<Option<u64>>> {
        let context = self.module().context();
        // SAFETY: the shim gives a node or null, and the buffer has room for its operands.
        let operands = unsafe {
            let node = shim::wavelift_global_metadata(self.0.0, kind.as_ptr());
            let node = (!node.is_null()).then(|| LLVMMetadataAsValue(context, node))?;
            let mut operands = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
            LLVMGetMDNodeOperands(node, operands.as_mut_ptr());
            operands
        };
        Some(operands.into_iter().map(|operand| Value::non_null(operand)?.as_unsigned()).collect())
    }
}

impl Module {
    pub(super) fn context(self) -> LLVMContextRef {
        // SAFETY: the module is live.
        unsafe { LLVMGetModuleContext(self.0) }
    }

    pub fn triple(self) -> String {
        // SAFETY: the module owns a terminated string.
        unsafe { CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    pub fn integer_flag(self, key: &str) -> Option<u64> {
        // SAFETY: the pointer and the length are of one string, and only a flag that exists is read.
        unsafe {
            let flag = LLVMGetModuleFlag(self.0, key.as_ptr().cast(), key.len());
            let flag = (!flag.is_null()).then(|| LLVMMetadataAsValue(self.context(), flag))?;
            let is_wrapped = !LLVMIsAValueAsMetadata(flag).is_null();
            is_wrapped.then(|| Value(LLVMGetOperand(flag, 0)))?.as_unsigned()
        }
    }

    pub fn global_variables(self) -> impl Iterator<Item = Value> {
        // SAFETY: the module is live, and each link is checked for null.
        successors(Value::non_null(unsafe { LLVMGetFirstGlobal(self.0) }), |global| {
            Value::non_null(unsafe { LLVMGetNextGlobal(global.0) })
        })
    }

    pub fn global_variable(self, name: &CStr) -> Option<Value> {
        // SAFETY: the name is terminated.
        Value::non_null(unsafe { LLVMGetNamedGlobal(self.0, name.as_ptr()) })
    }

    /// Adds a variable that only this module sees, and that nothing writes if `is_constant`.
    pub fn add_global(
        self,
        name: &str,
        contents: Value,
        space: u32,
        alignment: u32,
        is_constant: bool,
    ) -> Value {
        assert!(contents.is_constant() && alignment.is_power_of_two());
        let Type(ty) = contents.ty();
        // SAFETY: each setter gets the new variable, and the contents are a constant of its type.
        unsafe {
            let global = LLVMAddGlobalInAddressSpace(self.0, ty, c"".as_ptr(), space);
            LLVMSetValueName2(global, name.as_ptr().cast(), name.len());
            LLVMSetInitializer(global, contents.0);
            LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            LLVMSetUnnamedAddress(global, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            LLVMSetAlignment(global, alignment);
            LLVMSetGlobalConstant(global, is_constant.into());
            Value(global)
        }
    }
}
