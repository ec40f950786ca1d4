//! Compiles a program to an object, and runs that and its optimised IR against its unoptimised IR.

use anyhow::Result;
use wavelift_difftest::{Coverage, Launch, Module, Verdict, run};

use super::clang::{Clang, Job};
use super::program::{Dispatch, Program};
use crate::emulate::{Emulated, emulate, input_seeds};
use crate::tools::{Failure, Kind};

/// Far more than a generated kernel needs. It bounds the time lost on a csmith program that never ends.
const STEP_LIMIT: u64 = 1_000_000;

/// What is known of a kernel that compiled, and ran as it should.
#[derive(Clone, Default)]
pub struct Passed {
    pub was_partial: bool,
    /// Its optimised IR has instructions that the plugin made.
    pub is_changed: bool,
    /// Some of those ran.
    pub change_ran: bool,
    pub emulated: Emulated,
}

pub type Judgement = Result<Passed, Failure>;

/// A judgement for each kernel, if the program compiles.
pub fn judge_each(clang: &Clang, program: &Program) -> Result<Result<Vec<Judgement>, Failure>> {
    let job = Job::new(program)?;
    let parse = |bitcode: Vec<u8>, kind: Kind| {
        Module::parse(&bitcode).map_err(|error| Failure { kind, message: format!("{error:#}") })
    };
    macro_rules! or_fail {
        ($result:expr) => {
            match $result {
                Ok(value) => value,
                Err(failure) => return Ok(Err(failure)),
            }
        };
    }
    let reference = or_fail!(clang.translate(&job)?.and_then(|ir| parse(ir, Kind::GeneratorBug)));
    let candidate = or_fail!(clang.optimise(&job)?.and_then(|ir| parse(ir, Kind::Verifier)));
    or_fail!(clang.generate_code(&job)?);
    let object = or_fail!(clang.link(&job)?);
    let judge = |dispatch: &Dispatch| {
        let passed = execute(&reference, &candidate, dispatch)?;
        let Some(object) = &object else { return Ok(passed) };
        let launches = input_seeds(clang.tools, dispatch.inputs)
            .flat_map(|inputs| Dispatch { inputs, ..dispatch.clone() }.launches(STEP_LIMIT));
        Ok(Passed { emulated: emulate(&reference, object, launches)?, ..passed })
    };
    Ok(Ok(program.dispatches.iter().map(judge).collect()))
}

/// The judgement of a whole program. A failure that stock clang shares is not ours.
pub fn judge(clang: &Clang, program: &Program) -> Result<Judgement> {
    match first_failure(clang, program)? {
        Ok(passed) => Ok(Ok(passed)),
        Err(failure) => attribute(clang, program, failure).map(Err),
    }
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

pub fn first_failure(clang: &Clang, program: &Program) -> Result<Judgement> {
    let all = judge_each(clang, program)?;
    Ok(all.and_then(|all| all.into_iter().try_fold(Passed::default(), |_, next| next)))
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
    })
}

fn place(launch: &Launch) -> &'static str {
    if launch.nominal_shape.is_some() { ", in the partial group" } else { "" }
}
