//! Reduces a failing program by deleting lines and blocks.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::clang::Clang;
use super::judge::{against_stock, first_failure, judge};
use super::program::Program;
use crate::tools::{Failure, Kind};

/// A smaller program that fails in the same way, and its failure.
pub fn shrink(clang: &Clang, mut program: Program) -> Result<(Program, Failure)> {
    let failure = judge(clang, &program)?.err().context("the program does not fail")?;
    ensure!(failure.kind != Kind::GeneratorBug, "the program is at fault: {}", failure.message);
    ensure!(failure.kind.is_ours(), "stock clang fails too; reduce it with --no-plugin");
    loop {
        let before = program.code.len();
        // From the end, so that a use goes before its declaration is tried.
        for start in (0..program.code.lines().count()).rev() {
            let mut lines: Vec<&str> = program.code.lines().collect();
            let Some(unit) = unit_at(&lines, start) else { continue };
            lines.drain(unit);
            let smaller = Program { code: lines.join("\n") + "\n", ..program.clone() };
            if fails_as(clang, &smaller, failure.kind)? {
                program = smaller;
            }
        }
        if program.code.len() == before {
            let failure = judge(clang, &program)?.err().context("the failure comes and goes")?;
            return Ok((program, failure));
        }
    }
}

fn fails_as(clang: &Clang, program: &Program, kind: Kind) -> Result<bool> {
    Ok(match first_failure(clang, program)? {
        Ok(passed) if kind.is_regression() => against_stock(clang, program, &passed)?
            .and_then(|(_, comparison)| comparison.failure)
            .is_some_and(|own| own.kind == kind),
        // Stock clang compiles it, and so can show whether it is still well defined.
        Err(own) if own.kind == kind => {
            clang.plugin.is_none()
                || !first_failure(&clang.stock(), program)?
                    .is_err_and(|own| own.kind == kind || own.kind == Kind::GeneratorBug)
        }
        _ => false,
    })
}

/// The line at `start` with any block that it opens; nothing if it closes one.
fn unit_at(lines: &[&str], start: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    for (index, line) in lines.iter().enumerate().skip(start) {
        depth += line.matches('{').count() + usize::from(line.starts_with("#if"));
        depth = depth
            .checked_sub(line.matches('}').count() + usize::from(line.starts_with("#endif")))?;
        if depth == 0 {
            return Some(start..index + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_deleted_whole() {
        let lines = ["if (x) {", "int a[1] = {0};", "}", "#if A", "#endif"];
        let units = [0, 1, 2, 3, 4].map(|start| unit_at(&lines, start));
        assert_eq!(units, [Some(0..3), Some(1..2), None, Some(3..5), None]);
    }
}
