//! Works out the part of the compiler's command line that both sides of a source share.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};

use crate::compiler::TARGET;
use crate::flags::{self, Flag, plugin, split};
use crate::inputs::bare_processor;
use crate::language::Language;
use crate::options::Options;
use crate::process;
use crate::source::Source;

/// The copy of IR that was made for another processor.
pub const RETARGETED: &str = "retargeted.ll";

/// They follow the user's flags: the output must be final machine code, from one process.
const FIXED_FLAGS: [&str; 7] = [
    "-S",
    "-fverbose-asm",
    "-fno-lto",
    "-fintegrated-cc1",
    "-fno-crash-diagnostics",
    "-fno-color-diagnostics",
    "-Qunused-arguments",
];

pub struct Invocation {
    /// Everything but the outputs and the plugin.
    pub arguments: Vec<OsString>,
    /// What the reader should know to trust the figures.
    pub notes: Vec<String>,
}

impl Invocation {
    /// `directory` receives a copy of the source if it needs changing.
    pub fn new(clang: &Path, source: &Source, options: &Options, directory: &Path) -> Result<Self> {
        let home = &source.directory;
        ensure!(home.is_dir(), "the directory {} does not exist", home.display());
        let mcpu = &options.mcpu;
        let target = match source.language {
            Language::Hip => vec![format!("--offload-arch={mcpu}"), "--cuda-device-only".into()],
            _ => vec![TARGET.into(), format!("-mcpu={mcpu}")],
        };
        let mut flags: Vec<_> = target.into_iter().map(OsString::from).collect();
        flags.push("-O3".into());
        flags.extend(source.flags.iter().cloned().chain(FIXED_FLAGS.map(OsString::from)));
        if flags.iter().any(|flag| flag == "--gpu-bundle-output") {
            flags.push("--no-gpu-bundle-output".into());
        }
        flags.extend((source.language == Language::Hip).then(|| "-fno-gpu-rdc".into()));
        flags.extend((source.language == Language::Ir).then(|| "-nogpulib".into()));
        flags.extend(options.counts.is_some().then(|| "-fno-discard-value-names".into()));
        flags.push(format!("-x{}", source.language.name()).into());

        let ask = |question: &[&str]| -> Result<Output> {
            let mut command = Command::new(clang);
            command.current_dir(home).args(&flags).args(question).arg(&source.file);
            process::output(&mut command).with_context(|| format!("cannot run {}", clang.display()))
        };
        let (mut file, mut notes) = (source.file.clone(), Vec::new());
        // The driver's plan shows what its environment and its own configuration add.
        let plan = String::from_utf8_lossy(&ask(&["-###"])?.stderr).into_owned();
        let jobs = plan.lines().filter(|line| line.starts_with(" \""));
        let planned = flags::parse(jobs.flat_map(split::command).collect());
        if let Some(flag) = planned.iter().find(|flag| plugin::is_loaded_by(flag, home)) {
            bail!(
                "clang adds `{}` by itself, so no side would be stock. Look in its configuration \
                 files and in CCC_OVERRIDE_OPTIONS.",
                flag.text()
            );
        }
        let given = flags::parse(flags.clone());
        let own = given.iter().filter(|flag| !flag.is_forwarded());
        if own.map(Flag::text).rfind(|flag| flag.starts_with("-O")).is_some_and(|l| l == "-O0") {
            notes.push("the plugin does nothing at -O0; add `-- -O3`".into());
        }
        if source.language == Language::Ir {
            // IR that does not parse gives no text here, and its message when it is compiled.
            let ir = ask(&["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o-"])?.stdout;
            let ir = String::from_utf8_lossy(&ir);
            notes.extend(ir_notes(&ir));
            let wanted = bare_processor(mcpu);
            if let Some(other) = processors(&ir).into_iter().find(|&cpu| cpu != wanted) {
                ensure!(other.starts_with("gfx"), "this is IR for {other}, not for {mcpu}");
                file = directory.join(RETARGETED);
                fs::write(&file, retargeted(&ir, wanted))?;
                notes.push(format!("the IR was made for {other}, and is compiled for {mcpu}"));
            }
        } else {
            // The driver knows best where ROCm may be, so ask it what it lacks.
            for (part, flag) in [("ROCm device library", "-nogpulib"), ("HIP runtime", "-nogpuinc")]
            {
                if plan.contains(&format!("cannot find {part}")) {
                    flags.push(flag.into());
                    notes.push(format!("clang finds no {part}, so {flag} was added"));
                }
            }
        }
        let arguments = flags.into_iter().chain([file.into()]).collect();
        Ok(Self { arguments, notes })
    }
}

/// What in the IR makes the two sides alike.
fn ir_notes(ir: &str) -> impl Iterator<Item = String> {
    let marks = [
        ("optnone", "the IR was made at -O0, so the plugin leaves its functions alone"),
        ("\"wavelift-claimed\"", "the IR has been through the plugin already, so no side is stock"),
    ];
    let groups = || ir.lines().filter(|line| line.starts_with("attributes #"));
    let has =
        move |mark: &str| groups().any(|line| line.split([' ', '=']).any(|word| word == mark));
    marks.into_iter().filter(move |(mark, _)| has(mark)).map(|(_, note)| note.into())
}

/// The value of a string attribute in a line that defines a group of attributes.
fn attribute<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = line.strip_prefix("attributes #")?.split_once(&format!(" \"{name}\"=\""))?;
    rest.split('"').next()
}

/// The processors that functions name for themselves, which would win over `-mcpu`.
fn processors(ir: &str) -> BTreeSet<&str> {
    ir.lines().filter_map(|line| attribute(line, "target-cpu")).collect()
}

/// Replaces each function's processor and drops the features that came with it. One that is
/// switched off, such as `-promote-alloca`, is the user's choice and stays.
fn retargeted(ir: &str, processor: &str) -> String {
    let line = |line: &str| {
        let mut changed = line.to_owned();
        let mut replace = |name: &str, old: &str, new: &str| {
            let [old, new] = [old, new].map(|value| format!("\"{name}\"=\"{value}\""));
            changed = changed.replace(&old, &new);
        };
        if let Some(cpu) = attribute(line, "target-cpu") {
            replace("target-cpu", cpu, processor);
        }
        if let Some(features) = attribute(line, "target-features") {
            let is_choice =
                |feature: &&str| feature.starts_with('-') && !feature.contains("wavefront");
            let kept = features.split(',').filter(is_choice).collect::<Vec<_>>().join(",");
            replace("target-features", features, &kept);
        }
        changed + "\n"
    };
    ir.lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retargeting_keeps_only_the_users_choices() {
        let ir = r#"attributes #0 = { "target-cpu"="gfx942" "target-features"="+dpp,-xnack" }"#;
        assert_eq!(processors(ir), BTreeSet::from(["gfx942"]));
        let expected = r#"attributes #0 = { "target-cpu"="gfx1100" "target-features"="-xnack" }"#;
        assert_eq!(retargeted(ir, "gfx1100").trim_end(), expected);
    }
}
