//! A copy of a function in a module of its own, for trying a change before making it.
//!
//! inkwell keeps its handler of diagnostics private, so llvm-sys sets ours.

use super::context::PassState;
use super::entry::register;
use super::shim::Text;
use super::{Function, PassContext, Value, Weak, isolation, shim};
use anyhow::{Result, anyhow, ensure};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::support::LLVMString;
use inkwell::targets::{FileType, TargetMachine};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMContextSetDiscardValueNames,
    LLVMContextShouldDiscardValueNames, LLVMGetDiagInfoSeverity,
};
use llvm_sys::prelude::{LLVMBool, LLVMDiagnosticInfoRef};
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// The pass context of the copy. It holds the original's, so that no value of one meets the other.
pub struct Sandbox<'original> {
    copy: PassContext,
    /// The host's setting. While the copy lives, its new blocks keep their names.
    discards_names: LLVMBool,
    original: PhantomData<&'original mut PassContext>,
}

/// The module passes that a copy goes through before it is compiled.
#[derive(Clone, Copy)]
pub enum Pipeline {
    /// LLVM's own, in the syntax of `opt -passes`.
    Passes(&'static str),
    /// The default one for this level of `-O`, with the plugin's passes in it.
    Default(u32),
}

extern "C" fn note_failure(diagnostic: LLVMDiagnosticInfoRef, failed: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and the flag that `compile` gave it.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            (*failed.cast::<Cell<bool>>()).set(true);
        }
    }
}

impl<'original> Sandbox<'original> {
    /// Copies the function, and the globals that `needed` gives for it, without debug information.
    /// Other globals that those name become declarations, and the rest of the module is left out.
    pub fn new(
        original: &'original mut PassContext,
        needed: impl for<'ir> FnOnce(Function<'ir>) -> Option<Vec<Value<'ir>>>,
    ) -> Option<Self> {
        let needed = needed(original.function())?;
        let is_copyable = |v: &Value| {
            v.is_global_variable() || v.is_variable_alias() || v.as_function().is_some()
        };
        assert!(needed.iter().all(is_copyable));
        let mut kept = vec![original.raw.function];
        kept.extend(needed.iter().map(|global| global.0));
        let context = original.module().context().raw();
        // SAFETY: the context is live and ours for now. The values are globals of one module, and
        // the first is a function.
        let (discards_names, function) = unsafe {
            let discards_names = LLVMContextShouldDiscardValueNames(context);
            LLVMContextSetDiscardValueNames(context, 0);
            (discards_names, shim::wavelift_copy_definitions(kept.as_mut_ptr(), kept.len()))
        };
        let raw = shim::PassContext { function, ..original.raw };
        let state = PassState { is_copy: true, ..PassState::default() }.into();
        Some(Sandbox { copy: PassContext { raw, state }, discards_names, original: PhantomData })
    }

    /// Does `work` with the context of one of the functions that were copied.
    pub fn visit(&mut self, function: &Weak, work: impl FnOnce(&mut PassContext)) {
        let function = function.get(self).and_then(Value::as_function).expect("a function");
        let raw = shim::PassContext { function: function.value().0, ..self.raw };
        work(&mut PassContext { raw, state: self.state.clone() });
    }

    /// The assembly of the copy, after the module passes in `pipeline`.
    ///
    /// It is compiled in a child process, so that nothing reaches the user, not even a crash.
    pub fn compile(&self, pipeline: Pipeline) -> Result<String> {
        let assembly = isolation::in_child(|| self.compile_here(pipeline).ok())?;
        Ok(String::from_utf8_lossy(&assembly).into_owned())
    }

    /// In a context of its own, which has none of the host's handlers and files of remarks.
    fn compile_here(&self, pipeline: Pipeline) -> Result<Vec<u8>> {
        assert!(self.machine().is_some());
        let failed = Cell::new(false);
        let context = Context::create();
        // SAFETY: `failed` outlives the context, and the new machine is ours to free.
        let machine = unsafe {
            let failed = (&raw const failed).cast_mut().cast();
            LLVMContextSetDiagnosticHandler(context.raw(), Some(note_failure), failed);
            TargetMachine::new(shim::wavelift_verbose_machine(&self.raw))
        };
        let error = |message: LLVMString| anyhow!("{message}");
        let bitcode = self.module().typed().write_bitcode_to_memory();
        let module = Module::parse_bitcode_from_buffer(&bitcode, &context).map_err(error)?;
        // Before an LTO link such bodies are still there, and the back end crashes on them.
        (module.get_functions())
            .filter(|function| function.get_linkage() == Linkage::AvailableExternally)
            .for_each(|function| function.set_linkage(Linkage::External));
        match pipeline {
            Pipeline::Passes(passes) => {
                module.run_passes(passes, &machine, PassBuilderOptions::create()).map_err(error)?;
            }
            Pipeline::Default(level) => {
                let passes = format!("default<O{level}>");
                // SAFETY: the module, the machine and the string outlive the call.
                let has_run = unsafe {
                    let (module, machine) = (module.as_mut_ptr(), machine.as_mut_ptr());
                    // As in clang, unless its flags say otherwise.
                    shim::wavelift_optimise(module, machine, Text::of(&passes), level > 1, register)
                };
                ensure!(has_run, "LLVM rejects the pipeline '{passes}'");
            }
        }
        let assembly =
            machine.write_to_memory_buffer(&module, FileType::Assembly).map_err(error)?;
        ensure!(!failed.get(), "the code generator rejects the copy");
        Ok(assembly.as_slice().to_vec())
    }
}

impl Deref for Sandbox<'_> {
    type Target = PassContext;

    fn deref(&self) -> &PassContext {
        &self.copy
    }
}

impl DerefMut for Sandbox<'_> {
    fn deref_mut(&mut self) -> &mut PassContext {
        &mut self.copy
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        let context = self.module().context().raw();
        // SAFETY: the module is ours; the shim first drops the analyses that point into it. The
        // context outlives it.
        unsafe {
            shim::wavelift_delete_copy(&self.raw);
            LLVMContextSetDiscardValueNames(context, self.discards_names);
        }
    }
}
