//! A copy of a function in a module of its own, for trying a change before making it.

use super::context::PassState;
use super::{Function, PassContext, Pipeline, Value, Weak, shim};
use anyhow::Result;
use inkwell::module::Linkage;
use llvm_sys::core::{
    LLVMContextSetDiscardValueNames, LLVMContextShouldDiscardValueNames, LLVMSetInitializer,
};
use llvm_sys::prelude::LLVMBool;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

/// A larger table is only declared in a trial. The values of a smaller one may fold into the code.
const LARGEST_INITIALISER: u64 = 4096;

/// The pass context of the copy. It holds the original's, so that no value of one meets the other.
pub struct Sandbox<'original> {
    copy: PassContext,
    /// The host's setting. While the copy lives, its new blocks keep their names.
    discards_names: LLVMBool,
    original: PhantomData<&'original mut PassContext>,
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
            let function = v.as_function().or(v.aliased_function());
            v.is_global_variable() || v.is_variable_alias() || function.is_some()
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
        let trial_compiler = original.state.trial_compiler.clone();
        let state = PassState { is_copy: true, trial_compiler, ..PassState::default() }.into();
        Some(Sandbox { copy: PassContext { raw, state }, discards_names, original: PhantomData })
    }

    /// Does `work` with the context of one of the functions that were copied.
    pub fn visit<T>(&mut self, function: &Weak, work: impl FnOnce(&mut PassContext) -> T) -> T {
        let function = function.get(self).and_then(Value::as_function).expect("a function");
        let raw = shim::PassContext { function: function.value().0, ..self.raw };
        work(&mut PassContext { raw, state: self.state.clone() })
    }

    /// The assembly of the copy, after the module passes in `pipeline`. Nothing of that compile
    /// reaches the user, not even a crash.
    pub fn compile(self, pipeline: Pipeline) -> Result<Rc<str>> {
        let module = self.module();
        for variable in module.global_variables() {
            if variable.is_declaration() || variable.is_lds_pointer() {
                continue;
            }
            let global = variable.global().expect("a global");
            // The functions that were not copied may write it.
            global.set_externally_initialized(!global.is_constant());
            let has_alias = || {
                variable.users().any(|user| {
                    user.is_constant() && user.users().chain([user]).any(Value::is_variable_alias)
                })
            };
            if module.store_size(variable.global_type()) > LARGEST_INITIALISER && !has_alias() {
                global.set_linkage(Linkage::External);
                // SAFETY: the value is a variable, and null makes it a declaration.
                unsafe { LLVMSetInitializer(variable.0, std::ptr::null_mut()) }
            }
        }
        self.state.trial_compiler.borrow_mut().compile(&self, pipeline)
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
