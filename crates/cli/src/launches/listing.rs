//! What was found, as text for a terminal.

use std::collections::BTreeMap;

use wavelift_model::Lanes;
use wavelift_model::launches::{Entry, File, Origin, Shape};

use super::kernels::{Kernel, Kernels, shown, sizes};
use super::merge;
use crate::table::{layout, name};
use crate::text::{self, counted, printable};

const WARNING: &str = "A launch larger than its kernel's bound fails at run time. The sizes hold \
    only if nothing\nbut these inputs launches the kernels; `--check` says when they have changed.";

type Row<'a> = (String, &'a Kernel, Option<&'a Entry>);

pub fn render(file: &File, kernels: &Kernels) -> String {
    let entry = |symbol, kernel| {
        merge::key(file, symbol, kernel)
            .map(|key| &file.kernels[key])
            .filter(|it| it.group_sizes.is_some())
    };
    let mut rows: Vec<Row> = kernels
        .all
        .iter()
        .map(|(symbol, kernel)| (text::demangled(symbol), kernel, entry(symbol, kernel)))
        .collect();
    rows.sort_by(|first, second| first.0.cmp(&second.0));
    for overloads in rows.chunk_by_mut(|first, second| first.0 == second.0).filter(|c| c.len() > 1)
    {
        overloads.iter_mut().for_each(|(title, kernel, _)| title.clone_from(&kernel.signature));
    }
    let sized = rows.iter().filter(|(.., entry)| bound(*entry).is_some()).count();
    let tables = [
        (vec!["kernel", "group sizes", "origin"], known(&rows)),
        (vec!["kernel without sizes", "at", "because"], unknown(&rows)),
        (vec!["or, in place of the file, give", "this bound in the source"], bounds(&rows)),
    ];
    let tables = tables.into_iter().filter(|(_, rows)| !rows.is_empty());
    let mut parts: Vec<_> = tables.map(|(header, rows)| layout(header, rows, 0..0)).collect();
    let total = format!("Sizes are known for {sized} of {}.", counted(rows.len(), "kernel"));
    parts.push(if sized > 0 { format!("{total}\n{WARNING}") } else { total });
    parts.join("\n\n") + "\n"
}

fn bound(entry: Option<&Entry>) -> Option<Lanes> {
    entry?.bound()
}

fn known(rows: &[Row]) -> Vec<Vec<String>> {
    let row = |(title, kernel, entry): &Row| {
        let entry = (*entry)?;
        let origin = match entry.origin {
            Some(Origin::Proved) => "proved",
            Some(Origin::Observed) => "observed, not proved",
            Some(Origin::Manual) | None => "from the file, not proved",
        };
        let listed = entry.group_sizes.as_ref()?;
        // The file has only the end of a range.
        let is_as_found = kernel.is_proved() && kernel.known.listed() == *listed;
        let shown = if is_as_found { kernel.known.to_string() } else { sizes(listed) };
        Some(vec![name(title), shown, origin.into()])
    };
    rows.iter().filter_map(row).collect()
}

fn unknown(rows: &[Row]) -> Vec<Vec<String>> {
    let row = |(title, kernel, entry): &Row| {
        let (reason, place) = kernel.obstacle().filter(|_| entry.is_none())?;
        let place = place.map(shown).unwrap_or_default();
        Some(vec![name(title), printable(&place), printable(reason)])
    };
    rows.iter().filter_map(row).collect()
}

/// A template's bound must hold for every instance, and a name does not tell overloads apart.
fn bounds(rows: &[Row]) -> Vec<Vec<String>> {
    let mut functions = BTreeMap::<&str, Lanes>::new();
    for (kernel, _, entry) in rows {
        let most = functions.entry(text::without_arguments(kernel)).or_default();
        *most = bound(*entry).unwrap_or(Shape::MOST_LANES).max(*most);
    }
    let narrow = functions.into_iter().filter(|&(_, most)| most < Shape::MOST_LANES);
    narrow
        .map(|(function, most)| vec![name(function), format!("__launch_bounds__({most})")])
        .collect()
}
