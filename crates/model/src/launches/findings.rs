//! What the host code of one source does with kernels. The command joins these across sources.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::shape::Shape;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub definitions: Vec<Definition>,
    pub uses: Vec<Use>,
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
    /// It may be of another source's kernel, or of something that only looks like one.
    pub host_symbol: String,
    /// All that the launch can have, or why they are not known.
    pub shapes: Result<BTreeSet<Shape>, String>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
}
