//! Writes small kernels that mean the same in OpenCL and in HIP, and have no undefined behaviour.
//!
//! A kernel is `k(out, in, n)`, maybe with a `Table` too. Work-item `x` owns 16 dwords of `out`, and folds what it reads into
//! `s` and `w`. Objects are wholly initialised where they are declared, indices are brought into
//! range, arithmetic is unsigned, and expressions have no side effects. Each statement has a line to
//! itself, so that deleting lines reduces a kernel.

mod algorithms;
mod arithmetic;
mod calls;
mod copies;
mod exits;
mod frames;
mod marks;
mod members;
mod objects;
mod pointers;
mod prelude;
mod records;
mod stacks;
mod statements;
mod textbook;
mod types;
mod values;
mod waves;

use std::ops::RangeInclusive;

use fastrand::Rng;

pub use prelude::prelude;

use super::build::{Build, Language};
use super::family::{Family, KERNELS};
use super::lto::FILES;
use super::program::{Dispatch, Shape};
use objects::Object;

/// Most are small, because the time to run one grows with its work-items.
const SHAPES: [(u32, [u32; 3]); 12] = [
    (6, [8, 1, 1]),
    (3, [20, 1, 1]),
    (3, [32, 1, 1]),
    (4, [64, 1, 1]),
    (2, [70, 1, 1]),
    (4, [4, 3, 1]),
    (2, [8, 8, 1]),
    (4, [3, 2, 3]),
    (1, [1, 5, 2]),
    (1, [2, 1, 4]),
    (1, [8, 4, 4]),
    (1, [256, 1, 1]),
];

/// How many statements a kernel has, besides its declarations.
const LENGTHS: [(u32, RangeInclusive<u32>); 4] =
    [(70, 1..=2), (24, 3..=5), (5, 6..=10), (1, 11..=24)];

struct Generator<'a> {
    rng: Rng,
    build: &'a Build,
    kernel: String,
    shape: [u32; 3],
    /// Types, tables and helpers, which go before the kernel.
    items: Vec<String>,
    /// What pointers lead to. It goes before the body, and so outlives every pointer.
    entry: Vec<String>,
    body: Vec<String>,
    objects: Vec<Object>,
    /// The loop counters in scope, and results of wave calls that serve as such.
    counters: Vec<String>,
    targets: pointers::Targets,
    names: u32,
    depth: usize,
    statements_left: u32,
    /// Some lanes may be inactive here.
    is_divergent: bool,
    takes_table: bool,
    /// Rows are long and no index is divergent, which is when the back end indexes registers.
    favours_indexed_registers: bool,
}

/// A seed's kernel, and how it is launched.
pub fn kernel(build: &Build, seed: u64, only: Option<Family>) -> (String, Dispatch) {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        build,
        kernel: format!("k{seed}"),
        shape: [1; 3],
        items: Vec::new(),
        entry: Vec::new(),
        body: Vec::new(),
        objects: Vec::new(),
        counters: Vec::new(),
        targets: pointers::Targets::default(),
        names: 0,
        depth: 1,
        statements_left: 0,
        is_divergent: false,
        takes_table: false,
        favours_indexed_registers: false,
    };
    generator.shape = generator.weighted(&SHAPES);
    generator.favours_indexed_registers = generator.chance(15);
    let drawn = generator.weighted(&KERNELS);
    let only = only.filter(|&only| KERNELS.iter().any(|&(_, family)| family == only));
    generator.fill_body(only.unwrap_or(drawn));
    (generator.text(), generator.dispatch(seed))
}

