//! Finds the compilers of an installed ROCm.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The classic layout's, and then TheRock's from the newest release to the oldest.
pub fn compilers() -> Vec<PathBuf> {
    let root = env::var_os("ROCM_PATH").filter(|path| !path.is_empty());
    let root = root.map_or("/opt/rocm".into(), PathBuf::from);
    let entries = fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut releases: Vec<_> = entries.filter(|path| release(path).is_some()).collect();
    releases.sort_by_key(|path| Reverse(release(path)));
    let classic = [root.join("lib/llvm"), root.join("llvm")];
    let prefixes = classic.into_iter().chain(releases.iter().map(|path| path.join("lib/llvm")));
    prefixes.filter_map(|prefix| std::path::absolute(prefix.join("bin/clang")).ok()).collect()
}

/// The numbers in a name such as `core-7.12`.
fn release(directory: &Path) -> Option<Vec<u32>> {
    let version = directory.file_name()?.to_str()?.strip_prefix("core-")?;
    version.split('.').map(|number| number.parse().ok()).collect()
}
