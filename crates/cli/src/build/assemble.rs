//! Makes code objects of one side's assembly.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::workspace::{Workspace, read_text};
use crate::compiler::TARGET;
use crate::process::Status;

const LOG: &str = "as.log";

/// `directly` makes the code object again without assembly, as LLVM cannot read back all that it
/// prints: a kernel's name that needs quotes, for one.
pub fn assemble(workspace: &Workspace, mut directly: Command) -> Result<()> {
    if !assembles(workspace)? {
        workspace.remove(&["o"])?;
        let outcome = workspace.run(&mut directly, LOG)?;
        ensure!(outcome.status == Status::Ok, "cannot make a code object:\n{}", outcome.message);
    }
    Ok(fs::remove_file(workspace.path(LOG))?)
}

fn assembles(workspace: &Workspace) -> Result<bool> {
    for part in workspace.parts("s") {
        let assembly = read_text(&part)?;
        let target = wavelift_cost::target_id(&assembly)
            .context("the flags make clang write something other than AMDGPU assembly")?;
        let mut command = workspace.start(&workspace.toolchain.compiler.clang);
        command.args([TARGET, &format!("-mcpu={target}"), "-c"]);
        // The target ID does not say that a processor runs in its other wave size.
        if assembly.contains(".amdhsa_wavefront_size32 0") {
            command.arg("-mwavefrontsize64");
        }
        command.arg(&part).arg("-o").arg(part.with_extension("o"));
        if workspace.run(&mut command, LOG)?.status != Status::Ok {
            return Ok(false);
        }
    }
    Ok(true)
}
