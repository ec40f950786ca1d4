//! What the host and the shim call. No panic leaves this file.

use super::shim::{self, Opaque, Text};
use super::{Change, PassContext, PipelinePoint};
use crate::plugin::{self, Pass};
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(Opaque),
    before_codegen: Option<unsafe extern "C" fn()>,
}

// SAFETY: the name is the one that LLVM looks up, and only in this library.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    PluginInfo {
        api_version: 2,
        name: c"wavelift".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register: shim::wavelift_register,
        before_codegen: None,
    }
}

const _: () = assert!(Pass::ALL.len() == 6, "wavelift_register lists each pass");

// SAFETY: this and the symbols below carry the project's prefix.
#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_name(pass: u32) -> Text {
    Text::from_parts(
        Pass::ALL[pass as usize].name().as_ptr(),
        Pass::ALL[pass as usize].name().count_bytes(),
    )
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_pass_is_required(pass: u32) -> bool {
    Pass::ALL[pass as usize].is_required()
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_passes_at(point: PipelinePoint, speed_level: u32, triple: Text) -> Text {
    // SAFETY: the shim owns the string for the length of this call.
    let triple = unsafe { triple.read() }.unwrap_or_default();
    Text::of(plugin::passes_at(point, speed_level, &triple))
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_run_pass(pass: u32, parameters: Text, context: PassContext) -> Change {
    let pass = Pass::ALL[pass as usize];
    // SAFETY: the pass object owns the string for the length of this call.
    let parameters = unsafe { parameters.read() }.unwrap_or_default();
    guarded(
        || context.function().name(),
        || pass.run(&context, &parameters),
        |message| context.error(message),
    )
}

/// Runs `pass`, and hands its error or its panic to `report`.
fn guarded(
    function_name: impl FnOnce() -> String,
    pass: impl FnOnce() -> anyhow::Result<Change>,
    report: impl FnOnce(&str),
) -> Change {
    match catch_unwind(AssertUnwindSafe(pass)) {
        Ok(Ok(change)) => return change,
        Ok(Err(error)) => report(&format!("wavelift: {error:#}")),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
            report(&format!("wavelift: internal error in function '{}': {cause}", function_name()));
        }
    }
    Change::ControlFlow
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_function() {
        let mut reported = String::new();
        let change =
            guarded(|| "blur".into(), || panic!("slot {}", 7), |message| reported += message);
        assert_eq!(reported, "wavelift: internal error in function 'blur': slot 7");
        assert_eq!(change, Change::ControlFlow);
    }
}
