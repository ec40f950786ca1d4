//! Blocks and functions.
//!
//! inkwell cannot list a block's successors, and panics on a parameter that is a token, so llvm-sys
//! gives those.

use super::shim;
use super::{Module, Value};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::values::FunctionValue;
use llvm_sys::LLVMCallConv;
use llvm_sys::core::{LLVMGetNumSuccessors, LLVMGetParam, LLVMGetSuccessor};
use std::iter::successors;

const KERNEL_TWIN: &str = "__clang_ocl_kern_imp_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block<'ir>(pub(super) BasicBlock<'ir>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'ir>(pub(super) FunctionValue<'ir>);

pub(super) fn attribute_kind(name: &str) -> u32 {
    let kind = Attribute::get_named_enum_kind_id(name);
    assert!(kind != 0, "LLVM has no attribute {name}");
    kind
}

impl<'ir> Block<'ir> {
    pub fn instructions(self) -> impl Iterator<Item = Value<'ir>> {
        successors(self.0.get_first_instruction(), |at| at.get_next_instruction()).map(Value::of)
    }

    pub fn terminator(self) -> Value<'ir> {
        Value::of(self.0.get_terminator().expect("a finished block"))
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'ir>> {
        let terminator = self.terminator().0;
        // SAFETY: the value is a terminator, and the index is in range.
        (0..unsafe { LLVMGetNumSuccessors(terminator) }).filter_map(move |index| {
            Block::non_null(unsafe { LLVMGetSuccessor(terminator, index) })
        })
    }

    pub fn function(self) -> Function<'ir> {
        Function(self.0.get_parent().expect("a block in a function"))
    }
}

impl<'ir> Value<'ir> {
    /// Where a conditional branch or a switch goes, if `number` knows its condition.
    pub fn destination(self, number: impl Fn(Value<'ir>) -> Option<u64>) -> Option<Block<'ir>> {
        assert!(self.is_terminator());
        let condition = self.operands().next().filter(|it| it.ty().integer_bits().is_some())?;
        let constant = condition.ty().constant(number(condition)? as i64);
        // SAFETY: the value is a terminator, and the integer has the type of its first operand.
        Block::non_null(unsafe { shim::wavelift_destination(self.0, constant.0) })
    }

    pub fn is_terminator(self) -> bool {
        self.is_instruction() && self.next_instruction().is_none()
    }
}

impl<'ir> Function<'ir> {
    pub fn value(self) -> Value<'ir> {
        Value::of(self.0)
    }

    pub fn name(self) -> String {
        self.value().name()
    }

    /// The name as the source spells it.
    pub fn source_name(self) -> String {
        let mut bytes = Vec::new();
        // SAFETY: the value is a function.
        unsafe { shim::wavelift_demangled_name(self.value().0, &mut bytes, shim::push) };
        let name = String::from_utf8_lossy(&bytes);
        name.strip_prefix(KERNEL_TWIN).unwrap_or(&name).into()
    }

    /// The same, without template arguments and parameters.
    pub fn short_name(self) -> String {
        let mut bytes = Vec::new();
        // SAFETY: the value is a function.
        unsafe { shim::wavelift_demangled_parts(self.value().0, &mut bytes, shim::push) };
        let parts = String::from_utf8_lossy(&bytes);
        let [scopes, name, ..] = parts.split('\0').collect::<Vec<_>>()[..] else {
            return self.source_name();
        };
        let mut depth = 0u32;
        let outside_brackets = |&letter: &char| {
            depth += u32::from(matches!(letter, '<' | '('));
            let is_outside = depth == 0;
            depth = depth.saturating_sub(matches!(letter, '>' | ')').into());
            is_outside
        };
        let scopes: String = scopes.chars().filter(outside_brackets).collect();
        let parts = scopes.split("::").chain([name]).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("::")
    }

    /// Whether it is the callable copy that clang makes of each OpenCL kernel, and nothing calls it.
    pub fn is_idle_twin(self) -> bool {
        self.name().contains(KERNEL_TWIN) && !self.value().users().any(Value::is_any_call)
    }

    pub fn module(self) -> Module<'ir> {
        self.value().module()
    }

    pub fn is_declaration(self) -> bool {
        self.value().is_declaration()
    }

    /// The intrinsic's name, without `llvm.` and the type suffixes.
    pub fn intrinsic(self) -> Option<&'static str> {
        let id = Some(self.0.get_intrinsic_id()).filter(|&id| id != 0)?;
        // SAFETY: an intrinsic's base name is in a static table.
        let name = unsafe { shim::wavelift_intrinsic_name(id).bytes() }?;
        str::from_utf8(name).ok()?.strip_prefix("llvm.")
    }

    fn convention(self) -> u32 {
        self.0.get_call_conventions()
    }

    pub fn has_personality(self) -> bool {
        self.0.has_personality_function()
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

    pub fn parameters(self) -> impl Iterator<Item = Value<'ir>> {
        // SAFETY: the index is in range.
        (0..self.0.count_params())
            .map(move |n| Value::new(unsafe { LLVMGetParam(self.value().0, n) }))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'ir>> {
        successors(self.0.get_first_basic_block(), |at| at.get_next_basic_block()).map(Block)
    }

    pub fn entry(self) -> Block<'ir> {
        self.blocks().next().expect("a function with a body")
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'ir>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The reachable blocks, each after all that dominate it.
    pub fn reverse_post_order(self) -> Vec<Block<'ir>> {
        assert!(!self.is_declaration());
        let mut blocks = Vec::new();
        // SAFETY: the function has a body.
        unsafe { shim::wavelift_reverse_post_order(self.value().0, &mut blocks, shim::push) };
        blocks.into_iter().filter_map(Block::non_null).collect()
    }

    /// A new convergent call in such a function would need a token too.
    pub fn calls_of_definitions(self) -> impl Iterator<Item = Value<'ir>> {
        self.instructions().filter(|i| i.callee().is_some_and(|callee| !callee.is_declaration()))
    }

    pub fn has_convergence_tokens(self) -> bool {
        let is_token = |name: &str| name.starts_with("experimental.convergence.");
        self.instructions().filter_map(Value::intrinsic).any(is_token)
    }

    pub fn has_flag(self, name: &str) -> bool {
        self.0.get_enum_attribute(AttributeLoc::Function, attribute_kind(name)).is_some()
    }

    pub fn add_flag(self, name: &str) {
        let flag = self.module().context().create_enum_attribute(attribute_kind(name), 0);
        self.0.add_attribute(AttributeLoc::Function, flag);
    }

    pub fn remove_flag(self, name: &str) {
        self.0.remove_enum_attribute(AttributeLoc::Function, attribute_kind(name));
    }

    pub fn attribute(self, key: &str) -> Option<String> {
        let attribute = self.0.get_string_attribute(AttributeLoc::Function, key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    pub fn set_attribute(self, key: &str, value: &str) {
        let attribute = self.module().context().create_string_attribute(key, value);
        self.0.add_attribute(AttributeLoc::Function, attribute);
    }

    pub fn remove_attribute(self, key: &str) {
        self.0.remove_string_attribute(AttributeLoc::Function, key);
    }
}
