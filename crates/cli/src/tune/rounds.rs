//! Times recipes in the user's program. All kernels vary at once, so a few builds cover them all.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use wavelift_model::launches::{File, Recipe, plain_name};

use super::experiment::Experiment;
use super::profiler::{Attempt, Profiler};
use super::search::{self, Choice, Choices};
use super::timing::{Run, Sample, Workload};
use crate::{output, text};

/// So many recipes are timed for a kernel that has at least this share of the time. The others take
/// part in the same rounds, but cause none past the first.
const MOST_RECIPES: usize = 3;
const LEAST_SHARE: f64 = 0.02;

/// For some kernels, by symbol, the place of a recipe in its ranking. The rest have stock's.
type Round<'a> = [(&'a String, usize)];

pub struct Timings {
    /// Stock's nanoseconds in all the program's kernels.
    pub total: f64,
    pub kernels: BTreeMap<String, Timed>,
}

pub struct Timed {
    pub stock: Sample,
    pub recipes: Vec<(Recipe, Sample)>,
}

pub struct Rounds<'a> {
    pub profiler: &'a Profiler<'a>,
    pub experiment: &'a Experiment,
    pub mcpu: &'a str,
}

impl Timed {
    pub fn of(&self, recipe: &Recipe) -> Option<&Sample> {
        let timed =
            self.recipes.iter().find(|(timed, _)| timed == recipe).map(|(_, sample)| sample);
        if recipe.is_stock() { Some(&self.stock) } else { timed }
    }
}

