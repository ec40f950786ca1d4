//! Proves that a plugin works in a compiler.
//!
//! Loading is no proof: in another build of the same version, the plugin may load and do nothing.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::compiler::{Compiler, TARGET};
use crate::plugin_file::PluginFile;
use crate::process::{self, Status};
use crate::remarks;

const KERNEL: &str = include_str!("check.cl");
/// Every supported LLVM knows this processor.
const PROCESSOR: &str = "-mcpu=gfx90a";
const TIME_LIMIT: Duration = Duration::from_secs(120);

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
    let directory = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let file = |name: &str| directory.path().join(name);
    fs::write(file("check.cl"), KERNEL)?;
    let mut command = Command::new(&compiler.clang);
    command.args([TARGET, PROCESSOR, "-nogpulib", "-cl-no-stdinc", "-O2", "-S", "-xcl"]);
    command.args(["-fno-crash-diagnostics", "-foptimization-record-passes=^wavelift"]);
    command.arg(format!("-foptimization-record-file={}", file("check.yaml").display()));
    command.args(plugin.flags(&["-wavelift-goal=no-scratch".into()]));
    command.arg(file("check.cl")).arg("-o").arg(file("check.s"));
    let outcome = process::run(&mut command, &file("check.log"), TIME_LIMIT)?;

    let judge = || {
        match outcome.status {
            Status::Ok => {}
            Status::Timeout => bail!("the compiler did not finish"),
            Status::Error | Status::Crash => bail!("{}", outcome.message),
        }
        let record = fs::read_to_string(file("check.yaml")).unwrap_or_default();
        let promoted = remarks::parse(&record)?.iter().any(|remark| remark.kind == "passed");
        ensure!(promoted, "it promoted nothing in a kernel that it must promote");
        let assembly = fs::read_to_string(file("check.s")).context("there is no assembly")?;
        let is_free = |line: &str| line.trim() == ".amdhsa_private_segment_fixed_size 0";
        ensure!(assembly.lines().any(is_free), "the kernel that it promoted still uses scratch");
        Ok(())
    };
    Ok(judge().map_err(|cause| anyhow!(explain(compiler, plugin, &cause))))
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
