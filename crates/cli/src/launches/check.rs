//! `--check`: holds a file against the inputs.

use wavelift_model::launches::{Entry, File, Origin};

use super::kernels::{Kernel, Kernels, shown, sizes};
use super::merge;

/// One for each kernel that has any.
pub fn differences(file: &File, kernels: &Kernels) -> Vec<String> {
    let mut unmatched = file.kernels.clone();
    let mut found = Vec::new();
    for (symbol, kernel) in &kernels.all {
        let entry = merge::key(file, symbol, kernel).map(|key| {
            unmatched.remove(key);
            &file.kernels[key]
        });
        let difference = match entry.filter(|entry| entry.group_sizes.is_some()) {
            Some(entry) => difference(entry, kernel, kernels.has_sources),
            None => (kernel.is_proved())
                .then(|| format!("it is launched with {}, but is not listed", kernel.known)),
        };
        found.extend(difference.map(|difference| format!("{}: {difference}", kernel.signature)));
    }
    for (symbol, entry) in unmatched {
        if kernels.has_sources && needs_proof(&entry) {
            let name = entry.name.unwrap_or(symbol);
            found.push(format!("{name}: it is listed, but no source defines it"));
        }
    }
    found
}

fn needs_proof(entry: &Entry) -> bool {
    matches!(entry.origin, None | Some(Origin::Proved)) && entry.bound().is_some()
}

fn difference(entry: &Entry, kernel: &Kernel, has_sources: bool) -> Option<String> {
    let (bound, group_sizes) = entry.bound().zip(entry.group_sizes.as_ref())?;
    if let Some(larger) = kernel.shapes().into_iter().find(|shape| shape.lanes() > bound) {
        return Some(format!(
            "it is launched with {larger}, past the file's bound of {bound}, which would fail at run time"
        ));
    }
    if !has_sources || !needs_proof(entry) {
        return None;
    }
    let listed = sizes(group_sizes);
    match kernel.obstacle() {
        Some((reason, place)) => Some(format!(
            "it is listed with {listed}, but {reason}{}. If you are sure that no launch is larger, set its \"origin\" to \"manual\"; a larger one would then fail",
            place.map(|place| format!(" (at {})", shown(place))).unwrap_or_default()
        )),
        None => (kernel.known.listed() != *group_sizes)
            .then(|| format!("it is launched with {}, but listed with {listed}", kernel.known)),
    }
}