impl Rounds<'_> {
    /// With stock's recipe for each kernel.
    pub fn first(&self, file: &File, choices: &Choices) -> Result<Vec<Run>> {
        let runs = self.run(file, choices, &[])?;
        let runs = runs.map_err(|failure| anyhow!("with stock LLVM's code, {failure}"))?;
        ensure!(
            Workload::of(&runs).kernels().next().is_some(),
            "the profiler saw no kernel in each run of --run"
        );
        Ok(runs)
    }

    /// Ranks each timed kernel's recipes anew.
    pub fn choose(
        &self,
        file: &File,
        choices: &mut Choices,
        mut stock: Vec<Run>,
    ) -> Result<Timings> {
        let workload = Workload::of(&stock);
        let mean = |name: &String| workload.sample(name, &stock).map_or(0.0, |it| it.mean());
        let total: f64 = workload.kernels().map(mean).sum();
        let profiled = |symbol: &str| {
            let names = [plain_name(symbol), plain_name(&text::full_signature(symbol))];
            workload.kernels().find(|name| names.contains(name))
        };
        let timed: Vec<_> = choices
            .iter()
            .filter_map(|(symbol, it)| Some((symbol, profiled(symbol)?, places(it))))
            .collect();
        let matters = timed.iter().filter(|(_, name, _)| mean(name) >= LEAST_SHARE * total);
        let count =
            matters.map(|(.., places)| places.len()).max().unwrap_or(0).clamp(1, MOST_RECIPES);

        let mut samples = BTreeMap::<String, Vec<(Recipe, Sample)>>::new();
        for number in 0..count {
            let round = timed
                .iter()
                .filter_map(|(symbol, _, places)| Some((*symbol, *places.get(number)?)));
            let mut pending = vec![round.collect::<Vec<_>>()];
            while let Some(round) = pending.pop().filter(|round| !round.is_empty()) {
                output::say(&format!(
                    "round {} of {count}: timing {}",
                    number + 1,
                    text::counted(round.len(), "recipe")
                ));
                match (self.run_whole(file, choices, &round, &workload)?, &round[..]) {
                    (Ok(runs), _) => {
                        for &(symbol, place) in &round {
                            let sample =
                                profiled(symbol).and_then(|name| workload.sample(name, &runs));
                            let recipe = choices[symbol].ranked[place].recipe.clone();
                            samples
                                .entry(symbol.clone())
                                .or_default()
                                .extend(sample.map(|it| (recipe, it)));
                        }
                    }
                    (Err(failure), &[(symbol, place)]) => output::say(&format!(
                        "dropped the recipe '{}' of {}, as {failure}",
                        search::describe(&choices[symbol].ranked[place].recipe),
                        text::demangled(symbol)
                    )),
                    // One failure can hide every later dispatch, so only halving finds its cause.
                    (Err(_), _) => {
                        pending.extend(round.rchunks(round.len().div_ceil(2)).map(<[_]>::to_vec))
                    }
                }
            }
        }
        // Stock is timed before and after the others, so that a drift of the machine counts as noise.
        let last = self.run_whole(file, choices, &[], &workload)?;
        stock.extend(last.map_err(|failure| anyhow!("with stock LLVM's code, {failure}"))?);

        let result = |(symbol, name, _): &(&String, &String, _)| {
            let recipes = samples.remove(symbol.as_str()).unwrap_or_default();
            Some(((*symbol).clone(), Timed { stock: workload.sample(name, &stock)?, recipes }))
        };
        let kernels: BTreeMap<_, _> = timed.iter().filter_map(result).collect();
        let total = workload
            .kernels()
            .filter_map(|name| workload.sample(name, &stock))
            .map(|it| it.mean())
            .sum();
        for (symbol, timed) in &kernels {
            rank(choices.get_mut(symbol).expect("a timed choice"), timed);
        }
        Ok(Timings { total, kernels })
    }

    fn run_whole(
        &self,
        file: &File,
        choices: &Choices,
        round: &Round,
        workload: &Workload,
    ) -> Attempt<Vec<Run>> {
        Ok(self.run(file, choices, round)?.and_then(|runs| match workload.missing(&runs) {
            Some(kernel) => Err(format!("a run lacks a dispatch of {}", text::demangled(kernel))),
            None => Ok(runs),
        }))
    }

    /// A callee's recipe is the model's in every round, as several kernels may share it.
    fn run(&self, file: &File, choices: &Choices, round: &Round) -> Attempt<Vec<Run>> {
        let experiment =
            search::with_recipes(file, choices, self.mcpu, |symbol, choice| {
                match round.iter().find(|(varied, _)| *varied == symbol) {
                    Some(&(_, place)) => &choice.ranked[place].recipe,
                    None if choice.is_kernel => choice.stock(),
                    None => &choice.chosen().recipe,
                }
            })?;
        self.experiment.put(&experiment)?;
        self.profiler.build_and_run()
    }
}

/// Of the recipes to time, the model's best of each kind first. Plans that only divide the same
/// homes in another way are alike, and so is the model's error for them.
fn places(choice: &Choice) -> Vec<usize> {
    let kind = |at: usize| {
        let recipe = &choice.ranked[at].recipe;
        (
            recipe.homes.iter().any(|home| home.contains("lds")),
            recipe.homes.is_empty().then_some(recipe.waves),
            &recipe.edits,
        )
    };
    let all = || (0..choice.ranked.len()).filter(|&at| !choice.ranked[at].recipe.is_stock());
    let mut places: Vec<usize> = all().collect();
    places.sort_by_key(|&at| {
        all().take_while(|&it| it < at).filter(|&it| kind(it) == kind(at)).count()
    });
    places
}

/// The clear winners by their time, then stock's, then the rest that were timed.
fn rank(choice: &mut Choice, timed: &Timed) {
    let key = |recipe: &Recipe| match timed.of(recipe) {
        Some(sample) if sample.beats(&timed.stock) => (0, sample.mean()),
        Some(sample) => (1 + u8::from(!recipe.is_stock()), sample.mean()),
        None => (3, 0.0),
    };
    choice
        .ranked
        .sort_by(|a, b| key(&a.recipe).partial_cmp(&key(&b.recipe)).expect("finite times"));
}
