//! Puts the contents of response files and configuration files in place of their names.
//!
//! A file that cannot be expanded stays on the command line, where clang reports it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::flag::{Flag, parse};
use super::split;
use crate::file;

pub struct Expander<'a> {
    /// Where the compiler runs. Even a nested response file is named from here.
    directory: &'a Path,
    /// Where to look for a configuration file that has a bare name.
    config_directories: Vec<PathBuf>,
    open: Vec<PathBuf>,
    /// Why files could not be expanded.
    pub problems: Vec<anyhow::Error>,
}

impl<'a> Expander<'a> {
    pub fn new(directory: &'a Path) -> Self {
        Self { directory, config_directories: Vec::new(), open: Vec::new(), problems: Vec::new() }
    }

    pub fn response_files(&mut self, words: Vec<OsString>) -> Vec<OsString> {
        let mut expanded = Vec::new();
        for word in words {
            let contents = response_file(&word).and_then(|name| {
                self.within(&self.directory.join(name), |expander, text| {
                    expander.response_files(split::response_file(text))
                })
            });
            expanded.extend(contents.unwrap_or_else(|| vec![word]));
        }
        expanded
    }

    /// The flags of configuration files come first, so that the command line wins.
    pub fn config_files(&mut self, flags: Vec<Flag>, compiler: Option<&Path>) -> Vec<Flag> {
        let last = |option| flags.iter().rev().find_map(|flag| flag.value_of(option));
        let named = ["--config-user-dir", "--config-system-dir"].map(last);
        let compiler = compiler.and_then(|path| self.directory.join(path).canonicalize().ok());
        self.config_directories = (named.into_iter().flatten())
            .map(|name| self.directory.join(name))
            .chain(compiler.map(|path| path.with_file_name("")))
            .collect();
        let (mut first, mut rest) = (Vec::new(), Vec::new());
        for flag in flags {
            match self.named_config(&flag, self.directory) {
                Some(flags) => first.extend(flags),
                None => rest.push(flag),
            }
        }
        first.extend(rest);
        first
    }

    fn named_config(&mut self, flag: &Flag, base: &Path) -> Option<Vec<Flag>> {
        let name = flag.value_of("--config")?;
        let path = match name.as_bytes().contains(&b'/') {
            true => base.join(name),
            false => self.config_directories.iter().map(|d| d.join(name)).find(|p| p.is_file())?,
        };
        let home = path.with_file_name("");
        self.within(&path, |expander, text| {
            let flags = parse(expander.config_words(text, &home));
            let nested = |flag| expander.named_config(&flag, &home).unwrap_or_else(|| vec![flag]);
            flags.into_iter().flat_map(nested).collect()
        })
    }

    /// A configuration file names other files from its own directory, `home`.
    fn config_words(&mut self, text: &[u8], home: &Path) -> Vec<OsString> {
        let mut expanded = Vec::new();
        // `$` marks a flag that is only for linking.
        for word in split::config_file(text).iter().filter(|w| !w.as_bytes().starts_with(b"$")) {
            let word = with_home(word, home);
            let Some(path) = response_file(&word).map(|name| home.join(name)) else {
                expanded.push(word);
                continue;
            };
            let contents = self.within(&path, |expander, text| {
                expander.config_words(text, &path.with_file_name(""))
            });
            let unread = || vec![[OsStr::new("@"), path.as_os_str()].into_iter().collect()];
            expanded.extend(contents.unwrap_or_else(unread));
        }
        expanded
    }

    fn within<T>(&mut self, path: &Path, expand: impl FnOnce(&mut Self, &[u8]) -> T) -> Option<T> {
        let text = self.enter(path).with_context(|| format!("cannot read {}", path.display()));
        let text = text.map_err(|error| self.problems.push(error)).ok()?;
        let expanded = expand(self, &text);
        self.open.pop();
        Some(expanded)
    }

    fn enter(&mut self, path: &Path) -> Result<Vec<u8>> {
        // A pipe such as `@<(…)` has no canonical path.
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        ensure!(!self.open.contains(&identity), "it includes itself");
        let text = file::read(path)?;
        self.open.push(identity);
        Ok(text)
    }
}

fn response_file(word: &OsStr) -> Option<&OsStr> {
    word.as_bytes().strip_prefix(b"@").map(OsStr::from_bytes)
}

/// Replaces each `<CFGDIR>`. `home` ends with a slash.
fn with_home(word: &OsStr, home: &Path) -> OsString {
    let (mut rest, mut replaced) = (word.as_bytes(), Vec::new());
    while let Some((&byte, tail)) = rest.split_first() {
        if let Some(after) = rest.strip_prefix(b"<CFGDIR>") {
            replaced.extend(home.as_os_str().as_bytes());
            rest = after.strip_prefix(b"/").unwrap_or(after);
        } else {
            replaced.push(byte);
            rest = tail;
        }
    }
    OsString::from_vec(replaced)
}
