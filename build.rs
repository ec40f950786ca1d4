//! Compiles the C++ shim against the LLVM that will load the plugin.

use anyhow::{Context, Result, ensure};
use std::{env, fs, process::Command};

fn llvm_config(argument: &str) -> Result<String> {
    let program = env::var("LLVM_SYS_221_PREFIX")
        .map_or("llvm-config-22".into(), |prefix| format!("{prefix}/bin/llvm-config"));
    let output = Command::new(&program).arg(argument).output().with_context(|| {
        format!("cannot run {program}: install llvm-22-dev, or set LLVM_SYS_221_PREFIX")
    })?;
    ensure!(output.status.success(), "`{program} {argument}` failed");
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn main() -> Result<()> {
    let version = llvm_config("--version")?;
    ensure!(version.starts_with("22."), "LLVM_SYS_221_PREFIX has LLVM {version}, but 22 is needed");
    let mut shim = cc::Build::new();
    shim.cpp(true).flag("-fvisibility=hidden").flag("-isystem").flag(llvm_config("--includedir")?);
    for flag in llvm_config("--cxxflags")?.split_whitespace().filter(|f| !f.starts_with("-I")) {
        shim.flag(flag);
    }
    let mut sources =
        fs::read_dir("cpp-shim")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    shim.files(sources).try_compile("wavelift_shim")?;

    println!("cargo::rerun-if-changed=cpp-shim");
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    // Only the unit tests link libLLVM; the plugin takes it from its host.
    println!("cargo::rustc-link-search=native={}", llvm_config("--libdir")?);
    // Bind every symbol at load, so that a host of another version refuses the plugin at once.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,now");
    Ok(())
}
