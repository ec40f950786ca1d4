//! All that frees instructions or analyses, and so takes the pass context as `&mut`.
//!
//! Each first drops the analyses that would be left pointing at what it frees.

use super::handles::Tracked;
use super::shim::{self, Text};
use super::{Change, Opcode, PassContext, Value, Weak};
use anyhow::{Result, ensure};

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
}

impl PassContext {
    /// Drops the analyses that such a change outdates.
    pub fn forget_analyses(&mut self, change: Change) {
        // SAFETY: only `Loop` points into an analysis, and it borrows the context.
        unsafe { shim::wavelift_forget_analyses(&self.raw, change) }
    }

    /// Returns the instructions that have thereby lost a use.
    pub fn erase(&mut self, dead: DeadInstructions) -> Vec<Weak> {
        self.forget_analyses(Change::Instructions);
        for (doomed, replacement) in &dead.doomed {
            if let Some(old) = doomed.get(self)
                && let Some(new) = replacement.as_ref().and_then(|tracked| tracked.get(self))
                && old != new
            {
                old.replace_uses_with(new);
            }
        }
        let mut orphans = Vec::new();
        for instruction in dead.doomed.iter().filter_map(|(doomed, _)| doomed.get(self)) {
            orphans.extend(instruction.operands().filter(|o| o.is_instruction()).map(Weak::new));
            instruction.forget_variables();
            if !instruction.is_unused() {
                instruction.replace_uses_with(instruction.ty().poison());
            }
            instruction.instruction().erase_from_basic_block();
        }
        orphans
    }

    /// Deletes each instruction that nothing needs, and then its operands likewise.
    pub fn erase_if_dead<'a>(&mut self, instructions: impl IntoIterator<Item = &'a Weak>) {
        self.forget_analyses(Change::Instructions);
        for value in instructions.into_iter().filter_map(|handle| handle.get(self)) {
            // SAFETY: the handle has just shown that the value is live.
            unsafe { shim::wavelift_delete_if_dead(value.0) }
        }
    }

    /// Turns variables that are only loaded and stored whole into SSA values, and deletes them.
    pub fn promote_to_ssa(&mut self, variables: &[Weak]) {
        let variables = variables.iter().filter_map(|variable| variable.get(self));
        let is_ours = |v: &Value| {
            // SAFETY: the value is an alloca.
            v.opcode() == Opcode::Alloca
                && self.owns(*v)
                && unsafe { shim::wavelift_is_promotable(v.0) }
        };
        let mut raw: Vec<_> = variables.inspect(|v| assert!(is_ours(v))).map(|v| v.0).collect();
        self.forget_analyses(Change::Instructions);
        // SAFETY: the values are promotable allocas of this function.
        unsafe { shim::wavelift_promote_to_ssa(self.raw.function, raw.as_mut_ptr(), raw.len()) }
    }

    /// Replaces a call with its callee's body, if that is possible.
    pub fn inline(&mut self, call: &Weak) -> bool {
        self.forget_analyses(Change::ControlFlow);
        let call = call.get(self).filter(|call| call.callee().is_some());
        // SAFETY: the value is a direct call.
        call.is_some_and(|call| unsafe { shim::wavelift_inline_call(call.0) })
    }

    /// Runs LLVM's own function passes, with analyses of their own.
    pub fn run_passes(&mut self, pipeline: &str) -> Result<()> {
        self.forget_analyses(Change::ControlFlow);
        // SAFETY: the string outlives the call.
        let has_run = unsafe { shim::wavelift_run_passes(&self.raw, Text::of(pipeline)) };
        ensure!(has_run, "LLVM rejects the pipeline '{pipeline}'");
        Ok(())
    }
}
