//! What a file's name says of its language.

use std::ffi::OsStr;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    OpenCl,
    OpenClCpp,
    Hip,
    Ir,
}

impl Language {
    /// As clang's `-x` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCl => "cl",
            Self::OpenClCpp => "clcpp",
            Self::Hip => "hip",
            Self::Ir => "ir",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::OpenCl, Self::OpenClCpp, Self::Hip, Self::Ir].into_iter().find(|l| l.name() == name)
    }

    pub fn of_file(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()? {
            "ll" | "bc" => Some(Self::Ir),
            extension => Self::named(extension),
        }
    }
}

/// Whether `file` is source that says nothing of its language by its name.
pub fn is_plain_source(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| ["c", "cc", "cpp", "cxx", "cu"].iter().any(|e| extension == *e))
}

/// Whether clang would compile or link a file of this name.
pub fn is_compiler_input(file: &Path) -> bool {
    let is_other =
        |extension: &OsStr| ["C", "S", "s", "o", "a", "so"].iter().any(|e| extension == *e);
    Language::of_file(file).is_some()
        || is_plain_source(file)
        || file.extension().is_some_and(is_other)
}
