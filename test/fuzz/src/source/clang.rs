//! Runs the compiler under test, in the stages of `-save-temps`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wavelift_cost::ODDS_FLAGS;
use wavelift_emulator::{CodeObject, Processor};

use super::build::{Build, Language, PROCESSORS};
use super::program::Program;
use crate::emulate::{link, load};
use crate::tools::{Failure, Kind, TIMED_OUT, Tools};

/// The lines of a complaint that are shown, and the frames of a stack.
const MESSAGE_LINES: usize = 4;
const STACK_FRAMES: usize = 4;

/// The order of uses steers the back end, so the bitcode keeps it.
const TO_BITCODE: [&str; 3] = ["-emit-llvm", "-Xclang", "-emit-llvm-uselists"];

const CHECKS: [&str; 2] = ["-wavelift-mark-rewrites", "-wavelift-check-plans"];
/// What a link with LTO writes.
const LINKED: &str = "linked";

/// clang, with the plugin or without.
#[derive(Clone)]
pub struct Clang<'a> {
    pub tools: &'a Tools,
    pub plugin: Option<PathBuf>,
}

/// One program, in a directory of its own.
pub struct Job<'a> {
    pub build: &'a Build,
    directory: TempDir,
}

/// What a stage wrote, or how it failed. An outer error means that it could not be tried.
pub type Stage<T = Vec<u8>> = Result<Result<T, Failure>>;

/// Hands a failure on to the caller, as `?` does an error.
macro_rules! or_fail {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(failure) => return Ok(Err(failure)),
        }
    };
}
pub(super) use or_fail;

impl<'a> Job<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        Self::of_text(&program.build, &program.to_string())
    }

    fn of_text(build: &'a Build, text: &str) -> Result<Self> {
        let job = Self { build, directory: tempfile::tempdir()? };
        fs::write(job.file("source"), text)?;
        Ok(job)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// clang's arguments to write the plugin's remarks to a file.
    pub fn to_record(&self, name: &str) -> Vec<String> {
        let file = format!("-foptimization-record-file={}", self.file(name).display());
        vec!["-foptimization-record-passes=^wavelift".into(), file]
    }

    /// Has a tool write `output`.
    pub fn run(&self, mut command: Command, output: &str, kind: Kind) -> Stage<()> {
        let result =
            command.arg("-o").arg(self.file(output)).output().context("cannot run `timeout`")?;
        Ok(match result.status.code() {
            Some(0) => Ok(()),
            Some(TIMED_OUT) => {
                Err(Failure { kind: Kind::Hang, message: format!("no {output} in time") })
            }
            _ => {
                let directory = format!("{}/", self.directory.path().display());
                let stderr = String::from_utf8_lossy(&result.stderr).replace(&directory, "");
                let lines = [vec![result.status.to_string()], gist(&stderr)].concat();
                Err(Failure { kind, message: lines.join("\n") })
            }
        })
    }
}

