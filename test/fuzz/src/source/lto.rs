//! Compiles a program as several files, and links them with full or thin LTO.
//!
//! The files are one text, of which the macro `FILE` picks a part. Without it, the text is whole.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::build::{Build, Language, Lto};
use super::clang::{Clang, Job, Stage, or_fail};
use crate::tools::Kind;

pub const FILES: u32 = 3;

/// As HIP's driver does. Each module then holds its kernels' callees, without which LLVM can only
/// guess their registers and stack.
const IMPORT_ALL: [&str; 2] = ["-mllvm=-force-import-all", "-mllvm=-avail-extern-to-local"];
/// lld's spelling of `wavelift_cost::ODDS_FLAGS`.
const TO_ASSEMBLY: [&str; 3] =
    ["--lto-emit-asm", "--lto-basic-block-address-map", "-mllvm=-pgo-analysis-map=br-prob"];

fn part(file: u32) -> String {
    format!("part{file}.o")
}

fn part_arguments(build: &Build, file: u32) -> Vec<String> {
    [build.source_arguments(), vec![format!("-DFILE={file}")]].concat()
}

impl Clang<'_> {
    /// Leaves each file's bitcode. `more` gives further arguments for a file's name.
    pub(super) fn compile_parts(&self, job: &Job, more: impl Fn(&str) -> Vec<String>) -> Stage<()> {
        for file in 0..FILES {
            let arguments = [part_arguments(job.build, file), more(&part(file))].concat();
            or_fail!(self.stage(job, arguments, ["source", &part(file)], Kind::Crash)?);
        }
        Ok(Ok(()))
    }

    /// Links the parts into `output`. Gives each module as it went to the back end.
    pub(super) fn link_parts(&self, job: &Job, output: &str) -> Stage<Vec<Vec<u8>>> {
        let checks = self.checks().iter().map(|option| format!("-mllvm={option}"));
        let more: Vec<_> = checks.chain(["--save-temps=precodegen".into()]).collect();
        or_fail!(self.run_linker(job, &more, output)?);
        written(job, |name| name.ends_with(".precodegen.bc")).map(Ok)
    }

    /// Links the parts into the assembly of each module.
    pub(super) fn print_parts(&self, job: &Job) -> Stage<Vec<String>> {
        or_fail!(self.run_linker(job, &TO_ASSEMBLY.map(String::from), "code")?);
        Ok(Ok(written(job, |name| name.ends_with(".s"))?
            .into_iter()
            .map(String::from_utf8)
            .collect::<Result<_, _>>()?))
    }

    /// The remarks of the compiles and of the link.
    pub(super) fn remarks_of_parts(&self, job: &Job) -> Stage<String> {
        or_fail!(self.compile_parts(job, |part| job.to_record(&format!("{part}.yaml")))?);
        let record =
            format!("--plugin-opt=opt-remarks-filename={}", job.file("link.yaml").display());
        or_fail!(self.run_linker(
            job,
            &[record, "--plugin-opt=opt-remarks-passes=^wavelift".into()],
            "code"
        )?);
        Ok(Ok(String::from_utf8(written(job, |name| name.contains(".yaml"))?.concat())?))
    }

    /// The commands that build `source` in the working directory.
    pub(super) fn commands_for_parts(&self, build: &Build, source: &Path) -> Vec<Vec<String>> {
        let compile = |file| self.words(build, part_arguments(build, file), source, &part(file));
        let linker = self.tools.linker_path().display().to_string();
        let files = (0..FILES).map(part).chain(["-o".into(), "/dev/null".into()]);
        let link = [linker].into_iter().chain(self.link_arguments(build)).chain(files);
        (0..FILES).map(compile).chain([link.collect()]).collect()
    }

    fn run_linker(&self, job: &Job, more: &[String], output: &str) -> Stage<()> {
        let mut command = self.tools.limited(self.tools.linker_path());
        command.args(self.link_arguments(job.build)).args(more);
        command.args((0..FILES).map(|file| job.file(&part(file))));
        job.run(command, output, Kind::Crash)
    }

    /// What clang's driver would give lld, and the plugin.
    fn link_arguments(&self, build: &Build) -> Vec<String> {
        let level = ["1", "3"].into_iter().find(|n| build.has(&format!("-O{n}"))).unwrap_or("2");
        let mut arguments = ["--no-undefined", "-shared", "--threads=1"].map(String::from).to_vec();
        arguments.push(format!("-plugin-opt=mcpu={}", build.processor));
        arguments.extend([format!("--lto-O{level}"), format!("--lto-CGO{level}")]);
        arguments.extend(build.options.iter().filter(|own| own.starts_with("-mllvm=")).cloned());
        if build.asks_for_wave64() {
            arguments.push("-mllvm=-mattr=+wavefrontsize64".into());
        }
        if build.language == Language::Hip {
            arguments.push("-mllvm=-amdgpu-internalize-symbols".into());
        }
        if build.lto() == Some(Lto::Thin) {
            arguments.extend(IMPORT_ALL.map(String::from));
        }
        if let Some(plugin) = &self.plugin {
            let load = ["--load-pass-plugin", "-mllvm=-load"];
            arguments.extend(load.map(|flag| format!("{flag}={}", plugin.display())));
            arguments.extend(build.plugin_options().map(|option| format!("-mllvm={option}")));
        }
        arguments
    }
}

/// Some of the job's files. lld names them after its modules, and numbers ThinLTO's records at the end.
fn written(job: &Job, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Vec<u8>>> {
    let entries = fs::read_dir(job.file(""))?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_wanted(&path.to_string_lossy()));
    paths.sort();
    paths.iter().map(|path| Ok(fs::read(path)?)).collect()
}
