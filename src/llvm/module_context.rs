//! The module under a module pass.
//!
//! inkwell would free the host's target machine, so llvm-sys runs the passes.

use super::Module;
use anyhow::{Result, ensure};
use inkwell::passes::PassBuilderOptions;
use llvm_sys::error::LLVMConsumeError;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use llvm_sys::transforms::pass_builder::LLVMRunPasses;
use std::ffi::CStr;
use std::marker::PhantomData;

/// The owner of the IR while a pass runs on a whole module. Handles borrow it.
pub struct ModuleContext {
    pub(super) module: LLVMModuleRef,
    pub(super) machine: LLVMTargetMachineRef,
}

impl ModuleContext {
    pub fn module(&self) -> Module<'_> {
        Module(self.module, PhantomData)
    }

    /// Runs LLVM's own module passes, with analyses of their own.
    pub fn run_passes(&mut self, pipeline: &CStr) -> Result<()> {
        let options = PassBuilderOptions::create();
        // SAFETY: no handle borrows the context, the machine may be null, and an error is ours.
        let has_run = unsafe {
            let error =
                LLVMRunPasses(self.module, pipeline.as_ptr(), self.machine, options.as_mut_ptr());
            LLVMConsumeError(error);
            error.is_null()
        };
        ensure!(has_run, "LLVM rejects the pipeline {pipeline:?}");
        Ok(())
    }
}
