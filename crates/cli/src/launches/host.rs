//! Compiles the host half of each source. The plugin then links those, and finds the launches.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavelift_model::launches::{Findings, Request};

use crate::compiler::Compiler;
use crate::interrupt::{self, Deferral};
use crate::language::Language;
use crate::options::Compilers;
use crate::plan::Plan;
use crate::plugin_file::PluginFile;
use crate::process::{self, Status};
use crate::source::{HostSource, Inputs, Source};
use crate::text::counted;
use crate::{check, output, parallel};

/// They follow the user's flags.
const FIXED_FLAGS: [&str; 11] = [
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
];

/// The plugin reads the calls that register each kernel, which relocatable device code and the new
/// driver leave to the link.
const HIP_FLAGS: [&str; 5] =
    ["--cuda-host-only", "--no-offload-new-driver", "-fno-gpu-rdc", "-nogpulib", "-xhip"];

const UNREAD: &str = "so a size that it could pass to a launch is not known";

/// `None` if a HIP source fails, which is then reported.
pub fn compile(inputs: &Inputs, options: &Compilers) -> Result<Option<Findings>> {
    ensure!(
        inputs.hip().next().is_some(),
        "no input is HIP source, which alone shows its launches"
    );
    let _deferral = Deferral::start()?;
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let plugin = PluginFile::find(options.tools.plugin.as_deref())?;
    let compiler = Compiler::find(options.tools.clang.as_deref(), plugin.built_for.as_ref())?;
    check::same_major(&compiler, &plugin)?;
    let tools = Tools { compiler, plugin, options, folder: temporary.path() };

    let jobs: Vec<_> = inputs.hip().zip(tools.files("hip")).collect();
    let run = |(source, bitcode): &(&Source, PathBuf)| {
        tools.compile_hip(source, bitcode).with_context(|| source.name.clone())
    };
    let results = parallel::map(&jobs, options.jobs, |(source, _)| &source.name, run)?;
    let failures = results.into_iter().filter_map(Result::err).map(|error| format!("{error:#}"));
    let unreadable = inputs.unreadable.iter().map(|it| format!("{}: {}", it.name, it.reason));
    if failures.chain(unreadable).inspect(|problem| output::say(problem)).count() > 0 {
        return Ok(None);
    }
    let hip: Vec<PathBuf> = jobs.into_iter().map(|(_, bitcode)| bitcode).collect();

    if inputs.has_others {
        output::say(&format!("note: a source is not HIP, C or C++, and was not read, {UNREAD}"));
    }
    let plain = tools.compile_plain(&inputs.host_sources)?;
    let is_complete = !inputs.has_others && plain.len() == inputs.host_sources.len();
    match tools.find(&[&hip[..], &plain].concat(), is_complete) {
        // It may be for another machine, or too much for the time limit.
        Err(error) if !plain.is_empty() => {
            interrupt::check()?;
            output::say(&format!("note: the C and C++ code is left out, {UNREAD}: {error:#}"));
            tools.find(&hip, false).map(Some)
        }
        findings => findings.map(Some),
    }
}

struct Tools<'a> {
    compiler: Compiler,
    plugin: PluginFile,
    options: &'a Compilers,
    folder: &'a Path,
}

impl Tools<'_> {
    fn files(&self, stem: &str) -> impl Iterator<Item = PathBuf> {
        (0..).map(move |number| self.folder.join(format!("{stem}{number}.bc")))
    }

    fn compile_hip(&self, source: &Source, bitcode: &Path) -> Result<()> {
        let start = || {
            let mut command = Command::new(self.compiler.program_for(Language::Hip));
            command.current_dir(&source.directory).args(&source.flags);
            command.args(FIXED_FLAGS).args(HIP_FLAGS).arg(&source.file).arg("-o").arg(bitcode);
            command
        };
        let lacks_hip = Plan::of(&mut start())?.lacks("HIP runtime");
        self.run(start().args(lacks_hip.then_some("-nogpuinc")), bitcode)
    }

    /// The bitcode of those that compile. Their flags may be for another compiler.
    fn compile_plain(&self, sources: &[HostSource]) -> Result<Vec<PathBuf>> {
        let jobs: Vec<_> = sources.iter().zip(self.files("plain")).collect();
        let run = |(source, bitcode): &(&HostSource, PathBuf)| {
            let mut command = Command::new(&self.compiler.clang);
            command.current_dir(&source.directory).args(&source.flags).args(FIXED_FLAGS);
            command.arg(&source.file).arg("-o").arg(bitcode);
            self.run(&mut command, bitcode).with_context(|| source.name.clone())?;
            anyhow::Ok(bitcode.clone())
        };
        let results = parallel::map(&jobs, self.options.jobs, |(source, _)| &source.name, run)?;
        let mut failures = results.iter().filter_map(|result| result.as_ref().err());
        if let Some(first) = failures.next() {
            let files = counted(1 + failures.count(), "file");
            output::say(&format!(
                "note: C or C++ code in {files} was not read, {UNREAD}. {first:#}"
            ));
        }
        Ok(results.into_iter().flatten().collect())
    }

    fn run(&self, compile: &mut Command, bitcode: &Path) -> Result<()> {
        let outcome = process::run(compile, &bitcode.with_extension("log"), self.options.time())?;
        let hint = outcome.hint().map(|hint| format!(" ({hint})")).unwrap_or_default();
        ensure!(outcome.status == Status::Ok, "does not compile{hint}:\n{}", outcome.message);
        Ok(())
    }

    fn find(&self, bitcode: &[PathBuf], is_complete: bool) -> Result<Findings> {
        let exchange = self.folder.join("launches");
        let request = Request { others: bitcode[1..].into(), is_complete };
        fs::write(&exchange, serde_json::to_vec(&request)?)?;
        let mut command = Command::new(&self.compiler.clang);
        command.args(["--no-default-config", "-O1", "-w", "-c", "-emit-llvm", "-o/dev/null"]);
        let option = format!("-wavelift-find-launches={}", exchange.display());
        command.arg(&bitcode[0]).args(self.plugin.flags(&[option]));
        let outcome = process::run(&mut command, &self.folder.join("log"), self.options.time())?;
        ensure!(outcome.status == Status::Ok, "cannot link the host code:\n{}", outcome.message);
        let findings = serde_json::from_slice(&fs::read(exchange)?);
        findings.context("the plugin did not run; try `wavelift check`")
    }
}
