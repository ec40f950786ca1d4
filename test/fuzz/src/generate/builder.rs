//! The generator's state, and the plumbing that turns it into lines of IR.

use fastrand::Rng;

use super::Dialect;
use super::memory::{Memory, Pointer};
use super::statements::Statement;

/// Emits an instruction that has a result, and gives its name.
macro_rules! value {
    ($generator:expr, $($format:tt)*) => {{
        let instruction = format!($($format)*);
        $generator.define(&instruction)
    }};
}

/// Emits an instruction that has no result.
macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!("  {}", format_args!($($format)*));
        $generator.body.lines.push(line)
    }};
}

/// A defined value.
#[derive(Clone)]
pub struct Value {
    pub name: String,
    /// The same in all active lanes, whether or not a compiler can tell.
    pub uniform: bool,
}

/// An `i32` in `0..bound`.
#[derive(Clone)]
pub struct Index {
    pub name: String,
    pub bound: u32,
}

/// What dominates the current point, oldest first.
#[derive(Clone, Default)]
pub struct Scope {
    pub words: Vec<Value>,
    pub conditions: Vec<Value>,
    pub indices: Vec<Index>,
    pub pointers: Vec<Pointer>,
    /// The live allocas of this function.
    pub allocas: Vec<usize>,
    /// Objects in other address spaces.
    pub others: Vec<usize>,
    /// Results of `ballot(c)` and of `ballot(true)`.
    pub ballots: Vec<String>,
    pub full_ballots: Vec<String>,
}

/// The function being written.
#[derive(Default)]
pub struct Body {
    pub allocas: Vec<String>,
    pub lines: Vec<String>,
    pub block: String,
    /// The checksum of everything observed so far.
    pub sum: String,
    pub scope: Scope,
    /// How many branches, loops and calls enclose the current point.
    pub depth: u32,
    /// Whether some lanes of the wave may be inactive.
    pub diverged: bool,
}

/// The choices that give one kernel its character. Leaving most features out of each kernel keeps
/// one that blocks promotion from hiding all the others.
pub struct Style {
    pub statements: Vec<(u32, Statement)>,
    pub uniform_percent: u32,
    /// Accesses that ignore the layout, which stop an object from being split.
    pub punned_percent: u32,
    /// Pointers, links and odd widths among the fields.
    pub cell_percent: u32,
    pub volatile_percent: u32,
    pub ballot_bits: u32,
}

pub struct Generator {
    pub rng: Rng,
    pub dialect: Dialect,
    pub kernel: String,
    pub lanes: u32,
    pub style: Style,
    pub memory: Memory,
    pub body: Body,
    /// Finished callees and global variables.
    pub definitions: String,
    /// The kernel's own LDS, if it has any.
    pub shared: Option<String>,
    /// Statements that may still be started.
    pub fuel: u32,
    pub serial: u32,
}

impl Generator {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.rng.u32(..bound)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Prefers the newest, so that results feed one another.
    pub fn pick_recent<T: Clone>(&mut self, pool: impl FnOnce(&Scope) -> Vec<&T>) -> Option<T> {
        let pool = pool(&self.body.scope);
        let last = pool.len().checked_sub(1)?;
        Some(pool[if self.rng.bool() { last } else { self.rng.usize(..=last) }].clone())
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }

    pub fn define(&mut self, instruction: &str) -> String {
        let name = self.fresh("%v");
        self.body.lines.push(format!("  {name} = {instruction}"));
        name
    }

    pub fn start_block(&mut self, label: &str) {
        self.body.lines.push(format!("{label}:"));
        label.clone_into(&mut self.body.block);
    }

    /// Runs `inside`, then forgets the values that it made.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.body.scope.clone();
        let result = inside(self);
        self.body.scope = outer;
        result
    }

    /// Runs `inside` under a branch or in a loop.
    pub fn nested<T>(&mut self, uniform: bool, inside: impl FnOnce(&mut Self) -> T) -> T {
        let diverged = self.body.diverged;
        self.body.diverged |= !uniform;
        self.body.depth += 1;
        let result = inside(self);
        self.body.depth -= 1;
        self.body.diverged = diverged;
        result
    }

    /// Resizes an unsigned integer.
    pub fn resize(&mut self, name: &str, from: u32, to: u32) -> String {
        if from == to {
            return name.to_owned();
        }
        value!(self, "{} i{from} {name} to i{to}", if from < to { "zext" } else { "trunc" })
    }
}

impl Body {
    pub fn new(scope: Scope) -> Self {
        Self { block: "entry".into(), sum: "1".into(), scope, ..Self::default() }
    }

    pub fn text(&self, header: &str) -> String {
        let lines = self.allocas.iter().chain(&self.lines).map(String::as_str);
        format!("{header} {{\nentry:\n{}\n}}\n\n", lines.collect::<Vec<_>>().join("\n"))
    }
}
