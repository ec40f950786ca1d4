//! Checks an ordinary HIP compile. The driver chooses its steps, and so which generates the code.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::cases::CASES;
use super::trial::Trial;
use crate::code_object::CodeObject;
use crate::language::Language;
use crate::{interrupt, output};

pub fn check(trial: &Trial) -> Result<()> {
    let mut command = compile(trial);
    command.args(trial.plugin.flags(&trial.options));
    for flag in trial.plugin.link_flags(&trial.options) {
        command.args(["-Xoffload-linker", &flag]);
    }
    let built = trial.run(&mut command, "promoted.o");
    // An installation for OpenCL alone may lack HIP's tools, which is no fault of the plugin's.
    if built.is_err()
        && let Err(cause) = trial.run(compile(trial).arg("-DSTOCK"), "stock.o")
    {
        interrupt::check()?;
        output::say(&format!(
            "warning: no HIP object was checked, as the compiler makes none even without the \
             plugin:\n{cause:#}"
        ));
        return Ok(());
    }
    let object = CodeObject::embedded_in(&built.context("an ordinary HIP compile fails")?)
        .context("an ordinary HIP compile gives no code object")?;
    for case in CASES.iter().filter(|case| !case.remarks.is_empty()) {
        let scratch = object.scratch(case.kernel)?;
        ensure!(
            scratch == 0,
            "an ordinary HIP compile leaves {scratch} bytes of scratch with {}",
            case.subject
        );
    }
    Ok(())
}

fn compile(trial: &Trial) -> Command {
    let mut command = trial.kernels(trial.compiler.program_for(Language::Hip));
    command.args(["-c", "--no-offload-compress"]);
    command
}
