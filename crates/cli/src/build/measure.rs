//! Reads the figures of one side's kernels from its assembly and its code objects.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use wavelift_cost::{Counts, Kernel, Trips};

use super::result::Build;
use super::workspace::{Workspace, read_text};
use crate::code_object::CodeObject;

const UNKNOWN_CALLEES: &str = "the estimated cost leaves out indirect and external callees, so a \
                               kernel that has one cannot count as unchanged; it also gets no LDS \
                               from the plugin";

pub fn measure(workspace: &Workspace, counts: &Counts, build: &mut Build) -> Result<()> {
    if !build.is_ok() {
        return Ok(());
    }
    let (mut kernels, mut object) = (Vec::new(), CodeObject::default());
    for part in workspace.parts("s") {
        kernels.extend(wavelift_cost::analyse(&read_text(&part)?, counts)?);
    }
    for part in workspace.parts("o") {
        object.add(&fs::read(part)?).context("cannot read the code object")?;
    }
    if workspace.options.keep.is_some() {
        fs::write(workspace.path("blocks"), block_table(&kernels)?)?;
    }
    if kernels.iter().any(Kernel::has_unknown_callee) {
        build.notes.push(UNKNOWN_CALLEES.into());
    }
    if build.reused && kernels.iter().any(|kernel| !kernel.has_odds) {
        build
            .notes
            .push("stock's kept assembly does not say which of its branches are rare".into());
    }
    let functions = || kernels.iter().flat_map(|kernel| &kernel.functions);
    for name in counts.keys() {
        if functions().all(|function| function.name != *name) {
            build.notes.push(format!("the counts of `{name}` match no function's symbol"));
        }
    }
    build.code_size = object.code_size();
    build.undefined = object.undefined();
    let measured = kernels.into_iter().map(|kernel| object.figures(&kernel).map(|f| (kernel, f)));
    build.kernels = measured.collect::<Result<_>>()?;
    Ok(())
}

/// Shows where each kernel's estimated cost comes from, by the labels of the assembly.
fn block_table(kernels: &[Kernel]) -> Result<String> {
    let mut text = String::new();
    for kernel in kernels {
        writeln!(text, "kernel {:?}: estimated cost {:.0}", kernel.name, kernel.cost)?;
        for function in &kernel.functions {
            writeln!(
                text,
                "  {:<12}{:>14}{:>8}{:>16}{:>16}  in {:?}",
                "block", "runs", "cost", "product", "expected runs", function.name
            )?;
            for block in &function.blocks {
                let (runs, cost) = (block.runs, block.cost);
                write!(
                    text,
                    "  {:<12}{runs:>14.2}{cost:>8}{:>16.0}{:>16.3}",
                    block.label,
                    runs * cost as f64,
                    block.expected_runs
                )?;
                if let Some(name) = &block.ir_name {
                    write!(text, "  %{name}")?;
                }
                match block.trips {
                    Some(Trips::Exactly(trips)) => write!(text, "  loop of {trips} trips")?,
                    Some(Trips::AtMost(trips)) => write!(text, "  loop of at most {trips} trips")?,
                    Some(Trips::Unknown) => write!(text, "  loop of unknown trips")?,
                    None => {}
                }
                for callee in &block.calls {
                    write!(text, "  calls {}", callee.as_deref().unwrap_or("an unknown function"))?;
                }
                writeln!(text)?;
            }
        }
    }
    Ok(text)
}
