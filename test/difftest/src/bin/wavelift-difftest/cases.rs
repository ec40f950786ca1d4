//! Checks the project's own kernels: IR through one pass, and C through the whole of clang.
//!
//! A `.c` case is built as OpenCL and as HIP. An `.ll` case may have these lines:
//!
//! - `; pass: promote-alloca` names the pass. The default is `uniform-intrinsic-combine`.
//! - `; allocas left: 0` and `; wave calls left: 0` give the exact numbers that `no-scratch` leaves.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use wavelift_difftest::{Launch, Module};

use crate::Passed;
use crate::files::compare_seeds;
use crate::tools::{self, Goal, Subject};

/// Each home on its own, and both together.
const HOME_OPTIONS: [Option<&str>; 3] =
    [None, Some("-disable-promote-alloca-to-vector"), Some("-disable-promote-alloca-to-lds")];

const LANGUAGES: [(&str, &[&str]); 2] = [
    ("OpenCL", &["-xcl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942"]),
    ("HIP", &["-xhip", "--cuda-device-only", "--offload-arch=gfx1100", "-nogpuinc"]),
];

/// The intrinsics that a `wave calls left` line counts.
const WAVE_INTRINSICS: [&str; 9] = [
    "ballot",
    "icmp",
    "fcmp",
    "readlane",
    "readfirstlane",
    "permlane",
    "wave.shuffle",
    "wave.reduce",
    "ds.bpermute",
];

#[derive(Args)]
pub struct Cases {
    /// A directory of directories of .ll and .c cases
    #[arg(default_value = "test/cases")]
    directory: PathBuf,
    #[command(flatten)]
    subject: Subject,
    /// Only cases whose path holds this text
    #[arg(long, default_value = "")]
    filter: String,
    /// How many inputs to try for each variant of a case
    #[arg(long, default_value_t = 16)]
    seeds: u64,
}

/// One way to transform one case.
struct Variant {
    name: String,
    /// Prints the transformed IR.
    command: Command,
    shape: [u32; 3],
    /// Whether the case's `... left` lines apply.
    must_leave_stated: bool,
}

/// The plugin with a goal, or stock LLVM.
type Passes<'a> = Option<(&'a Path, Goal)>;

impl Cases {
    pub fn execute(self) -> Passed {
        let plugin = self.subject.plugin()?;
        let subjects: Vec<Passes> = match &plugin {
            Some(path) => vec![Some((path, Goal::Speed)), Some((path, Goal::NoScratch))],
            None => vec![None],
        };
        let (mut checked, mut failed) = (0, 0);
        for file in tools::files_below(&self.directory, &["ll", "c"])? {
            let name = tools::short_name(&file, &self.directory);
            if !name.contains(&self.filter) {
                continue;
            }
            let source =
                std::fs::read_to_string(&file).with_context(|| format!("cannot read {name}"))?;
            for (reference, variants) in plan(&self.subject, &file, &source, &subjects)? {
                for mut variant in variants {
                    checked += 1;
                    if let Err(error) = self.check(&reference, &source, &mut variant) {
                        println!("FAIL {name} [{}]: {error:#}", variant.name.trim());
                        failed += 1;
                    }
                }
            }
        }
        ensure!(checked > 0, "no case's path holds `{}`", self.filter);
        println!("{} passed, {failed} failed", checked - failed);
        Ok(failed == 0)
    }

    fn check(&self, reference: &Module, source: &str, variant: &mut Variant) -> Result<()> {
        let transformed = String::from_utf8(tools::output(&mut variant.command)?)?;
        let candidate = Module::parse(transformed.as_bytes())?;
        let launch = |seed: u64| Ok(Launch::out_in("k", variant.shape, seed));
        compare_seeds(reference, &candidate, 1..=self.seeds, launch)?
            .map_err(|text| anyhow!(text))?;
        if variant.must_leave_stated {
            check_count(source, "allocas left", &transformed, |line| line.contains(" = alloca "))?;
            check_count(source, "wave calls left", &transformed, is_wave_call)?;
        }
        Ok(())
    }
}

