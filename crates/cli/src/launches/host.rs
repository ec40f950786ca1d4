//! Compiles the host half of each source. The plugin then links those, and finds the launches.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavelift_model::launches::{Findings, Request};

use crate::compiler::Compiler;
use crate::inputs::{self, Purpose};
use crate::interrupt::Deferral;
use crate::language::Language;
use crate::options::Compilers;
use crate::plan::Plan;
use crate::plugin_file::PluginFile;
use crate::process::{self, Status};
use crate::source::Source;
use crate::{check, output, parallel};

/// They follow the user's flags. The plugin reads the calls that register each kernel, which
/// relocatable device code and the new driver leave to the link.
const FIXED_FLAGS: [&str; 16] = [
    "--cuda-host-only",
    "--no-offload-new-driver",
    "-fno-gpu-rdc",
    "-nogpulib",
    "-O1",
    "-Xclang",
    "-disable-llvm-passes",
    "-gline-tables-only",
    "-c",
    "-emit-llvm",
    "-fno-lto",
    "-fno-crash-diagnostics",
    "-fno-color-diagnostics",
    "-Qunused-arguments",
    "-w",
    "-xhip",
];

/// `None` if a source fails, which is then reported.
pub fn compile(paths: &[PathBuf], options: &Compilers) -> Result<Option<Findings>> {
    let mut inputs = inputs::collect(paths, &options.clang_flags, Purpose::Launches)?;
    inputs.sources.retain(|source| source.language == Language::Hip);
    ensure!(!inputs.sources.is_empty(), "no input is HIP source, which alone shows its launches");

    let _deferral = Deferral::start()?;
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let plugin = PluginFile::find(options.tools.plugin.as_deref())?;
    let compiler = Compiler::find(options.tools.clang.as_deref(), plugin.built_for.as_ref())?;
    check::same_major(&compiler, &plugin)?;
    let bitcode = |number| temporary.path().join(format!("{number}.bc"));
    let jobs: Vec<_> = inputs.sources.iter().zip((0..).map(bitcode)).collect();
    let run = |(source, bitcode): &(&Source, PathBuf)| {
        to_bitcode(source, compiler.program_for(Language::Hip), bitcode, options)
            .with_context(|| source.name.clone())
    };
    let results = parallel::map(&jobs, options.jobs, |(source, _)| &source.name, run)?;

    let failures = results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}"));
    let unreadable = inputs.unreadable.iter().map(|it| format!("{}: {}", it.name, it.reason));
    if failures.chain(unreadable).inspect(|problem| output::say(problem)).count() > 0 {
        return Ok(None);
    }
    if inputs.has_others {
        output::say(
            "note: some sources are not compiled as HIP, and were not read; a size that they could \
             pass to a launch is not known",
        );
    }
    let exchange = temporary.path().join("launches");
    let others = (1..jobs.len()).map(bitcode).collect();
    fs::write(
        &exchange,
        serde_json::to_vec(&Request { others, is_complete: !inputs.has_others })?,
    )?;
    let mut command = Command::new(&compiler.clang);
    command
        .args(["--no-default-config", "-O1", "-w", "-c", "-emit-llvm", "-o/dev/null"])
        .arg(bitcode(0));
    command.args(plugin.flags(&[format!("-wavelift-find-launches={}", exchange.display())]));
    let outcome = process::run(&mut command, &temporary.path().join("log"), options.time())?;
    ensure!(outcome.status == Status::Ok, "cannot link the host code:\n{}", outcome.message);
    let findings = serde_json::from_slice(&fs::read(exchange)?);
    findings.context("the plugin did not run; try `wavelift check`").map(Some)
}

fn to_bitcode(source: &Source, clang: &Path, bitcode: &Path, options: &Compilers) -> Result<()> {
    let start = || {
        let mut command = Command::new(clang);
        command.current_dir(&source.directory).args(&source.flags).args(FIXED_FLAGS);
        command.arg(&source.file).arg("-o").arg(bitcode);
        command
    };
    let lacks_hip = Plan::of(&mut start())?.lacks("HIP runtime");
    let mut command = start();
    command.args(lacks_hip.then_some("-nogpuinc"));
    let outcome = process::run(&mut command, &bitcode.with_extension("log"), options.time())?;
    let hint = outcome.hint().map(|hint| format!(" ({hint})")).unwrap_or_default();
    ensure!(outcome.status == Status::Ok, "does not compile{hint}:\n{}", outcome.message);
    Ok(())
}
