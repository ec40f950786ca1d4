//! The commands that take IR files.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::json;
use wavelift_difftest::{
    FaultKind, Inputs, Launch, Module, Outcome, Verdict, compare, format_word, run,
    run_on_inputs_of,
};

use crate::Passed;

const BYTES_PER_LINE: usize = 64;

#[derive(Args)]
struct LaunchOptions {
    /// The kernel [default: for compare, each one; otherwise the only one]
    #[arg(long)]
    kernel: Option<String>,
    /// The work-group, such as 64 or 16x4x4 [default: as near to 64 as the kernel allows]
    #[arg(long, value_parser = parse_shape)]
    shape: Option<[u32; 3]>,
    /// Run only this part of the work-group, as at the edge of a grid
    #[arg(long, value_name = "SHAPE", value_parser = parse_shape)]
    partial: Option<[u32; 3]>,
    /// The seed of the inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Make up every argument, in place of (out, in) with 16 dwords a work-item in each
    #[arg(long)]
    synthetic: bool,
    /// Stop after this many instructions of a wave
    #[arg(long, default_value_t = Launch::DEFAULT_STEP_LIMIT)]
    step_limit: u64,
}

fn parse_shape(text: &str) -> Result<[u32; 3]> {
    let extents = text.split('x').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    ensure!(extents.len() <= 3, "a work-group has at most three dimensions");
    let work_items = extents.iter().copied().fold(1, u32::saturating_mul);
    ensure!((1..=1024).contains(&work_items), "a work-group has 1 to 1024 work-items");
    Ok([0, 1, 2].map(|axis| extents.get(axis).copied().unwrap_or(1)))
}

impl LaunchOptions {
    fn kernels<'a>(&'a self, module: &'a Module) -> Vec<&'a str> {
        self.kernel.as_deref().map_or_else(|| module.kernels().collect(), |kernel| vec![kernel])
    }

    fn launch(&self, module: &Module, kernel: &str, seed: u64) -> Result<Launch> {
        let shape = self.shape.map_or_else(|| module.shape_near(kernel, 64), Ok)?;
        let launch = if self.synthetic {
            Launch::new(kernel, shape, Inputs::Synthetic { seed })
        } else {
            Launch::out_in(kernel, shape, seed)
        };
        let (shape, nominal_shape) = (self.partial.unwrap_or(shape), self.partial.map(|_| shape));
        Ok(Launch { shape, nominal_shape, step_limit: self.step_limit, ..launch })
    }
}

/// One run of one kernel.
#[derive(Args)]
pub struct Run {
    /// IR text or bitcode
    file: PathBuf,
    #[command(flatten)]
    options: LaunchOptions,
    /// Use the inputs that are made up for this other build of the kernel
    #[arg(long, requires = "synthetic", value_name = "REFERENCE")]
    inputs_of: Option<PathBuf>,
}

impl Run {
    /// If the kernel faults, says so and gives nothing.
    fn outcome(&self) -> Result<Option<Outcome>> {
        let module = Module::load(&self.file)?;
        let kernels = self.options.kernels(&module);
        let [kernel] = kernels[..] else {
            bail!("{} has the kernels {kernels:?}; choose one with --kernel", self.file.display());
        };
        let launch = self.options.launch(&module, kernel, self.options.seed)?;
        let result = match &self.inputs_of {
            Some(reference) => run_on_inputs_of(&Module::load(reference)?, &module, &launch),
            None => run(&module, &launch),
        };
        match result {
            Ok(outcome) => Ok(Some(outcome)),
            Err(fault) if matches!(fault.kind, FaultKind::BadLaunch | FaultKind::Unsupported) => {
                Err(fault.into())
            }
            Err(fault) => {
                eprintln!("fault: {fault}");
                Ok(None)
            }
        }
    }

