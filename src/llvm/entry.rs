//! What the host and the shim call. No panic leaves this file.

use super::context::PassState;
use super::shim::{self, Opaque, Text};
use super::{
    Change, Function, Machine, ModuleContext, PassContext, Pipelines, Value, compat, host,
};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::OnceLock;

/// `MostPasses` and `MostModulePasses` in the shim.
const MOST_PASSES: usize = 9;
const MOST_MODULE_PASSES: usize = 2;

/// A function pass.
pub trait Pass: Sync {
    fn name(&self) -> &'static CStr;

    /// Whether it runs even where LLVM skips passes, as under `-opt-bisect-limit`.
    fn is_required(&self) -> bool;

    fn run(&self, context: &mut PassContext, parameters: &str) -> anyhow::Result<Change>;
}

/// What [`export_plugin`] offers to the host.
pub trait Plugin: Sync {
    fn pass(&self, index: usize) -> Option<&dyn Pass>;

    /// Called when the host sets up for a target, if it has one. True if [`Plugin::skips`] is to be
    /// asked in these pipelines.
    fn attach(&self, machine: Option<Machine>, pipelines: &Pipelines) -> bool;

    /// Whether to keep a pass of the host's pipelines off a function. It is asked before each pass
    /// that is not required, by the name of its class, such as `SROAPass`. The code generator and
    /// the pipelines that the plugin runs itself do not ask.
    fn skips(&self, pass: &str, function: Function) -> bool;

    fn module_pass(&self, index: usize) -> Option<ModulePass>;
}

/// A pass over a whole module, whatever its target.
#[derive(Clone, Copy)]
pub struct ModulePass {
    pub name: &'static str,
    pub is_required: bool,
    pub run: fn(&mut ModuleContext) -> anyhow::Result<()>,
}

/// Defines the function by which LLVM finds a [`Plugin`].
macro_rules! export_plugin {
    ($plugin:expr) => {
        // SAFETY: the name is the one that LLVM looks up, and only in this library.
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        extern "C" fn llvmGetPassPluginInfo() -> $crate::llvm::PluginInfo {
            $crate::llvm::PluginInfo::of(&$plugin)
        }
    };
}
pub(crate) use export_plugin;

static PLUGIN: OnceLock<&dyn Plugin> = OnceLock::new();

fn plugin() -> &'static dyn Plugin {
    *PLUGIN.get().expect("the host asks for the plugin before it calls it")
}

/// `llvm::PassPluginLibraryInfo`. Each version of the API after the first has added a callback.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: extern "C" fn(Opaque),
    unused: [Option<extern "C" fn()>; compat::PLUGIN_API as usize - 1],
}

const _: () =
    assert!(size_of::<PluginInfo>() == (3 + compat::PLUGIN_API as usize) * size_of::<usize>());

impl PluginInfo {
    pub fn of(plugin: &'static dyn Plugin) -> PluginInfo {
        assert!(plugin.pass(MOST_PASSES).is_none(), "the shim has room for {MOST_PASSES} passes");
        assert!(plugin.module_pass(MOST_MODULE_PASSES).is_none());
        PLUGIN.get_or_init(|| plugin);
        let refusal = host::check_version().inspect_err(|refusal| eprintln!("{refusal}"));
        PluginInfo {
            // No host has version 0, so it fails the load with an error of its own.
            api_version: if refusal.is_ok() { compat::PLUGIN_API } else { 0 },
            name: c"wavelift".as_ptr(),
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            register,
            unused: [None; compat::PLUGIN_API as usize - 1],
        }
    }
}

