//! Takes LLVM's C API from its archives.
//!
//! Nothing in clang or lld calls the C API, so a static link of either leaves it out. These members
//! only build on the C++ interface that the host has, and they hold no state.

use crate::environment::{generated, output_of};
use crate::llvm::Llvm;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each library, and a source file in it.
const MEMBERS: [(&str, &str); 8] = [
    ("Core", "Core"),
    ("Target", "Target"),
    ("Target", "TargetMachineC"),
    ("BitReader", "BitReader"),
    ("BitWriter", "BitWriter"),
    ("Linker", "LinkModules"),
    ("Passes", "PassBuilderBindings"),
    ("ExecutionEngine", "ExecutionEngineBindings"),
];

pub fn extract(llvm: &Llvm) -> Result<Vec<PathBuf>> {
    let (libraries, into) = (llvm.ask(&["--libdir"])?, generated("")?);
    let extract = |(library, source)| {
        let archive = Path::new(&libraries).join(format!("libLLVM{library}.a"));
        let member = format!("{source}.cpp.o");
        println!("cargo::rerun-if-changed={}", archive.display());
        output_of(Command::new("ar").current_dir(&into).arg("x").arg(archive).arg(&member))
            .context("this LLVM is linked statically, so the plugin needs its archives")?;
        Ok(into.join(member))
    };
    MEMBERS.into_iter().map(extract).collect()
}
