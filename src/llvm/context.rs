//! The function under a pass, with its pass manager and target machine.

use super::shim::{self, Opaque};
use super::{Feature, Function, Machine, Module, Value};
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

/// The least and the most of each. A most of 0 waves is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchBounds {
    pub group_size: [u32; 2],
    pub waves: [u32; 2],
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

    /// `None` in a host that was built without this target.
    pub fn machine(&self) -> Option<Machine> {
        Machine::non_null(self.machine)
    }

    /// Whether the function's subtarget has a feature. It has none that this LLVM does not know.
    pub fn has(&self, feature: Feature) -> bool {
        let bit = self.machine().and_then(|machine| machine.bit(feature));
        // SAFETY: the machine exists, and the bit is one of its features.
        bit.is_some_and(|bit| unsafe { shim::wavelift_has_feature(self, bit) })
    }

    /// The features of a function that has no `target-features` attribute.
    pub fn default_features(&self) -> String {
        assert!(self.machine().is_some());
        // SAFETY: the machine exists and owns the string.
        unsafe { shim::wavelift_default_features(self).read() }.unwrap_or_default()
    }

    /// The target's reading of the launch attributes. `None` if this LLVM cannot be asked.
    pub fn launch_bounds(&self) -> Option<LaunchBounds> {
        let mut named = Vec::new();
        // SAFETY: the vector outlives the call.
        unsafe { shim::wavelift_launch_bounds(self, &mut named, shim::push_pair) };
        let bound = |name: &str| {
            // SAFETY: the names are literals of the target.
            let found =
                named.iter().find(|(key, _)| unsafe { key.bytes() } == Some(name.as_bytes()));
            u32::try_from(found?.1).ok()
        };
        Some(LaunchBounds {
            group_size: [
                bound("amdgpu-flat-work-group-size[0]")?,
                bound("amdgpu-flat-work-group-size[1]")?,
            ],
            waves: [bound("amdgpu-waves-per-eu[0]")?, bound("amdgpu-waves-per-eu[1]")?],
        })
    }

    /// Whether inlining `callee` here is legal, whatever it costs.
    pub fn can_inline(&self, callee: Function) -> bool {
        // SAFETY: the shim looks into the body only of a definition.
        !callee.is_declaration() && unsafe { shim::wavelift_is_inline_viable(self, callee.0.0) }
    }
}
