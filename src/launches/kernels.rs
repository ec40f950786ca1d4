//! The kernels that a module of host code defines.

use crate::llvm::{Function, Module, Value};
use anyhow::{Context, Result};
use wavelift_model::launches::Definition;

/// In the symbol of each stub.
const STUB_MARK: &str = "__device_stub__";

pub fn is_stub(function: Function) -> bool {
    function.name().contains(STUB_MARK)
}

/// Read from the calls that register them with the runtime.
pub fn definitions(module: Module) -> Result<Vec<Definition>> {
    let register = module.function("__hipRegisterFunction");
    let calls = register.into_iter().flat_map(|register| register.value().users());
    calls.map(|call| definition(call).context("a kernel is registered in an unknown way")).collect()
}

fn definition(registration: Value) -> Option<Definition> {
    let mut arguments = registration.operands().skip(1);
    let handle = arguments.next().filter(|handle| handle.is_global_variable())?;
    let symbol = arguments.next()?.as_string()?;
    let stub = handle.operands().next()?.as_function()?;
    Some(Definition {
        symbol,
        signature: stub.source_name().replacen(STUB_MARK, "", 1),
        host_symbols: [handle.name(), stub.name()],
    })
}