impl Clang<'_> {
    pub fn stock(&self) -> Self {
        Self { tools: self.tools, plugin: None }
    }

    /// The processors for which this compiler can make an object, of those that are wanted.
    pub fn processors(&self) -> Result<Vec<&'static str>> {
        let (mut available, mut complaint) = (Vec::new(), String::new());
        let wanted = self.tools.processor.as_deref();
        ensure!(
            wanted.is_none_or(|name| PROCESSORS.contains(&name)),
            "--processor must be one of {}",
            PROCESSORS.join(", ")
        );
        for processor in PROCESSORS.into_iter().filter(|&own| wanted.is_none_or(|name| name == own))
        {
            // LLVM 21 has gfx1250 by name, but cannot encode much of its code. gfx1251 came with that.
            let witness = if processor == "gfx1250" { "gfx1251" } else { processor };
            let build = Build {
                language: Language::Cl20,
                processor: witness.into(),
                options: vec!["-O1".into()],
                has_address_spaces: false,
            };
            let job = Job::of_text(&build, "kernel void k(global int *p) { p[*p] = 1; }")?;
            match self.stock().stage(
                &job,
                build.source_arguments(),
                ["source", "object"],
                Kind::Crash,
            )? {
                Ok(_) => available.push(processor),
                Err(failure) => complaint = failure.message,
            }
        }
        ensure!(!available.is_empty(), "clang compiles for no AMD GPU: {complaint}");
        Ok(available)
    }

    /// Fails once and clearly, where otherwise every kernel would count as a crash.
    pub fn ensure_plugin_loads(&self, processor: &str) -> Result<()> {
        let build = Build::numbered(0, &[Language::Cl20], &[processor]);
        let failure = self.optimise(&Job::of_text(&build, "")?)?.err();
        failure.map_or(Ok(()), |failure| {
            anyhow::bail!("clang cannot use the plugin: {}", failure.message)
        })
    }

    /// The bitcode of the front end, before any pass.
    pub fn translate(&self, job: &Job) -> Stage {
        let mut arguments = job.build.source_arguments();
        arguments.extend(["-emit-llvm", "-Xclang", "-disable-llvm-passes"].map(String::from));
        self.stock().stage(job, arguments, ["source", "reference.bc"], Kind::GeneratorBug)
    }

    /// The optimised bitcode of each module. It starts from the source, so that the driver picks the
    /// pipeline.
    pub fn optimise(&self, job: &Job) -> Stage<Vec<Vec<u8>>> {
        let checks: Vec<_> = self.checks().iter().copied().flat_map(to_llvm).collect();
        if job.build.lto().is_some() {
            or_fail!(self.compile_parts(job, |_| checks.clone())?);
            return self.link_parts(job, LINKED);
        }
        let arguments = [job.build.source_arguments(), TO_BITCODE.map(String::from).into(), checks];
        let bitcode =
            self.stage(job, arguments.concat(), ["source", "optimised.bc"], Kind::Crash)?;
        Ok(bitcode.map(|module| vec![module]))
    }

    pub(super) fn checks(&self) -> &'static [&'static str] {
        if self.plugin.is_some() { &CHECKS } else { &[] }
    }

    /// Makes the object from what `optimise` has left. Gives its assembly, if that is to be measured.
    pub fn generate_code(&self, job: &Job) -> Stage<Vec<String>> {
        let is_measured = self.plugin.is_some() && job.build.is_held_against_stock();
        // That link has made the code already.
        if job.build.lto().is_some() {
            return if is_measured { self.print_parts(job) } else { Ok(Ok(Vec::new())) };
        }
        let arguments = job.build.back_end_arguments();
        let directly =
            || self.stage(job, arguments.clone(), ["optimised.bc", "object"], Kind::Backend);
        if !is_measured {
            return Ok(directly()?.map(|_| Vec::new()));
        }
        let listings = or_fail!(self.print(job, arguments.clone(), "optimised.bc")?);
        let assembler = job.build.assembler_arguments();
        // LLVM cannot read back all that it prints.
        if self.stock().stage(job, assembler, ["code.s", "object"], Kind::Backend)?.is_err() {
            or_fail!(directly()?);
        }
        Ok(Ok(listings))
    }

    /// The assembly, straight from the source.
    pub fn listings(&self, job: &Job) -> Stage<Vec<String>> {
        if job.build.lto().is_some() {
            or_fail!(self.compile_parts(job, |_| Vec::new())?);
            return self.print_parts(job);
        }
        self.print(job, job.build.source_arguments(), "source")
    }

    fn print(&self, job: &Job, mut arguments: Vec<String>, input: &str) -> Stage<Vec<String>> {
        arguments.extend(ODDS_FLAGS.into_iter().chain(["-S"]).map(String::from));
        let text = or_fail!(self.stage(job, arguments, [input, "code.s"], Kind::Backend)?);
        Ok(Ok(vec![String::from_utf8(text)?]))
    }

    /// The plugin's remarks, as YAML. They cost time, so no other stage asks for them.
    pub fn remarks(&self, job: &Job) -> Stage<String> {
        if job.build.lto().is_some() {
            return self.remarks_of_parts(job);
        }
        let arguments = [job.build.source_arguments(), job.to_record("remarks.yaml")].concat();
        or_fail!(self.print(job, arguments, "source")?);
        Ok(Ok(fs::read_to_string(job.file("remarks.yaml"))?))
    }

    /// What `generate_code` has left, linked, if the emulator can run it.
    pub fn link(&self, job: &Job) -> Result<Result<Option<CodeObject>, Failure>> {
        match Processor::named(&job.build.processor) {
            Some(_) if job.build.lto().is_some() => Ok(load(&job.file(LINKED))?.map(Some)),
            Some(_) => Ok(link(self.tools, &job.file("object"))?.map(Some)),
            None => Ok(Ok(None)),
        }
    }

    /// A line for the shell that does all the stages.
    pub fn command_line(&self, build: &Build, file: &Path) -> Result<String> {
        let commands = match build.lto() {
            Some(_) => self.commands_for_parts(build, file),
            None => vec![self.words(build, build.source_arguments(), file, "/dev/null")],
        };
        let lines = commands.iter().map(|words| shlex::try_join(words.iter().map(String::as_str)));
        Ok(lines.collect::<Result<Vec<_>, _>>()?.join(" && "))
    }

    pub(super) fn words(
        &self,
        build: &Build,
        arguments: Vec<String>,
        input: &Path,
        output: &str,
    ) -> Vec<String> {
        let clang = vec![self.tools.path("clang").display().to_string()];
        let files = ["-w", "-c", &input.display().to_string(), "-o", output].map(String::from);
        [clang, arguments, self.plugin_arguments(build), files.into()].concat()
    }

    fn plugin_arguments(&self, build: &Build) -> Vec<String> {
        let Some(plugin) = &self.plugin else { return Vec::new() };
        // Before LLVM 22, only `-fplugin` loads it in time for its options.
        let load = ["-fpass-plugin", "-fplugin"].map(|flag| format!("{flag}={}", plugin.display()));
        load.into_iter().chain(build.plugin_options().flat_map(to_llvm)).collect()
    }

    pub(super) fn stage(
        &self,
        job: &Job,
        arguments: Vec<String>,
        [input, output]: [&str; 2],
        kind: Kind,
    ) -> Stage {
        let mut command = self.tools.limited(self.tools.path("clang"));
        command.args(arguments).args(self.plugin_arguments(job.build));
        command.args(["-w", "-fno-crash-diagnostics", "-c"]).arg(job.file(input));
        or_fail!(job.run(command, output, kind)?);
        Ok(Ok(fs::read(job.file(output))?))
    }
}

fn to_llvm(option: &str) -> [String; 4] {
    ["-Xclang", "-mllvm", "-Xclang", option].map(String::from)
}

/// The errors, the pass that was running, and the top of the stack.
fn gist(stderr: &str) -> Vec<String> {
    let (report, stack) =
        stderr.split_once("Stack dump without symbol names").unwrap_or((stderr, ""));
    let (errors, passes) = report.split_once("PLEASE submit a bug report").unwrap_or((report, ""));
    let pass = passes.lines().rfind(|line| line.contains("Running pass"));
    let is_handler = |name: &&str| name.starts_with("llvm::sys::");
    // A frame is its number, its library, its address and, if that is exported, its function.
    let frames =
        stack.lines().filter_map(|line| Some(line.split_once(" 0x")?.1.split_once(' ')?.1));
    let frames = frames.filter(|name| !name.trim().is_empty() && !is_handler(name));
    let frames = frames.map(|name| format!("in {}", name.split('(').next().unwrap_or(name)));
    let lines = errors
        .lines()
        .take(MESSAGE_LINES)
        .chain(pass.and_then(|line| line.split('\t').next_back()));
    lines.map(str::to_owned).chain(frames.take(STACK_FRAMES)).collect()
}
