//! How a seed is compiled. Neighbouring seeds share a configuration, and so one run of `opt`.

use std::fmt;

use anyhow::{Result, ensure};
use fastrand::Rng;
use wavelift_emulator::Processor;

use crate::generate::{self, Dialect, Kernel};

/// Enough kernels to hide the time that `opt` takes to start.
pub const BATCH: u64 = 25;

const HSA: &str = "amdgcn-amd-amdhsa";

const TARGETS: [(&str, u32); 9] = [
    ("gfx900", 64),
    ("gfx90a", 64),
    ("gfx942", 64),
    ("gfx1030", 32),
    ("gfx1030", 64),
    ("gfx1100", 32),
    ("gfx1100", 64),
    ("gfx1201", 32),
    ("gfx1201", 64),
];

#[derive(Clone, Copy)]
pub struct Target {
    pub cpu: &'static str,
    pub wave_size: u32,
}

impl Target {
    pub fn has_permlane64(self) -> bool {
        matches!(self.cpu, "gfx1100" | "gfx1201")
    }

    pub fn attributes(self) -> String {
        format!(
            r#""target-cpu"="{}" "target-features"="+wavefrontsize{}""#,
            self.cpu, self.wave_size
        )
    }
}

pub struct Config {
    pub dialect: Dialect,
    triple: &'static str,
    pub passes: String,
    pub options: Vec<String>,
    pub uses_plugin: bool,
}

impl Config {
    pub fn ensure_known(processor: &str) -> Result<()> {
        let mut known = TARGETS.map(|(cpu, _)| cpu).to_vec();
        known.dedup();
        ensure!(known.contains(&processor), "--processor must be one of {}", known.join(", "));
        Ok(())
    }

    /// With `stock`, those passes of LLVM's run in place of ours. With `processor`, which must be
    /// known, every seed is for it and for HSA.
    pub fn of_seed(seed: u64, stock: Option<&str>, processor: Option<&str>) -> Self {
        let mut rng = Rng::with_seed(!(seed / BATCH));
        let mut targets = TARGETS.to_vec();
        targets.retain(|&(cpu, _)| processor.is_none_or(|wanted| wanted == cpu));
        let (cpu, wave_size) = targets[rng.usize(..targets.len())];
        let (passes, goal, waves) = match rng.u32(..100) {
            0..22 => ("wavelift-promote-alloca<goal=speed>", None, false),
            22..68 => ("wavelift-promote-alloca<goal=no-scratch>", None, false),
            68..73 => ("wavelift-promote-alloca-to-vector", None, false),
            73..80 => ("wavelift-promote-alloca-to-vector", Some("no-scratch"), false),
            80..95 => ("wavelift-uniform-intrinsic-combine", None, true),
            95 => ("default<O3>", None, true),
            96 | 97 => ("default<O3>", None, false),
            _ => ("default<O3>", Some("no-scratch"), false),
        };
        let mut options = Vec::from_iter(goal.map(|goal| format!("-wavelift-goal={goal}")));
        options.extend(match rng.u32(..100) {
            _ if waves => None,
            0..22 if !passes.ends_with("to-vector") => {
                Some("-disable-promote-alloca-to-vector".into())
            }
            22..40 => Some("-disable-promote-alloca-to-lds".into()),
            40..55 => {
                Some(format!("-amdgpu-promote-alloca-to-vector-limit={}", 16 << rng.u32(..5)))
            }
            _ => None,
        });
        let triple = match rng.u32(..20) {
            0 if processor.is_none() => "amdgcn-mesa-mesa3d",
            1 if processor.is_none() => "amdgcn-amd-amdpal",
            _ => HSA,
        };
        let exact_passes = stock.is_none() && passes.starts_with("wavelift");
        let can_be_emulated = triple == HSA && Processor::named(cpu).is_some();
        let dialect =
            Dialect { target: Target { cpu, wave_size }, waves, exact_passes, can_be_emulated };
        match stock {
            Some(passes) => Self {
                dialect,
                triple,
                passes: passes.into(),
                options: Vec::new(),
                uses_plugin: false,
            },
            None => Self { dialect, triple, passes: passes.into(), options, uses_plugin: true },
        }
    }

    pub fn kernel(&self, seed: u64) -> Kernel {
        generate::kernel(seed, self.dialect)
    }

    pub fn module(&self, kernels: &[Kernel]) -> String {
        let header =
            format!("target triple = \"{}\"\n\n{}\n", self.triple, generate::shared_globals());
        kernels.iter().fold(header, |text, kernel| text + &kernel.text)
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Target { cpu, wave_size } = self.dialect.target;
        write!(f, "{} {cpu} wave{wave_size} -passes='{}'", self.triple, self.passes)?;
        self.options.iter().try_for_each(|option| write!(f, " {option}"))
    }
}
