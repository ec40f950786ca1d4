//! The report as text for a terminal.

use comfy_table::{CellAlignment, Table, TableComponent, presets};

use crate::kernel::Kernel;
use crate::report::{Report, Unit};
use crate::text::{self, counted, printable, shortened};
use crate::verdict::Verdict;
use crate::view;

const NAME_WIDTH: usize = 40;
const MOST_CAUSES: usize = 4;

pub fn render(report: &Report) -> String {
    let mut parts = vec![format!("stock LLVM → wavelift ({})", printable(&view::settings(report)))];
    parts.push(kernels(report));
    let notes: Vec<_> =
        view::notes(report).iter().map(|n| format!("note: {}", printable(n))).collect();
    parts.push(notes.join("\n"));
    if report.summary.compared > 0 {
        parts.extend([totals(report), ranking(report)]);
    }
    parts.push(scratch(report));
    parts.push(conclusion(report));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

/// A table without borders, whose columns in `numeric` are set to the right.
pub fn layout(
    header: Vec<&str>,
    rows: Vec<Vec<String>>,
    numeric: std::ops::Range<usize>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '─');
    table
        .remove_style(TableComponent::LeftBorder)
        .remove_style(TableComponent::LeftHeaderIntersection);
    table.set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 1));
        if numeric.contains(&column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub fn name(text: &str) -> String {
    shortened(&printable(text), NAME_WIDTH)
}

fn kernels(report: &Report) -> String {
    let mut header = vec!["file, kernel"];
    header.extend(view::COLUMNS.map(|(title, _)| title));
    header.extend(["change", "group", "compile s"]);
    let mut rows = Vec::new();
    for unit in &report.units {
        let mut row = vec![name(&unit.name)];
        row.resize(header.len() - 1, String::new());
        row.push(view::compile_time(unit).to_string());
        rows.push(row);
        rows.extend(unit.kernels.iter().map(|kernel| {
            let mut row = vec![format!("  {}", name(&kernel.demangled))];
            row.extend(view::figures(kernel).map(|change| change.to_string()));
            row.push(kernel.time_ratio.map(text::change).unwrap_or_default());
            row.push(view::group_size(kernel));
            row
        }));
    }
    layout(header, rows, 1..usize::MAX)
}

fn totals(report: &Report) -> String {
    let rows =
        view::totals(report).map(|(label, total)| vec![label.into(), total.before, total.after]);
    layout(vec!["total", "stock", "wavelift"], rows.to_vec(), 1..3)
}

fn ranking(report: &Report) -> String {
    let row = |(unit, kernel): (&Unit, &Kernel)| {
        let verdict = match kernel.verdict {
            Verdict::Hurt => format!("hurt: {}", view::reasons(kernel)),
            Verdict::Helped => "helped".to_owned(),
            Verdict::FreedButSlower => "freed, but slower".to_owned(),
            Verdict::NotJudged => "not judged: it calls code that was not measured".to_owned(),
            Verdict::Unchanged if kernel.scenarios_disagree => "unchanged".to_owned(),
            Verdict::Unchanged | Verdict::NotCompared => return None,
        };
        let verdict =
            view::doubt(kernel).map_or(verdict.clone(), |doubt| format!("{verdict}; {doubt}"));
        Some(vec![
            name(&kernel.demangled),
            name(&unit.name),
            text::change(kernel.time_ratio?),
            verdict,
        ])
    };
    let rows: Vec<_> = report.worst_first().into_iter().filter_map(row).collect();
    match rows.is_empty() {
        true => String::new(),
        false => layout(vec!["worst first", "file", "est. time", "verdict"], rows, 2..3),
    }
}

fn scratch(report: &Report) -> String {
    let mut lines = Vec::new();
    for unit in &report.units {
        for kernel in unit.kernels.iter().filter(|kernel| !kernel.scratch_causes.is_empty()) {
            let causes = &kernel.scratch_causes;
            lines.push(format!(
                "{} in {} keeps scratch:",
                name(&kernel.demangled),
                name(&unit.name)
            ));
            lines.extend(causes.iter().take(MOST_CAUSES).map(|c| format!("  {}", printable(c))));
            if causes.len() > MOST_CAUSES {
                lines.push(format!(
                    "  and {} more, in --html and --json",
                    causes.len() - MOST_CAUSES
                ));
            }
        }
    }
    lines.join("\n")
}

fn conclusion(report: &Report) -> String {
    let summary = &report.summary;
    let rare = [(summary.freed_but_slower, "freed but slower"), (summary.not_judged, "not judged")];
    let rare = rare.iter().filter(|(count, _)| *count > 0);
    let rare: String = rare.map(|(count, verdict)| format!(", {count} {verdict}")).collect();
    let mut lines = vec![format!(
        "{} compared: {} helped, {} hurt, {} unchanged{rare}; {} freed of scratch.",
        counted(summary.compared, "kernel"),
        summary.helped,
        summary.hurt,
        summary.unchanged,
        summary.freed_of_scratch
    )];
    if let Some(ratio) = summary.time_ratio {
        lines.push(format!("Modelled time is {ratio:.3} of stock's (geometric mean)."));
        lines.extend(view::assumed_sizes(report).map(String::from));
        lines.push(view::CAVEAT.to_owned());
    }
    if summary.stock_crashes > 0 {
        lines.push(format!("Stock LLVM crashed on {}.", counted(summary.stock_crashes, "file")));
    }
    let links = report.units.iter().filter(|unit| unit.failed_to_link()).count();
    if summary.failed_files > links {
        lines.push(format!("{} did not compile.", counted(summary.failed_files - links, "file")));
    }
    if links > 0 {
        lines.push(format!("{} did not link.", counted(links, "program")));
    }
    lines.join("\n")
}