impl Generator<'_> {
    fn mix_statements(&mut self) {
        let length = self.weighted(&LENGTHS);
        self.statements_left = self.rng.u32(length);
        for _ in 0..1 + self.statements_left / 6 + u32::from(self.chance(25)) {
            self.declare_object();
        }
        while self.statements_left > 0 {
            self.statement();
        }
        self.observe_objects(0);
    }

    fn fill_body(&mut self, family: Family) {
        match family {
            Family::Algorithms => _ = self.algorithm(),
            Family::Exits => self.search_and_use(true),
            Family::Arithmetic => (0..self.rng.u32(1..=3)).for_each(|_| _ = self.arithmetic()),
            Family::Records => (0..self.rng.u32(1..=2)).for_each(|_| _ = self.record_statement()),
            Family::Frames => self.frames_in_callee(),
            _ => self.mix_statements(),
        }
        self.line("out[x * 16] = s;");
        if self.body.iter().any(|line| line.trim_start().starts_with("w ")) {
            self.entry.insert(0, "ulong w = 1;".to_owned());
            self.line("out[x * 16 + 1] = w ^ w >> 32;");
        }
    }

    fn text(&mut self) -> String {
        let [width, height, depth] = self.shape;
        let id = match (height, depth) {
            (1, 1) => "ID(x)".to_owned(),
            (_, 1) => format!("ID(x) + {width} * ID(y)"),
            _ => format!("ID(x) + {width} * (ID(y) + {height} * ID(z))"),
        };
        let (bounds, restrict) = (self.bounds(), if self.chance(50) { "__restrict " } else { "" });
        let mut lines = Vec::new();
        lines.push(format!(
            "KERNEL {bounds}void {}(BUFFER uint *{restrict}out, BUFFER const uint *{restrict}in, uint n{}) {{",
            self.kernel, if self.takes_table { ", Table table" } else { "" }
        ));
        lines.push(format!("  uint x = {id}, s = in[x * 16];"));
        lines.extend(self.entry.iter().map(|line| format!("  {line}")));
        lines.append(&mut self.body);
        let kernel = self.in_some_file(lines.join("\n") + "\n}");
        self.items.push(kernel);
        self.items.join("\n") + "\n"
    }

    /// Gives a definition to one of the files, if there are several.
    fn in_some_file(&mut self, definition: String) -> String {
        match self.build.lto() {
            Some(_) => {
                let file = self.rng.u32(..FILES);
                format!("#if !defined FILE || FILE == {file}\n{definition}\n#endif")
            }
            None => definition,
        }
    }

    /// What the kernel says about its launch, if anything.
    fn bounds(&mut self) -> String {
        let [width, height, depth] = self.shape;
        let attribute = match self.rng.u32(..10) {
            0..4 => return String::new(),
            4..8 if self.build.language != Language::Hip => {
                format!("reqd_work_group_size({width}, {height}, {depth})")
            }
            _ => {
                let most = self.work_items().max(self.pick(&[1, 64, 64, 128, 256, 512]));
                format!("amdgpu_flat_work_group_size(1, {most})")
            }
        };
        let waves = if self.chance(8) { ", amdgpu_waves_per_eu(4)" } else { "" };
        format!("__attribute__(({attribute}{waves})) ")
    }

    fn dispatch(&mut self, inputs: u64) -> Dispatch {
        let part = self.shape.map(|extent| self.rng.u32(1..=extent));
        let is_partial = self.build.allows_partial_groups() && part != self.shape;
        Dispatch {
            kernel: self.kernel.clone(),
            shape: Shape(self.shape),
            partial: is_partial.then_some(Shape(part)),
            takes_table: self.takes_table,
            inputs,
        }
    }

    fn work_items(&self) -> u32 {
        self.shape.iter().product()
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.body.push("  ".repeat(self.depth) + text.as_ref());
    }

    /// Adds the lines of `text`, indented by its braces.
    fn lines(&mut self, text: &str) {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.depth -= usize::from(line.starts_with('}'));
            self.line(line);
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    fn local_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Kernels share a file, so each has names of its own there.
    fn item_name(&mut self, stem: &str) -> String {
        let name = self.local_name(stem);
        format!("{}_{name}", self.kernel)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn weighted<T: Clone>(&mut self, choices: &[(u32, T)]) -> T {
        let mut rest = self.rng.u32(..choices.iter().map(|choice| choice.0).sum::<u32>());
        for (weight, choice) in choices {
            match rest.checked_sub(*weight) {
                Some(less) => rest = less,
                None => return choice.clone(),
            }
        }
        unreachable!("the draw is less than the sum of the weights")
    }
}
