//! Writes the launches file, without losing what the user has put in it.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use wavelift_model::launches::{Entry, File, Unknown};

use crate::output;

/// The file as it was before this run, or an empty one.
pub struct Stored {
    pub file: File,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Stored {
    pub fn open(path: &Path) -> Result<Stored> {
        let shown = path.display();
        let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
        ensure!(
            has_folder && !path.is_dir(),
            "-o needs a file in a directory that exists: {shown}"
        );
        // A device, such as /dev/stdout, has no past.
        let bytes = if path.is_file() { fs::read(path) } else { Ok(Vec::new()) };
        let bytes = bytes.with_context(|| format!("cannot read {shown}"))?;
        let file = match bytes.is_empty() {
            true => File::default(),
            false => File::read(path).with_context(|| {
                format!("will not write over {shown}, which cannot be read as a launches file")
            })?,
        };
        Ok(Stored { file, path: path.into(), bytes })
    }

    pub fn replace(self, new: &File) -> Result<()> {
        let (old, shown) = (&self.file, self.path.display());
        if self.bytes.is_empty() {
            return fs::write(&self.path, text(new))
                .with_context(|| format!("cannot write {shown}"));
        }
        // Comments then stay, and a build has no reason to start again.
        if (&old.kernels, &old.unknown) == (&new.kernels, &new.unknown) {
            return Ok(());
        }
        let is_kept = |(symbol, entry): (&String, &Entry)| {
            new.kernels.get(symbol).is_some_and(|new| {
                entry.shapes().all(|shape| new.shapes().any(|it| it == shape))
                    && entry.recipe.iter().all(|(cpu, recipe)| new.recipe.get(cpu) == Some(recipe))
            })
        };
        if !old.kernels.iter().all(is_kept) || self.bytes != text(old).as_bytes() {
            let copy = self.back_up().with_context(|| format!("cannot keep a copy of {shown}"))?;
            output::say(&format!("the old {shown} is now {}", copy.display()));
        }
        write_whole(&self.path, text(new).as_bytes())
            .with_context(|| format!("cannot write {shown}"))
    }

    /// Under the first free name of those that `cp --backup=numbered` gives.
    fn back_up(&self) -> Result<PathBuf> {
        let mut number = 0;
        loop {
            number += 1;
            let mut name = self.path.clone().into_os_string();
            name.push(format!(".~{number}~"));
            match fs::File::create_new(&name) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                created => created.and_then(|_| fs::write(&name, &self.bytes))?,
            }
            return Ok(name.into());
        }
    }
}

/// In one step, so that a full disk or a signal leaves the old file whole.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = path.canonicalize().ok();
    let path = old.clone().map_or_else(|| std::path::absolute(path), Ok)?;
    let mut new = tempfile::Builder::new();
    let new =
        new.permissions(Permissions::from_mode(0o666)).tempfile_in(path.with_file_name(""))?;
    fs::write(&new, bytes)?;
    if old.is_some() {
        fs::set_permissions(&new, fs::metadata(&path)?.permissions())?;
    }
    new.persist(path)?;
    Ok(())
}

/// Sorted, with a line for each field, so that a change of sizes is a change of one line.
pub fn text(file: &File) -> String {
    let kernels = file.kernels.iter().map(|(symbol, entry)| member(symbol, listed(entry)));
    let unknown = file.unknown.iter().map(|(symbol, entry)| member(symbol, unlisted(entry)));
    let others = file.others.iter().filter(|(key, _)| *key != "version");
    let members = [member("version", file.version().to_string())]
        .into_iter()
        .chain(others.map(|(key, value)| member(key, json(value))))
        .chain([member("kernels", object(kernels, 1)), member("unknown", object(unknown, 1))]);
    object(members, 0) + "\n"
}

fn listed(entry: &Entry) -> String {
    let name = entry.name.as_ref().map(|name| member("name", json(name)));
    let sizes =
        entry.group_sizes.as_ref().map(|it| member("group_sizes", json(it).replace(',', ", ")));
    let recipes = entry.recipe.iter().map(|(processor, recipe)| member(processor, json(recipe)));
    let recipe = (!entry.recipe.is_empty()).then(|| member("recipe", object(recipes, 3)));
    let origin = entry.origin.map(|origin| member("origin", json(&origin)));
    let others = entry.others.iter().map(|(key, value)| member(key, json(value)));
    object([name, sizes, origin, recipe].into_iter().flatten().chain(others), 2)
}

fn unlisted(Unknown { name, reason, place }: &Unknown) -> String {
    let fields = [("name", name.as_ref()), ("reason", Some(reason)), ("place", place.as_ref())];
    object(fields.into_iter().filter_map(|(key, text)| Some(member(key, json(text?)))), 2)
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

fn member(key: &str, value: String) -> String {
    format!("{}: {value}", json(&key))
}

fn object(members: impl Iterator<Item = String>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let lines: Vec<_> = members.map(|member| format!("{indent}  {member}")).collect();
    if lines.is_empty() { "{}".into() } else { format!("{{\n{}\n{indent}}}", lines.join(",\n")) }
}
