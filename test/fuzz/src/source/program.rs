//! A source file whose first lines say how to compile it and how to launch its kernels.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wavelift_difftest::{Argument, Inputs, Launch};

use super::build::Build;

const BUILD: &str = "// build:";
const LAUNCH: &str = "// launch:";
/// Rows of `in` after the last work-item's, which long copies run into.
const SPARE_ROWS: u32 = 16;
/// Of the prelude's `Table`.
const TABLE_BYTES: usize = 292;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub [u32; 3]);

/// The launches of one kernel `k(out, in, n)`. `n` is never 0.
#[derive(Clone, Debug, PartialEq, Eq, Parser)]
#[command(name = LAUNCH, no_binary_name = true)]
pub struct Dispatch {
    pub kernel: String,
    pub shape: Shape,
    /// A group at the edge of the grid, which is run as well.
    #[arg(long)]
    pub partial: Option<Shape>,
    /// The kernel has a fourth argument, a `Table`.
    #[arg(long)]
    pub takes_table: bool,
    /// The seed of `in` and `n`.
    #[arg(long, default_value_t = 1)]
    pub inputs: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub build: Build,
    pub dispatches: Vec<Dispatch>,
    pub code: String,
}

impl Shape {
    pub fn work_items(self) -> u32 {
        self.0.iter().product()
    }
}

impl Dispatch {
    pub fn launches(&self, step_limit: u64) -> Vec<Launch> {
        let Shape(shape) = self.shape;
        let rows = self.shape.work_items() + SPARE_ROWS;
        let mut whole =
            Launch { shape, step_limit, ..Launch::out_in(&self.kernel, [rows, 1, 1], self.inputs) };
        if let Inputs::Explicit(arguments) = &mut whole.inputs {
            let mut rng = fastrand::Rng::with_seed(self.inputs);
            arguments.push(Argument::Value(rng.u32(1..).to_le_bytes().into()));
            let table = || Argument::Value((0..TABLE_BYTES).map(|_| rng.u8(..)).collect());
            arguments.extend(self.takes_table.then(table));
        }
        let partial = self.partial.map(|Shape(part)| Launch {
            shape: part,
            nominal_shape: Some(shape),
            ..whole.clone()
        });
        [whole].into_iter().chain(partial).collect()
    }
}

impl Program {
    /// Whether a kernel pins an object to a home. Its text ends at a `}` with a line to itself.
    pub fn has_pin(&self, kernel: &str) -> bool {
        let head = format!("void {kernel}(");
        self.code.split("\n}\n").any(|text| text.contains(&head) && text.contains("wavelift-home"))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        std::fs::read_to_string(path).with_context(context)?.parse().with_context(context)
    }
}

impl FromStr for Program {
    type Err = anyhow::Error;

    /// Other comments among the first lines are dropped.
    fn from_str(text: &str) -> Result<Self> {
        let header: Vec<&str> = text.lines().take_while(|line| line.starts_with("//")).collect();
        let words = |key| {
            header.iter().filter_map(move |line| Some(line.strip_prefix(key)?.split_whitespace()))
        };
        let build = words(BUILD).next().with_context(|| format!("it has no `{BUILD}` line"))?;
        let dispatches: Vec<_> =
            words(LAUNCH).map(Dispatch::try_parse_from).collect::<Result<_, _>>()?;
        ensure!(!dispatches.is_empty(), "it has no `{LAUNCH}` line");
        let code = text.lines().skip(header.len()).flat_map(|line| [line, "\n"]).collect();
        Ok(Self { build: Build::try_parse_from(build)?, dispatches, code })
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{BUILD} {}", self.build)?;
        for Dispatch { kernel, shape, partial, takes_table, inputs } in &self.dispatches {
            let partial = partial.map(|part| format!(" --partial {part}")).unwrap_or_default();
            let table = if *takes_table { " --takes-table" } else { "" };
            writeln!(f, "{LAUNCH} {kernel} {shape}{partial}{table} --inputs {inputs}")?;
        }
        f.write_str(&self.code)
    }
}

impl FromStr for Shape {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let extents = text.split('x').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
        let work_items = extents.iter().copied().fold(1, u32::saturating_mul);
        ensure!((1..=1024).contains(&work_items), "a work-group has 1 to 1024 work-items");
        extents.try_into().ok().map(Self).context("expected a shape such as 8x4x1")
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self([x, y, z]) = self;
        write!(f, "{x}x{y}x{z}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_as_it_is_read() {
        let text = "// build: hip gfx942 -O2 -wavelift-goal=speed\n\
                    // launch: k 4x3x1 --partial 2x3x1 --inputs 7\nint code;\n";
        let program: Program = format!("// a remark\n{text}").parse().unwrap();
        assert_eq!(program.to_string(), text);
        let shapes =
            program.dispatches[0].launches(1).into_iter().map(|l| (l.shape, l.nominal_shape));
        assert_eq!(shapes.collect::<Vec<_>>(), [([4, 3, 1], None), ([2, 3, 1], Some([4, 3, 1]))]);
    }
}
