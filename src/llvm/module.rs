//! A module's flags and global variables.
//!
//! inkwell panics on a null operand of metadata, so llvm-sys reads those.

use super::{Borrow, Function, PassContext, Type, Value, Weak, shim};
use inkwell::module::Linkage;
use inkwell::values::{ArrayValue, AsValueRef, GlobalValue, MetadataValue, UnnamedAddress};
use llvm_sys::core::{LLVMGetMDNodeOperands, LLVMMetadataAsValue};
use llvm_sys::prelude::LLVMModuleRef;
use std::ffi::CStr;
use std::iter::successors;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Module<'ir>(pub(super) LLVMModuleRef, pub(super) Borrow<'ir>);

/// A node's operands; `None` for one that is no integer.
fn integers(node: MetadataValue) -> Option<Vec<Option<u64>>> {
    let mut operands = vec![std::ptr::null_mut(); node.get_node_size()?];
    // SAFETY: the buffer has room for the node's operands.
    unsafe { LLVMGetMDNodeOperands(node.as_value_ref(), operands.as_mut_ptr()) };
    Some(operands.into_iter().map(|operand| Value::non_null(operand)?.as_unsigned()).collect())
}

impl<'ir> Value<'ir> {
    /// The operands of a function's or a variable's metadata of one kind.
    pub fn integer_metadata(self, kind: &CStr) -> Option<Vec<Option<u64>>> {
        assert!(self.is_global_variable() || self.as_function().is_some());
        // SAFETY: such a global has attachments, of which the shim gives a node or null.
        integers(unsafe {
            let node = shim::wavelift_global_metadata(self.0, kind.as_ptr());
            let node = Some(node).filter(|node| !node.is_null())?;
            MetadataValue::new(LLVMMetadataAsValue(self.module().context().raw(), node))
        })
    }
}

impl<'ir> Module<'ir> {
    pub fn triple(self) -> String {
        self.typed().get_triple().as_str().to_string_lossy().into_owned()
    }

    pub fn integer_flag(self, key: &str) -> Option<u64> {
        match integers(self.typed().get_flag(key)?)?[..] {
            [flag] => flag,
            _ => None,
        }
    }

    pub fn global_variable(self, name: &str) -> Option<Value<'ir>> {
        self.typed().get_global(name).map(Value::of)
    }

    pub fn function(self, name: &str) -> Option<Function<'ir>> {
        self.typed().get_function(name).map(Function)
    }

    pub fn functions(self) -> impl Iterator<Item = Function<'ir>> {
        successors(self.typed().get_first_function(), |at| at.get_next_function()).map(Function)
    }

    pub fn global_variables(self) -> impl Iterator<Item = Value<'ir>> {
        successors(self.typed().get_first_global(), |at| at.get_next_global()).map(Value::of)
    }

    /// Adds a variable that only this module sees, and that nothing writes if `is_constant`.
    pub fn add_global(
        self,
        name: &str,
        contents: Value<'ir>,
        space: u32,
        alignment: u32,
        is_constant: bool,
    ) -> Value<'ir> {
        assert!(contents.is_constant() && alignment.is_power_of_two());
        let space = space.try_into().expect("an address space");
        let global = self.typed().add_global(contents.ty().basic(), Some(space), name);
        global.set_initializer(&contents.basic());
        global.set_linkage(Linkage::Internal);
        global.set_unnamed_address(UnnamedAddress::Global);
        global.set_alignment(alignment);
        global.set_constant(is_constant);
        Value::of(global)
    }

    pub fn constant_array(self, element: Type, elements: &[Value<'ir>]) -> Value<'ir> {
        assert!(elements.iter().all(|value| value.is_constant() && value.ty() == element));
        let raw: Vec<_> = elements.iter().map(|value| value.0).collect();
        // SAFETY: the elements are constants of this type.
        Value::of(unsafe { ArrayValue::new_raw_const_array(element.0, &raw) })
    }

    /// What a load of `ty` gives `at` bytes into the stored constant `source`.
    pub fn read_constant(self, source: Value<'ir>, ty: Type, at: u32) -> Option<Value<'ir>> {
        if !source.is_constant() {
            return None;
        }
        // SAFETY: the source is a constant.
        Value::non_null(unsafe { shim::wavelift_read_constant(self.0, source.0, ty.0, at.into()) })
    }

    /// What a load of `ty` gives `at` bytes past `pointer`, if that is constant memory.
    pub fn read_through(self, pointer: Value<'ir>, ty: Type, at: u32) -> Option<Value<'ir>> {
        if !pointer.is_constant() || pointer.ty().pointer_space().is_none() {
            return None;
        }
        // SAFETY: the source is a constant pointer.
        Value::non_null(unsafe {
            shim::wavelift_read_through_constant(self.0, pointer.0, ty.0, at.into())
        })
    }
}

/// How far a search of the global variables has come.
#[derive(Default)]
pub(super) struct Search {
    last: Option<Weak>,
    found: Vec<Weak>,
}

impl PassContext {
    /// The global variables that passed `test` when this pass first met them. `key` names the test.
    ///
    /// A search for each function would take quadratic time in a module of many kernels. New
    /// variables are added at the end, so a search goes on from where the last one stopped.
    pub fn global_variables_where(
        &self,
        key: &'static str,
        test: impl Fn(Value) -> bool,
    ) -> Vec<Value<'_>> {
        self.search(key, test, usize::MAX)
    }

    /// The same, where one will do.
    pub fn has_global_variable(&self, key: &'static str, test: impl Fn(Value) -> bool) -> bool {
        !self.search(key, test, 1).is_empty()
    }

    fn search(
        &self,
        key: &'static str,
        test: impl Fn(Value) -> bool,
        most: usize,
    ) -> Vec<Value<'_>> {
        let mut search = self.state.searches.borrow_mut().remove(key).unwrap_or_default();
        let first = match search.last.as_ref().and_then(|last| last.get(self)?.global()) {
            Some(last) => last.get_next_global(),
            None => {
                search.found.clear();
                self.module().typed().get_first_global()
            }
        };
        let mut last = None;
        for variable in successors(first, |at| GlobalValue::get_next_global(*at)).map(Value::of) {
            search.found.extend(test(variable).then(|| Weak::new(variable)));
            last = Some(variable);
        }
        search.last = last.map(Weak::new).or(search.last);
        let found =
            search.found.iter().filter_map(|variable| variable.get(self)).take(most).collect();
        self.state.searches.borrow_mut().insert(key, search);
        found
    }
}
