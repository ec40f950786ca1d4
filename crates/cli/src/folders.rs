//! Gives each source a folder of its own, named after it.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::holds_stock_of;
use crate::source::Source;
use crate::text;

/// File systems allow 255, and a number may follow.
const NAME_BYTES: usize = 200;

pub fn make(root: &Path, sources: &[Source], reuse_stock: bool) -> Result<Vec<PathBuf>> {
    let root = path::absolute(root)?;
    // A kept command names its folder, so results in a folder with an ASCII name stay there.
    let mut ascii_names = HashSet::new();
    let earlier = sources.iter().map(|source| {
        let ascii = stem(&source.name, |_| false);
        let name = numbered(&ascii, |name| ascii_names.insert(name.to_owned()));
        let holds = |name: &str| holds_stock_of(&root.join(name), source);
        let usual = stem(&source.name, is_visible);
        (reuse_stock && holds(&name) && (name == usual || !holds(&usual))).then_some(name)
    });
    let earlier: Vec<_> = earlier.collect();

    // Some file systems ignore case.
    let mut taken: HashSet<_> = earlier.iter().flatten().map(|name| name.to_lowercase()).collect();
    let folder = |(source, earlier): (&Source, Option<String>)| {
        let folder = root.join(earlier.unwrap_or_else(|| {
            numbered(&stem(&source.name, is_visible), |name| taken.insert(name.to_lowercase()))
        }));
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    };
    sources.iter().zip(earlier).map(folder).collect()
}

fn is_visible(character: char) -> bool {
    text::is_printable(character) && !character.is_whitespace()
}

/// The end of `name` as one path component that is not hidden. `keeps` judges what is not ASCII.
fn stem(name: &str, keeps: fn(char) -> bool) -> String {
    let is_safe =
        |c: char| if c.is_ascii() { c.is_alphanumeric() || ".-".contains(c) } else { keeps(c) };
    let plain = name.replace(|c| !is_safe(c), "_");
    let mut ends = plain.char_indices().map(|(at, _)| &plain[at..]);
    let end = ends.find(|end| end.len() <= NAME_BYTES).unwrap_or_default();
    match end.trim_start_matches(['.', '_']) {
        "" => "file".into(),
        stem => stem.into(),
    }
}

fn numbered(stem: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while !claim(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_script_and_loses_what_is_unsafe() {
        let folder = |name: &str| stem(name, is_visible);
        assert_eq!(["ядро.cl", "核.cl", "कर्नेल.cl"].map(folder), ["ядро.cl", "核.cl", "कर्नेल.cl"]);
        assert_eq!(folder("../a b/\u{202e}\n$c.cl"), "a_b____c.cl");
        assert_eq!(folder("../_"), "file");
        assert_eq!(folder(&"核".repeat(100)), "核".repeat(66));
    }
}
