//! Judges whether a candidate refines its reference.

use std::fmt;

use crate::address::Home;
use crate::machine::{self, Group, Role};
use crate::memory::{Synthesis, View};
use crate::{Fault, FaultKind, Launch, Module, VolatileAccess};

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The candidate refines the reference.
    Same(Agreement),
    /// The candidate faults, or differs as described.
    Mismatch(String),
    /// Nothing was compared: the reference misbehaves, or one side cannot be run.
    Discarded(Fault),
}

/// How much a `Verdict::Same` is worth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agreement {
    /// Bytes of global memory that the reference wrote with at least one defined bit.
    pub compared_bytes: u64,
    /// Bytes of global memory in which the reference left a bit undefined.
    pub undefined_bytes: u64,
    /// The reference's `Outcome::steps`.
    pub steps: u64,
    /// The candidate's `Outcome::rewritten_steps`.
    pub rewritten_steps: u64,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Same(agreement) => write!(f, "same ({} bytes)", agreement.compared_bytes),
            Self::Mismatch(description) => write!(f, "mismatch: {description}"),
            Self::Discarded(fault) => write!(f, "discarded: {fault}"),
        }
    }
}

/// A rewrite may turn one access into a long chain of selects. A candidate that needs more than
/// this many times the step limit is taken to hang.
const CANDIDATE_STEP_FACTOR: u64 = 64;

/// Each round may get one more word of a digest right.
const MAX_STEERING_ROUNDS: u32 = 8;

/// Runs both modules on the same inputs, and checks that the candidate refines the reference.
pub fn compare(reference: &Module, candidate: &Module, launch: &Launch) -> Verdict {
    compare_and_then(reference, candidate, launch, |_| {})
}

/// Shows the candidate's finished run to `inspect`, if it agrees on at least one byte.
pub(crate) fn compare_and_then(
    reference: &Module,
    candidate: &Module,
    launch: &Launch,
    inspect: impl FnOnce(&Group),
) -> Verdict {
    let mut expected = match run_reference(reference, launch) {
        Ok(group) => group,
        Err(fault) => return Verdict::Discarded(fault),
    };
    let inputs = expected.memory.synthesis.as_ref().map(Synthesis::replay);
    let step_limit = launch.step_limit.saturating_mul(CANDIDATE_STEP_FACTOR);
    let patient = Launch { step_limit, ..launch.clone() };
    machine::run(&candidate.0, &patient, Role::Candidate { original: &reference.0, inputs })
        .and_then(|mut actual| {
            let verdict = judge(&mut expected, &mut actual)?;
            if matches!(verdict, Verdict::Same(Agreement { compared_bytes: 1.., .. })) {
                inspect(&actual);
            }
            Ok(verdict)
        })
        .unwrap_or_else(|fault| match fault.kind {
            FaultKind::Unsupported => {
                Verdict::Discarded(fault.at(format_args!("in the candidate")))
            }
            _ => Verdict::Mismatch(format!("the candidate faults: {fault}")),
        })
}

pub(crate) fn run_reference<'a>(
    reference: &'a Module,
    launch: &'a Launch,
) -> Result<Group<'a>, Fault> {
    run_steered(reference, launch, None)
}

/// Steers synthetic inputs until the reference writes something, if that can be done.
pub(crate) fn run_steered<'a>(
    reference: &'a Module,
    launch: &'a Launch,
    inputs: Option<Synthesis>,
) -> Result<Group<'a>, Fault> {
    let mut run = machine::run(&reference.0, launch, Role::Reference { inputs })?;
    for _ in 0..MAX_STEERING_ROUNDS {
        let inputs = run.memory.synthesis.as_ref().and_then(Synthesis::steered);
        if inputs.is_none() || !run.memory.results().is_empty() {
            break;
        }
        run = machine::run(&reference.0, launch, Role::Reference { inputs })?;
    }
    Ok(run)
}

fn judge(expected: &mut Group, actual: &mut Group) -> Result<Verdict, Fault> {
    let mut extents = [expected.memory.results(), actual.memory.results()].concat();
    extents.sort_by_key(|extent| extent.base);
    extents.dedup_by_key(|extent| extent.base);
    let (mut compared_bytes, mut undefined_bytes) = (0, 0);
    for extent in extents {
        let home = Home::of(extent.base);
        let (name, origin) = (expected.memory.name(home), expected.memory.origin(home));
        let Some(wanted) = expected.memory.view(extent)? else { continue };
        let Some(found) = actual.memory.view(extent)? else {
            return Ok(Verdict::Mismatch(format!("the candidate has no {name} of the same size")));
        };
        if let Some(index) = first_difference(&wanted, &found) {
            let start = index - index % 4;
            let offset = (extent.base + start as u64).wrapping_sub(origin) as i64;
            let [found, wanted] = [found, wanted].map(|view| {
                let end = view.bits.len().min(start + 4);
                format_word(&view.bits[start..end], &view.unknown[start..end])
            });
            return Ok(Verdict::Mismatch(format!(
                "{name} has {found} at byte {offset}, not {wanted}"
            )));
        }
        compared_bytes += wanted.defined_writes();
        undefined_bytes += wanted.unknown.iter().filter(|&&bits| bits != 0).count() as u64;
    }
    for (item, (wanted, found)) in expected.volatile.iter().zip(&actual.volatile).enumerate() {
        if wanted != found {
            let index = wanted.iter().zip(found).take_while(|(a, b)| a == b).count();
            let [found, wanted] = [found, wanted].map(|trace| describe(trace.get(index)));
            let message =
                format!("volatile access {index} of work-item {item} is {found}, not {wanted}");
            return Ok(Verdict::Mismatch(message));
        }
    }
    let (steps, rewritten_steps) = (expected.steps, actual.rewritten_steps);
    Ok(Verdict::Same(Agreement { compared_bytes, undefined_bytes, steps, rewritten_steps }))
}

/// The first byte in which a bit that the reference defines is undefined or different.
fn first_difference(wanted: &View, found: &View) -> Option<usize> {
    if wanted.bits == found.bits && wanted.unknown == found.unknown {
        return None;
    }
    (0..wanted.bits.len())
        .find(|&i| (wanted.bits[i] ^ found.bits[i] | found.unknown[i]) & !wanted.unknown[i] != 0)
}

/// Little-endian bytes in hexadecimal, with `u` for a digit with undef bits and `p` for poison.
pub fn format_word(bits: &[u8], unknown: &[u8]) -> String {
    let digits = bits.iter().zip(unknown).rev().flat_map(|(bits, unknown)| {
        [4, 0].map(|shift| match (bits >> shift & 15, unknown >> shift & 15) {
            (digit, 0) => char::from(b"0123456789abcdef"[usize::from(digit)]),
            (digit, open) if digit & open == 0 => 'u',
            _ => 'p',
        })
    });
    digits.collect()
}

fn describe(access: Option<&VolatileAccess>) -> String {
    match access {
        Some(VolatileAccess { is_store: true, bytes }) => format!("a store of {bytes} bytes"),
        Some(VolatileAccess { is_store: false, bytes }) => format!("a load of {bytes} bytes"),
        None => "absent".to_owned(),
    }
}
