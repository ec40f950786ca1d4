//! A copy of a function in a module of its own, for trying a change before making it.

use super::{Change, PassContext, Value, shim};
use anyhow::{Result, bail, ensure};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMConsumeError, LLVMErrorRef};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

pub struct Sandbox(PassContext);

/// # Safety
/// `error` must be null, or an error that nothing else consumes.
unsafe fn check(error: LLVMErrorRef, pipeline: &CStr) -> Result<()> {
    if !error.is_null() {
        // SAFETY: the error is ours to consume.
        unsafe { LLVMConsumeError(error) };
        bail!("LLVM rejects the pipeline {pipeline:?}");
    }
    Ok(())
}

impl PassContext {
    /// Runs LLVM's own function passes, with analyses of their own.
    pub fn run_passes(&self, pipeline: &CStr) -> Result<()> {
        self.forget_analyses(Change::ControlFlow);
        let text = shim::Text::from_parts(pipeline.as_ptr(), pipeline.count_bytes());
        // SAFETY: the string outlives the call, and the error is ours.
        unsafe { check(shim::wavelift_run_passes(self, text), pipeline) }
    }
}

extern "C" fn note_failure(diagnostic: LLVMDiagnosticInfoRef, failed: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the flag that `compile` gave it.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            *failed.cast::<bool>() = true;
        }
    }
}

impl Sandbox {
    /// Copies the host's function and the globals in `needed`. Other globals become declarations.
    pub fn new(pass: &PassContext, needed: &[Value]) -> Self {
        assert!(needed.iter().all(|global| global.is_global()));
        let mut kept = vec![pass.function];
        kept.extend(needed.iter().map(|global| global.0));
        // SAFETY: the values are globals of one module, and the first is a function.
        let function = unsafe { shim::wavelift_copy_definitions(kept.as_mut_ptr(), kept.len()) };
        Self(PassContext { function, ..*pass })
    }

    pub fn context(&self) -> &PassContext {
        &self.0
    }

    /// The assembly of the copy, after the module passes in `pipeline`.
    ///
    /// It is compiled in a context of its own, so that no remark or error reaches the user.
    pub fn compile(&self, pipeline: &CStr) -> Result<String> {
        let mut failed = false;
        let mut assembly = Vec::new();
        // SAFETY: each object is made and freed here, and `failed` outlives its context.
        unsafe {
            let context = LLVMContextCreate();
            LLVMContextSetDiagnosticHandler(context, Some(note_failure), (&raw mut failed).cast());
            let bitcode = LLVMWriteBitcodeToMemoryBuffer(self.0.module().0);
            let machine = shim::wavelift_verbose_machine(&self.0);
            let options = LLVMCreatePassBuilderOptions();
            let (mut module, mut message, mut output) = (null_mut(), null_mut(), null_mut());
            let kind = LLVMCodeGenFileType::LLVMAssemblyFile;
            if LLVMParseBitcodeInContext2(context, bitcode, &mut module) == 0
                && check(LLVMRunPasses(module, pipeline.as_ptr(), machine, options), pipeline)
                    .is_ok()
            {
                LLVMTargetMachineEmitToMemoryBuffer(
                    machine,
                    module,
                    kind,
                    &mut message,
                    &mut output,
                );
                let text =
                    shim::Text::from_parts(LLVMGetBufferStart(output), LLVMGetBufferSize(output));
                assembly.extend(text.bytes().unwrap_or_default());
                LLVMDisposeMemoryBuffer(output);
                LLVMDisposeMessage(message);
            }
            LLVMDisposePassBuilderOptions(options);
            LLVMDisposeTargetMachine(machine);
            LLVMDisposeMemoryBuffer(bitcode);
            LLVMContextDispose(context);
        }
        ensure!(!failed && !assembly.is_empty(), "the code generator rejects the copy");
        Ok(String::from_utf8_lossy(&assembly).into_owned())
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // SAFETY: the module is ours; the shim first drops the analyses that point into it.
        unsafe { shim::wavelift_delete_copy(&self.0) }
    }
}
