//! Compiles a program to an object, and runs that and its optimised IR against its unoptimised IR.

use anyhow::Result;
use wavelift_difftest::{Coverage, Launch, Module, Verdict, run};

use super::baseline::{Comparison, Figures, measure, measure_stock};
use super::clang::{Clang, Job, or_fail};
use super::program::{Dispatch, Program};
use super::remarks;
use crate::emulate::{Emulated, emulate, input_seeds};
use crate::tools::{Failure, Kind};

/// Far more than a generated kernel needs. It bounds the time lost on a csmith program that never ends.
const STEP_LIMIT: u64 = 1_000_000;

/// What is known of a kernel that compiled, and ran as it should.
pub struct Passed {
    pub was_partial: bool,
    /// Its optimised IR has instructions that the plugin made.
    pub is_changed: bool,
    /// Some of those ran.
    pub change_ran: bool,
    pub emulated: Emulated,
    /// If it is to be held against stock.
    pub figures: Option<Figures>,
}

pub type Judgement = Result<Passed, Failure>;

/// A judgement for each kernel, if the program compiles.
pub fn judge_each(clang: &Clang, program: &Program) -> Result<Result<Vec<Judgement>, Failure>> {
    let job = Job::new(program)?;
    let parse = |bitcode: Vec<u8>, kind: Kind| {
        Module::parse_with(&bitcode, &clang.tools.path("llvm-dis"))
            .map_err(|error| Failure { kind, message: format!("{error:#}") })
    };
    let reference = or_fail!(clang.translate(&job)?.and_then(|ir| parse(ir, Kind::GeneratorBug)));
    let modules = or_fail!(clang.optimise(&job)?).into_iter().map(|ir| parse(ir, Kind::Verifier));
    let modules: Vec<Module> = or_fail!(modules.collect());
    let listings = or_fail!(clang.generate_code(&job)?);
    let measured = or_fail!(measure(program, &listings));
    let object = or_fail!(clang.link(&job)?);
    let judge = |dispatch: &Dispatch| {
        let has_kernel = |module: &&Module| module.kernels().any(|own| own == dispatch.kernel);
        let candidate = modules.iter().find(has_kernel).ok_or_else(|| Failure {
            kind: if has_kernel(&&reference) { Kind::Mismatch } else { Kind::GeneratorBug },
            message: format!("there is no kernel {}", dispatch.kernel),
        })?;
        let figures = measured.get(&dispatch.kernel).copied();
        let passed = Passed { figures, ..execute(&reference, candidate, dispatch)? };
        let Some(object) = &object else { return Ok(passed) };
        let launches = input_seeds(clang.tools, dispatch.inputs)
            .flat_map(|inputs| Dispatch { inputs, ..dispatch.clone() }.launches(STEP_LIMIT));
        Ok(Passed { emulated: emulate(&reference, object, launches)?, ..passed })
    };
    Ok(Ok(program.dispatches.iter().map(judge).collect()))
}

/// The failure of a whole program, or else its worst time over stock's, if that was compared.
/// A failure that stock clang shares is not ours.
pub fn judge(clang: &Clang, program: &Program) -> Result<Result<Option<f64>, Failure>> {
    let passed = match first_failure(clang, program)? {
        Ok(passed) => passed,
        Err(failure) => return attribute(clang, program, failure).map(Err),
    };
    Ok(match against_stock(clang, program, &passed)? {
        Some((kernel, Comparison { failure: Some(failure), .. })) => {
            Err(explain(clang, program, kernel, failure)?)
        }
        worst => Ok(worst.map(|(_, comparison)| comparison.ratio)),
    })
}

/// The kernel that fares worst against stock. Stock sets no standard where it crashes or is wrong.
pub fn against_stock<'a>(
    clang: &Clang,
    program: &'a Program,
    passed: &[Passed],
) -> Result<Option<(&'a str, Comparison)>> {
    if passed.iter().all(|kernel| kernel.figures.is_none()) {
        return Ok(None);
    }
    let Ok(stock) = measure_stock(clang, program)? else { return Ok(None) };
    let mut comparisons = Vec::new();
    for (dispatch, passed) in program.dispatches.iter().zip(passed) {
        let Some((ours, stock)) = passed.figures.zip(stock.get(&dispatch.kernel)) else { continue };
        let comparison = ours.against(stock);
        let launched = || Program { dispatches: vec![dispatch.clone()], ..program.clone() };
        if comparison.failure.is_none() || first_failure(&clang.stock(), &launched())?.is_ok() {
            comparisons.push((dispatch.kernel.as_str(), comparison));
        }
    }
    let harm = |(_, own): &(_, Comparison)| (own.failure.is_some(), own.ratio);
    Ok(comparisons
        .into_iter()
        .reduce(|one, other| if harm(&other) > harm(&one) { other } else { one }))
}

