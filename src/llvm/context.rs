//! The function under a pass, with its pass manager and target machine.

use super::shim::{self, Opaque, Text};
use super::{Feature, Function, Module, Value};
use llvm_sys::prelude::LLVMValueRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;

/// How much of a function a pass has changed, in rising order.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    None,
    Instructions,
    ControlFlow,
}

/// The extension points of LLVM's default pipelines that the shim offers.
#[repr(u8)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "the shim constructs them")]
pub enum PipelinePoint {
    Start,
    EarlySimplification,
    FullLinkEarly,
    Peephole,
    VectorizerEnd,
    Last,
}

/// `wavelift::PassContext`. Its pointers are valid while the pass runs.
#[repr(C)]
pub struct PassContext {
    pub(super) function: LLVMValueRef,
    pub(super) analyses: Opaque,
    pub(super) machine: LLVMTargetMachineRef,
    pub(super) reported_errors: Opaque,
}

impl PassContext {
    pub fn function(&self) -> Function {
        Function(Value(self.function))
    }

    pub fn module(&self) -> Module {
        self.function().module()
    }

    pub fn has_target_machine(&self) -> bool {
        !self.machine.is_null()
    }

    /// Whether the function's subtarget has a feature.
    pub fn has(&self, feature: Feature) -> bool {
        let name = feature.name();
        assert!(self.has_target_machine());
        // SAFETY: the machine exists, and the string outlives the call.
        unsafe { shim::wavelift_has_feature(self, Text::of(&format!("+{name}"))) }
    }

    /// The features of a function that has no `target-features` attribute.
    pub fn default_features(&self) -> String {
        assert!(self.has_target_machine());
        // SAFETY: the machine exists and owns the string.
        unsafe { shim::wavelift_default_features(self).read() }.unwrap_or_default()
    }

    /// The target's reading of the launch attributes, as `("amdgpu-waves-per-eu[0]", 4)`.
    pub fn launch_bounds(&self) -> Vec<(String, i64)> {
        let mut bounds = Vec::new();
        // SAFETY: the names are literals of the target.
        unsafe {
            shim::wavelift_launch_bounds(self, &mut bounds, shim::push_pair);
            bounds.into_iter().map(|(name, n)| (name.read().unwrap_or_default(), n)).collect()
        }
    }

    /// Whether inlining `callee` here is legal, whatever it costs.
    pub fn can_inline(&self, callee: Function) -> bool {
        // SAFETY: the shim looks into the body only of a definition.
        !callee.is_declaration() && unsafe { shim::wavelift_is_inline_viable(self, callee.0.0) }
    }
}
