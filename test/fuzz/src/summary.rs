//! What a campaign exercised. Agreement means little where the passes changed nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::check::Compiled;
use crate::config::Config;
use crate::emulate::Tally;
use crate::generate::Kernel;
use crate::tools::Kind;

const WAVE_CALLS: [&str; 4] = ["ballot", "readlane", "permlane64", "wave."];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Counter {
    Kernels,
    ThroughLlc,
    Failures(Kind),
    /// For one pipeline: what its inputs held, and how much of that its outputs no longer hold.
    Offered(Row),
    Removed(Row),
    Remarks {
        passed: bool,
        name: String,
    },
    BothHomes,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    passes: String,
    unit: &'static str,
}

#[derive(Default)]
pub struct Summary {
    counts: BTreeMap<Counter, usize>,
    pub emulated: Tally,
}

/// The kernel that a function belongs to.
fn owner(function: &str) -> &str {
    function.split(['.', '(']).next().unwrap_or(function)
}

/// For each kernel, how many lines of it and its callees match.
fn count_lines(module: &str, matches: fn(&str) -> bool) -> BTreeMap<&str, usize> {
    let (mut counts, mut kernel) = (BTreeMap::new(), "");
    for line in module.lines() {
        if line.starts_with("define ") {
            kernel = line.split_once('@').map_or("", |(_, name)| owner(name));
        } else if line.starts_with(' ') && matches(line) {
            *counts.entry(kernel).or_default() += 1;
        }
    }
    counts
}

fn is_alloca(line: &str) -> bool {
    line.contains(" = alloca ")
}

fn is_wave_call(line: &str) -> bool {
    line.split_once("@llvm.amdgcn.")
        .is_some_and(|(_, name)| WAVE_CALLS.iter().any(|call| name.starts_with(call)))
}

impl Summary {
    fn add(&mut self, counter: Counter, amount: usize) {
        *self.counts.entry(counter).or_default() += amount;
    }

    fn get(&self, counter: &Counter) -> usize {
        self.counts.get(counter).copied().unwrap_or(0)
    }

    pub fn merged(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(counter, amount)| self.add(counter, amount));
        self.emulated.merge(other.emulated);
        self
    }

    pub fn count_kernel(&mut self, with_llc: bool) {
        self.add(Counter::Kernels, 1);
        self.add(Counter::ThroughLlc, with_llc.into());
    }

    pub fn count_failure(&mut self, kind: Kind) {
        self.add(Counter::Failures(kind), 1);
    }

    pub fn count_changes(&mut self, config: &Config, kernels: &[Kernel], compiled: &Compiled) {
        let (matches, units): (fn(&str) -> bool, _) = match config.dialect.waves {
            true => (is_wave_call, ["kernels with a wave call", "wave calls"]),
            false => (is_alloca, ["kernels with an alloca", "allocas"]),
        };
        let left = count_lines(&compiled.text, matches);
        for kernel in kernels {
            let offered: usize = count_lines(&kernel.text, matches).values().sum();
            let removed =
                offered.saturating_sub(left.get(kernel.name.as_str()).copied().unwrap_or(0));
            for (unit, cap) in units.into_iter().zip([1, usize::MAX]) {
                // LLVM's own passes remove allocas too, so they stay out of the total.
                let total = (config.dialect.exact_passes && !config.dialect.waves)
                    .then_some("both promotion passes");
                for passes in total.into_iter().chain([config.passes.as_str()]) {
                    let row = Row { passes: passes.into(), unit };
                    self.add(Counter::Offered(row.clone()), offered.min(cap));
                    self.add(Counter::Removed(row), removed.min(cap));
                }
            }
        }
        self.count_remarks(&compiled.remarks);
    }

    fn count_remarks(&mut self, yaml: &str) {
        let mut homes = BTreeSet::new();
        for record in yaml.split("--- !").skip(1) {
            let field =
                |key| record.lines().find_map(|line| line.strip_prefix(key)).unwrap_or("").trim();
            let (name, passed) = (field("Name:"), record.starts_with("Passed"));
            if passed || record.starts_with("Missed") {
                self.add(Counter::Remarks { passed, name: name.into() }, 1);
                homes.extend(passed.then(|| (field("Function:"), name)));
            }
        }
        let both = homes
            .iter()
            .filter(|&&(function, name)| name == "Lds" && homes.contains(&(function, "Registers")));
        self.add(Counter::BothHomes, both.count());
    }

    pub fn failures(&self) -> usize {
        let ours = |counter: &Counter| matches!(counter, Counter::Failures(kind) if kind.is_ours());
        self.counts.iter().filter(|(counter, _)| ours(counter)).map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (counter, &count) in &self.counts {
            match counter {
                Counter::Offered(row @ Row { passes, unit }) if count > 0 => {
                    let removed = self.get(&Counter::Removed(row.clone()));
                    let percent = 100.0 * removed as f64 / count as f64;
                    writeln!(
                        f,
                        "{passes:41} changed {removed:>6} of {count:>6} ({percent:5.1}%) {unit}"
                    )?;
                }
                Counter::Remarks { passed, name } => {
                    writeln!(
                        f,
                        "{count:>7} {} {name}",
                        if *passed { "done:  " } else { "missed:" }
                    )?;
                }
                Counter::BothHomes => {
                    writeln!(f, "{count:>7} functions were given both registers and LDS")?
                }
                _ => {}
            }
        }
        writeln!(f, "{}", self.emulated)?;
        let (kernels, through_llc) = (self.get(&Counter::Kernels), self.get(&Counter::ThroughLlc));
        write!(
            f,
            "{kernels} kernels, {through_llc} also through llc: {} failures",
            self.failures()
        )?;
        for (counter, count) in &self.counts {
            match counter {
                Counter::Failures(Kind::Stock) => write!(f, "; LLVM alone fails on {count}")?,
                Counter::Failures(Kind::StockWrongCode) => {
                    write!(f, "; LLVM alone makes wrong code of {count}")?
                }
                Counter::Failures(kind) => write!(f, ", {count} {kind}")?,
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callee_counts_towards_its_kernel() {
        let module = "define i32 @k1.f2() {\n  %a = alloca i8\n}\ndefine void @k1() {\n  %a = alloca i8\n}\n\
                      define void @k12() {\n  %a = alloca i8\n}\n";
        assert_eq!(count_lines(module, is_alloca), BTreeMap::from([("k1", 2), ("k12", 1)]));
    }
}
