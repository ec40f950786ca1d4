//! Links the shared libLLVM, which the workspace's `llvm-sys` leaves to its users.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let libdir = llvm_config(&["--libdir"])?;
    println!("cargo::rustc-link-search=native={libdir}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
    for flag in llvm_config(&["--link-shared", "--libs"])?.split_whitespace() {
        println!("cargo::rustc-link-lib=dylib={}", flag.trim_start_matches("-l"));
    }
    println!("cargo::rustc-env=WAVELIFT_LLVM_BIN={}", llvm_config(&["--bindir"])?);
    Ok(())
}

fn llvm_config(arguments: &[&str]) -> Result<String> {
    let program = match std::env::var_os("LLVM_SYS_221_PREFIX") {
        Some(prefix) => PathBuf::from(prefix).join("bin/llvm-config"),
        None => PathBuf::from("llvm-config-22"),
    };
    let output = Command::new(&program).args(arguments).output().with_context(|| {
        format!("cannot run {}; install LLVM 22 or set LLVM_SYS_221_PREFIX", program.display())
    })?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
