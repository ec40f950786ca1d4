//! Reduces a failing kernel with `llvm-reduce`, which calls back into `check`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::check::Trial;
use crate::output::say;
use crate::tools::{Kind, Tools};

/// These would only lose names or move code, or would change the kernel's target or signature.
const SKIPPED_REDUCTIONS: &str = "arguments,global-initializers,instructions-to-return,\
    arguments-to-return,operands-to-args,target-features-attr,ir-passes,sink-defs-to-uses,opcodes";

pub fn shrink(tools: &Tools, seed: u64, output: &Path) -> Result<()> {
    let config = tools.config(seed);
    let kernels = [config.kernel(seed)];
    let text = config.module(&kernels);
    let failure = Trial::new(tools, &config, text.as_bytes())?.judge(&kernels[0], true)?;
    let kind = failure.with_context(|| format!("seed {seed} does not fail"))?.kind;
    ensure!(
        kind != Kind::GeneratorBug,
        "seed {seed} misbehaves before any pass; see `show {seed}`"
    );

    let directory = tempfile::tempdir()?;
    let [input, reduced] = ["input.ll", "reduced.ll"].map(|name| directory.path().join(name));
    fs::write(&input, text)?;
    let mut arguments = tools.arguments();
    arguments.extend(["check".into(), format!("--expect={kind}"), seed.to_string()]);
    writeln!(io::stderr(), "reducing the {kind} of seed {seed}")?;
    let result = Command::new(tools.path("llvm-reduce"))
        .arg("--test")
        .arg(std::env::current_exe()?)
        .args(arguments.iter().map(|argument| format!("--test-arg={argument}")))
        .arg(format!("--skip-delta-passes={SKIPPED_REDUCTIONS}"))
        .arg("--max-pass-iterations=2")
        .args([&input, Path::new("-o"), &reduced])
        .output()
        .context("cannot run llvm-reduce")?;
    ensure!(
        result.status.success(),
        "llvm-reduce failed: {}",
        String::from_utf8_lossy(&result.stderr)
    );

    let [x, y, z] = kernels[0].shape;
    let header = format!("; seed {seed}: {kind}\n; {config}\n; work-group {x}x{y}x{z}\n");
    fs::write(output, header + &fs::read_to_string(reduced)?)
        .with_context(|| format!("cannot write {}", output.display()))?;
    say(format_args!("wrote {}", output.display()))
}
