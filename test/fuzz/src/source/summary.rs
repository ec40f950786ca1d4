//! What a campaign exercised. Agreement means little where the plugin changed nothing.

use std::collections::BTreeMap;
use std::fmt;

use super::judge::Passed;
use crate::emulate::Tally;
use crate::tools::Kind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Counter {
    Compiled,
    Skipped,
    Compared,
    Partial,
    Changed,
    ChangeRan,
    AgainstStock,
    NoStock,
    Failures(Kind),
}

#[derive(Default)]
pub struct Summary {
    counts: BTreeMap<Counter, usize>,
    emulated: Tally,
    /// The highest modelled time over stock's, and its seed.
    worst: Option<(f64, u64)>,
}

impl Summary {
    fn add(&mut self, counter: Counter, amount: usize) {
        *self.counts.entry(counter).or_default() += amount;
    }

    fn get(&self, counter: Counter) -> usize {
        self.counts.get(&counter).copied().unwrap_or(0)
    }

    pub fn merged(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(counter, amount)| self.add(counter, amount));
        self.emulated.merge(other.emulated);
        self.note_ratio(other.worst);
        self
    }

    fn note_ratio(&mut self, ratio: Option<(f64, u64)>) {
        if ratio > self.worst {
            self.worst = ratio;
        }
    }

    /// There is no ratio where stock fails.
    pub fn count_against_stock(&mut self, seed: u64, ratio: Option<f64>) {
        self.add(if ratio.is_some() { Counter::AgainstStock } else { Counter::NoStock }, 1);
        self.note_ratio(ratio.map(|ratio| (ratio, seed)));
    }

    pub fn count_compiled(&mut self) {
        self.add(Counter::Compiled, 1);
    }

    pub fn count_skipped(&mut self) {
        self.add(Counter::Skipped, 1);
    }

    pub fn count_compared(&mut self) {
        self.add(Counter::Compared, 1);
    }

    pub fn count_passed(&mut self, passed: Passed) {
        self.count_compared();
        self.add(Counter::Partial, passed.was_partial.into());
        self.add(Counter::Changed, passed.is_changed.into());
        self.add(Counter::ChangeRan, passed.change_ran.into());
        self.emulated.count(passed.emulated);
    }

    pub fn count_failure(&mut self, kind: Kind) {
        self.add(Counter::Failures(kind), 1);
    }

    fn our_failures(&self) -> impl Iterator<Item = (Kind, usize)> {
        self.counts.iter().filter_map(|(&counter, &count)| match counter {
            Counter::Failures(kind) if kind.is_ours() => Some((kind, count)),
            _ => None,
        })
    }

    pub fn failures(&self) -> usize {
        self.our_failures().map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (counter, label) in [
            (Counter::Compiled, "compiled to an object"),
            (Counter::Skipped, "skipped, as the input never ends or is undefined"),
            (Counter::Compared, "compared with the unoptimised IR"),
            (Counter::Partial, "agreed in a partial work-group too"),
            (Counter::Changed, "agreed, and hold code that the plugin made"),
            (Counter::ChangeRan, "agreed, and ran some of that code"),
            (Counter::Failures(Kind::Stock), "failed under stock clang too"),
            (Counter::Failures(Kind::StockWrongCode), "have wrong code under stock clang too"),
        ] {
            writeln!(f, "{:>7} {label}", self.get(counter))?;
        }
        writeln!(f, "{}", self.emulated)?;
        write!(f, "{:>7} held against stock's scratch and time", self.get(Counter::AgainstStock))?;
        if let Some((ratio, seed)) = self.worst {
            write!(f, "; the worst takes {ratio:.2} times as long (seed {seed})")?;
        }
        writeln!(f, "\n{:>7} not held against it, as stock fails", self.get(Counter::NoStock))?;
        let costly = self.get(Counter::Failures(Kind::ShieldCost));
        writeln!(f, "{costly:>7} worse than stock's only with their shields")?;
        write!(f, "{:>7} failures", self.failures())?;
        self.our_failures().try_for_each(|(kind, count)| write!(f, ", {count} {kind}"))
    }
}
