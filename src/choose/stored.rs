//! Recipes in the launches file: lists them for `wavelift tune`, and replays them without a trial.
//!
//! A stored recipe only names what to ask the planner for, and each plan passes the checker. So one
//! that is stale or badly edited can cost speed, but cannot make wrong code.

use super::edits::bound;
use super::plans;
use super::recipe::{Homes, Planned, Recipe};
use super::trials::{Trials, Tried};
use crate::config;
use crate::llvm::{Function, Opcode, PassContext, Remark, RemarkKind, options};
use crate::promote::analysis::CallGraph;
use crate::promote::prepare::Preparations;
use crate::promote::remarks::Reporter;
use anyhow::Result;
use std::collections::BTreeMap;
use std::rc::Rc;
use wavelift_model::launches::{self as file, Candidate, Candidates, Edit};
use wavelift_model::{Comparison, Goal, Regression, Waves};
use wavelift_plan::{Form, Home, Object, ObjectPlan, Pin, Plan, Problem};

/// Holds the function's hash from the start of the pipeline to the late point.
const CODE: &str = "wavelift-code";

/// Holds it from then on, for a link that optimises the function again. The link's hash is that of
/// the compile, a `+`, and its own. So each step can tell the other's recipe from a stale one.
const EARLIER_CODE: &str = "wavelift-earlier-code";

/// The home of registers that are indexed indirectly.
const INDEXED: &str = "vectors";

/// Before the optimiser, whose work depends on the recipe.
pub fn note_code(context: &PassContext) {
    // Promotion reports a file that cannot be read.
    if options::LIST_RECIPES.is_on() || config::recipe(context).is_ok_and(|it| it.is_some()) {
        let function = context.function();
        let steps: Vec<_> =
            function.attribute(EARLIER_CODE).into_iter().chain([hash(function)]).collect();
        function.set_attribute(CODE, &steps.join("+"));
    }
}

pub fn forget_code(function: Function) {
    if let Some(code) = function.attribute(CODE) {
        function.set_attribute(EARLIER_CODE, &code);
    }
    function.remove_attribute(CODE);
}

fn is_for_other_step(stored: &str, code: &str) -> bool {
    let follows =
        |later: &str, earlier| later.strip_prefix(earlier).is_some_and(|it| it.starts_with('+'));
    follows(stored, code) || follows(code, stored)
}

/// FNV-1a, which unlike a library's hash is sure to stay the same from release to release.
fn hash(function: Function) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |bytes: &[u8]| {
        bytes
            .iter()
            .for_each(|&byte| hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    };
    let functions = [function].into_iter().chain(CallGraph::of(function).callees);
    for instruction in functions.flat_map(Function::instructions) {
        add(instruction.opcode_name().as_bytes());
        add(instruction.intrinsic().unwrap_or_default().as_bytes());
        let is_alloca = instruction.opcode() == Opcode::Alloca;
        let size = is_alloca.then(|| instruction.static_alloca_size()).flatten();
        let numbers = instruction.operands().filter_map(|operand| operand.as_unsigned());
        numbers.chain(size).for_each(|number| add(&number.to_le_bytes()));
    }
    format!("{hash:016x}")
}

/// The file's recipe, if it was made for this code.
pub fn current(context: &PassContext) -> Result<Option<file::Recipe>> {
    let code = context.function().attribute(CODE).filter(|_| !options::LIST_RECIPES.is_on());
    Ok(config::recipe(context)?.filter(|recipe| Some(&recipe.code) == code.as_ref()))
}

/// `None` if this step has no recipe, or if it is stale, which a remark then says.
pub fn replay(trials: &mut Trials) -> Result<Option<Recipe>> {
    let code = trials.context.function().attribute(CODE).filter(|_| !options::LIST_RECIPES.is_on());
    let Some(code) = code else { return Ok(None) };
    if config::recipe(trials.context)?.is_some_and(|it| is_for_other_step(&it.code, &code)) {
        return Ok(None);
    }
    let replayed = match current(trials.context)? {
        Some(stored) => restore(trials, &stored)?,
        None => Err("its code has changed"),
    };
    let reporter = Reporter::new(trials.context, &trials.config);
    let remark = |why| {
        (Remark::new(RemarkKind::Missed, "StaleRecipe", None).text("the recipe for '"))
            .field("Kernel", reporter.function_name())
            .text("' is stale, and is not used: ")
            .field("Reason", why)
            .text("; ")
            .field("Help", "run 'wavelift tune' again")
    };
    Ok(replayed.inspect_err(|&why| reporter.emit(remark(why))).ok())
}

