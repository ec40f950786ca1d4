//! Finds and runs LLVM's programs, and names the ways in which a kernel can fail.

use std::fmt;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use wavelift_difftest::LLVM_BIN;

use crate::config::Config;

/// Keeps LLVM's versions of our passes out: they crash on, or miscompile, some of these kernels.
const WITHOUT_STOCK_PASSES: [&str; 3] = [
    "-amdgpu-enable-uniform-intrinsic-combine=0",
    "-disable-promote-alloca-to-vector",
    "-disable-promote-alloca-to-lds",
];
/// What `timeout` exits with when the time is up.
pub const TIMED_OUT: i32 = 124;
/// The lines of a tool's complaint that are shown.
const MESSAGE_LINES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, ValueEnum)]
pub enum Kind {
    /// The output computes something else, or faults
    Mismatch,
    /// The optimiser crashed or reported an error
    Crash,
    /// A tool ran out of time
    Hang,
    /// A pass left invalid IR
    Verifier,
    /// The back end fails on the output
    Backend,
    /// The final code computes something else, or faults, on the emulator
    WrongCode,
    /// Under the goal `speed`, the kernel has scratch and stock's has none
    NewScratch,
    /// Under the goal `speed`, the modelled time is over 1.05 times stock's
    Slower,
    /// The kernel is worse than stock's only with a shield; counted, as a right result comes first
    ShieldCost,
    /// The input itself misbehaves
    GeneratorBug,
    /// The interpreter cannot run the output
    Uncompared,
    /// LLVM fails in the same way without the plugin; counted, but not our failure
    Stock,
    /// The final code is wrong without the plugin too; counted, but not our failure
    StockWrongCode,
}

impl Kind {
    pub fn is_ours(self) -> bool {
        !matches!(self, Self::Stock | Self::StockWrongCode | Self::ShieldCost)
    }

    /// Whether the kernel is right, and only worse than stock's.
    pub fn is_regression(self) -> bool {
        matches!(self, Self::NewScratch | Self::Slower | Self::ShieldCost)
    }