/// Adds what the plugin says that it did to the kernel, and finds out whether its shields are to blame.
pub fn explain(
    clang: &Clang,
    program: &Program,
    kernel: &str,
    failure: Failure,
) -> Result<Failure> {
    let mut lines = match clang.remarks(&Job::new(program)?)? {
        Ok(record) => remarks::passed(&record, kernel),
        Err(failure) => vec![format!("asking for remarks fails: {}", failure.message)],
    };
    if lines.is_empty() {
        lines.push("no Passed remark".into());
    }
    let shields: Vec<&str> = remarks::shields(&lines).into_iter().collect();
    let is_cost = !shields.is_empty() && is_as_good_without(clang, program, kernel, &shields)?;
    let kind = if is_cost { Kind::ShieldCost } else { failure.kind };
    Ok(Failure { kind, message: format!("{}\n{}", failure.message, lines.join("\n")) })
}

fn is_as_good_without(
    clang: &Clang,
    program: &Program,
    kernel: &str,
    shields: &[&str],
) -> Result<bool> {
    let mut bare = program.clone();
    bare.build.options.push(format!("-wavelift-skip-shield={}", shields.join(",")));
    let ours = clang.listings(&Job::new(&bare)?)?.and_then(|all| measure(program, &all));
    let (Ok(ours), Ok(stock)) = (ours, measure_stock(clang, program)?) else { return Ok(false) };
    let both = ours.get(kernel).zip(stock.get(kernel));
    Ok(both.is_some_and(|(ours, stock)| ours.against(stock).failure.is_none()))
}

pub fn attribute(clang: &Clang, program: &Program, failure: Failure) -> Result<Failure> {
    if clang.plugin.is_none() || failure.kind == Kind::GeneratorBug {
        return Ok(failure);
    }
    let is_shared =
        first_failure(&clang.stock(), program)?.is_err_and(|own| own.kind == failure.kind);
    Ok(match is_shared {
        true => Failure {
            kind: failure.kind.shared(),
            message: format!("{}: {}", failure.kind, failure.message),
        },
        false => failure,
    })
}

/// Checks values only.
pub fn first_failure(clang: &Clang, program: &Program) -> Result<Result<Vec<Passed>, Failure>> {
    Ok(judge_each(clang, program)?.and_then(|all| all.into_iter().collect()))
}

fn execute(reference: &Module, candidate: &Module, dispatch: &Dispatch) -> Judgement {
    let mut coverage = Coverage::new(candidate, &dispatch.kernel)
        .map_err(|fault| Failure { kind: Kind::GeneratorBug, message: fault.to_string() })?;
    for launch in dispatch.launches(STEP_LIMIT) {
        let (kind, message) = match coverage.compare(reference, &launch) {
            // An undefined result would agree with anything.
            Verdict::Same(agreement)
                if agreement.undefined_bytes == 0 && agreement.compared_bytes > 0 =>
            {
                continue;
            }
            Verdict::Same(_) => (Kind::GeneratorBug, "the result is not wholly defined".to_owned()),
            Verdict::Mismatch(message) => (Kind::Mismatch, message),
            Verdict::Discarded(fault) if run(reference, &launch).is_ok() => {
                (Kind::Uncompared, fault.to_string())
            }
            Verdict::Discarded(fault) => (Kind::GeneratorBug, fault.to_string()),
        };
        return Err(Failure { kind, message: message + place(&launch) });
    }
    Ok(Passed {
        was_partial: dispatch.partial.is_some(),
        is_changed: coverage.marked() > 0,
        change_ran: coverage.reached() > 0,
        emulated: Emulated::No,
        figures: None,
    })
}

fn place(launch: &Launch) -> &'static str {
    if launch.nominal_shape.is_some() { ", in the partial group" } else { "" }
}
