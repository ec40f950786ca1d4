//! The function under a pass, with its pass manager and target machine.

use super::module::Search;
use super::trial_compiler::TrialCompiler;
use super::{Feature, Function, Machine, Module, Value, shim};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

/// How much of a function a pass has changed, in rising order.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    #[default]
    None,
    Instructions,
    ControlFlow,
}

/// The least and the most of each. A most of 0 waves is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchBounds {
    pub group_size: [u32; 2],
    pub waves: [u32; 2],
}

/// What a pass remembers from one function to the next.
#[derive(Default)]
pub(super) struct PassState {
    /// What happens to a copy is not for the user to hear.
    pub is_copy: bool,
    pub reported_errors: RefCell<FxHashSet<String>>,
    pub trial_compiler: Rc<RefCell<TrialCompiler>>,
    pub searches: RefCell<FxHashMap<&'static str, Search>>,
}

/// The owner of the IR while a pass runs on one function. Handles borrow it.
pub struct PassContext {
    pub(super) raw: shim::PassContext,
    pub(super) state: Rc<PassState>,
}

impl PassContext {
    pub fn function(&self) -> Function<'_> {
        Value::new(self.raw.function).as_function().expect("a function")
    }

    pub fn module(&self) -> Module<'_> {
        self.function().module()
    }

    /// False for an instruction or a parameter of another function, of which the analyses know nothing.
    pub(super) fn owns(&self, value: Value) -> bool {
        match value.is_instruction() {
            true => value.block().function() == self.function(),
            false => !value.is_parameter() || self.function().parameters().any(|it| it == value),
        }
    }

    /// `None` in a host that was built without this target.
    pub fn machine(&self) -> Option<Machine<'_>> {
        Machine::non_null(self.raw.machine)
    }

    /// Whether the function's subtarget has a feature. It has none that this LLVM does not know.
    pub fn has(&self, feature: Feature) -> bool {
        // After LLVM 22, this mode is an attribute of the function, but clang still asks by a feature.
        let is_split = || {
            let features = self.function().attribute("target-features").unwrap_or_default();
            self.function().attribute("amdgpu-tg-split").is_some() || features.contains("+tgsplit")
        };
        if feature == Feature::GroupSplit && is_split() {
            return true;
        }
        let bit = self.machine().and_then(|machine| machine.bit(feature));
        // SAFETY: the machine exists, and the bit is one of its features.
        bit.is_some_and(|bit| unsafe { shim::wavelift_has_feature(&self.raw, bit) })
    }

    /// The features of a function that has no `target-features` attribute.
    pub fn default_features(&self) -> String {
        assert!(self.machine().is_some());
        // SAFETY: the machine exists and owns the string.
        unsafe { shim::wavelift_default_features(&self.raw).read() }.unwrap_or_default()
    }

    /// The target's reading of the launch attributes. `None` if this LLVM cannot be asked.
    pub fn launch_bounds(&self) -> Option<LaunchBounds> {
        let mut named = Vec::new();
        // SAFETY: the vector outlives the call.
        unsafe { shim::wavelift_launch_bounds(&self.raw, &mut named, shim::push_pair) };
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
        !callee.is_declaration()
            && unsafe { shim::wavelift_is_inline_viable(&self.raw, callee.value().0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llvm::Weak;
    use inkwell::context::Context;
    use inkwell::memory_buffer::MemoryBuffer;
    use inkwell::values::AsValueRef;

    /// The context is that of `@own`. It has no analyses, as each test must fail before it asks one.
    fn with_functions(test: impl FnOnce(&mut PassContext)) {
        let text = "define void @own(ptr %out) {\n %a = alloca i32\n store ptr %a, ptr %out\n ret void\n}\n\
                    define i32 @other(i32 %x) {\n ret i32 %x\n}\n";
        let llvm = Context::create();
        let module = llvm.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(
            text.as_bytes(),
            "",
        ));
        let module = module.unwrap();
        let function = module.get_function("own").unwrap().as_value_ref();
        let (analyses, machine) = (std::ptr::null_mut(), std::ptr::null_mut());
        let raw = shim::PassContext { function, analyses, machine };
        test(&mut PassContext { raw, state: Rc::default() });
    }

    #[test]
    #[should_panic(expected = "self.owns(value)")]
    fn a_value_of_another_function_is_not_taken_for_uniform() {
        with_functions(|context| {
            let other = context.module().function("other").unwrap();
            context.is_divergent(other.parameters().next().unwrap());
        });
    }

    #[test]
    #[should_panic(expected = "is_ours(v)")]
    fn an_alloca_that_escapes_is_not_made_a_register() {
        with_functions(|context| {
            let alloca = Weak::new(context.function().instructions().next().unwrap());
            context.promote_to_ssa(&[alloca]);
        });
    }
}
