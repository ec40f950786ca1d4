//! Compiles the C++ shim against the LLVM that will load the plugin.
//!
//! `WAVELIFT_LLVM_PREFIX` chooses that LLVM, and `WAVELIFT_LINK_LLVM=1` links its shared library.

mod c_api;
mod enumerators;
mod environment;
mod llvm;

use anyhow::{Context, Result, ensure};
use environment::{generated, variable};
use llvm::{Llvm, NEWEST_TESTED, OLDEST};
use std::fs;

fn compile_shim(llvm: &Llvm) -> Result<()> {
    let mut shim = cc::Build::new();
    shim.cpp(true).flag("-fvisibility=hidden").flag("-isystem").flag(llvm.ask(&["--includedir"])?);
    for flag in llvm.ask(&["--cxxflags"])?.split_whitespace().filter(|f| !f.starts_with("-I")) {
        shim.flag(flag);
    }
    // ROCm's LLVM has no RTTI, and one that has it does not need ours.
    shim.flag("-fno-rtti");
    let mut sources =
        fs::read_dir("cpp-shim")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    println!("cargo::rerun-if-changed=cpp-shim");
    if llvm.is_static()? {
        shim.objects(c_api::extract(llvm)?);
    }
    Ok(shim.files(sources).try_compile("wavelift_shim")?)
}

/// The plugin takes LLVM from its host, unless that host keeps it private, as hiprtc does.
fn link(llvm: &Llvm) -> Result<()> {
    let (directory, library) = (llvm.ask(&["--libdir"])?, llvm.shared_library());
    println!("cargo::rustc-link-search=native={directory}");
    if variable("WAVELIFT_LINK_LLVM").is_some_and(|value| value != "0") {
        let library = (library.as_ref())
            .with_context(|| format!("WAVELIFT_LINK_LLVM needs a shared libLLVM in {directory}"))?;
        println!("cargo::rustc-link-lib=dylib={library}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{directory}");
    }
    // The unit tests have no host.
    let for_tests =
        library.map(|name| format!("#[link(name = {name:?})] unsafe extern \"C\" {{}}"));
    fs::write(generated("link.rs")?, for_tests.unwrap_or_default())?;
    // Bind every symbol at load, so that a host that lacks one refuses the plugin at once.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,now");
    Ok(())
}

fn main() -> Result<()> {
    let llvm = Llvm::find()?;
    let (version, tools) = (llvm.ask(&["--version"])?, llvm.ask(&["--bindir"])?);
    let major: Option<u32> = version.split('.').next().and_then(|major| major.parse().ok());
    ensure!(major >= Some(OLDEST), "{tools} has LLVM {version}, but {OLDEST} or later is needed");
    if major > Some(NEWEST_TESTED) {
        println!(
            "cargo::warning=LLVM {version} is newer than any that wavelift is tested with (the \
             newest is {NEWEST_TESTED}). Run `wavelift check`, and check your kernels' results."
        );
    }
    println!("cargo::rustc-env=WAVELIFT_LLVM_VERSION={version}");
    println!("cargo::rustc-env=WAVELIFT_LLVM_BINDIR={tools}");
    println!("cargo::rustc-env=WAVELIFT_PLUGIN_API={}", llvm.plugin_api_version()?);
    // An upgrade of LLVM in place rewrites this header.
    let headers = llvm.ask(&["--includedir"])?;
    println!("cargo::rerun-if-changed={headers}/llvm/Config/llvm-config.h");
    fs::write(generated("enumerators.rs")?, enumerators::as_rust(&headers)?)?;
    link(&llvm)?;
    compile_shim(&llvm)
}
