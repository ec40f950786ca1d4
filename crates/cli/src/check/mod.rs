//! Proves that a plugin works in a compiler.
//!
//! Loading is no proof. In another build of LLVM, the plugin may do nothing, or misread the IR.

mod cases;
mod hip;
mod trial;
mod values;

use anyhow::{Result, anyhow, ensure};

use crate::compiler::Compiler;
use crate::interrupt;
use crate::plugin_file::PluginFile;
use trial::Trial;

/// The plugin uses LLVM's C++ interface, which changes with each major version.
pub fn same_major(compiler: &Compiler, plugin: &PluginFile) -> Result<()> {
    let Some(built_for) = &plugin.built_for else { return Ok(()) };
    let major = built_for.major();
    ensure!(
        compiler.build.major() == major,
        "{} is LLVM {}, but this wavelift is built for LLVM {major}. Install clang-{major} and \
         use that (the plugin's own is {built_for}), or {}.",
        compiler.program.display(),
        compiler.build.version,
        rebuild(compiler)
    );
    Ok(())
}

/// The outer error means that nothing could be tried. The inner one names both builds and the remedy.
pub fn promotion(compiler: &Compiler, plugin: &PluginFile) -> Result<Result<()>> {
    let trial = Trial::new(compiler, plugin)?;
    let verdict = values::check(&trial).and_then(|()| hip::check(&trial));
    interrupt::check()?;
    Ok(verdict.map_err(|cause| anyhow!(explain(compiler, plugin, &cause))))
}

fn explain(compiler: &Compiler, plugin: &PluginFile, cause: &anyhow::Error) -> String {
    let (program, path) = (compiler.program.display(), plugin.path.display());
    let rebuild = rebuild(compiler);
    let (built_for, remedy) = match &plugin.built_for {
        None => ("does not say what it is built for".into(), format!("To get one, {rebuild}.")),
        Some(build) if build.is_same_as(&compiler.build) => (
            format!("is built for {build}"),
            format!("The compiler may have changed since. If so, {rebuild}."),
        ),
        Some(build) => {
            (format!("is built for {build}"), format!("Use the plugin's compiler, or {rebuild}."))
        }
    };
    format!(
        "{program} cannot use the plugin {path}: {cause:#}\n\
         The compiler is {}.\nThe plugin {built_for}.\n{remedy}",
        compiler.build
    )
}

fn rebuild(compiler: &Compiler) -> String {
    let prefix = compiler.build.prefix().map_or("DIR".into(), |prefix| prefix.to_string_lossy());
    format!("build wavelift for this compiler, with WAVELIFT_LLVM_PREFIX={prefix}")
}
