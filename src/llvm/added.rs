//! Functions that a pass adds to the module, and works on beside its own.
//!
//! inkwell has no type that may be void, so llvm-sys makes the signature.

use super::function::attribute_kind;
use super::shim::{self, Text};
use super::{Function, PassContext, Type, Value, Weak};
use inkwell::attributes::AttributeLoc;
use llvm_sys::core::{LLVMFunctionType, LLVMVoidTypeInContext};

/// No pass manager knows of it yet, so it is ours to change and to delete.
pub struct Added(Weak);

impl Added {
    pub fn get<'ir>(&self, context: &'ir PassContext) -> Function<'ir> {
        self.0.get(context).and_then(Value::as_function).expect("a function of this module")
    }
}

impl<'ir> Function<'ir> {
    /// `None` for void.
    pub fn result_type(self) -> Option<Type> {
        // SAFETY: the types are live, and the first is a function's.
        unsafe {
            let result = llvm_sys::core::LLVMGetReturnType(self.value().global_type().0);
            (result != LLVMVoidTypeInContext(self.module().context().raw())).then_some(Type(result))
        }
    }

    /// Whether it takes a fixed list of arguments, by the convention of C or the fast one.
    pub fn has_plain_convention(self) -> bool {
        use llvm_sys::LLVMCallConv::{LLVMCCallConv, LLVMFastCallConv};
        // SAFETY: the type is a function's.
        let is_variadic =
            unsafe { llvm_sys::core::LLVMIsFunctionVarArg(self.value().global_type().0) };
        is_variadic == 0
            && [LLVMCCallConv as u32, LLVMFastCallConv as u32]
                .contains(&self.0.get_call_conventions())
    }

    pub fn parameter_has(self, parameter: u32, name: &str) -> bool {
        self.0.get_enum_attribute(AttributeLoc::Param(parameter), attribute_kind(name)).is_some()
    }

    /// Gives one of its parameters an attribute of another function's, if that has it.
    pub fn inherit_attribute(self, parameter: u32, name: &str, (from, its): (Function<'ir>, u32)) {
        if let Some(found) =
            from.0.get_enum_attribute(AttributeLoc::Param(its), attribute_kind(name))
        {
            self.0.add_attribute(AttributeLoc::Param(parameter), found);
        }
    }
}

impl PassContext {
    /// A pass manager that walks the call graph has one, and cannot learn of a new function.
    pub fn has_call_graph(&self) -> bool {
        // SAFETY: the context is live.
        unsafe { shim::wavelift_has_call_graph(&self.raw) }
    }

    /// An internal function that returns poison, with the convention, the function attributes and
    /// the source line of `like`.
    pub fn add_function(
        &self,
        like: Function,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
    ) -> Added {
        let context = self.module().context();
        let mut raw: Vec<_> = parameters.iter().map(|ty| ty.0).collect();
        // SAFETY: the types are live, and the name outlives the call.
        let function = Value::new(unsafe {
            let result = result.map_or_else(|| LLVMVoidTypeInContext(context.raw()), |ty| ty.0);
            let signature = LLVMFunctionType(result, raw.as_mut_ptr(), raw.len() as u32, 0);
            shim::wavelift_add_function(&self.raw, like.value().0, signature, Text::of(name))
        });
        let builder = context.create_builder();
        let typed = function.as_function().expect("a function").0;
        builder.position_at_end(context.append_basic_block(typed, ""));
        let poison = result.map(|ty| ty.poison().basic());
        builder
            .build_return(poison.as_ref().map(|value| value as _))
            .expect("a positioned builder");
        Added(Weak::new(function))
    }

    /// Does `work` with the context of an added function.
    pub fn within<T>(&mut self, function: &Added, work: impl FnOnce(&mut PassContext) -> T) -> T {
        let raw = shim::PassContext { function: function.get(self).value().0, ..self.raw };
        work(&mut PassContext { raw, state: self.state.clone() })
    }

    /// Any call of it that is left becomes one of poison.
    pub fn delete_function(&mut self, function: Added) {
        // SAFETY: no context is on the function, as `within` would still borrow it.
        unsafe { shim::wavelift_delete_function(&self.raw, function.get(self).value().0) }
    }
}
