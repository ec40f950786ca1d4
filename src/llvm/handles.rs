//! References that stay valid across a change, and the only ways to delete an instruction.

use super::shim::{self, Opaque};
use super::{Function, Opcode, Value};
use llvm_sys::core::LLVMInstructionEraseFromParent;

/// `WeakVH`: stays with its value, and empties when that is deleted.
pub struct Weak(Opaque);

impl Weak {
    pub fn new(value: Value) -> Self {
        // SAFETY: the value is live.
        Self(unsafe { shim::wavelift_weak_new(value.0) })
    }

    pub fn get(&self) -> Option<Value> {
        // SAFETY: the handle lives until `drop`.
        Value::non_null(unsafe { shim::wavelift_weak_get(self.0) })
    }

    /// Deletes the instruction if nothing needs it, and then its operands likewise.
    pub fn delete_if_dead(&self) {
        if let Some(value) = self.get() {
            // SAFETY: the value is live.
            unsafe { shim::wavelift_delete_if_dead(value.0) }
        }
    }

    /// Replaces a call with its callee's body, if that is possible.
    pub fn inline(&self) -> bool {
        // SAFETY: the value is a direct call.
        self.get().is_some_and(|call| {
            call.callee().is_some() && unsafe { shim::wavelift_inline_call(call.0) }
        })
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is not used again.
        unsafe { shim::wavelift_weak_delete(self.0) }
    }
}

/// `WeakTrackingVH`: follows its value to whatever replaces it.
pub struct Tracked(Opaque);

impl Tracked {
    pub fn new(value: Value) -> Self {
        // SAFETY: the value is live.
        Self(unsafe { shim::wavelift_tracking_new(value.0) })
    }

    pub fn get(&self) -> Option<Value> {
        // SAFETY: the handle lives until `drop`.
        Value::non_null(unsafe { shim::wavelift_tracking_get(self.0) })
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is not used again.
        unsafe { shim::wavelift_tracking_delete(self.0) }
    }
}

/// Instructions to delete when a rewrite ends. Until then each stays in place with its uses, so
/// what the analysis recorded, such as an index that is itself a doomed load, stays valid.
#[derive(Default)]
pub struct DeadInstructions {
    doomed: Vec<(Weak, Option<Tracked>)>,
}

impl DeadInstructions {
    pub fn replace(&mut self, instruction: Value, replacement: Value) {
        self.doomed.push((Weak::new(instruction), Some(Tracked::new(replacement))));
    }

    /// Any use that is left becomes poison.
    pub fn erase(&mut self, instruction: Value) {
        self.doomed.push((Weak::new(instruction), None));
    }

    /// Deletes them all, and returns the instructions that have thereby lost a use.
    pub fn erase_all(self) -> Vec<Weak> {
        for (doomed, replacement) in &self.doomed {
            if let (Some(old), Some(new)) =
                (doomed.get(), replacement.as_ref().and_then(Tracked::get))
                && old != new
            {
                old.replace_uses_with(new);
            }
        }
        let mut orphans = Vec::new();
        for instruction in self.doomed.iter().filter_map(|(doomed, _)| doomed.get()) {
            orphans.extend(instruction.operands().filter(|o| o.is_instruction()).map(Weak::new));
            // SAFETY: the value is an instruction.
            unsafe { shim::wavelift_erase_debug_records(instruction.0) };
            if !instruction.is_unused() {
                instruction.replace_uses_with(instruction.ty().poison());
            }
            // SAFETY: the handle shows that the instruction is live, and nothing uses it.
            unsafe { LLVMInstructionEraseFromParent(instruction.0) };
        }
        orphans
    }
}

impl Function {
    /// Turns variables that are only loaded and stored whole into SSA values, and deletes them.
    pub fn promote_to_ssa(self, variables: Vec<Value>) {
        assert!(variables.iter().all(|variable| variable.opcode() == Opcode::Alloca));
        let mut raw: Vec<_> = variables.into_iter().map(|variable| variable.0).collect();
        // SAFETY: the values are allocas of this function.
        unsafe { shim::wavelift_promote_to_ssa(self.0.0, raw.as_mut_ptr(), raw.len()) }
    }
}
