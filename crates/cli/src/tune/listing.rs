//! What was chosen, as text for a terminal and as JSON.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use wavelift_model::launches::Candidate;

use super::rounds::{Timed, Timings};
use super::search::{Choice, Choices, describe};
use crate::report::Report;
use crate::table::{layout, name};
use crate::text::{self, counted};

/// For a recipe that does no harm, and has lost to one that serves the goal or a pin better.
const OTHER_AIM: &str = "more scratch, or a tie";

fn measured(timed: Option<&Timed>, candidate: &Candidate) -> Option<f64> {
    Some(timed?.of(&candidate.recipe)?.mean() / timed?.stock.mean())
}

/// Why the runner-up was not taken, if it looks faster.
fn refusal<'a>(choice: &'a Choice, timed: Option<&Timed>) -> Option<&'a str> {
    let (chosen, next) = (choice.chosen(), choice.ranked.get(1)?);
    let looks_faster = next.time_ratio < chosen.time_ratio;
    match (timed, measured(timed, next)) {
        (None, _) => looks_faster.then(|| next.refusal.as_deref().unwrap_or(OTHER_AIM)),
        (Some(_), None) => looks_faster.then_some("not measured"),
        (Some(_), Some(time)) => {
            (time < measured(timed, chosen).unwrap_or(1.0)).then_some("a gain within the noise")
        }
    }
}

/// The kernels' time with the chosen recipes, over stock's: as measured, and as the model has it.
fn whole_run(choices: &Choices, timings: &Timings) -> [f64; 2] {
    let mut ratios = [1.0; 2];
    for (symbol, timed) in &timings.kernels {
        let (chosen, share) = (choices[symbol].chosen(), timed.stock.mean() / timings.total);
        ratios[0] -= share * (1.0 - measured(Some(timed), chosen).unwrap_or(1.0));
        ratios[1] -= share * (1.0 - chosen.time_ratio);
    }
    ratios
}

pub fn table(choices: &Choices, timings: Option<&Timings>, report: &Report, path: &Path) -> String {
    let times = ["modelled", "measured"].into_iter().take(1 + usize::from(timings.is_some()));
    let mut header = vec!["function"];
    header.extend(timings.map(|_| "share"));
    header.extend(["chosen"].into_iter().chain(times.clone()).chain(["runner-up"]).chain(times));
    let timed = |symbol: &String| timings.and_then(|all| all.kernels.get(symbol));
    let has_refusals = choices.iter().any(|(symbol, it)| refusal(it, timed(symbol)).is_some());
    header.extend(has_refusals.then_some("refused for"));
    let row = |(symbol, choice): (&String, &Choice)| {
        let timed = timed(symbol);
        let mut cells = vec![name(&text::demangled(symbol))];
        let share =
            |all: &Timings| timed.map(|it| format!("{:.0}%", 100.0 * it.stock.mean() / all.total));
        cells.extend(timings.map(|all| share(all).unwrap_or_default()));
        for candidate in choice.ranked.iter().take(2) {
            cells.extend([name(&describe(&candidate.recipe)), text::change(candidate.time_ratio)]);
            cells.extend(
                timings.map(|_| measured(timed, candidate).map(text::change).unwrap_or_default()),
            );
        }
        cells.extend(refusal(choice, timed).map(String::from));
        cells
    };
    let mut lines = Vec::new();
    if !choices.is_empty() {
        lines.push(layout(header, choices.iter().map(row).collect(), 0..0) + "\n");
    }
    let as_stock = match choices.values().filter(|choice| choice.chosen().recipe.is_stock()).count()
    {
        0 => String::new(),
        count => format!("; with {count}, stock LLVM's code stays"),
    };
    lines.push(format!(
        "{} has {} for {}{as_stock}.",
        text::printable(&path.display().to_string()),
        counted(choices.len(), "recipe"),
        report.mcpu,
    ));
    lines.push(match timings.map(|timings| whole_run(choices, timings).map(text::change)) {
        Some([measured, modelled]) => {
            format!("Time in all kernels of the run: {measured} measured, {modelled} modelled.")
        }
        None => "Times are modelled. To measure them on your GPU, add --build and --run.".into(),
    });
    lines.join("\n") + "\n"
}

pub fn json(choices: &Choices, timings: Option<&Timings>) -> Result<String> {
    let function = |(symbol, choice): (&String, &Choice)| {
        let timed = timings.and_then(|all| all.kernels.get(symbol));
        let candidate = |it: &Candidate| json!({"recipe": it.recipe, "time_ratio": it.time_ratio, "measured_ratio": measured(timed, it), "refusal": it.refusal});
        let share = timed.zip(timings).map(|(timed, all)| timed.stock.mean() / all.total);
        json!({"name": symbol, "share": share, "ranked": choice.ranked.iter().map(candidate).collect::<Vec<_>>()})
    };
    let whole = timings.map(|timings| whole_run(choices, timings));
    let all = json!({
        "functions": choices.iter().map(function).collect::<Vec<_>>(),
        "measured_ratio": whole.map(|it| it[0]),
        "time_ratio": whole.map(|it| it[1]),
    });
    Ok(serde_json::to_string_pretty(&all)? + "\n")
}
