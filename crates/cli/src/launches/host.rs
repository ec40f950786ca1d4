//! Compiles the host half of each source, in which the plugin finds the launches.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavelift_model::launches::Findings;

use crate::compiler::Compiler;
use crate::inputs::{self, Purpose};
use crate::interrupt::Deferral;
use crate::language::Language;
use crate::options::LaunchOptions;
use crate::plan::Plan;
use crate::plugin_file::PluginFile;
use crate::process::{self, Status};
use crate::source::Source;
use crate::{check, output, parallel};

/// They follow the user's flags. The plugin reads the calls that register each kernel, which
/// relocatable device code and the new driver leave to the link.
const FIXED_FLAGS: [&str; 14] = [
    "--cuda-host-only",
    "--no-offload-new-driver",
    "-fno-gpu-rdc",
    "-nogpulib",
    "-O1",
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
pub fn compile(paths: &[PathBuf], options: &LaunchOptions) -> Result<Option<Vec<Findings>>> {
    if paths.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let mut inputs = inputs::collect(paths, &options.clang_flags, Purpose::Launches)?;
    inputs.sources.retain(|source| source.language == Language::Hip);
    ensure!(!inputs.sources.is_empty(), "no input is HIP source, which alone shows its launches");

    let _deferral = Deferral::start()?;
    let plugin = PluginFile::find(options.tools.plugin.as_deref())?;
    let compiler = Compiler::find(options.tools.clang.as_deref(), plugin.built_for.as_ref())?;
    check::same_major(&compiler, &plugin)?;
    let run = |source: &Source| {
        findings(source, compiler.program_for(Language::Hip), &plugin, options)
            .with_context(|| source.name.clone())
    };
    let results = parallel::map(&inputs.sources, options.limits.jobs, |source| &source.name, run)?;

    let failures = results.iter().filter_map(|result| result.as_ref().err());
    failures.for_each(|error| output::say(&format!("{error:#}")));
    for entry in &inputs.unreadable {
        output::say(&format!("{}: {}", entry.name, entry.reason));
    }
    Ok(results.into_iter().collect::<Result<_>>().ok().filter(|_| inputs.unreadable.is_empty()))
}

fn findings(
    source: &Source,
    clang: &Path,
    plugin: &PluginFile,
    options: &LaunchOptions,
) -> Result<Findings> {
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let [bitcode, log, found] = ["host.bc", "log", "found"].map(|name| temporary.path().join(name));
    let start = || {
        let mut command = Command::new(clang);
        command.current_dir(&source.directory).args(&source.flags).args(FIXED_FLAGS);
        command.arg(&source.file).arg("-o").arg(&bitcode);
        command
    };
    let lacks_hip = Plan::of(&mut start())?.lacks("HIP runtime");
    let mut command = start();
    command.args(lacks_hip.then_some("-nogpuinc"));
    command.args(plugin.flags(&[format!("-wavelift-find-launches={}", found.display())]));

    let outcome = process::run(&mut command, &log, options.limits.time())?;
    let hint = outcome.hint().map(|hint| format!(" ({hint})")).unwrap_or_default();
    ensure!(outcome.status == Status::Ok, "does not compile{hint}:\n{}", outcome.message);
    let found = fs::read(found).context("the plugin did not run; try `wavelift check`")?;
    Ok(serde_json::from_slice(&found)?)
}
