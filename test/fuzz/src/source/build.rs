//! How a file is compiled: its language, its target and its options.

use std::fmt;

use clap::{Parser, ValueEnum};
use fastrand::Rng;

use super::family::Family;

pub const PROCESSORS: [&str; 11] = [
    "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100",
    "gfx1201", "gfx1250",
];
/// Those that have both sizes of wave.
const TWO_WAVE_SIZES: [&str; 3] = ["gfx1030", "gfx1100", "gfx1201"];

const NO_SCRATCH: &str = "-wavelift-goal=no-scratch";
const WAVE64: &str = "-mwavefrontsize64";
const INTERNALISE: &str = "-mllvm=-amdgpu-internalize-symbols";
const GLOBAL_ISEL: &str = "-mllvm=-global-isel";
const PARTIAL_BLOCKS: &str = "-fno-offload-uniform-block";
pub const TRIPLE: &str = "--target=amdgcn-amd-amdhsa";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Language {
    #[value(name = "cl1.2")]
    Cl12,
    #[value(name = "cl2.0")]
    Cl20,
    Hip,
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lto {
    Full,
    Thin,
}

/// It is written at the top of a file in the form that it is parsed from.
#[derive(Clone, Debug, PartialEq, Eq, Parser)]
#[command(name = "// build:", no_binary_name = true)]
pub struct Build {
    pub language: Language,
    pub processor: String,
    /// The plugin's start with `-wavelift-`, and the rest are clang's.
    #[arg(allow_hyphen_values = true)]
    pub options: Vec<String>,
    /// In HIP, pointers name their address spaces. It shapes only the text.
    #[arg(skip)]
    pub has_address_spaces: bool,
}

impl Build {
    /// Consecutive numbers take the processors in turn. Those not `available` give way to others.
    pub fn numbered(number: u64, languages: &[Language], available: &[&str]) -> Self {
        let mut rng = Rng::with_seed(!number);
        let in_turn = |count: usize| (number % count as u64) as usize;
        let mut processor = PROCESSORS[in_turn(PROCESSORS.len())];
        if !available.contains(&processor) {
            processor = available[(number / PROCESSORS.len() as u64) as usize % available.len()];
        }
        let language = languages[rng.usize(..languages.len())];
        let level = ["-O1", "-O2", "-O3", "-O3", "-Os"][rng.usize(..5)];
        let goal = ["-wavelift-goal=speed", NO_SCRATCH][in_turn(2)];
        let is_opencl = matches!(language, Language::Cl12 | Language::Cl20);
        let extras = [
            (25, TWO_WAVE_SIZES.contains(&processor), WAVE64),
            (50, language == Language::Hip, PARTIAL_BLOCKS),
            // This version has no group size among the hidden arguments.
            (10, true, "-mcode-object-version=4"),
            (5, true, "-g"),
            (2, true, "-wavelift-trial-codegen"),
            // As HIP does. Without it, clang compiles each OpenCL kernel again as a plain function.
            (90, is_opencl, INTERNALISE),
        ];
        let extras =
            extras.into_iter().filter(|&(percent, applies, _)| rng.u32(..100) < percent && applies);
        let options = [level, goal].into_iter().chain(extras.map(|extra| extra.2));
        let options = options.map(str::to_owned).collect();
        Self {
            language,
            processor: processor.to_owned(),
            options,
            has_address_spaces: rng.u32(..3) == 0,
        }
    }

    /// Moves a share of the numbers to another family of builds, or all to the one that is wanted.
    pub fn varied(mut self, number: u64, only: Option<Family>) -> Self {
        let mut rng = Rng::with_seed(number.reverse_bits() ^ 1);
        let family = only.unwrap_or(match rng.u32(..100) {
            0..8 => Family::Lto,
            8..12 => Family::GlobalIsel,
            _ => Family::Mixed,
        });
        let options: &[&str] = match (family, self.language, rng.bool()) {
            (Family::Lto, Language::Hip, true) => &["-fgpu-rdc"],
            (Family::Lto, Language::Hip, false) => &["-fgpu-rdc", "-foffload-lto=thin"],
            (Family::Lto, _, true) => &["-flto"],
            (Family::Lto, _, false) => &["-flto=thin"],
            (Family::GlobalIsel, ..) => &[GLOBAL_ISEL],
            _ => &[],
        };
        // It would hide the helpers from the other files.
        self.options.retain(|option| family != Family::Lto || option != INTERNALISE);
        // GlobalISel fails on every kernel that has debug information.
        self.options.retain(|option| family != Family::GlobalIsel || option != "-g");
        self.options.extend(options.iter().map(|&option| option.to_owned()));
        self
    }

    /// How the program is linked, if it is split over files.
    pub fn lto(&self) -> Option<Lto> {
        match self.has("-flto=thin") || self.has("-foffload-lto=thin") {
            true => Some(Lto::Thin),
            false => (self.has("-flto") || self.has("-fgpu-rdc")).then_some(Lto::Full),
        }
    }

    pub fn uses_global_isel(&self) -> bool {
        self.has(GLOBAL_ISEL)
    }

    /// OpenCL forbids them, and GlobalISel cannot free them.
    pub fn allows_variable_lengths(&self) -> bool {
        self.language == Language::Hip && !self.uses_global_isel()
    }

    pub fn asks_for_wave64(&self) -> bool {
        self.has(WAVE64)
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }

    pub fn wave_size(&self) -> u32 {
        if self.processor.starts_with("gfx1") && !self.asks_for_wave64() { 32 } else { 64 }
    }

    pub fn allows_partial_groups(&self) -> bool {
        self.language == Language::Cl20 || self.has(PARTIAL_BLOCKS)
    }

    /// Whether the plugin must do no worse than stock. csmith's programs only test values.
    pub fn is_held_against_stock(&self) -> bool {
        !self.has(NO_SCRATCH) && self.language != Language::C
    }

    pub fn extension(&self) -> &'static str {
        match self.language {
            Language::Cl12 | Language::Cl20 => "cl",
            Language::Hip => "hip",
            Language::C => "c",
        }
    }

    pub fn plugin_options(&self) -> impl Iterator<Item = &str> {
        self.options.iter().map(String::as_str).filter(|option| option.starts_with("-wavelift-"))
    }

    /// clang's arguments for the source.
    pub fn source_arguments(&self) -> Vec<String> {
        let language: &[&str] = match self.language {
            Language::Cl12 => &["-xcl", "-cl-std=CL1.2", "-cl-no-stdinc"],
            Language::Cl20 => &["-xcl", "-cl-std=CL2.0", "-cl-no-stdinc"],
            Language::C => &["-xc", "-ffreestanding"],
            Language::Hip => &["-xhip", "--cuda-device-only", "--no-gpu-bundle-output"],
        };
        self.arguments(language, self.language == Language::Hip)
    }

    /// clang's arguments for bitcode that is already optimised.
    pub fn back_end_arguments(&self) -> Vec<String> {
        self.arguments(&["-xir", "-Xclang", "-disable-llvm-passes"], false)
    }

    pub fn assembler_arguments(&self) -> Vec<String> {
        // The assembly already has its debug information.
        let options = self.options.iter().filter(|option| option.starts_with("-m"));
        Self { options: options.cloned().collect(), ..self.clone() }
            .arguments(&["-xassembler"], false)
    }

    fn arguments(&self, language: &[&str], is_offload: bool) -> Vec<String> {
        let target = match is_offload {
            true => vec![format!("--offload-arch={}", self.processor)],
            false => vec![TRIPLE.to_owned(), format!("-mcpu={}", self.processor)],
        };
        let own = self.options.iter().map(String::as_str).filter(|o| !o.starts_with("-wavelift-"));
        let rest = language.iter().copied().chain(["-nogpulib", "-nogpuinc"]).chain(own);
        target.into_iter().chain(rest.map(str::to_owned)).collect()
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let language = self.language.to_possible_value().ok_or(fmt::Error)?;
        write!(f, "{} {} {}", language.get_name(), self.processor, self.options.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_processor_meets_every_level_goal_and_language() {
        let builds =
            (0..5000).map(|n| Build::numbered(n, &[Language::Cl20, Language::Hip], &PROCESSORS));
        let met: BTreeSet<_> =
            builds.map(|b| (b.extension(), b.options[..2].to_vec(), b.processor)).collect();
        assert_eq!(met.len(), 2 * 4 * 2 * PROCESSORS.len());
    }

    #[test]
    fn a_missing_processor_gives_way_and_the_others_stay() {
        let processor =
            |number| Build::numbered(number, &[Language::Hip], &PROCESSORS[..10]).processor;
        assert_eq!([9, 10, 21].map(processor), ["gfx1201", "gfx803", "gfx900"]);
    }
}
