//! The module under a module pass.
//!
//! inkwell would free the host's target machine, so llvm-sys runs the passes.

use super::entry::Instance;
use super::shim::{self, Opaque};
use super::{Bounds, Module, Pass, PassContext, Value, Weak};
use anyhow::{Result, anyhow, ensure};
use inkwell::passes::PassBuilderOptions;
use llvm_sys::error::LLVMConsumeError;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use llvm_sys::transforms::pass_builder::LLVMRunPasses;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::path::Path;

/// The owner of the IR while a pass runs on a whole module. Handles borrow it.
pub struct ModuleContext {
    pub(super) module: LLVMModuleRef,
    /// The manager of its functions' analyses.
    pub(super) analyses: Opaque,
    pub(super) machine: LLVMTargetMachineRef,
}

impl ModuleContext {
    pub fn module(&self) -> Module<'_> {
        Module(self.module, PhantomData)
    }

    /// As [`PassContext::bounds`].
    pub fn bounds(&self, value: Value, at: Value) -> Bounds {
        let function = at.block().function().value().0;
        let raw = shim::PassContext { function, analyses: self.analyses, machine: self.machine };
        let context = PassContext { raw, state: Default::default() };
        // `run_passes` changes and deletes functions, and does not tell the host's analyses.
        // SAFETY: no handle points into an analysis.
        let clear = || unsafe { shim::wavelift_clear_analyses(&context.raw) };
        clear();
        let bounds = context.bounds(value, at);
        clear();
        bounds
    }

    /// Links a file of bitcode in. `reconcile` first sees this module and that one.
    pub fn link(&mut self, path: &Path, reconcile: impl FnOnce(Module, Module)) -> Result<()> {
        let other = inkwell::module::Module::parse_bitcode_from_path(path, self.module().context());
        let other = ManuallyDrop::new(other.map_err(|error| anyhow!("{error}"))?).as_mut_ptr();
        reconcile(self.module(), Module(other, PhantomData));
        // SAFETY: no handle borrows the context, and the linker frees the other module.
        let failed = unsafe { llvm_sys::linker::LLVMLinkModules2(self.module, other) };
        ensure!(failed == 0, "the host code does not link");
        Ok(())
    }

    /// Runs one of the plugin's function passes on these definitions, in this order.
    pub fn run_on_each(&mut self, pass: &'static dyn Pass, parameters: &str, functions: &[Weak]) {
        let instance = Instance::new(pass, parameters.into());
        for function in functions {
            let function = function.get_in(self.module()).and_then(|it| it.as_function());
            if let Some(function) = function.filter(|it| !it.is_declaration()) {
                let (analyses, machine) = (self.analyses, self.machine);
                instance.run(shim::PassContext { function: function.value().0, analyses, machine });
            }
        }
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
