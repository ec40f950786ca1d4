//! The report as one HTML page that loads nothing and runs no script.

use anyhow::Result;
use minijinja::{Environment, Value, context, escape_formatter};

use crate::kernel::Kernel;
use crate::report::{Report, Unit};
use crate::verdict::Verdict;
use crate::{text, view};

pub fn render(report: &Report) -> Result<String> {
    let ranked = report.worst_first();
    // The axis is logarithmic, so that half and twice are equally far, and ends at a power of two.
    let doublings = ranked.iter().filter_map(|(_, kernel)| kernel.time_ratio).map(f64::log2);
    let (low, high) = doublings.fold((-1.0, 1.0), |(low, high), at| (at.min(low), at.max(high)));
    let axis = Axis { low: low.floor(), high: high.ceil() };
    let kernels =
        ranked.iter().enumerate().map(|(id, (unit, kernel))| row(id, unit, kernel, &axis));

    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    // A browser acts on controls too: one in a name can reverse the rest of its line.
    environment.set_formatter(|out, state, value| match value.as_str() {
        Some(raw) if !value.is_safe() => {
            escape_formatter(out, state, &text::printable_lines(raw).into())
        }
        _ => escape_formatter(out, state, value),
    });
    // The extension makes the template escape every value.
    environment.add_template("report.html", include_str!("report.html"))?;
    Ok(environment.get_template("report.html")?.render(context! {
        settings => view::settings(report),
        caveat => view::CAVEAT,
        assumed_sizes => view::assumed_sizes(report),
        summary => report.summary,
        tolerance => report.tolerance_percent,
        time_change => report.summary.time_ratio.map(text::change),
        totals => view::totals(report),
        columns => view::COLUMNS.map(|(title, _)| title),
        kernels => kernels.collect::<Vec<_>>(),
        ticks => axis.ticks(),
        notes => view::notes(report),
        problems => report.units.iter().flat_map(Unit::problems).collect::<Vec<_>>(),
    })?)
}

/// The chart's range, in doublings of the modelled time.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    /// As a percentage of the chart's width.
    fn position(&self, doublings: f64) -> f64 {
        ((doublings - self.low) / (self.high - self.low) * 1e4).round() / 100.0
    }

    fn ticks(&self) -> Vec<Value> {
        let step = ((self.high - self.low) / 8.0).ceil() as i32;
        let ticks = (self.low as i32..=self.high as i32).filter(|at| at % step == 0).map(|at| {
            let factor = 2f64.powi(at.abs());
            let label = match at {
                ..0 => format!("÷{factor}"),
                0 => "stock".to_owned(),
                _ => format!("×{factor}"),
            };
            context! { label, left => self.position(at.into()), zero => at == 0 }
        });
        ticks.collect()
    }
}

fn row(id: usize, unit: &Unit, kernel: &Kernel, axis: &Axis) -> Value {
    let charted =
        matches!(kernel.verdict, Verdict::Hurt | Verdict::FreedButSlower | Verdict::Helped);
    let bar = kernel.time_ratio.filter(|_| charted).map(|ratio| {
        let (start, end) = (axis.position(0.0), axis.position(ratio.log2()));
        context! { left => start.min(end), width => format!("{:.2}", (end - start).abs()) }
    });
    let remarks = kernel.remarks.iter().map(|remark| {
        let callee = (remark.function != kernel.name).then(|| text::demangled(&remark.function));
        context! { callee, ..Value::from_serialize(remark) }
    });
    // The remarks are shown anyway.
    let is_new = |cause: &&String| kernel.remarks.iter().all(|r| !cause.ends_with(&r.message));
    context! {
        causes => kernel.scratch_causes.iter().filter(is_new).collect::<Vec<_>>(),
        id,
        bar,
        name => text::printable(&kernel.demangled),
        file => text::printable(&unit.name),
        verdict => kernel.verdict,
        group_size => view::group_size(kernel),
        doubt => view::doubt(kernel),
        reasons => view::reasons(kernel),
        change => kernel.time_ratio.map(text::change),
        figures => view::figures(kernel),
        compile_time => view::compile_time(unit),
        remarks => remarks.collect::<Vec<_>>(),
    }
}
