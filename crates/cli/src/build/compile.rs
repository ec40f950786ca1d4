//! Compiles one source for one side: to measured code, or to bitcode that waits for its link.

use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use wavelift_cost::Counts;

use super::assemble::assemble;
use super::measure::measure;
use super::result::{Build, Side};
use super::workspace::{Workspace, read_text, words};
use crate::invocation::{self, Invocation, Route};
use crate::language::Language;
use crate::plan::{Plan, Step};
use crate::process::Status;
use crate::{interrupt, remarks};

const OLD_WRAPPER: &str = "the link of LLVM 19's new offload driver loads no plugin, so these \
                           figures, which are of a link by lld, need --no-offload-new-driver";

pub struct Compile<'a> {
    pub workspace: Workspace<'a>,
    /// Made by whichever side of the source starts first.
    pub invocation: &'a OnceLock<Result<Invocation>>,
    pub counts: Option<&'a Counts>,
}

pub struct Compiled {
    pub build: Build,
    /// How the driver would link the bitcode, if that is what the compile made.
    pub link: Option<Step>,
}

impl Compile<'_> {
    pub fn run(&self) -> Compiled {
        let mut link = None;
        let build = Build::by(|build| {
            let invocation = self.invocation()?;
            build.notes.clone_from(&invocation.notes);
            match invocation.route {
                Route::Direct => self.to_code(invocation, build)?,
                _ => link = Some(self.to_bitcode(invocation, build)?),
            }
            let Workspace { options, side, .. } = self.workspace;
            if build.is_ok() && !options.no_remarks && side == Side::Wavelift {
                build.remarks = remarks::parse(&read_text(&self.workspace.path("yaml"))?)
                    .context("cannot read the remarks")?;
            }
            Ok(())
        });
        Compiled { build, link }
    }

    fn invocation(&self) -> Result<&Invocation> {
        interrupt::check()?;
        let Workspace { options, toolchain, source, directory, .. } = self.workspace;
        let clang = toolchain.compiler.program_for(source.language);
        let prepare = || Invocation::new(clang, source, options, directory);
        self.invocation.get_or_init(prepare).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// `output` is the extension of the file to write.
    fn driver(&self, invocation: &Invocation, output: &str) -> Command {
        let workspace @ Workspace { options, toolchain, source, side, .. } = self.workspace;
        let mut command = workspace.start(toolchain.compiler.program_for(source.language));
        command.args(&invocation.arguments).arg("-o").arg(workspace.path(output));
        // On both sides, because recording takes time even when nothing is recorded.
        if !options.no_remarks {
            command.arg("-foptimization-record-passes=^wavelift");
            command.arg(format!("-foptimization-record-file={}", workspace.path("yaml").display()));
        }
        if side == Side::Wavelift {
            command.args(&toolchain.plugin_flags);
        }
        command
    }

    /// The compiler writes assembly, which has the blocks that the estimate needs.
    fn to_code(&self, invocation: &Invocation, build: &mut Build) -> Result<()> {
        // They change no code, so stock's results are as good without them.
        self.run_once(self.driver(invocation, "s"), &wavelift_cost::ODDS_FLAGS, build, || {
            let mut directly = self.driver(invocation, "o");
            directly.args(["-Xclang", "-emit-obj"]);
            assemble(&self.workspace, directly)
        })?;
        measure(&self.workspace, self.counts.unwrap_or(&Counts::new()), build)
    }

    /// Asks how the driver would build a whole program, runs that compile, and gives that link.
    fn to_bitcode(&self, invocation: &Invocation, build: &mut Build) -> Result<Step> {
        let workspace @ Workspace { options, toolchain, source, side, .. } = self.workspace;
        let mut driver = self.driver(invocation, "out");
        if side == Side::Wavelift {
            let is_offload = source.language == Language::Hip;
            let carrier = if is_offload { "-Xoffload-linker" } else { "-Xlinker" };
            driver.args(toolchain.plugin_link_flags.iter().flat_map(|flag| [carrier, flag]));
        }
        let plan = Plan::of(&mut driver)?;
        let compile = plan
            .device_compile()
            .with_context(|| format!("clang plans no build\n{}", plan.errors))?;
        let link = plan.device_link(compile, &options.mcpu, &source.directory)?;
        if side == Side::Stock {
            invocation::ensure_stock([&link], &source.directory)?;
        }
        if plan.wrapper().is_some() && toolchain.compiler.build.major() == "19" {
            build.notes.push(OLD_WRAPPER.into());
        }
        let mut command = compile.without_output().command(&source.directory);
        command.arg("-o").arg(workspace.path("bc"));
        self.run_once(command, &[], build, || Ok(()))?;
        Ok(link)
    }

    /// Runs `command` and then `finish`, unless an earlier run has. `extras` do not count for that.
    fn run_once(
        &self,
        mut command: Command,
        extras: &[&str],
        build: &mut Build,
        finish: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let workspace = &self.workspace;
        let recipe = workspace.recipe(&command, [&*workspace.source.file].into_iter());
        build.command = words(command.args(extras));
        if let Some(outcome) = workspace.kept("json", &recipe) {
            (build.outcome, build.reused) = (outcome, true);
            return Ok(());
        }
        workspace.remove(&["json", "link.json", "bc", "s", "o", "yaml", "blocks"])?;
        build.outcome = workspace.run(&mut command, "log")?;
        build.notes.extend(build.outcome.hint().map(String::from));
        if build.outcome.status == Status::Ok {
            finish()?;
        }
        workspace.keep("json", &recipe, &build.outcome)
    }
}
