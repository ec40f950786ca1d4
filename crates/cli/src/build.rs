//! Compiles one source for one side, and measures the result.
//!
//! The compiler runs once and writes assembly, which has the blocks that the cost needs. The
//! assembler then makes the code object.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use wavelift_cost::{Counts, Kernel, Trips};

use crate::code_object::{CodeObject, Figures};
use crate::compiler::TARGET;
use crate::interrupt;
use crate::invocation::{Invocation, RETARGETED};
use crate::options::Options;
use crate::process::{self, Outcome, Status};
use crate::remarks::{self, Remark};
use crate::source::Source;
use crate::toolchain::Toolchain;

const UNKNOWN_CALLEES: &str = "the estimated cost leaves out indirect and external callees, and a \
                               kernel that has one gets no LDS from the plugin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Stock,
    Wavelift,
}

#[derive(Clone, Debug, Serialize)]
pub struct Build {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether the outcome, and so the time, comes from an earlier run.
    pub reused: bool,
    pub command: Vec<String>,
    /// The bytes of all functions.
    pub code_size: u64,
    /// What the reader should know to trust the figures.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub kernels: Vec<(Kernel, Figures)>,
    #[serde(skip)]
    pub remarks: Vec<Remark>,
}

impl Build {
    /// A build whose compiler has not run.
    pub fn failed(message: String) -> Self {
        Self {
            outcome: Outcome { status: Status::Error, message, cpu_seconds: 0.0 },
            reused: false,
            command: Vec::new(),
            code_size: 0,
            notes: Vec::new(),
            kernels: Vec::new(),
            remarks: Vec::new(),
        }
    }
}

/// What a kept result was made from.
#[derive(PartialEq, Serialize, Deserialize)]
struct Recipe {
    command: Vec<String>,
    compiler_version: String,
    modified: Option<SystemTime>,
}

fn read_kept(path: &Path) -> Option<(Recipe, Outcome)> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Whether an earlier run kept stock's results for `source` in `directory`.
pub fn holds_stock_of(directory: &Path, source: &Source) -> bool {
    let files = [&source.file, &directory.join(RETARGETED)].map(|file| file.display().to_string());
    read_kept(&directory.join("stock.json"))
        .is_some_and(|(recipe, _)| files.iter().any(|file| recipe.command.contains(file)))
}

pub struct Job<'a> {
    pub options: &'a Options,
    pub toolchain: &'a Toolchain,
    pub source: &'a Source,
    /// Made by whichever side of the source starts first.
    pub invocation: &'a OnceLock<Result<Invocation>>,
    pub side: Side,
    pub counts: Option<&'a Counts>,
    /// Where the job's files go.
    pub directory: &'a Path,
}

