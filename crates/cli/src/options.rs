//! The command line.

use std::io;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{self, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use serde::{Serialize, Serializer};
use wavelift_model::Goal;

const TOLERANCE: &str = "5";

/// Tools for the wavelift plugin
#[derive(Parser)]
#[command(name = "wavelift", arg_required_else_help = true, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// Print the version, and the LLVM that the plugin was built for
    #[arg(long, short = 'V')]
    version: bool,
    #[command(subcommand)]
    pub action: Option<Action>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Compile kernels with and without the plugin, and compare resources and modelled time
    #[command(after_help = "Exit status: 0 on success, 1 for a hurt kernel under \
        --fail-on-regression,\n2 if nothing could be compared, 3 if a file did not compile or link.")]
    Compare(Box<Options>),
    /// Prove that the plugin works in a compiler: promote kernels, and hold them against stock LLVM
    #[command(after_help = "Exit status: 0 if the plugin works, 1 if it does not, \
        2 if the plugin or the compiler is missing.")]
    Check(Tools),
    /// Find the work-group sizes with which HIP kernels are launched
    #[command(
        after_help = "A launch larger than its kernel's bound fails at run time, so name every \
        source\nthat launches a kernel, and run --check when they change.\n\n\
        Exit status: 0 on success, 1 if --check finds a difference,\n\
        2 if an input or the file cannot be used, 3 if a source did not compile."
    )]
    Launches(LaunchOptions),
    /// Find the best recipe for each kernel, by the model or on your GPU, and write it to a file
    #[command(after_help = "Exit status: 0 on success, 1 for a hurt kernel under \
        --fail-on-regression,\n2 if an input, the file, the build or the run cannot be used, 3 if a \
        source did not compile.")]
    #[command(mut_arg("launches", |it| it.hide(true)))]
    Tune(Box<TuneOptions>),
}

#[derive(Args)]
pub struct TuneOptions {
    /// The launches file to write. What it has for other processors, or from you, is kept.
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// A shell command that builds your program with that file
    #[arg(long, value_name = "COMMAND", requires = "run")]
    pub build: Option<String>,
    /// A shell command that runs it. Recipes are then chosen by their times under rocprofv3.
    #[arg(long, value_name = "COMMAND", requires = "build")]
    pub run: Option<String>,
    /// How often each build is run
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(2..))]
    pub repeats: u16,
    #[command(flatten)]
    pub common: Options,
}

#[derive(Args)]
pub struct LaunchOptions {
    /// HIP sources, directories of them, a compile_commands.json, or rocprof's kernel traces (.csv, .db)
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Write the sizes here. Those that the file has from a trace or from you are kept.
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write nothing, and exit with status 1 if the inputs do not agree with this file
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    pub check: Option<PathBuf>,
    #[command(flatten)]
    pub compilers: Compilers,
}

/// Which compiler runs, and how.
#[derive(Args, Clone)]
pub struct Compilers {
    /// Compilers to run at once [default: the number of processors]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Stop a compiler that runs for longer
    #[arg(long, value_name = "SECONDS", default_value = "600")]
    time_limit: NonZeroU32,
    #[command(flatten)]
    pub tools: Tools,
    /// Flags for each source, as in your build; `-x cl` or `-x hip` names the language
    #[arg(last = true, value_name = "CLANG_FLAGS")]
    pub clang_flags: Vec<String>,
}

impl Compilers {
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.time_limit.get().into())
    }
}

#[derive(Args, Clone)]
pub struct Tools {
    /// The plugin [default: the one that came with this command]
    #[arg(long, value_name = "FILE")]
    pub plugin: Option<PathBuf>,
    /// The compiler: a clang, amdclang++ or hipcc [default: the one that the plugin was built for]
    #[arg(long, value_name = "PROGRAM")]
    pub clang: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub struct Options {
    /// OpenCL, HIP, LLVM IR or bitcode files, directories of them, or a compile_commands.json
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The processor, such as gfx942 or gfx1100
    #[arg(long, value_name = "CPU")]
    pub mcpu: String,
    /// What the plugin aims for
    #[arg(long, default_value = "speed", value_parser = goals())]
    pub goal: Goal,
    /// Let the plugin compile its candidates and keep the best
    #[arg(long)]
    pub trial_codegen: bool,

    /// Print JSON in place of the table
    #[arg(long)]
    pub json: bool,
    /// Also write a self-contained page with a chart and the plugin's remarks
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Exit with status 1 if any kernel is hurt
    #[arg(long)]
    pub fail_on_regression: bool,
    /// The work-items in each work-group that kernels are launched with [default: their required
    /// size or bound; without one, the worst from 64 to 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub group_size: Option<u32>,
    /// Give the plugin this file from `wavelift launches`, and judge its kernels at its sizes
    #[arg(long, value_name = "FILE")]
    pub launches: Option<PathBuf>,
    /// The change of modelled time that counts as none
    #[arg(long, value_name = "PERCENT", default_value = TOLERANCE, allow_negative_numbers = true)]
    pub tolerance: Percent,
    /// Weight blocks by the measured counts in this JSON file
    #[arg(long, value_name = "FILE")]
    pub counts: Option<PathBuf>,
    /// Do not collect remarks, which adds a little to compile times
    #[arg(long)]
    pub no_remarks: bool,

    /// Keep each side's assembly, code object, messages and block weights here
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Take stock's results from the --keep directory if file and flags are the same
    #[arg(long, requires = "keep")]
    pub reuse_stock: bool,
    #[command(flatten)]
    pub compilers: Compilers,
    #[arg(skip)]
    pub lists_recipes: bool,
}

fn goals() -> impl TypedValueParser<Value = Goal> {
    PossibleValuesParser::new(Goal::ALL.map(Goal::name))
        .map(|name| Goal::from_name(&name).expect("a possible value"))
}

#[derive(Clone, Copy)]
pub struct Percent(f64);

impl Percent {
    pub fn fraction(self) -> f64 {
        self.0 / 100.0
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
        let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
        number.map(Self).ok_or("expected a percentage of 0 or more, such as 5 or 2.5")
    }
}

impl Serialize for Percent {
    /// A whole number is written as an integer, for readers that tell `5` from `5.0`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as u32 {
            whole if f64::from(whole) == self.0 => serializer.serialize_u32(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

impl LaunchOptions {
    /// Those that compile the sources for one processor, with the file that is checked.
    pub fn for_device(&self, sources: &[PathBuf], mcpu: &str) -> Options {
        Options {
            files: sources.into(),
            mcpu: mcpu.into(),
            goal: Goal::Speed,
            trial_codegen: false,
            json: false,
            html: None,
            fail_on_regression: false,
            group_size: None,
            launches: self.check.clone(),
            tolerance: TOLERANCE.parse().expect("a percentage"),
            counts: None,
            no_remarks: false,
            keep: None,
            reuse_stock: false,
            compilers: self.compilers.clone(),
            lists_recipes: false,
        }
    }
}

impl Options {
    pub fn plugin_options(&self) -> io::Result<Vec<String>> {
        let goal = (self.goal == Goal::NoScratch).then_some("-wavelift-goal=no-scratch");
        let trial = self.trial_codegen.then_some("-wavelift-trial-codegen");
        let listing = self.lists_recipes.then_some("-wavelift-list-recipes");
        // Compilers run in their entries' directories.
        let launches = self.launches.as_ref().map(path::absolute).transpose()?;
        let launches = launches.map(|file| format!("-wavelift-launches={}", file.display()));
        Ok(goal.into_iter().chain(trial).chain(listing).map(String::from).chain(launches).collect())
    }
}