pub(super) extern "C" fn register(builder: Opaque) {
    // SAFETY: the host passes its `PassBuilder`, whose machine outlives it.
    let machine = Machine::non_null(unsafe { shim::wavelift_machine_of(builder) });
    if let Some(Err(refusal)) = machine.map(host::check_layout) {
        // SAFETY: the string outlives the call. Registration has no other way to fail.
        unsafe { shim::wavelift_fatal_error(Text::of(&refusal)) }
    }
    // SAFETY: the builder is live, and laid out as the shim expects.
    unsafe {
        // The new offload driver gives the plugin to its link more than once.
        if shim::wavelift_knows_pass(builder, wavelift_pass_name(0)) {
            return;
        }
        shim::wavelift_register_passes(builder);
        if plugin().attach(machine, &Pipelines(builder)) {
            shim::wavelift_ask_before_passes(builder);
        }
    }
}

// SAFETY: this and the symbols below carry the project's prefix.
#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_name(pass: u32) -> Text {
    let name = plugin().pass(pass as usize).map_or(c"", Pass::name);
    Text::from_parts(name.as_ptr(), name.count_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_is_required(pass: u32) -> bool {
    plugin().pass(pass as usize).is_some_and(Pass::is_required)
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_module_pass_name(pass: u32) -> Text {
    Text::of(plugin().module_pass(pass as usize).map_or("", |pass| pass.name))
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_module_pass_is_required(pass: u32) -> bool {
    plugin().module_pass(pass as usize).is_some_and(|pass| pass.is_required)
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_skips(pass: Text, function: LLVMValueRef) -> bool {
    // SAFETY: the host owns the name for the length of this call.
    let pass = unsafe { pass.bytes() }.and_then(|name| str::from_utf8(name).ok());
    let function = Value::new(function).as_function();
    pass.zip(function).is_some_and(|(pass, function)| plugin().skips(pass, function))
}

/// A pass at one place in a pipeline.
pub(super) struct Instance {
    pass: &'static dyn Pass,
    parameters: String,
    state: Rc<PassState>,
}

impl Instance {
    pub fn new(pass: &'static dyn Pass, parameters: String) -> Self {
        Instance { pass, parameters, state: Rc::default() }
    }

    /// Leaves no stale analysis.
    pub fn run(&self, raw: shim::PassContext) -> Change {
        let mut context = PassContext { raw, state: self.state.clone() };
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.pass.run(&mut context, &self.parameters)));
        let change = change_or_message(outcome, || context.function().name());
        let change = change.inspect_err(|message| context.error(message));
        let change = change.unwrap_or(Change::ControlFlow);
        context.forget_analyses(change);
        change
    }
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_new(pass: u32, parameters: Text) -> Box<Instance> {
    // SAFETY: the shim owns the string for the length of this call.
    let parameters = unsafe { parameters.read() }.unwrap_or_default();
    Box::new(Instance::new(plugin().pass(pass as usize).expect("a registered pass"), parameters))
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_delete(_: Box<Instance>) {}

#[unsafe(no_mangle)]
extern "C" fn wavelift_run_pass(instance: &Instance, raw: shim::PassContext) -> Change {
    instance.run(raw)
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_run_module_pass(
    pass: u32,
    module: LLVMModuleRef,
    analyses: Opaque,
    machine: LLVMTargetMachineRef,
) {
    let Some(pass) = plugin().module_pass(pass as usize) else { return };
    let run = || (pass.run)(&mut ModuleContext { module, analyses, machine });
    let message = match catch_unwind(run) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => format!("wavelift: {error:#}"),
        // The panic has printed its cause.
        Err(_) => "wavelift: internal error in a pass over the module".into(),
    };
    // SAFETY: the string outlives the call.
    unsafe { shim::wavelift_fatal_error(Text::of(&message)) }
}

/// Words a pass's error or panic for the user.
fn change_or_message(
    outcome: std::thread::Result<anyhow::Result<Change>>,
    function_name: impl FnOnce() -> String,
) -> Result<Change, String> {
    let result = outcome.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        format!("wavelift: internal error in function '{}': {cause}", function_name())
    })?;
    result.map_err(|error| format!("wavelift: {error:#}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_function() {
        let message = change_or_message(catch_unwind(|| panic!("slot {}", 7)), || "blur".into());
        assert_eq!(message, Err("wavelift: internal error in function 'blur': slot 7".into()));
    }
}
