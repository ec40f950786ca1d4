//! Checks what the plugin does to the kernels, and that they still compute what stock LLVM's do.
//!
//! No GPU is needed for that: given the inputs, stock LLVM folds the promoted IR to its results.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::cases::{CASES, Case, DIVERGENT_READ};
use super::trial::{PROCESSOR, Trial};
use crate::compiler::TARGET;
use crate::remarks::{self, Remark};

pub fn check(trial: &Trial) -> Result<()> {
    let clang = &trial.compiler.clang;
    let as_ir = |command: &mut Command, name| -> Result<String> {
        Ok(String::from_utf8_lossy(&trial.run(command.args(["-S", "-emit-llvm"]), name)?).into())
    };
    let device = || {
        let mut command = trial.kernels(clang);
        command.arg("--cuda-device-only");
        command
    };

    let mut command = device();
    let record = trial.file("remarks.yaml");
    command.args(trial.plugin.flags(&trial.options)).arg("-foptimization-record-passes=^wavelift");
    command.arg(format!("-foptimization-record-file={}", record.display()));
    let promoted = as_ir(&mut command, "promoted.ll")?;
    check_remarks(&remarks::parse(&fs::read_to_string(record).unwrap_or_default())?)?;
    ensure!(
        body(&promoted, DIVERGENT_READ).any(|line| line.contains("@llvm.amdgcn.readlane")),
        "it dropped a wave read of a divergent value"
    );

    fs::write(trial.file("known.ll"), with_known_inputs(&promoted))?;
    let mut command = Command::new(clang);
    command.args([TARGET, &format!("-mcpu={PROCESSOR}"), "-nogpulib", "-O2", "-xir"]);
    let folded = as_ir(command.arg(trial.file("known.ll")), "folded.ll")
        .context("the compiler cannot read the plugin's output")?;
    let stock = as_ir(device().arg("-DSTOCK"), "stock.ll")?;
    for Case { kernel, subject, .. } in CASES {
        let expected = results(&stock, kernel)
            .with_context(|| format!("stock LLVM gives no results for {subject}"))?;
        let found = results(&folded, kernel);
        let shown = found.as_ref().map_or("no constants".into(), |found| format!("{found:?}"));
        ensure!(
            found.as_ref() == Some(&expected),
            "it computes wrong values with {subject}: {shown}, where stock LLVM has {expected:?}"
        );
    }
    Ok(())
}

fn check_remarks(remarks: &[Remark]) -> Result<()> {
    let passed = || remarks.iter().filter(|remark| remark.kind == "passed");
    ensure!(passed().next().is_some(), "it promoted nothing in kernels that it must promote");
    for case in CASES.iter().filter(|case| !case.remarks.is_empty()) {
        ensure!(
            passed().any(|r| r.function == case.kernel && case.remarks.contains(&&*r.name)),
            "it did not handle {}",
            case.subject
        );
    }
    Ok(())
}

/// Makes `inputs` a true constant, and lets callees be inlined.
fn with_known_inputs(ir: &str) -> String {
    let line = |line: &str| match line {
        _ if line.starts_with("@inputs ") => {
            line.replace(" externally_initialized ", " ").replace(" global ", " constant ")
        }
        _ if line.starts_with("attributes #") => line.replace(" noinline ", " "),
        _ => line.to_owned(),
    };
    ir.lines().map(|text| line(text) + "\n").collect()
}

fn body<'a>(ir: &'a str, kernel: &str) -> impl Iterator<Item = &'a str> {
    let name = format!("@{kernel}(");
    let lines = ir.lines().skip_while(move |l| !(l.starts_with("define ") && l.contains(&name)));
    lines.take_while(|&line| line != "}")
}

/// What `kernel` writes, in order. `None` unless that is one constant or more, and nothing else.
fn results(ir: &str, kernel: &str) -> Option<Vec<i32>> {
    let stores =
        body(ir, kernel).filter_map(|line| line.trim().strip_prefix("store volatile i32 "));
    let values = stores.map(|rest| rest.split(',').next()?.parse().ok());
    values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
}