impl Job<'_> {
    pub fn run(&self) -> Build {
        let mut build = Build::failed(String::new());
        if let Err(error) = self.compile(&mut build).and_then(|()| self.measure(&mut build)) {
            build.outcome.status = Status::Error;
            build.outcome.message = format!("{error:#}");
        }
        build
    }

    fn path(&self, extension: &str) -> PathBuf {
        let stem = if self.side == Side::Stock { "stock" } else { "wavelift" };
        self.directory.join(stem).with_extension(extension)
    }

    fn compiler(&self) -> &Path {
        self.toolchain.compiler.program_for(self.source.language)
    }

    fn start(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.source.directory);
        command
    }

    fn command(&self, invocation: &Invocation, output: &str) -> Command {
        let mut command = self.start(self.compiler());
        command.args(&invocation.arguments).arg("-o").arg(self.path(output));
        // On both sides, because recording takes time even when nothing is recorded.
        if !self.options.no_remarks {
            command.arg("-foptimization-record-passes=^wavelift");
            command.arg(format!("-foptimization-record-file={}", self.path("yaml").display()));
        }
        if self.side == Side::Wavelift {
            command.args(&self.toolchain.plugin_flags);
        }
        command
    }

    fn compile(&self, build: &mut Build) -> Result<()> {
        interrupt::check()?;
        let prepare =
            || Invocation::new(self.compiler(), self.source, self.options, self.directory);
        let invocation =
            self.invocation.get_or_init(prepare).as_ref().map_err(|e| anyhow!("{e:#}"))?;
        build.notes.clone_from(&invocation.notes);
        let mut command = self.command(invocation, "s");
        let words = [command.get_program()].into_iter().chain(command.get_args());
        build.command = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let recipe = Recipe {
            command: build.command.clone(),
            compiler_version: self.toolchain.version.clone(),
            modified: fs::metadata(&self.source.file).and_then(|file| file.modified()).ok(),
        };
        // They change no code, so stock's results are as good without them.
        command.args(wavelift_cost::ODDS_FLAGS);
        build.command.extend(wavelift_cost::ODDS_FLAGS.map(String::from));
        if let Some(outcome) = self.kept_outcome(&recipe) {
            (build.outcome, build.reused) = (outcome, true);
            return Ok(());
        }

        // Files of an earlier run must not pass for this one's.
        let kept = ["json", "s", "o", "yaml", "blocks"].map(|extension| self.path(extension));
        kept.iter().filter(|path| path.exists()).try_for_each(fs::remove_file)?;
        build.outcome = process::run(&mut command, &self.path("log"), self.options.limits.time())?;
        build.notes.extend(build.outcome.hint().map(String::from));
        if build.outcome.status == Status::Ok {
            self.assemble(invocation)?;
        }
        if matches!(build.outcome.status, Status::Ok | Status::Crash) {
            fs::write(self.path("json"), serde_json::to_vec(&(recipe, &build.outcome))?)?;
        }
        Ok(())
    }

    fn kept_outcome(&self, recipe: &Recipe) -> Option<Outcome> {
        if self.side != Side::Stock || !self.options.reuse_stock {
            return None;
        }
        let (kept, outcome) = read_kept(&self.path("json"))?;
        (kept == *recipe).then_some(outcome)
    }

    fn read_text(&self, extension: &str) -> Result<String> {
        let bytes = fs::read(self.path(extension));
        let bytes = bytes.with_context(|| format!("the compiler wrote no .{extension} file"))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn assemble(&self, invocation: &Invocation) -> Result<()> {
        let assembly = self.read_text("s")?;
        let target = wavelift_cost::target_id(&assembly)
            .context("the flags make clang write something other than AMDGPU assembly")?;
        let mut command = self.start(&self.toolchain.compiler.clang);
        command.args([TARGET, &format!("-mcpu={target}"), "-c"]);
        // The target ID does not say that a processor runs in its other wave size.
        if assembly.contains(".amdhsa_wavefront_size32 0") {
            command.arg("-mwavefrontsize64");
        }
        command.arg(self.path("s")).arg("-o").arg(self.path("o"));
        let log = self.path("as.log");
        if process::run(&mut command, &log, self.options.limits.time())?.status != Status::Ok {
            // LLVM cannot read back all that it prints: a kernel's name that needs quotes, for one.
            let mut command = self.command(invocation, "o");
            let outcome = process::run(
                command.args(["-Xclang", "-emit-obj"]),
                &log,
                self.options.limits.time(),
            )?;
            ensure!(
                outcome.status == Status::Ok,
                "cannot make a code object:\n{}",
                outcome.message
            );
        }
        Ok(fs::remove_file(log)?)
    }

    fn measure(&self, build: &mut Build) -> Result<()> {
        if build.outcome.status != Status::Ok {
            return Ok(());
        }
        let kernels =
            wavelift_cost::analyse(&self.read_text("s")?, self.counts.unwrap_or(&Counts::new()))?;
        let object =
            CodeObject::parse(&fs::read(self.path("o"))?).context("cannot read the code object")?;
        if self.options.keep.is_some() {
            fs::write(self.path("blocks"), block_table(&kernels)?)?;
        }
        if !self.options.no_remarks && self.side == Side::Wavelift {
            build.remarks =
                remarks::parse(&self.read_text("yaml")?).context("cannot read the remarks")?;
        }
        let blocks = kernels.iter().flat_map(|kernel| &kernel.functions).flat_map(|f| &f.blocks);
        if blocks.flat_map(|block| &block.calls).any(Option::is_none) {
            build.notes.push(UNKNOWN_CALLEES.into());
        }
        if build.reused && kernels.iter().any(|kernel| !kernel.has_odds) {
            build
                .notes
                .push("stock's kept assembly does not say which of its branches are rare".into());
        }
        let functions = || kernels.iter().flat_map(|kernel| &kernel.functions);
        for name in self.counts.into_iter().flat_map(Counts::keys) {
            if functions().all(|function| function.name != *name) {
                build.notes.push(format!("the counts of `{name}` match no function's symbol"));
            }
        }
        build.code_size = object.code_size();
        let measured =
            kernels.into_iter().map(|kernel| object.figures(&kernel).map(|f| (kernel, f)));
        build.kernels = measured.collect::<Result<_>>()?;
        Ok(())
    }
}

/// Shows where each kernel's estimated cost comes from, by the labels of the assembly.
fn block_table(kernels: &[Kernel]) -> Result<String> {
    let mut text = String::new();
    for kernel in kernels {
        writeln!(text, "kernel {:?}: estimated cost {:.0}", kernel.name, kernel.cost)?;
        for function in &kernel.functions {
            writeln!(
                text,
                "  {:<12}{:>14}{:>8}{:>16}{:>16}  in {:?}",
                "block", "runs", "cost", "product", "expected runs", function.name
            )?;
            for block in &function.blocks {
                let (runs, cost) = (block.runs, block.cost);
                write!(
                    text,
                    "  {:<12}{runs:>14.2}{cost:>8}{:>16.0}{:>16.3}",
                    block.label,
                    runs * cost as f64,
                    block.expected_runs
                )?;
                if let Some(name) = &block.ir_name {
                    write!(text, "  %{name}")?;
                }
                match block.trips {
                    Some(Trips::Exactly(trips)) => write!(text, "  loop of {trips} trips")?,
                    Some(Trips::AtMost(trips)) => write!(text, "  loop of at most {trips} trips")?,
                    Some(Trips::Unknown) => write!(text, "  loop of unknown trips")?,
                    None => {}
                }
                for callee in &block.calls {
                    write!(text, "  calls {}", callee.as_deref().unwrap_or("an unknown function"))?;
                }
                writeln!(text)?;
            }
        }
    }
    Ok(text)
}
