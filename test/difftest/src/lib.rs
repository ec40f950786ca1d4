//! Runs one whole AMDGPU work-group on the CPU, and judges whether one module refines another.
//!
//! ```no_run
//! use wavelift_difftest::{Launch, Module, Verdict, compare};
//! let before = Module::load("before.ll".as_ref())?;
//! let after = Module::load("after.ll".as_ref())?;
//! let verdict = compare(&before, &after, &Launch::out_in("k", [64, 1, 1], 1));
//! assert!(matches!(verdict, Verdict::Same(_)), "{verdict}");
//! # anyhow::Ok(())
//! ```

mod address;
mod arith;
mod compare;
mod coverage;
mod later_llvm;
mod launch;
mod llvm;
mod lower;
mod machine;
mod memory;
mod outcome;
mod program;
mod random;
mod recorded;
mod value;

use std::path::Path;

use anyhow::{Context, Result};

pub use arith::trig::two_over_pi_segment;
pub use compare::{Agreement, Verdict, compare, format_word};
pub use coverage::Coverage;
pub use launch::{Argument, Inputs, Launch};
pub use outcome::{BlockCount, Buffer, Fault, FaultKind, Outcome, VolatileAccess};
pub use recorded::{Page, Recorded};

/// The directory of the programs of the LLVM that the tester is linked with.
pub const LLVM_BIN: &str = env!("WAVELIFT_LLVM_BIN");

/// A module in the interpreter's own form. It holds nothing of LLVM's, and is `Send + Sync`.
pub struct Module(program::Program);

impl Module {
    /// Parses and verifies IR text or bitcode. What the interpreter does not model is a
    /// `FaultKind::Unsupported` when it is reached, not an error here.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, "llvm-dis".as_ref())
    }

    /// The same, with this `llvm-dis` for bitcode that is too new for the tester's own LLVM.
    pub fn parse_with(bytes: &[u8], llvm_dis: &Path) -> Result<Self> {
        let parse = |bytes: &[u8]| llvm::with_module(bytes, lower::lower).map(Self);
        parse(bytes).or_else(|error| {
            let text = later_llvm::as_text_of_22(bytes, llvm_dis).context(error)?;
            parse(text.as_bytes())
        })
    }

    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot load {}", path.display());
        Self::parse(&std::fs::read(path).with_context(context)?).with_context(context)
    }

    /// The names of the `amdgpu_kernel` definitions.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        let kernels = self.0.functions.iter().filter(|function| function.kernel.is_some());
        kernels.map(|function| function.name.as_str())
    }

    /// The shape that a kernel requires, or else a row as near to `work_items` long as it allows.
    pub fn shape_near(&self, kernel: &str, work_items: u32) -> Result<[u32; 3], Fault> {
        let (_, _, kernel) = self.0.kernel(kernel)?;
        let row = work_items.max(*kernel.work_items.start()).min(*kernel.work_items.end());
        let shape = kernel.required_shape.unwrap_or([row, 1, 1]);
        machine::check_shape(kernel, shape).map(|_| shape)
    }
}

/// Runs one work-group. `freeze` gives repeatable junk.
pub fn run(module: &Module, launch: &Launch) -> Result<Outcome, Fault> {
    let role = machine::Role::Candidate { original: &module.0, inputs: None };
    Outcome::of(machine::run(&module.0, launch, role)?)
}

/// Runs one work-group as [`compare`] runs its reference: a bit that a correct compiler may give
/// either value is left undefined.
pub fn run_as_reference(module: &Module, launch: &Launch) -> Result<Outcome, Fault> {
    Outcome::of(compare::run_reference(module, launch)?)
}

/// Runs `module` on the inputs that [`compare`] would make up for `reference`. Synthetic values
/// suit the types that they are read as, so this is how two builds get the same ones.
pub fn run_on_inputs_of(
    reference: &Module,
    module: &Module,
    launch: &Launch,
) -> Result<Outcome, Fault> {
    let chosen = compare::run_reference(reference, launch)?.memory.synthesis;
    let inputs = chosen.as_ref().map(memory::Synthesis::replay);
    Outcome::of(machine::run(
        &module.0,
        launch,
        machine::Role::Candidate { original: &reference.0, inputs },
    )?)
}