    /// What a failure of this kind counts as if LLVM alone has it too.
    pub fn shared(self) -> Self {
        if self == Self::WrongCode { Self::StockWrongCode } else { Self::Stock }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

pub struct Failure {
    pub kind: Kind,
    pub message: String,
}

impl Failure {
    /// Whether the message has this word, which may follow its length in a mangled name. A crash
    /// usually names its function.
    pub fn names(&self, kernel: &str) -> bool {
        let words = self.message.split(|c: char| !c.is_alphanumeric());
        (words.filter_map(|word| word.strip_suffix(kernel)))
            .any(|before| before.is_empty() || before.ends_with(|c: char| c.is_ascii_digit()))
    }
}

#[derive(Args)]
pub struct Tools {
    /// The plugin to check
    #[arg(long, global = true, default_value = "target/release/libwavelift.so")]
    plugin: PathBuf,
    /// The directory of clang, opt, llc, ld.lld and llvm-reduce
    #[arg(long, global = true, default_value = "/usr/lib/llvm-22/bin")]
    llvm_bin: PathBuf,
    /// Run these passes of LLVM's in place of the plugin
    #[arg(long, global = true, value_name = "PASSES")]
    stock: Option<String>,
    /// Seconds after which a tool counts as hung
    #[arg(long, global = true, default_value_t = 120)]
    timeout: u32,
    /// Compile every seed for this processor
    #[arg(long, global = true, value_name = "NAME")]
    pub processor: Option<String>,
    /// How many inputs the emulator tries on each kernel
    #[arg(long, global = true, value_name = "N", default_value = "4")]
    pub rounds: NonZeroU64,
}

impl Tools {
    pub fn config(&self, seed: u64) -> Config {
        Config::of_seed(seed, self.stock.as_deref(), self.processor.as_deref())
    }

    pub fn path(&self, tool: &str) -> PathBuf {
        self.llvm_bin.join(tool)
    }

    /// Fails once and clearly, where otherwise every kernel would count as a crash.
    pub fn ensure_present(&self) -> Result<()> {
        for tool in ["opt", "llc"].map(|tool| self.path(tool)) {
            ensure!(
                tool.is_file(),
                "{} is missing: install LLVM 22 or pass --llvm-bin",
                tool.display()
            );
        }
        if self.stock.is_some() { Ok(()) } else { self.ensure_plugin() }
    }

    /// Checks that clang is there, and gives the plugin's full path if it is wanted.
    pub fn for_clang(&self, uses_plugin: bool) -> Result<Option<PathBuf>> {
        ensure!(
            self.stock.is_none(),
            "--stock names passes for opt; for stock clang, pass --no-plugin"
        );
        let clang = self.path("clang");
        ensure!(
            clang.is_file(),
            "{} is missing: install clang or pass --llvm-bin",
            clang.display()
        );
        if !uses_plugin {
            return Ok(None);
        }
        self.ensure_plugin()?;
        Ok(Some(std::path::absolute(&self.plugin)?))
    }

    fn ensure_plugin(&self) -> Result<()> {
        ensure!(
            self.plugin.is_file(),
            "{} is missing: run `cargo build --release` or pass --plugin",
            self.plugin.display()
        );
        Ok(())
    }

    /// The arguments that give another run of this program the same tools.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec![match &self.stock {
            Some(passes) => format!("--stock={passes}"),
            None => format!("--plugin={}", self.plugin.display()),
        }];
        arguments.extend(self.processor.iter().map(|name| format!("--processor={name}")));
        arguments.extend(self.common_arguments());
        arguments
    }

    /// Those that every fuzzer needs to repeat a check.
    pub fn common_arguments(&self) -> [String; 3] {
        [
            format!("--llvm-bin={}", self.llvm_bin.display()),
            format!("--timeout={}", self.timeout),
            format!("--rounds={}", self.rounds),
        ]
    }

    /// `opt` without its files.
    pub fn opt(&self, config: &Config) -> Result<Command> {
        let mut command = self.for_target("opt", config);
        if config.uses_plugin {
            let plugin = std::path::absolute(&self.plugin)?;
            // After LLVM 23, only `-load` loads it in time for its options.
            command.arg("-load").arg(&plugin).arg("-load-pass-plugin").arg(&plugin);
            command.arg("-wavelift-check-plans");
        }
        command.arg(format!("-passes={}", config.passes)).args(&config.options);
        // After each of LLVM's several hundred passes, the verifier would take most of the time.
        if config.dialect.exact_passes {
            command.args(["-verify-each", "-verify-analysis-invalidation"]);
        }
        Ok(command)
    }

    /// The same pipeline with neither our passes nor LLVM's versions of them.
    pub fn control_opt(&self, config: &Config) -> Command {
        let mut command = self.for_target("opt", config);
        command.arg(format!("-passes={}", config.passes)).args(WITHOUT_STOCK_PASSES);
        command
    }

    /// `llc`, writing an object beside its input.
    pub fn llc(&self, config: &Config, input: &Path) -> Command {
        let mut command = self.for_target("llc", config);
        command.arg("-filetype=obj").args(WITHOUT_STOCK_PASSES).arg(input);
        command.arg("-o").arg(input.with_extension("o"));
        command
    }

    /// A directory that holds only a clang under test borrows the tester's own linker.
    pub fn linker_path(&self) -> PathBuf {
        let own = self.path("ld.lld");
        if own.is_file() { own } else { Path::new(LLVM_BIN).join("ld.lld") }
    }

    pub fn linker(&self) -> Command {
        let mut command = Command::new(self.linker_path());
        command.arg("--threads=1");
        command
    }

    fn for_target(&self, tool: &str, config: &Config) -> Command {
        let mut command = self.limited(self.path(tool));
        command.arg(format!("-mcpu={}", config.dialect.target.cpu));
        command
    }

    /// A tool under the time limit.
    pub fn limited(&self, tool: PathBuf) -> Command {
        let mut command = Command::new("timeout");
        command.arg(self.timeout.to_string()).arg(tool);
        // Symbolising a backtrace of libLLVM takes seconds.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command
    }
}

/// Runs a tool, and says how it failed if it did.
pub fn attempt(command: &mut Command) -> Result<Option<Failure>> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if output.status.success() {
        return Ok(None);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let kind = match output.status.code() {
        Some(TIMED_OUT) => Kind::Hang,
        _ if stderr.contains("Broken function") || stderr.contains("Broken module") => {
            Kind::Verifier
        }
        _ => Kind::Crash,
    };
    let lines: Vec<_> = stderr.lines().take(MESSAGE_LINES).collect();
    Ok(Some(Failure { kind, message: format!("{}\n{}", output.status, lines.join("\n")) }))
}
