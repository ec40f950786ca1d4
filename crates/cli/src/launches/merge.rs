//! Brings a file up to date. What the sources proved is proved again or dropped, and what came from
//! a trace or from the user is only added to.

use std::collections::BTreeSet;

use wavelift_model::launches::{Entry, File, Origin, Shape, Unknown, plain_name};

use super::kernels::{Kernel, Kernels, covers, shown, sizes};
use crate::output;

pub fn merged(old: &File, kernels: &Kernels) -> File {
    let mut file = old.clone();
    if kernels.has_sources {
        file.unknown.clear();
        file.kernels.retain(|symbol, entry| {
            entry.origin != Some(Origin::Proved) || kernels.all.contains_key(symbol)
        });
    }
    for (symbol, kernel) in &kernels.all {
        let key = key(&file, symbol, kernel).unwrap_or(symbol).to_owned();
        let name = Some(kernel.signature.clone()).filter(|signature| *signature != key);
        let old = file.kernels.remove(&key).unwrap_or_default();
        file.unknown.remove(&key);
        let entry = updated(old, kernel, kernels.has_sources);
        if entry.group_sizes.is_none() {
            let (reason, place) = kernel.obstacle().unwrap_or_default();
            let unknown =
                Unknown { name: name.clone(), reason: reason.into(), place: place.map(shown) };
            file.unknown.insert(key.clone(), unknown);
        }
        if entry.group_sizes.is_some() || !entry.recipe.is_empty() {
            file.kernels.insert(key, Entry { name: entry.name.or(name), ..entry });
        }
    }
    file
}

/// Under which the file has the kernel. A trace alone may know only its signature, which is then
/// the key or the name of an entry.
pub fn key<'file>(file: &'file File, symbol: &str, kernel: &Kernel) -> Option<&'file str> {
    let is_it = |name: &String| plain_name(name) == plain_name(&kernel.signature);
    let by_signature = || {
        let mut entries = file.kernels.iter();
        entries.find(|(key, entry)| {
            is_it(key) || !kernel.is_defined && entry.name.as_ref().is_some_and(is_it)
        })
    };
    file.kernels.get_key_value(symbol).or_else(by_signature).map(|(key, _)| key.as_str())
}

fn updated(mut entry: Entry, kernel: &Kernel, has_sources: bool) -> Entry {
    let is_stale = has_sources
        && (entry.origin == Some(Origin::Proved) || entry.origin.is_none() && kernel.is_proved());
    if entry.group_sizes.as_ref().is_some_and(BTreeSet::is_empty) {
        return entry;
    }
    if kernel.obstacle().is_none() && !kernel.is_proved() {
        output::say(&format!(
            "warning: the sources launch {} with {}, but a trace has {}. Is a source missing?",
            kernel.signature,
            kernel.known,
            sizes(&kernel.observed)
        ));
    }
    let Some(listed) = entry.group_sizes.as_mut().filter(|_| !is_stale) else {
        let origin = if kernel.is_proved() { Origin::Proved } else { Origin::Observed };
        let is_known = kernel.is_proved() || !kernel.observed.is_empty();
        let (group_sizes, origin) = is_known.then(|| (kernel.shapes(), origin)).unzip();
        return Entry { group_sizes, origin, ..entry };
    };
    let added: BTreeSet<Shape> =
        kernel.shapes().into_iter().filter(|&it| !covers(listed, it)).collect();
    if !added.is_empty() && entry.origin == Some(Origin::Proved) {
        entry.origin = Some(Origin::Observed);
    }
    listed.extend(added);
    entry
}
