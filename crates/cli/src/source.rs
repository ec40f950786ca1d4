//! The things to compile.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::language::Language;

#[derive(Default)]
pub struct Inputs {
    pub sources: Vec<Source>,
    pub unreadable: Vec<Unreadable>,
    pub host_sources: Vec<HostSource>,
    /// The build has yet other sources, such as Fortran.
    pub has_others: bool,
}

impl Inputs {
    pub fn hip(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.language == Language::Hip)
    }
}

/// A file of plain C or C++. It has no kernel, but may choose the size of a launch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostSource {
    pub name: String,
    pub directory: PathBuf,
    pub file: PathBuf,
    /// With the `-x` of its language.
    pub flags: Vec<OsString>,
}

/// An entry of a database that gives no command to run.
pub struct Unreadable {
    pub name: String,
    pub reason: String,
}

/// One file with its flags.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// What the report calls it; no two are the same.
    pub name: String,
    /// Where the compiler runs.
    pub directory: PathBuf,
    /// Absolute, so that it cannot be taken for a flag.
    pub file: PathBuf,
    pub language: Language,
    pub flags: Vec<OsString>,
    /// The directory of its CMake target's objects, if a database tells.
    pub target: Option<PathBuf>,
    /// The build's own [settings](crate::flags::plugin::settings), which are not among `flags`.
    pub settings: Vec<String>,
}
