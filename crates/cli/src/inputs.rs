//! Turns the command line's files, directories and databases into things to compile.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::database;
use crate::flags::{self, Expander, Flag, plugin};
use crate::language::{Language, is_plain_source};
use crate::source::{HostSource, Inputs, Source};

/// A processor's name without features such as `:xnack+`.
pub fn bare_processor(mcpu: &str) -> &str {
    mcpu.split_once(':').map_or(mcpu, |(processor, _)| processor)
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Compare { mcpu: &'a str },
    Launches,
}

/// The flags after `--`, and the language that their last `-x` names.
fn common_flags(
    words: &[String],
    purpose: Purpose,
    here: &Path,
) -> Result<(Vec<OsString>, Option<Language>)> {
    let mut expander = Expander::new(here);
    let flags = flags::parse(expander.response_files(words.iter().map(OsString::from).collect()));
    let mut flags = expander.config_files(flags, None);
    match purpose {
        Purpose::Compare { mcpu } => check_comparable(&flags, mcpu, here)?,
        Purpose::Launches => plugin::remove(&mut flags, here),
    }
    let named = |name: String| {
        Language::named(&name).with_context(|| format!("`-x {name}` is not cl, clcpp, hip or ir"))
    };
    let language = flags.iter().rev().find_map(Flag::language).filter(|name| name != "none");
    flags.retain(|flag| flag.language().is_none());
    Ok((flags.into_iter().flat_map(Flag::into_words).collect(), language.map(named).transpose()?))
}

fn check_comparable(flags: &[Flag], mcpu: &str, here: &Path) -> Result<()> {
    for flag in flags {
        let text = flag.text();
        let processor = flag.value_of("-mcpu").or(flag.value_of("--offload-arch"));
        let is_same =
            |other: &OsStr| bare_processor(&other.to_string_lossy()) == bare_processor(mcpu);
        ensure!(processor.is_none_or(is_same), "`{text}` contradicts --mcpu {mcpu}");
        ensure!(
            !plugin::is_loaded_by(flag, here),
            "`{text}` would load the plugin on stock's side too. Name the plugin with --plugin."
        );
    }
    Ok(())
}

pub fn collect(paths: &[PathBuf], clang_flags: &[String], purpose: Purpose) -> Result<Inputs> {
    let here = std::env::current_dir()?;
    let (flags, forced) = common_flags(clang_flags, purpose, &here)?;
    let source = |file: &Path| {
        let is_cpp = is_plain_source(file) && file.extension().is_some_and(|e| e != "c");
        let language = match (Language::of_file(file), purpose) {
            (Some(Language::Ir), _) => Some(Language::Ir),
            (by_name, Purpose::Compare { .. }) => forced.or(by_name),
            (by_name, Purpose::Launches) => by_name.or(forced),
        };
        let language = language.or(is_cpp.then_some(Language::Hip))?;
        let name = file.display().to_string();
        Some(Source {
            settings: Vec::new(),
            name,
            directory: here.clone(),
            file: here.join(file),
            language,
            flags: Vec::new(),
            target: None,
        })
    };

    let (mut sources, mut unreadable, mut has_others) = (Vec::new(), Vec::new(), false);
    let mut host_sources = Vec::new();
    for path in paths {
        let shown = path.display();
        let found = if fs::metadata(path).with_context(|| format!("cannot read {shown}"))?.is_dir()
        {
            let files = files_under(path)?;
            let is_wanted =
                |file: &&PathBuf| Language::of_file(file).is_some() || is_plain_source(file);
            let in_c = files.iter().filter(is_wanted).filter(|file| source(file).is_none());
            host_sources.extend(in_c.map(|file| HostSource {
                name: file.display().to_string(),
                directory: here.clone(),
                file: here.join(file),
                flags: vec!["-xc".into()],
            }));
            files.iter().filter(is_wanted).filter_map(|file| source(file)).collect()
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            let entries = database::read(path)
                .with_context(|| format!("cannot use {shown} as a compilation database"))?;
            unreadable.extend(entries.unreadable);
            host_sources.extend(entries.host_sources);
            has_others |= entries.has_others;
            entries.sources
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
    sources.iter_mut().for_each(|source| source.flags.extend(flags.iter().cloned()));
    let mut seen = HashSet::new();
    host_sources.retain(|source| seen.insert(source.clone()));
    for source in &mut host_sources {
        source.flags.extend(for_preprocessor(&flags));
    }
    let mut taken = HashSet::new();
    let names = sources.iter_mut().map(|source| &mut source.name);
    for name in names.chain(unreadable.iter_mut().map(|entry| &mut entry.name)) {
        let stem = name.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{stem} ({number})");
        }
    }
    Ok(Inputs { sources, unreadable, host_sources, has_others })
}

/// The other flags after `--` are for HIP, and C may reject them.
fn for_preprocessor(words: &[OsString]) -> impl Iterator<Item = OsString> {
    let is_kept = |flag: &Flag| {
        ["-I", "-D", "-U", "-isystem", "-iquote"].iter().any(|it| flag.text().starts_with(it))
    };
    flags::parse(words.into()).into_iter().filter(is_kept).flat_map(Flag::into_words)
}

fn files_under(directory: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    // CMakeFiles holds CMake's own probes of the compiler.
    let is_users =
        |name: &OsStr| !name.as_encoded_bytes().starts_with(b".") && name != "CMakeFiles";
    let visible = walk.filter_entry(|entry| entry.depth() == 0 || is_users(entry.file_name()));
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    for entry in visible {
        match entry {
            // A link may lead to a file that has been found already.
            Ok(entry)
                if entry.file_type().is_file() && seen.insert(entry.path().canonicalize()?) =>
            {
                paths.push(entry.into_path());
            }
            // A link that leads back, or nowhere, hides no source.
            Err(error)
                if error.loop_ancestor().is_none() && error.path().is_none_or(Path::exists) =>
            {
                return Err(error.into());
            }
            _ => {}
        }
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_language_wins_and_forwarded_flags_stay() {
        let words = ["-xc", "-DA", "-x", "hip", "-mllvm", "-x86-asm-syntax=intel"];
        let (flags, language) = common_flags(
            &words.map(String::from),
            Purpose::Compare { mcpu: "gfx942" },
            Path::new("/"),
        )
        .unwrap();
        assert_eq!(language, Some(Language::Hip));
        assert_eq!(flags, ["-DA", "-mllvm", "-x86-asm-syntax=intel"]);
    }
}