    pub fn execute(self) -> Passed {
        let Some(outcome) = self.outcome()? else { return Ok(false) };
        for buffer in &outcome.buffers {
            let unknown: Vec<u8> = buffer.defined.iter().map(|defined| !defined).collect();
            let lines = buffer.bytes.chunks(BYTES_PER_LINE).zip(unknown.chunks(BYTES_PER_LINE));
            for ((bits, unknown), offset) in lines.zip((buffer.offset..).step_by(BYTES_PER_LINE)) {
                let dwords = bits.chunks(4).zip(unknown.chunks(4));
                let dwords: Vec<_> =
                    dwords.map(|(bits, unknown)| format_word(bits, unknown)).collect();
                writeln!(stdout(), "{}{offset:+}: {}", buffer.name, dwords.join(" "))?;
            }
        }
        Ok(true)
    }
}

#[derive(Args)]
pub struct Counts {
    #[command(flatten)]
    run: Run,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Counts {
    pub fn execute(self) -> Passed {
        let Some(Outcome { waves, steps, blocks, .. }) = self.run.outcome()? else {
            return Ok(false);
        };
        if self.json {
            let blocks: Vec<_> = blocks
                .iter()
                .map(|count| json!({"function": count.function, "block": count.block, "runs": count.runs}))
                .collect();
            writeln!(stdout(), "{:#}", json!({"waves": waves, "steps": steps, "blocks": blocks}))?;
        } else {
            for count in blocks {
                let mean = count.runs as f64 / f64::from(waves);
                writeln!(stdout(), "{mean:12.2}  @{} {}", count.function, count.block)?;
            }
        }
        Ok(true)
    }
}

#[derive(Args)]
pub struct Compare {
    /// The original, as IR text or bitcode
    reference: PathBuf,
    /// What it was turned into
    candidate: PathBuf,
    #[command(flatten)]
    options: LaunchOptions,
    /// How many seeds to try, from --seed on
    #[arg(long, default_value_t = 8)]
    seeds: u64,
}

impl Compare {
    pub fn execute(self) -> Passed {
        let (reference, candidate) =
            (Module::load(&self.reference)?, Module::load(&self.candidate)?);
        let kernels = self.options.kernels(&reference);
        ensure!(!kernels.is_empty(), "{} has no kernel", self.reference.display());
        let mut passed = true;
        for kernel in kernels {
            let seeds = (0..self.seeds).map(|index| self.options.seed.wrapping_add(index));
            let launch = |seed: u64| self.options.launch(&reference, kernel, seed);
            match compare_seeds(&reference, &candidate, seeds, launch)? {
                Ok(summary) => writeln!(stdout(), "@{kernel}: {summary}")?,
                Err(mismatch) => {
                    writeln!(stdout(), "@{kernel}: {mismatch}")?;
                    passed = false;
                }
            }
        }
        Ok(passed)
    }
}

/// Gives a summary, or the first mismatch. It is an error if no byte was compared.
pub fn compare_seeds(
    reference: &Module,
    candidate: &Module,
    seeds: impl Iterator<Item = u64>,
    launch: impl Fn(u64) -> Result<Launch>,
) -> Result<Result<String, String>> {
    let (mut runs, mut discarded, mut bytes) = (0, 0, 0);
    let mut reason = "it writes no defined byte".to_owned();
    let mut kernel = String::new();
    for seed in seeds {
        let launch = launch(seed)?;
        match compare(reference, candidate, &launch) {
            Verdict::Same(agreement) => {
                (runs, bytes) = (runs + 1, bytes + agreement.compared_bytes)
            }
            Verdict::Discarded(fault) => (discarded, reason) = (discarded + 1, fault.to_string()),
            mismatch => return Ok(Err(format!("{mismatch} (seed {seed})"))),
        }
        kernel = launch.kernel;
    }
    ensure!(bytes > 0, "nothing was compared for @{kernel}: {reason}");
    Ok(Ok(format!("same ({bytes} bytes in {runs} runs, {discarded} discarded)")))
}
