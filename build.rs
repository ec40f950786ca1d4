//! Compiles the C++ shim against the LLVM that will load the plugin.
//!
//! `WAVELIFT_LLVM_PREFIX` chooses that LLVM, and `WAVELIFT_LINK_LLVM=1` links its shared library.

use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

const OLDEST: u32 = 19;
/// The version with which everything is tested.
const PREFERRED: u32 = 22;

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// An `llvm-config`.
struct Llvm(PathBuf);

impl Llvm {
    fn find() -> Result<Llvm> {
        for name in ["WAVELIFT_LLVM_PREFIX", "LLVM_SYS_221_PREFIX"] {
            if let Some(prefix) = variable(name) {
                return Llvm::under(prefix.as_ref()).with_context(|| format!("{name} is {prefix}"));
            }
        }
        if let Some(llvm) = Llvm::on_path() {
            return Ok(llvm);
        }
        let rocm = PathBuf::from(variable("ROCM_PATH").unwrap_or("/opt/rocm".into()));
        match ["lib/llvm", "llvm"].map(|part| rocm.join(part)).iter().find(|path| path.is_dir()) {
            Some(prefix) => Llvm::under(prefix),
            None => bail!("found no LLVM: install llvm-22-dev, or set WAVELIFT_LLVM_PREFIX"),
        }
    }

    fn under(prefix: &Path) -> Result<Llvm> {
        let llvm = Llvm(prefix.join("bin/llvm-config"));
        let is_rocm = prefix.join("bin/amdclang").exists()
            || prefix.iter().any(|part| part.to_string_lossy().starts_with("rocm"));
        ensure!(
            llvm.has_headers(),
            "{} lacks LLVM's headers or bin/llvm-config: install {}",
            prefix.display(),
            if is_rocm { "rocm-llvm-dev" } else { "its development package, such as llvm-22-dev" }
        );
        Ok(llvm)
    }

    /// The preferred `llvm-config-N` that has its headers, or else the newest.
    fn on_path() -> Option<Llvm> {
        let path = env::var_os("PATH")?;
        let files = env::split_paths(&path).flat_map(fs::read_dir).flatten().flatten();
        let major = |file: fs::DirEntry| -> Option<u32> {
            file.file_name().to_str()?.strip_prefix("llvm-config-")?.parse().ok()
        };
        let mut majors: Vec<u32> = files.filter_map(major).filter(|&n| n >= OLDEST).collect();
        majors.sort_by_key(|&major| (major == PREFERRED, major));
        let newest_first = majors.into_iter().rev();
        newest_first.map(|n| Llvm(format!("llvm-config-{n}").into())).find(Llvm::has_headers)
    }

    fn has_headers(&self) -> bool {
        self.header("llvm/IR/Module.h").is_ok()
    }

    fn header(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(Path::new(&self.ask(&["--includedir"])?).join(name))?)
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let command = format!("`{} {}`", self.0.display(), arguments.join(" "));
        let output = Command::new(&self.0).args(arguments).output();
        let output = output.with_context(|| format!("cannot run {command}"))?;
        ensure!(output.status.success(), "{command} failed");
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    fn plugin_api_version(&self) -> Result<u32> {
        let header = (self.header("llvm/Plugins/PassPlugin.h"))
            .or_else(|_| self.header("llvm/Passes/PassPlugin.h"))
            .context("this LLVM has no PassPlugin.h")?;
        let version =
            header.lines().find_map(|l| l.strip_prefix("#define LLVM_PLUGIN_API_VERSION"));
        Ok(version.context("PassPlugin.h names no API version")?.trim().parse()?)
    }

    /// As the linker's `-l` takes it. `None` where LLVM is built as static libraries.
    fn shared_library(&self) -> Option<String> {
        let flags = self.ask(&["--link-shared", "--libs", "core"]).ok()?;
        Some(flags.split_whitespace().next()?.strip_prefix("-l")?.to_owned())
    }
}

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
    fs::write(Path::new(&env::var("OUT_DIR")?).join("link.rs"), for_tests.unwrap_or_default())?;
    // Bind every symbol at load, so that a host that lacks one refuses the plugin at once.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,now");
    Ok(())
}

fn main() -> Result<()> {
    let llvm = Llvm::find()?;
    let (version, tools) = (llvm.ask(&["--version"])?, llvm.ask(&["--bindir"])?);
    let major: Option<u32> = version.split('.').next().and_then(|major| major.parse().ok());
    ensure!(major >= Some(OLDEST), "{tools} has LLVM {version}, but {OLDEST} or later is needed");
    println!("cargo::rustc-env=WAVELIFT_LLVM_VERSION={version}");
    println!("cargo::rustc-env=WAVELIFT_LLVM_BINDIR={tools}");
    println!("cargo::rustc-env=WAVELIFT_PLUGIN_API={}", llvm.plugin_api_version()?);
    // An upgrade of LLVM in place rewrites this header.
    let headers = llvm.ask(&["--includedir"])?;
    println!("cargo::rerun-if-changed={headers}/llvm/Config/llvm-config.h");
    link(&llvm)?;
    compile_shim(&llvm)
}