/// The edits that are only on or off, by their names in the file.
fn switches(recipe: &mut Recipe) -> Vec<(Edit, &mut bool)> {
    let Preparations { splits_fields, makes_variants, inlines, guards_stacks, packs_flags } =
        &mut recipe.preparations;
    vec![
        (Edit::SplitFields, splits_fields),
        (Edit::Variants, makes_variants),
        (Edit::Inline, inlines),
        (Edit::GuardStacks, guards_stacks),
        (Edit::PackFlags, packs_flags),
        (Edit::VectorObjects, &mut recipe.vectors_as_objects),
        (Edit::VectorSelects, &mut recipe.selects_for_vectors),
        (Edit::PhiSelects, &mut recipe.selects_for_phis),
        (Edit::FoldPermutes, &mut recipe.folds_permutes),
    ]
}

fn restore(trials: &mut Trials, stored: &file::Recipe) -> Result<Result<Recipe, &'static str>> {
    let has = |edit| stored.edits.contains(&edit);
    let mut recipe = Recipe {
        bound: bound::on_offer(trials).filter(|_| stored.bound),
        least_waves: stored.waves.map(Waves),
        frameless: has(Edit::InlineFrames).then(|| stored.keep_calls.clone()),
        ..Recipe::STOCK
    };
    switches(&mut recipe).into_iter().for_each(|(edit, is_made)| *is_made = has(edit));
    let slots = trials.config.launch.target.processor.most_waves();
    let is_possible = |waves: Waves| (Waves(1)..=slots).contains(&waves);
    if stored.bound && recipe.bound.is_none() {
        return Ok(Err(
            "it has a bound, but the kernel has no listed sizes, or a bound of its own",
        ));
    }
    if recipe
        .least_waves
        .is_some_and(|it| !is_possible(it) || config::asks_for_waves(trials.context.function()))
    {
        return Ok(Err("the processor or the source rules out its 'waves'"));
    }
    if stored.homes.is_empty() && recipe.preparations == Preparations::PLAIN {
        return Ok(Ok(recipe));
    }
    let planned = plans::problem(trials, &recipe)?.and_then(|it| with_homes(it.0, &stored.homes));
    Ok(planned
        .map(|planned| Recipe { homes: Homes::Planned(Rc::new(planned)), ..recipe })
        .ok_or("no plan gives its objects those homes, as they may not fit"))
}

/// One that the planner offers, or else one that it makes when those homes are pinned.
fn with_homes(problem: Rc<Problem>, homes: &[String]) -> Option<Planned> {
    let all = |problem: &Rc<Problem>| {
        let (offers, as_stock) = plans::offers(problem);
        offers.into_iter().chain([as_stock])
    };
    if let Some(offered) = all(&problem).find(|it| describe(&problem, &it.plan) == homes) {
        return Some(offered);
    }
    let mut pinned = Problem { goal: Goal::NoScratch, ..Problem::clone(&problem) };
    for (object, home) in pinned.objects.iter_mut().zip(homes) {
        let asked = [Pin::Registers, Pin::Lds].into_iter().find(|pin| pin.name() == home);
        object.pin = object.pin.or(asked);
    }
    let plan = all(&Rc::new(pinned)).find_map(|Planned { mut plan, .. }| {
        let objects = plan.objects.iter_mut().zip(homes).filter(|(_, home)| *home == "scratch");
        objects.for_each(|(object, _)| object.leave_in_scratch());
        let found =
            describe(&problem, &plan).into_iter().map(|it| it.replace(INDEXED, "registers"));
        (found.eq(homes.iter().cloned()) && wavelift_plan::check(&problem, &plan).is_ok())
            .then_some(plan)
    })?;
    Some(Planned { problem, plan })
}

