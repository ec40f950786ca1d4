//! Reads the kernel traces that rocprof writes, as CSV or as a database, with a row for each launch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use wavelift_model::launches::Shape;

use crate::{file, rocpd};

/// By the kernel's name, as the profiler spells it.
pub type Trace = BTreeMap<String, BTreeSet<Shape>>;

/// The column of the kernel's name, and those of its work-group's size.
const LAYOUTS: [(&str, &[&str]); 3] = [
    // rocprofv3 --kernel-trace
    ("Kernel_Name", &["Workgroup_Size_X", "Workgroup_Size_Y", "Workgroup_Size_Z"]),
    // rocprofv2, and rocprofv3's counters. Like the next, it has only the product.
    ("Kernel_Name", &["Workgroup_Size"]),
    // rocprof
    ("KernelName", &["wgr"]),
];

/// The runtime's own kernels, for copies and fills.
const RUNTIME_PREFIX: &str = "__amd_rocclr_";

struct Columns {
    name: usize,
    sizes: Vec<usize>,
    header: StringRecord,
}

pub fn is_trace(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
        || rocpd::is_database(path)
}

pub fn read(path: &Path) -> Result<Trace> {
    let read = || {
        let launches = match rocpd::is_database(path) {
            true => rocpd::read(path)?.into_iter().map(|it| (it.name, it.shape)).collect(),
            false => parse(&String::from_utf8_lossy(&file::read(path)?))?,
        };
        let trace = of(launches);
        ensure!(!trace.is_empty(), "it has no launch of a kernel");
        Ok(trace)
    };
    read().with_context(|| format!("cannot use {} as a kernel trace", path.display()))
}

pub fn of(launches: impl IntoIterator<Item = (String, Shape)>) -> Trace {
    let mut trace = Trace::new();
    for (name, shape) in launches.into_iter().filter(|it| !it.0.starts_with(RUNTIME_PREFIX)) {
        trace.entry(name).or_default().insert(shape);
    }
    trace
}

fn parse(text: &str) -> Result<BTreeSet<(String, Shape)>> {
    // A spreadsheet may have changed the separator.
    let Some((columns, mut rows)) = b",;\t".iter().find_map(|&comma| header(text, comma)) else {
        bail!(
            "no row names the columns Kernel_Name and Workgroup_Size_X, _Y and _Z, as from \
             `rocprofv3 --kernel-trace --output-format csv`, or KernelName and wgr, as from `rocprof`"
        );
    };
    let mut launches = BTreeSet::new();
    for row in rows.records() {
        let row = row?;
        // Traces that were joined repeat the header.
        if row.iter().all(str::is_empty) || row == columns.header {
            continue;
        }
        let line = row.position().map_or(0, |position| position.line());
        let (name, shape) = columns.launch(&row).with_context(|| format!("line {line}"))?;
        launches.insert((name.into(), shape));
    }
    Ok(launches)
}

/// Also gives the rows that follow.
fn header(text: &str, separator: u8) -> Option<(Columns, Reader<&[u8]>)> {
    let mut rows = (ReaderBuilder::new().delimiter(separator).trim(Trim::All))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let columns = rows.records().find_map(|row| Columns::named_by(row.ok()?))?;
    Some((columns, rows))
}

impl Columns {
    fn named_by(header: StringRecord) -> Option<Columns> {
        let letters = |text: &str| text.replace([' ', '_'], "").to_lowercase();
        let column = |title: &str| header.iter().position(|cell| letters(cell) == letters(title));
        let (name, sizes) = LAYOUTS.into_iter().find_map(|(name, sizes)| {
            Some((column(name)?, sizes.iter().map(|size| column(size)).collect::<Option<_>>()?))
        })?;
        Some(Columns { name, sizes, header })
    }

    fn launch<'row>(&self, row: &'row StringRecord) -> Result<(&'row str, Shape)> {
        // A comma outside quotes would put another number under the size's title.
        let filled = |row: &StringRecord| {
            row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
        };
        let (cells, titles) = (filled(row), filled(&self.header));
        ensure!(cells <= titles, "it has {cells} cells, but the header has {titles}");
        let cell = |column: usize| {
            let cell = row.get(column).filter(|cell| !cell.is_empty());
            cell.with_context(|| format!("it has no {}", &self.header[column]))
        };
        let size = |&column: &usize| {
            let (title, text) = (&self.header[column], cell(column)?);
            let size = text.strip_suffix(".0").unwrap_or(text).parse::<u32>().ok();
            size.with_context(|| format!("{title} is `{text}`, which is not a whole number"))
        };
        let sizes: Vec<u32> = self.sizes.iter().map(size).collect::<Result<_>>()?;
        Ok((cell(self.name)?, Shape::try_from(sizes).map_err(anyhow::Error::msg)?))
    }
}
