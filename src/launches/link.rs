//! Links the host code of all the inputs, so that a size can pass from one file to another.

use super::kernels;
use crate::llvm::{Function, Linkage, Module, ModuleContext, Value};
use anyhow::Result;
use wavelift_model::launches::Request;

pub fn program(context: &mut ModuleContext, request: &Request) -> Result<()> {
    let mut clashes = Vec::new();
    for path in &request.others {
        context.link(path, |linked, new| {
            // The inputs are several programs, and a third file may mean either definition.
            for own in exported(new).filter(|it| definition(linked, &it.name()).is_some()) {
                let (name, number) = (own.name(), clashes.len());
                own.rename(&format!("{name}.other.{number}"));
                clashes.extend([name, own.name()]);
            }
            // Another program's inline function may have the same name, and other launches.
            for own in new.functions().filter(|it| is_inline(*it) && !kernels::is_stub(*it)) {
                if linked.function(&own.name()).is_some_and(|it| !it.is_declaration()) {
                    own.value().set_linkage(Linkage::Local);
                }
            }
        })?;
    }
    // Older clangs give each file this marker under one name.
    clashes.retain(|name| !name.starts_with("__hip_cuid_"));
    let module = context.module();
    for global in clashes.iter().filter_map(|name| definition(module, name)) {
        global.set_linkage(Linkage::Weak);
    }
    // A library's functions have callers elsewhere, and so has one that nothing here calls.
    let is_whole = request.is_complete && clashes.is_empty() && !module.functions().any(is_missing);
    if is_whole && definition(module, "main").is_some() {
        // A kernel's handle is read-only, and must keep its name for its launches to be found.
        let is_used = |global: &Value| !global.is_unused() && !global.is_read_only();
        exported(module).filter(is_used).for_each(|global| global.set_linkage(Linkage::Local));
    }
    Ok(())
}

/// A C++ function that is neither defined here nor the standard library's shows that a source is
/// missing, which may call back.
fn is_missing(function: Function) -> bool {
    let name = function.short_name();
    let is_standard = ["std::", "__gnu_cxx::", "operator new", "operator delete"]
        .iter()
        .any(|it| name.starts_with(it));
    function.is_declaration() && function.name().starts_with("_Z") && !is_standard
}

fn is_inline(function: Function) -> bool {
    !function.is_declaration()
        && matches!(function.value().linkage(), Linkage::Repeated | Linkage::Shared)
}

fn is_exported(global: &Value) -> bool {
    !global.is_declaration() && global.linkage() == Linkage::External
}

fn exported(module: Module<'_>) -> impl Iterator<Item = Value<'_>> {
    let all = module.functions().map(Function::value).chain(module.global_variables());
    all.filter(is_exported).collect::<Vec<_>>().into_iter()
}

fn definition<'ir>(module: Module<'ir>, name: &str) -> Option<Value<'ir>> {
    module
        .function(name)
        .map(Function::value)
        .or_else(|| module.global_variable(name))
        .filter(is_exported)
}