/// For each object, its home, or the bytes in each of several, as in `lds 64 + registers 32`.
fn describe(problem: &Problem, plan: &Plan) -> Vec<String> {
    let one = |(object, plan): (&Object, &ObjectPlan)| {
        let mut shares = BTreeMap::<&str, u32>::new();
        for (partition, home) in object.partitions.iter().zip(plan.homes()) {
            let mut add = |name, slots: u32| {
                *shares.entry(name).or_default() += partition.slot_bytes.0 * slots
            };
            match home {
                Home::Unused => {}
                Home::Scratch => add("scratch", partition.slots),
                Home::Immediates | Home::Table => add("constant", partition.slots),
                Home::Segments(segments) => segments.iter().for_each(|segment| {
                    let name = match segment.form {
                        Form::Scalars => "registers",
                        Form::Vector { .. } => INDEXED,
                        Form::Lds { .. } => "lds",
                        Form::Scratch => "scratch",
                    };
                    add(name, segment.slot_count());
                }),
            }
        }
        match shares.len() {
            0 | 1 => shares.into_keys().next().unwrap_or("unused").into(),
            _ => shares
                .iter()
                .map(|(home, bytes)| format!("{home} {bytes}"))
                .collect::<Vec<_>>()
                .join(" + "),
        }
    };
    problem.objects.iter().zip(&plan.objects).map(one).collect()
}

fn store(recipe: &Recipe, code: &str, withhold: &[usize]) -> file::Recipe {
    let mut edits: Vec<(Edit, bool)> =
        switches(&mut recipe.clone()).into_iter().map(|(edit, is_made)| (edit, *is_made)).collect();
    edits.push((Edit::InlineFrames, recipe.frameless.is_some()));
    file::Recipe {
        code: code.into(),
        withhold: withhold.into(),
        bound: recipe.bound.is_some(),
        waves: recipe.least_waves.map(|waves| waves.0),
        homes: match &recipe.homes {
            Homes::Planned(planned) => describe(&planned.problem, &planned.plan),
            _ => Vec::new(),
        },
        edits: edits.into_iter().filter_map(|(edit, is_made)| is_made.then_some(edit)).collect(),
        keep_calls: recipe.frameless.clone().unwrap_or_default(),
    }
}

fn refusal(tried: &Tried) -> Option<String> {
    let Comparison { regressions, worst, mean, .. } = &tried.comparison;
    let describe = |regression: &Regression| match regression {
        Regression::Time if worst.scratch_competes <= 1.0 => "slower if scratch hits L1",
        Regression::Time if *mean < 1.0 => "slower in some launches",
        other => other.describe(),
    };
    let harms: Vec<_> = regressions.iter().map(describe).collect();
    let why = if harms.is_empty() { "too small a gain".into() } else { harms.join(", ") };
    (!tried.is_accepted()).then_some(why)
}

/// Tells `wavelift tune` of a function that has needed a trial. False unless that has asked.
pub fn list(trials: &Trials, chosen: &Recipe) -> bool {
    let function = trials.context.function();
    let has_trials = trials.has_compiled || trials.early_choice.is_some();
    if let Some(code) =
        function.attribute(CODE).filter(|_| options::LIST_RECIPES.is_on() && has_trials)
    {
        let withheld = trials.early_choice.as_ref().map_or(&[][..], |(withheld, _)| withheld);
        let candidate = |it: &Tried| Candidate {
            recipe: store(&it.recipe, &code, withheld),
            time_ratio: it.comparison.mean / it.recipe.charge(),
            refusal: refusal(it),
        };
        let mut ranked: Vec<Candidate> = trials.tried.iter().map(candidate).collect();
        let chosen = store(chosen, &code, withheld);
        for recipe in [file::Recipe::stock(&code), chosen.clone()] {
            ranked.push(Candidate { recipe, time_ratio: 1.0, refusal: None });
        }
        // Of plans that read alike, a replay gives the first.
        let mut seen = Vec::new();
        ranked.retain(|it| {
            !seen.contains(&it.recipe) && {
                seen.push(it.recipe.clone());
                true
            }
        });
        ranked.sort_by(|a, b| {
            (a.recipe != chosen)
                .cmp(&(b.recipe != chosen))
                .then(a.time_ratio.total_cmp(&b.time_ratio))
        });
        let listing =
            serde_json_lenient::to_string(&Candidates { is_kernel: function.is_kernel(), ranked });
        let remark = Remark::new(RemarkKind::Analysis, "Recipes", None)
            .field("Candidates", listing.unwrap_or_default());
        Reporter::new(trials.context, &trials.config).emit(remark);
    }
    options::LIST_RECIPES.is_on()
}
