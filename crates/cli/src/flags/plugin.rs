//! Recognises the flags that load the plugin or set its options.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::flag::Flag;

const LOADERS: [&str; 4] = ["fpass-plugin=", "fplugin=", "load=", "load-pass-plugin="];
pub const GOAL: &str = "wavelift-goal=";
pub const LAUNCHES: &str = "wavelift-launches=";
const CONFIG: &str = "wavelift.cfg";
/// Every build of the plugin holds the name of this option.
const MARK: &[u8] = b"wavelift-goal";

/// `directory` is where the compiler runs.
pub fn is_loaded_by(flag: &Flag, directory: &Path) -> bool {
    let option = option(flag);
    let file = LOADERS.iter().find_map(|loader| option.strip_prefix(loader));
    // One that can be read has been expanded. Like the plugin, it may not be built yet.
    let is_our_config = |file| Path::new(file).ends_with(CONFIG);
    file.is_some_and(|file| is_plugin(&directory.join(file)))
        || flag.value_of("--config").is_some_and(is_our_config)
}

/// The plugin's options that decide a build's code, as in `wavelift-goal=speed`.
pub fn settings(flags: &[Flag]) -> Vec<String> {
    let decides = |it: &String| [GOAL, LAUNCHES].iter().any(|name| it.starts_with(name));
    flags.iter().map(option).filter(decides).collect()
}

/// A project that has adopted the plugin still needs a stock side.
pub fn remove(flags: &mut Vec<Flag>, directory: &Path) {
    let mut after_ours = false;
    flags.retain(|flag| {
        // As in `-mllvm -wavelift-goal -mllvm speed`.
        let is_value = flag.text().strip_prefix("-mllvm=").is_some_and(|v| !v.starts_with('-'));
        after_ours = (after_ours && is_value)
            || option(flag).starts_with("wavelift-")
            || is_loaded_by(flag, directory);
        !after_ours
    });
}

/// The option without its dashes, of which LLVM takes one or two.
fn option(flag: &Flag) -> String {
    let text = flag.text();
    let option = text.strip_prefix("-mllvm=").unwrap_or(&text).strip_prefix('-');
    option.unwrap_or_default().trim_start_matches('-').to_owned()
}

/// By its name, since it may not be built yet, or by its contents, since it may be renamed.
fn is_plugin(file: &Path) -> bool {
    // Each of a database's thousands of entries may name the same large library.
    static KNOWN: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let has_mark =
        || file.is_file() && fs::read(file).is_ok_and(|b| b.windows(MARK.len()).any(|w| w == MARK));
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    (name.contains("libwavelift") && name.contains(".so"))
        || *known.entry(file.to_owned()).or_insert_with(has_mark)
}
