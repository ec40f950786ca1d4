//! The command line of the differential tester.

mod cases;
mod corpus;
mod files;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// Runs AMDGPU kernels on the CPU, and checks that a transformed kernel does what the original did.
///
/// The exit status is 0 for success, 1 for a mismatch or a fault, and 2 if nothing could be checked.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run a kernel, and print global memory as dwords (u: undef, p: poison)
    Run(files::Run),
    /// Check that CANDIDATE refines REFERENCE
    Compare(files::Compare),
    /// Print how often a wave runs each block
    Counts(files::Counts),
    /// Transform and check every case in a directory
    Cases(cases::Cases),
    /// Compile real kernels with clang -O3, and check them on synthetic memory
    Corpus(corpus::Corpus),
}

/// Whether the checks passed. An error means that they could not be made.
type Passed = anyhow::Result<bool>;

fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::Run(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Counts(command) => command.execute(),
        Command::Cases(command) => command.execute(),
        Command::Corpus(command) => command.execute(),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
