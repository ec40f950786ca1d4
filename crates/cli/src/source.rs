//! The things to compile.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::language::Language;

#[derive(Default)]
pub struct Inputs {
    pub sources: Vec<Source>,
    pub unreadable: Vec<Unreadable>,
    /// The build has other sources, such as plain C or C++.
    pub has_others: bool,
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
}
