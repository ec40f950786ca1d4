//! Reads the figures of one side's kernels from its assembly and its code objects.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use wavelift_cost::{Counts, Kernel};
use wavelift_model::timing::Demand;

use super::result::Build;
use super::workspace::{Workspace, read_text};
use crate::code_object::CodeObject;

const UNKNOWN_CALLEES: &str = "the modelled time leaves out indirect and external callees, so a \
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

/// Shows where each kernel's modelled time comes from, by the labels of the assembly.
fn block_table(kernels: &[Kernel]) -> Result<String> {
    let mut text = String::new();
    for kernel in kernels {
        writeln!(text, "kernel {:?}", kernel.name)?;
        for function in &kernel.functions {
            write!(text, "  {:<12}{:>14}", "block", "runs")?;
            Demand::default()
                .named()
                .iter()
                .try_for_each(|(name, _)| write!(text, "{name:>10}"))?;
            writeln!(text, "  in {:?}", function.name)?;
            for block in &function.blocks {
                write!(text, "  {:<12}{:>14.2}", block.label, block.runs)?;
                block
                    .demand
                    .named()
                    .iter()
                    .try_for_each(|(_, load)| write!(text, "{load:>10.0}"))?;
                if let Some(name) = &block.ir_name {
                    write!(text, "  %{name}")?;
                }
                if block.heads_loop {
                    write!(text, "  loop")?;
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
