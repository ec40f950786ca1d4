//! The cells and sentences that the table and the page share.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::build::Build;
use crate::code_object::Figures;
use crate::kernel::Kernel;
use crate::process::Status;
use crate::report::{Report, Totals, Unit};
use crate::sizes::SizeSource;
use crate::text;

pub const CAVEAT: &str =
    "Time is modelled from the machine code, and was not measured; the other figures are exact.";

/// A value with stock LLVM and with the plugin.
#[derive(Serialize)]
pub struct Change {
    pub before: String,
    pub after: String,
}

impl std::fmt::Display for Change {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.before == self.after {
            true => formatter.write_str(&self.after),
            false => write!(formatter, "{} → {}", self.before, self.after),
        }
    }
}

type Column<T> = (&'static str, fn(&T) -> String);

pub const COLUMNS: [Column<Figures>; 9] = [
    ("scratch", |f| format!("{}{}", f.scratch, if f.dynamic_stack { "+" } else { "" })),
    ("VGPRs", |f| f.vgprs.to_string()),
    ("AGPRs", |f| f.agprs.to_string()),
    ("SGPRs", |f| f.sgprs.to_string()),
    ("spills V/S", |f| format!("{}/{}", f.vgpr_spills, f.sgpr_spills)),
    ("LDS", |f| f.lds.to_string()),
    ("occupancy", |f| ((f.launch_occupancy * 100.0).round() / 100.0).to_string()),
    ("code", |f| f.code_size.to_string()),
    ("est. cycles", |f| text::cycles(f.estimated_cycles)),
];

const TOTALS: [Column<Totals>; 7] = [
    ("kernels with scratch", |t| t.kernels_with_scratch.to_string()),
    ("scratch, bytes a lane", |t| t.scratch.to_string()),
    ("VGPR spills", |t| t.vgpr_spills.to_string()),
    ("SGPR spills", |t| t.sgpr_spills.to_string()),
    ("LDS, bytes", |t| t.lds.to_string()),
    ("code, bytes", |t| t.code_size.to_string()),
    ("compile time, CPU seconds", |t| format!("{:.2}", t.cpu_seconds)),
];

pub fn figures(kernel: &Kernel) -> [Change; COLUMNS.len()] {
    COLUMNS.map(|(_, show)| {
        let [before, after] =
            [kernel.stock, kernel.wavelift].map(|f| f.as_ref().map_or("–".into(), show));
        Change { before, after }
    })
}

pub fn totals(report: &Report) -> [(&'static str, Change); TOTALS.len()] {
    let (stock, wavelift) = (&report.summary.stock, &report.summary.wavelift);
    TOTALS.map(|(label, show)| (label, Change { before: show(stock), after: show(wavelift) }))
}

pub fn compile_time(unit: &Unit) -> Change {
    let show = |build: &Build| match build.outcome.status {
        Status::Ok => format!("{:.2}", build.outcome.cpu_seconds),
        Status::Error => "error".into(),
        Status::Crash => "crash".into(),
        Status::Timeout => "timeout".into(),
    };
    Change { before: show(&unit.stock), after: show(&unit.wavelift) }
}

/// With a star if it is only the worst of many.
pub fn group_size(kernel: &Kernel) -> String {
    let mark = if kernel.group_size_source == SizeSource::Worst { "*" } else { "" };
    format!("{}{mark}", kernel.group_size)
}

/// What the sizes mean, if the kernels do not all state their own.
pub fn assumed_sizes(report: &Report) -> Option<&'static str> {
    let has = |source| {
        report.units.iter().flat_map(|unit| &unit.kernels).any(|k| k.group_size_source == source)
    };
    match (has(SizeSource::Worst), has(SizeSource::Bound)) {
        (true, _) => Some(
            "Occupancy and time assume the group size shown. * marks a kernel without launch bounds, \
             at its worst size from 64 to 1024; --group-size changes only the size of this estimate.",
        ),
        (false, true) => Some(
            "Occupancy and time assume that a kernel is launched at its bound; name another size with --group-size.",
        ),
        (false, false) => None,
    }
}

/// The other scenario's change, if it points another way.
pub fn doubt(kernel: &Kernel) -> Option<String> {
    let ratio = kernel.time_ratio_if_scratch_hits.filter(|_| kernel.scenarios_disagree)?;
    Some(format!("the scenarios disagree: {} if scratch always hits L1", text::change(ratio)))
}

pub fn reasons(kernel: &Kernel) -> String {
    kernel.regressions.iter().map(|kind| kind.describe()).collect::<Vec<_>>().join(", ")
}

pub fn settings(report: &Report) -> String {
    let goal = report.goal.name();
    let trial = if report.trial_codegen { ", trial code generation" } else { "" };
    format!("{}, goal {goal}{trial}, clang {}", report.mcpu, report.clang_version)
}

/// Each note once, with the files that it is about.
pub fn notes(report: &Report) -> Vec<String> {
    let mut files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for unit in &report.units {
        unit.notes.iter().for_each(|note| files.entry(note).or_default().push(&unit.name));
    }
    let sentence = |(note, files): (&str, Vec<&str>)| match files.len() {
        1 => format!("{}: {note}", files[0]),
        count => format!("{} and {} more: {note}", files[0], count - 1),
    };
    files.into_iter().map(sentence).collect()
}
