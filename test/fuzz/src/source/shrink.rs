//! Reduces a failing program by deleting lines and blocks.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::clang::Clang;
use super::judge::{first_failure, judge};
use super::program::Program;
use crate::tools::{Failure, Kind};

/// A smaller program that fails in the same way, and its failure.
pub fn shrink(clang: &Clang, mut program: Program) -> Result<(Program, Failure)> {
    let mut failure = judge(clang, &program)?.err().context("the program does not fail")?;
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
            if let Some(same) = fails_as(clang, &smaller, failure.kind)? {
                (program, failure) = (smaller, same);
            }
        }
        if program.code.len() == before {
            return Ok((program, failure));
        }
    }
}

fn fails_as(clang: &Clang, program: &Program, kind: Kind) -> Result<Option<Failure>> {
    let Some(failure) = first_failure(clang, program)?.err().filter(|own| own.kind == kind) else {
        return Ok(None);
    };
    // Stock clang compiles it, and so can show whether it is still well defined.
    if clang.plugin.is_some()
        && first_failure(&clang.stock(), program)?
            .is_err_and(|own| own.kind == kind || own.kind == Kind::GeneratorBug)
    {
        return Ok(None);
    }
    Ok(Some(failure))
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
