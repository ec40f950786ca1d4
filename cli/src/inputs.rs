//! Turns the command line's files, directories and databases into things to compile.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::database;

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
    pub flags: Vec<String>,
}

/// Whether a flag passes the next word to another tool. `-Xclang=FLAG` does not.
pub fn forwards(flag: &str) -> bool {
    flag == "-mllvm" || flag.starts_with("-X") && !flag.starts_with("-Xclang=")
}

/// A processor's name without features such as `:xnack+`.
pub fn bare_processor(mcpu: &str) -> &str {
    mcpu.split_once(':').map_or(mcpu, |(processor, _)| processor)
}

/// Removes each `-x` from `flags`, and gives the last one's value.
pub fn take_language(flags: &mut Vec<String>) -> Option<String> {
    let mut language = None;
    let mut words = std::mem::take(flags).into_iter();
    while let Some(word) = words.next() {
        match word.strip_prefix("-x") {
            Some("") => language = words.next(),
            Some(name) => language = Some(name.to_owned()),
            None if forwards(&word) => {
                flags.extend([word].into_iter().chain(words.next()));
            }
            None => flags.push(word),
        }
    }
    language
}

pub fn collect(paths: &[PathBuf], clang_flags: &[String], mcpu: &str) -> Result<Vec<Source>> {
    for flag in clang_flags {
        let processor = flag.strip_prefix("-mcpu=").or(flag.strip_prefix("--offload-arch="));
        let is_same = |other: &str| bare_processor(other) == bare_processor(mcpu);
        ensure!(processor.is_none_or(is_same), "`{flag}` contradicts --mcpu {mcpu}");
        ensure!(
            !database::loads_plugin(flag),
            "`{flag}` would load the plugin on stock's side too. Name the plugin with --plugin."
        );
    }
    let mut flags = clang_flags.to_vec();
    let named = |name: String| {
        Language::named(&name).with_context(|| format!("`-x {name}` is not cl, clcpp, hip or ir"))
    };
    let forced = take_language(&mut flags).map(named).transpose()?;
    let here = std::env::current_dir()?;
    let source = |file: &Path| {
        let language = match Language::of_file(file) {
            Some(Language::Ir) => Language::Ir,
            by_name => forced.or(by_name)?,
        };
        let name = file.display().to_string();
        Some(Source {
            name,
            directory: here.clone(),
            file: here.join(file),
            language,
            flags: Vec::new(),
        })
    };

    let mut sources = Vec::new();
    for path in paths {
        let shown = path.display();
        let found = if fs::metadata(path).with_context(|| format!("cannot read {shown}"))?.is_dir()
        {
            let files = files_under(path)?;
            let is_wanted =
                |file: &&PathBuf| Language::of_file(file).is_some() || is_plain_source(file);
            files.iter().filter(is_wanted).filter_map(|file| source(file)).collect()
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            database::read(path)
                .with_context(|| format!("cannot use {shown} as a compilation database"))?
        } else {
            vec![source(path).with_context(|| {
                format!("the language of {shown} is unknown. Add `-- -x cl` or `-- -x hip`.")
            })?]
        };
        let database = path.join("compile_commands.json");
        ensure!(
            !found.is_empty() || !database.is_file(),
            "{shown} has no OpenCL, HIP or LLVM IR files. For the files that it builds, name {}.",
            database.display()
        );
        ensure!(!found.is_empty(), "{shown} has no OpenCL, HIP or LLVM IR files");
        sources.extend(found);
    }

    let mut seen = HashSet::new();
    sources
        .retain(|source| seen.insert((source.file.clone(), source.language, source.flags.clone())));
    let mut names = HashSet::new();
    for source in &mut sources {
        source.flags.extend(flags.iter().cloned());
        let stem = source.name.clone();
        for number in 2.. {
            if names.insert(source.name.clone()) {
                break;
            }
            source.name = format!("{stem} ({number})");
        }
    }
    Ok(sources)
}

fn files_under(directory: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(directory).sort_by_file_name().into_iter();
    // CMakeFiles holds CMake's own probes of the compiler.
    let is_users =
        |name: &OsStr| !name.as_encoded_bytes().starts_with(b".") && name != "CMakeFiles";
    let visible = walk.filter_entry(|entry| entry.depth() == 0 || is_users(entry.file_name()));
    let paths: Vec<PathBuf> = visible.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
    Ok(paths.into_iter().filter(|path| path.is_file()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_language_wins_and_forwarded_flags_stay() {
        let mut flags = ["-xc", "-DA", "-x", "hip", "-mllvm", "-x86-asm-syntax=intel"]
            .map(String::from)
            .to_vec();
        assert_eq!(take_language(&mut flags).as_deref(), Some("hip"));
        assert_eq!(flags, ["-DA", "-mllvm", "-x86-asm-syntax=intel"]);
    }
}
