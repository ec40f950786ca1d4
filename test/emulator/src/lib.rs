//! Runs one work-group of a linked AMDGPU code object on the CPU, and models the time it takes.
//!
//! [`object`] loads the file. [`isa`] turns the disassembler's text into instructions, each once.
//! [`machine`] executes them, and tells [`time`] what each one occupies. [`check`] holds the
//! result against the differential tester's run of the IR, and [`pair`] against another build's.

#![deny(unsafe_code)]

mod check;
#[allow(unsafe_code)]
mod disassembler;
mod fault;
mod isa;
mod machine;
mod object;
mod pair;
mod processor;
mod time;

pub use check::{Expected, Verdict};
pub use fault::{Fault, FaultKind};
pub use machine::{Run, run};
pub use object::CodeObject;
pub use pair::Pair;
pub use processor::Processor;
pub use time::{Counts, Loads, Scenario, Timing, time};
