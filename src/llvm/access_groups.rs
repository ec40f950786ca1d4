//! `llvm.access.group`, as a way to find an access again after the optimiser.
//!
//! LLVM keeps a group on most pieces of an access, and on a merged access only if all its parts had it.
//! It draws no conclusion from a group that no loop names. inkwell makes no distinct node, and panics on
//! a null operand, so llvm-sys and the shim serve.

use super::{Module, Opcode, Value, shim};
use inkwell::values::{AsValueRef, MetadataValue};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use std::ops::Range;

const GROUPS: &str = "llvm.access.group";
const LABEL: &str = "wavelift.access.";
const RANGES: &str = "wavelift.ranges";

/// It belongs to the `LLVMContext`, so it borrows nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AccessGroup(LLVMValueRef);

/// # Safety
/// The value is a live node.
unsafe fn operands(node: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: the buffer has room for the operands.
    unsafe {
        let mut all = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
        LLVMGetMDNodeOperands(node, all.as_mut_ptr());
        all
    }
}

impl Module<'_> {
    pub fn new_access_group(self) -> AccessGroup {
        let context = self.context().raw();
        // SAFETY: the context is live, and owns the node.
        AccessGroup(unsafe { LLVMMetadataAsValue(context, shim::wavelift_distinct_node(context)) })
    }
}

impl Value<'_> {
    pub fn access_groups(self) -> Vec<AccessGroup> {
        let Some((node, list)) = self.attachment(GROUPS) else { return Vec::new() };
        // One group stands alone, and has no operands.
        if list.is_empty() { vec![node] } else { list }.into_iter().map(AccessGroup).collect()
    }

    pub fn add_access_group(self, group: AccessGroup) {
        let mut all: Vec<_> = self.access_groups().iter().map(|it| it.0).collect();
        all.push(group.0);
        self.attach(GROUPS, Some(if all.len() == 1 { group.0 } else { self.node_of(all) }));
    }

    /// For an alloca: the bytes of it that the accesses of each group stay in.
    pub fn group_ranges(self) -> Vec<(AccessGroup, Range<u32>)> {
        let number = |operand| u32::try_from(Value::non_null(operand)?.as_unsigned()?).ok();
        let operands = self.attachment(RANGES).map(|(_, all)| all).unwrap_or_default();
        let range = |it: &[_]| Some((AccessGroup(it[0]), number(it[1])?..number(it[2])?));
        operands.chunks_exact(3).filter_map(range).collect()
    }

    pub fn set_group_ranges(self, ranges: &[(AccessGroup, Range<u32>)]) {
        assert_eq!(self.opcode(), Opcode::Alloca);
        let word = |it: u32| self.block().function().module().int(32).constant(it.into()).0;
        let operands =
            ranges.iter().flat_map(|(group, it)| [group.0, word(it.start), word(it.end)]);
        self.attach(RANGES, (!ranges.is_empty()).then(|| self.node_of(operands.collect())));
    }

    /// Numbers an access of a copy by an alias scope, which unlike a group SROA gives to every piece.
    pub fn set_label(self, number: usize) {
        let context = self.block().function().module().context();
        let text = |it: &str| context.metadata_string(it).as_value_ref();
        let domain = self.node_of(vec![text(LABEL)]);
        let scope = self.node_of(vec![text(&format!("{LABEL}{number}")), domain]);
        self.attach("noalias", Some(self.node_of(vec![scope])));
    }

    pub fn label(self) -> Option<usize> {
        let number = |scope: LLVMValueRef| {
            // SAFETY: valid IR lists only nodes there, each with a string or itself first.
            let name = unsafe { MetadataValue::new(*operands(scope).first()?) };
            str::from_utf8(name.get_string_value()?).ok()?.strip_prefix(LABEL)?.parse().ok()
        };
        self.attachment("noalias")?.1.into_iter().find_map(number)
    }

    fn kind_id(self, kind: &str) -> u32 {
        self.block().function().module().context().get_kind_id(kind)
    }

    /// The node and its operands, which may be null.
    fn attachment(self, kind: &str) -> Option<(LLVMValueRef, Vec<LLVMValueRef>)> {
        // SAFETY: only an instruction has a block, and its attachment is a node or null.
        unsafe {
            let node = LLVMGetMetadata(self.0, self.kind_id(kind));
            (!node.is_null()).then(|| (node, operands(node)))
        }
    }

    fn attach(self, kind: &str, node: Option<LLVMValueRef>) {
        // SAFETY: only an instruction has a block, and null removes the attachment.
        unsafe { LLVMSetMetadata(self.0, self.kind_id(kind), node.unwrap_or_default()) }
    }

    fn node_of(self, operands: Vec<LLVMValueRef>) -> LLVMValueRef {
        let context = self.block().function().module().context().raw();
        // SAFETY: each operand is a node or a constant of this context.
        unsafe {
            let mut all: Vec<_> = operands.into_iter().map(|it| LLVMValueAsMetadata(it)).collect();
            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, all.as_mut_ptr(), all.len()))
        }
    }
}
