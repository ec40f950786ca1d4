//! Has the plugin try every recipe of each function, and puts recipes into a file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wavelift_model::launches::{Candidate, Candidates, File, Recipe, plain_name, without_suffix};

use crate::inputs::bare_processor;
use crate::options::Options;
use crate::source::Inputs;
use crate::verdict::Verdict;
use crate::{compare, launches, output, text, view};

/// By symbol.
pub type Choices = BTreeMap<String, Choice>;

pub struct Choice {
    pub is_kernel: bool,
    /// From better to worse. Stock LLVM's is among them.
    pub ranked: Vec<Candidate>,
}

impl Choice {
    pub fn chosen(&self) -> &Candidate {
        &self.ranked[0]
    }

    pub fn stock(&self) -> &Recipe {
        self.ranked.iter().map(|it| &it.recipe).find(|it| it.is_stock()).expect("the empty recipe")
    }
}

/// As in "bound; 2 waves; lds, registers".
pub fn describe(recipe: &Recipe) -> String {
    let edits = recipe.edits.iter().filter_map(|edit| json!(edit).as_str().map(String::from));
    let mut homes = recipe.homes.clone();
    homes.dedup();
    let parts = [
        recipe.bound.then(|| "bound".into()),
        recipe.waves.map(|waves| text::counted(waves as usize, "wave")),
        (!homes.is_empty()).then(|| homes.join(", ")),
        (!recipe.withhold.is_empty() && homes.is_empty()).then(|| "withhold".into()),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().chain(edits).collect();
    if parts.is_empty() { "stock".into() } else { parts.join("; ") }
}

/// `None` if a source does not compile, which is then reported.
pub fn by_model(options: &Options, inputs: &Inputs, file: &File) -> Result<Option<Choices>> {
    let sizes = tempfile::Builder::new().prefix("wavelift-").tempfile()?;
    std::fs::write(&sizes, launches::text(file))?;
    let launches = Some(sizes.path().into());
    let options = Options {
        launches,
        lists_recipes: true,
        no_remarks: false,
        keep: None,
        reuse_stock: false,
        counts: None,
        ..options.clone()
    };
    let report = compare::run(&options, inputs)?;
    if report.summary.failed_files > 0 {
        report.units.iter().flat_map(|unit| unit.problems()).for_each(|it| output::say(&it));
        return Ok(None);
    }
    let mut choices = Choices::new();
    // A link's listing follows that of the compile, and replaces it.
    for remark in report.units.iter().flat_map(|unit| &unit.wavelift.remarks) {
        if let Some(listing) = remark.field("Candidates") {
            let Candidates { is_kernel, ranked } =
                serde_json::from_str(listing).context("cannot read the plugin's recipes")?;
            choices.insert(without_suffix(&remark.function).into(), Choice { is_kernel, ranked });
        }
    }
    // A recipe would hold such a kernel to stock's code, only because no gain could be seen.
    let unjudged = report
        .units
        .iter()
        .flat_map(|unit| &unit.kernels)
        .filter(|it| it.verdict == Verdict::NotJudged);
    if let count @ 1.. = unjudged.filter_map(|it| choices.remove(without_suffix(&it.name))).count()
    {
        output::say(&format!(
            "note: no recipe is written for {} that cannot be judged",
            text::counted(count, "kernel")
        ));
        view::notes(&report).iter().for_each(|note| output::say(&format!("note: {note}")));
    }
    Ok(Some(choices))
}

/// The recipes for other processors stay, and so do those of functions that the inputs lack.
pub fn with_recipes<'a>(
    file: &File,
    choices: &'a Choices,
    mcpu: &str,
    pick: impl Fn(&str, &'a Choice) -> &'a Recipe,
) -> Result<File> {
    let mut file = file.clone();
    let keys: BTreeMap<String, String> =
        file.kernels.keys().map(|key| (plain_name(key), key.clone())).collect();
    for (symbol, choice) in choices {
        let signature = text::full_signature(symbol);
        let key = [symbol, &signature].into_iter().find_map(|name| keys.get(&plain_name(name)));
        let entry = file.kernels.entry(key.unwrap_or(symbol).clone()).or_default();
        entry.name =
            entry.name.take().or(Some(signature).filter(|it| key.is_none() && it != symbol));
        entry.recipe.insert(bare_processor(mcpu).into(), pick(symbol, choice).clone());
    }
    let own = file.kernels.iter().find(|(_, entry)| entry.others.contains_key("recipe"));
    ensure!(
        own.is_none() || file.version() == 1,
        "{} has a field \"recipe\" of your own, and tune needs that name; rename the field",
        own.map_or("", |(key, _)| key)
    );
    Ok(file)
}
