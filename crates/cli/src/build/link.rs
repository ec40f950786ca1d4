//! Links the bitcode of a program for one side, and measures the result.
//!
//! lld runs as the driver would run it, but writes assembly. The files go to the first source's folder.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavelift_cost::Counts;

use super::assemble::assemble;
use super::compile::{Compile, Compiled};
use super::measure::measure;
use super::result::{Build, Side};
use super::workspace::{Workspace, read_text, words};
use crate::plan::Step;
use crate::remarks::{self, Remark};

/// Where lld reads and writes. With ThinLTO it writes beside its inputs, so they have links there.
const FOLDER: &str = "link";
const RECORD: &str = "link.json";

pub type Member<'a> = (&'a Compile<'a>, &'a Compiled);

pub struct Link<'a> {
    pub members: Vec<Member<'a>>,
    /// Linked only if they define something that is missing.
    pub libraries: Vec<Member<'a>>,
}

impl Link<'_> {
    pub fn workspace(&self) -> &Workspace<'_> {
        &self.members[0].0.workspace
    }

    pub fn run(&self) -> Build {
        Build::by(|build| {
            *build = self.compiles();
            let Some(step) = self.members[0].1.link.as_ref().filter(|_| build.is_ok()) else {
                return Ok(());
            };
            self.link(step, build)?;
            let counts = self.members.iter().filter_map(|(job, _)| job.counts).flatten();
            let counts: Counts = counts.map(|(name, own)| (name.clone(), own.clone())).collect();
            measure(self.workspace(), &counts, build)?;
            let Workspace { options, side, .. } = self.workspace();
            if build.is_ok() && !options.no_remarks && *side == Side::Wavelift {
                build.remarks = self.remarks().context("cannot read the remarks")?;
            }
            Ok(())
        })
    }

    /// The members' compiles as one build, which fails if any does.
    fn compiles(&self) -> Build {
        let builds = || self.members.iter().map(|(_, compiled)| &compiled.build);
        let mut all =
            builds().find(|build| !build.is_ok()).unwrap_or(&self.members[0].1.build).clone();
        all.outcome.cpu_seconds = builds().map(|build| build.outcome.cpu_seconds).sum();
        all.reused = builds().any(|build| build.reused);
        let mut seen = HashSet::new();
        all.notes = builds().flat_map(|b| &b.notes).filter(|&n| seen.insert(n)).cloned().collect();
        if self.members.len() > 1 {
            let failed = self.members.iter().filter(|(_, compiled)| !compiled.build.is_ok());
            let messages = failed.map(|(job, compiled)| {
                format!("in {}:\n{}", job.workspace.source.name, compiled.build.outcome.message)
            });
            all.outcome.message = messages.collect::<Vec<_>>().join("\n");
        }
        all
    }

    fn folder(&self) -> PathBuf {
        self.workspace().path(FOLDER)
    }

    fn sources(&self) -> impl Iterator<Item = &Member<'_>> {
        self.members.iter().chain(self.libraries.iter().filter(|(_, own)| own.build.is_ok()))
    }

    /// Each bitcode file, and the name by which lld reads it.
    fn inputs(&self) -> Vec<(PathBuf, PathBuf)> {
        let input = |(job, _): &Member| {
            let mut name = job.workspace.directory.file_name().unwrap_or_default().to_owned();
            name.push(".bc");
            (job.workspace.path("bc"), self.folder().join(name))
        };
        self.sources().map(input).collect()
    }

    fn lld(&self, step: &Step, output: &Path) -> Command {
        let Workspace { options, source, .. } = self.workspace();
        let mut command = step.command(&source.directory);
        let mut names = self.inputs().into_iter().map(|(_, name)| name);
        command.args(names.by_ref().take(self.members.len()));
        command.arg("--start-lib").args(names).args(["--end-lib", "-o"]).arg(output);
        if !options.no_remarks {
            command.args(["--opt-remarks-passes", "^wavelift", "--opt-remarks-filename"]);
            command.arg(self.folder().join("remarks.yaml"));
        }
        // One compiler takes one processor, and only under this option does lld keep blocks' names.
        command
            .arg("--threads=1")
            .args(options.counts.is_some().then_some("--save-temps=resolution"));
        command
    }

    fn link(&self, step: &Step, build: &mut Build) -> Result<()> {
        let workspace = self.workspace();
        let mut command = self.lld(step, &self.folder().join("code"));
        command.arg("--lto-emit-asm").args(wavelift_cost::ODDS_LINK_FLAGS);
        build.link_command = words(&command);
        let inputs = self.inputs();
        let recipe = workspace.recipe(&command, inputs.iter().map(|(file, _)| &**file));
        let compile_seconds = build.outcome.cpu_seconds;
        if let Some(outcome) = workspace.kept(RECORD, &recipe) {
            build.outcome = outcome;
        } else {
            workspace.remove(&[RECORD, "s", "o", "blocks"])?;
            if self.folder().exists() {
                fs::remove_dir_all(self.folder())?;
            }
            fs::create_dir(self.folder())?;
            inputs.iter().try_for_each(|(file, name)| symlink(file, name))?;
            build.outcome = workspace.run(&mut command, "link.log")?;
            if build.is_ok() {
                self.take_assembly()?;
                let mut directly = self.lld(step, &workspace.path("o"));
                directly.arg("--unresolved-symbols=ignore-all");
                assemble(workspace, directly)?;
            }
            workspace.keep(RECORD, &recipe, &build.outcome)?;
        }
        build.notes.extend(build.outcome.hint().map(String::from));
        build.outcome.cpu_seconds += compile_seconds;
        Ok(())
    }

    /// The files with this extension that lld wrote.
    fn written(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let paths = fs::read_dir(self.folder())?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|own| own == extension));
        paths.sort();
        Ok(paths)
    }

    fn take_assembly(&self) -> Result<()> {
        let written = self.written("s")?;
        ensure!(!written.is_empty(), "the link wrote no assembly");
        let mut parts = Vec::new();
        for file in &written {
            // Most partitions of a small program define nothing.
            if read_text(file)?.lines().any(|line| line.trim_start().starts_with(".type")) {
                parts.push(file);
            }
        }
        parts.extend(written.first().filter(|_| parts.is_empty()));
        for (number, file) in (1..).zip(parts) {
            fs::rename(file, self.workspace().part(number, "s"))?;
        }
        Ok(())
    }

    /// What a compile left in scratch, the link may free. It says so again if it does not.
    /// But only the compile knows of a stale recipe for a function that it has settled.
    fn remarks(&self) -> Result<Vec<Remark>> {
        let earlier = || self.sources().flat_map(|(_, compiled)| &compiled.build.remarks);
        let holds = |remark: &&Remark| remark.kind != "missed" || remark.is_stale_recipe();
        let mut all: Vec<_> = earlier().filter(holds).cloned().collect();
        let of_compiles = all.len();
        for file in self.written("yaml")? {
            for remark in remarks::parse(&read_text(&file)?)? {
                if !all[..of_compiles].contains(&remark) {
                    all.push(remark);
                }
            }
        }
        Ok(all)
    }
}
