//! What the host code of a program does with its kernels.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::sizes::Sizes;

/// The file that `-wavelift-find-launches` names holds this, and is then given the findings.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    /// The bitcode to link into the module that is compiled.
    pub others: Vec<PathBuf>,
    /// No source of the build was left out.
    pub is_complete: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub definitions: Vec<Definition>,
    pub uses: Vec<Use>,
    /// The host symbols of the kernels for which the runtime is asked to pick a size.
    pub sized_by_runtime: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Definition {
    /// In the device code.
    pub symbol: String,
    /// As LLVM demangles it.
    pub signature: String,
    /// The symbols by which host code names it: its handle and its stub.
    pub host_symbols: [String; 2],
}

/// A launch, or a use of a kernel's address that may lead to one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Use {
    pub host_symbol: String,
    /// All that the launch can have, or why they are not known.
    pub shapes: Result<Sizes, String>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
}
