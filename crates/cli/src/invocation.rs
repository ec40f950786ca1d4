//! Works out the part of the compiler's command line that both sides of a source share.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::compiler::TARGET;
use crate::flags::{self, Flag, plugin};
use crate::inputs::bare_processor;
use crate::language::Language;
use crate::options::Options;
use crate::plan::{Plan, Step};
use crate::process;
use crate::source::Source;

/// The copy of IR that was made for another processor.
pub const RETARGETED: &str = "retargeted.ll";

/// They follow the user's flags where the compile generates the code: it must write assembly.
const DIRECT_FLAGS: [&str; 4] = ["-S", "-fverbose-asm", "-fno-lto", "-fintegrated-cc1"];
const QUIET_FLAGS: [&str; 3] =
    ["-fno-crash-diagnostics", "-fno-color-diagnostics", "-Qunused-arguments"];

/// Where the user's build generates a source's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// In the compile.
    Direct,
    /// In a link of this source alone, as in HIP without `-fgpu-rdc` from LLVM 23.
    OwnLink,
    /// In the link of its program.
    SharedLink,
}

pub struct Invocation {
    /// Everything but the outputs and the plugin. With a link, they ask for a whole program.
    pub arguments: Vec<OsString>,
    pub route: Route,
    /// What the reader should know to trust the figures.
    pub notes: Vec<String>,
}

impl Invocation {
    /// `directory` receives a copy of the source if it needs changing.
    pub fn new(clang: &Path, source: &Source, options: &Options, directory: &Path) -> Result<Self> {
        let home = &source.directory;
        ensure!(home.is_dir(), "the directory {} does not exist", home.display());
        let mcpu = &options.mcpu;
        let (mut flags, mut whole) = (direct_flags(source, options), whole_flags(source, options));
        let start = |flags: &[OsString]| {
            let mut command = Command::new(clang);
            command.current_dir(home).args(flags).arg(&source.file);
            command
        };
        let (mut file, mut notes) = (source.file.clone(), Vec::new());
        // The driver's plan shows what its environment and its own configuration add.
        let plan = Plan::of(&mut start(&flags))?;
        ensure_stock(&plan.steps, home)?;
        let given = flags::parse(flags.clone());
        let own = given.iter().filter(|flag| !flag.is_forwarded());
        if own.map(Flag::text).rfind(|flag| flag.starts_with("-O")).is_some_and(|l| l == "-O0") {
            notes.push("the plugin does nothing at -O0; add `-- -O3`".into());
        }
        if source.language == Language::Ir {
            // IR that does not parse gives no text here, and its message when it is compiled.
            let as_text = ["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o-"];
            let ir = process::output(start(&flags).args(as_text))?.stdout;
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
                if plan.lacks(part) {
                    flags.push(flag.into());
                    whole.push(flag.into());
                    notes.push(format!("clang finds no {part}, so {flag} was added"));
                }
            }
        }
        let route = route(&Plan::of(start(&whole).arg("-c"))?, source.language);
        let mut arguments = if route == Route::Direct { flags } else { whole };
        arguments.push(file.into());
        Ok(Self { arguments, route, notes })
    }
}

fn route(plan: &Plan, language: Language) -> Route {
    match plan.device_compile().filter(|step| step.has("-emit-llvm-bc")) {
        None => Route::Direct,
        Some(step) if language == Language::Hip && !step.has("-fgpu-rdc") => Route::OwnLink,
        Some(_) => Route::SharedLink,
    }
}

/// Fails if one of `steps`, which run in `home`, loads the plugin.
pub fn ensure_stock<'a>(steps: impl IntoIterator<Item = &'a Step>, home: &Path) -> Result<()> {
    match steps.into_iter().flat_map(Step::flags).find(|flag| plugin::is_loaded_by(flag, home)) {
        None => Ok(()),
        Some(flag) => bail!(
            "clang adds `{}` by itself, so no side would be stock. Look in its configuration \
             files and in CCC_OVERRIDE_OPTIONS.",
            flag.text()
        ),
    }
}

/// For a compile that writes the final assembly.
fn direct_flags(source: &Source, options: &Options) -> Vec<OsString> {
    let is_hip = source.language == Language::Hip;
    let mut flags = target_flags(source, options);
    flags.extend(is_hip.then(|| "--cuda-device-only".into()));
    flags.push("-O3".into());
    flags.extend(source.flags.iter().cloned());
    flags.extend(DIRECT_FLAGS.into_iter().chain(QUIET_FLAGS).map(OsString::from));
    if flags.iter().any(|flag| flag == "--gpu-bundle-output") {
        flags.push("--no-gpu-bundle-output".into());
    }
    flags.extend(is_hip.then(|| "-fno-gpu-rdc".into()));
    flags.extend(input_flags(source, options));
    flags
}

/// For a build of the source into a program, in as few steps as the driver can.
fn whole_flags(source: &Source, options: &Options) -> Vec<OsString> {
    let mut own = flags::parse(source.flags.clone());
    let splits_the_build = |text: String| {
        ["-c", "-S"].contains(&&*text) || text.trim_start_matches('-').starts_with("save-temps")
    };
    own.retain(|flag| flag.is_forwarded() || !splits_the_build(flag.text()));
    // A device compile alone would leave its bitcode unlinked.
    let is_relocatable = own.iter().any(|flag| flag.text() == "-fgpu-rdc");
    let mut flags = target_flags(source, options);
    flags.push("-O3".into());
    // It is in the symbols of `static` kernels. The driver's would differ between the sides.
    let mut id = DefaultHasher::new();
    (&source.file, &source.flags).hash(&mut id);
    flags.extend(
        (source.language == Language::Hip).then(|| format!("-cuid={:x}", id.finish()).into()),
    );
    flags.extend(own.into_iter().flat_map(Flag::into_words).chain(QUIET_FLAGS.map(OsString::from)));
    flags.extend(is_relocatable.then(|| "--offload-host-device".into()));
    flags.extend(input_flags(source, options));
    flags
}

fn target_flags(source: &Source, Options { mcpu, .. }: &Options) -> Vec<OsString> {
    match source.language {
        Language::Hip => vec![format!("--offload-arch={mcpu}").into()],
        _ => vec![TARGET.into(), format!("-mcpu={mcpu}").into()],
    }
}

fn input_flags(source: &Source, options: &Options) -> impl Iterator<Item = OsString> {
    let flags = [
        (source.language == Language::Ir).then(|| "-nogpulib".into()),
        options.counts.is_some().then(|| "-fno-discard-value-names".into()),
        Some(format!("-x{}", source.language.name()).into()),
    ];
    flags.into_iter().flatten()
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