/// Each reference that a case gives, with the variants that are held against it.
fn plan(
    subject: &Subject,
    file: &Path,
    source: &str,
    subjects: &[Passes],
) -> Result<Vec<(Module, Vec<Variant>)>> {
    if file.extension().is_some_and(|extension| extension == "ll") {
        let pass = header(source, "pass").unwrap_or("uniform-intrinsic-combine");
        let homes = if pass.starts_with("promote-alloca") { &HOME_OPTIONS[..] } else { &[None] };
        let variants = subjects.iter().flat_map(|&passes| {
            homes.iter().map(move |&home| through_opt(subject, file, pass, passes, home))
        });
        return Ok(vec![(Module::load(file)?, variants.collect())]);
    }
    let in_language = |(language, flags): (&str, &[&str])| {
        let clang = || {
            let mut command = subject.clang();
            command.args(flags).args(["-S", "-o-"]).arg(file);
            command
        };
        let unoptimised = tools::output(clang().args(["-Xclang", "-disable-llvm-passes"]))?;
        let variants = subjects.iter().map(|&passes| {
            let mut command = clang();
            if let Some((plugin, goal)) = passes {
                tools::load_plugin(&mut command, plugin, &[goal.option()]);
            }
            let name = format!("{language} {}", describe(passes));
            Variant { name, command, shape: [16, 4, 4], must_leave_stated: false }
        });
        Ok((Module::parse(&unoptimised)?, variants.collect()))
    };
    LANGUAGES.into_iter().map(in_language).collect()
}

fn through_opt(
    subject: &Subject,
    file: &Path,
    pass: &str,
    passes: Passes,
    home: Option<&str>,
) -> Variant {
    let mut command = subject.llvm("opt");
    match passes {
        Some((plugin, goal)) => command.args(tools::opt_loaders(plugin)).args([
            &format!("-passes=wavelift-{pass}"),
            goal.option(),
            "-wavelift-check-plans",
        ]),
        None => command.arg(format!("-passes=amdgpu-{pass}")),
    };
    command.args(["-S", "-verify-analysis-invalidation"]).args(home).arg(file);
    Variant {
        name: format!("{} {}", describe(passes), home.unwrap_or_default()),
        command,
        shape: [64, 1, 1],
        must_leave_stated: home.is_none() && matches!(passes, Some((_, Goal::NoScratch))),
    }
}

fn describe(passes: Passes) -> &'static str {
    passes.map_or("stock", |(_, goal)| goal.option())
}

/// The value of a line `; key: value`.
fn header<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    source.lines().find_map(|line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
}

fn check_count(source: &str, key: &str, transformed: &str, counts: fn(&str) -> bool) -> Result<()> {
    let Some(stated) = header(source, key) else { return Ok(()) };
    let found = transformed.lines().filter(|line| counts(line)).count();
    ensure!(found.to_string() == stated.trim(), "{key}: {found}, where the case says {stated}");
    Ok(())
}

fn is_wave_call(line: &str) -> bool {
    line.split_once("@llvm.amdgcn.").is_some_and(|(before, name)| {
        before.contains("call ") && WAVE_INTRINSICS.iter().any(|&wave| name.starts_with(wave))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stated_count_must_be_met_exactly() {
        let output = "  %a = call i32 @llvm.amdgcn.workitem.id.x()
                        %b = tail call i32 @llvm.amdgcn.readlane.i32(i32 %a, i32 0)
                      declare i32 @llvm.amdgcn.readlane.i32(i32, i32)";
        let meets = |stated: u32| {
            let source = format!("; A case.\n; wave calls left: {stated}\n");
            check_count(&source, "wave calls left", output, is_wave_call).is_ok()
        };
        assert_eq!([0, 1, 2].map(meets), [false, true, false]);
    }
}
