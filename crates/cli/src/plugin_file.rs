//! Finds the plugin, and says how clang loads it.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::llvm_build::LlvmBuild;

const NAME: &str = "libwavelift.so";

pub struct PluginFile {
    pub path: PathBuf,
    /// `None` for a file that does not say.
    pub built_for: Option<LlvmBuild>,
}

impl PluginFile {
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let path = match given {
            Some(plugin) => {
                ensure!(plugin.is_file(), "there is no plugin at {}", plugin.display());
                path::absolute(plugin)?
            }
            None => beside_the_command()?,
        };
        let contents =
            fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { built_for: LlvmBuild::of_plugin(&contents), path })
    }

    /// Loads the plugin and sets its `options`, in the form that does not reach a linker.
    pub fn flags(&self, options: &[String]) -> Vec<String> {
        let mut flags = vec![format!("-fpass-plugin={}", self.path.display())];
        if !options.is_empty() {
            // Before LLVM 22, clang reads the options before it loads pass plugins.
            flags.push(format!("-fplugin={}", self.path.display()));
        }
        let options = options.iter().flat_map(|option| ["-Xclang", "-mllvm", "-Xclang", option]);
        flags.extend(options.map(String::from));
        flags
    }

    /// The same for lld, which reads its options before it loads pass plugins.
    pub fn link_flags(&self, options: &[String]) -> Vec<String> {
        let path = self.path.display();
        let loaders = [format!("--load-pass-plugin={path}"), format!("-mllvm=-load={path}")];
        loaders.into_iter().chain(options.iter().map(|option| format!("-mllvm={option}"))).collect()
    }
}

fn beside_the_command() -> Result<PathBuf> {
    let command = std::env::current_exe().context("cannot locate this command")?;
    let places =
        [command.with_file_name(NAME), command.with_file_name("../lib/wavelift").join(NAME)];
    places.iter().find_map(|place| place.canonicalize().ok()).with_context(|| {
        let [built, installed] = places.each_ref().map(|place| place.display());
        format!("there is no plugin at {built} or {installed}. Name it with --plugin.")
    })
}
