//! Runs two builds of one kernel on the same synthetic inputs, to compare their results and times.
//!
//! The builds are held against each other, since neither need round as its IR does. An input is
//! discarded if the IR is undefined on it, if the first build faults, or if work-items race.
//! LDS that only the launch sizes does not count against occupancy.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use wavelift_difftest::{Inputs, Launch, Module, Recorded, format_word, run_as_reference};

use crate::check::STEP_FACTOR;
use crate::{CodeObject, FaultKind, Run, Timing, run};

/// An input is discarded once its reference has run for this part of the steps that all may take.
const PARTS: u64 = 4;
const MOST_SEEDS: u64 = 128;

#[derive(Default, Serialize)]
pub struct Pair {
    /// The inputs on which both builds ended alike, and those of them on which they wrote.
    pub inputs: u64,
    pub inputs_with_results: u64,
    /// Those of the latter on which they wrote exactly what the IR does.
    pub inputs_as_in_ir: u64,
    /// The means over all those inputs.
    pub timings: Option<[Timing; 2]>,
    pub mismatch: Option<String>,
    pub last_discard: Option<String>,
}

enum Failure {
    Discard(String),
    Mismatch(String),
}

impl Pair {
    /// Tries seeds until `wanted` inputs have given results, or the reference has taken the steps
    /// of `launch` over all of them.
    pub fn run(reference: &Module, builds: [&CodeObject; 2], launch: &Launch, wanted: u64) -> Self {
        let (mut pair, mut timings, mut steps) = (Self::default(), Vec::new(), 0);
        let step_limit = launch.step_limit / PARTS;
        for seed in 1..=MOST_SEEDS {
            if pair.inputs_with_results == wanted || steps >= launch.step_limit {
                break;
            }
            let launch =
                Launch { inputs: Inputs::Synthetic { seed }, step_limit, ..launch.clone() };
            let recorded = match Recorded::of(reference, &launch, seed) {
                Ok(recorded) => Arc::new(recorded),
                Err(fault) => {
                    let is_long = fault.kind == wavelift_difftest::FaultKind::StepLimit;
                    steps += if is_long { step_limit / PARTS } else { 0 };
                    pair.last_discard = Some(format!("the reference: {fault}"));
                    continue;
                }
            };
            steps += recorded.steps;
            match run_both(builds, &launch, &recorded, seed) {
                Ok(runs) => {
                    pair.count(&runs[0], &recorded);
                    timings.push(runs.map(|run| run.timing));
                }
                // Where work-items race, the order of the instructions may decide the result.
                Err(Failure::Mismatch(message)) if run_as_reference(reference, &launch).is_ok() => {
                    pair.mismatch = Some(format!("on seed {seed}, {message}"));
                    break;
                }
                Err(Failure::Mismatch(_)) => pair.last_discard = Some("work-items race".into()),
                Err(Failure::Discard(message)) => pair.last_discard = Some(message),
            }
        }
        let mean = |build: usize| Timing::mean(timings.iter().map(|both| both[build]));
        pair.timings = (!timings.is_empty()).then(|| [0, 1].map(mean));
        pair
    }

    fn count(&mut self, run: &Run, recorded: &Recorded) {
        let is_as_in_ir = run.pages.iter().all(|(&start, found)| {
            recorded
                .written(start)
                .is_some_and(|(bits, unknown)| differ(bits, found, unknown).is_none())
        });
        self.inputs += 1;
        self.inputs_with_results += u64::from(!run.pages.is_empty());
        self.inputs_as_in_ir += u64::from(!run.pages.is_empty() && is_as_in_ir);
    }
}

fn run_both(
    [first, second]: [&CodeObject; 2],
    launch: &Launch,
    recorded: &Arc<Recorded>,
    noise: u64,
) -> Result<[Run; 2], Failure> {
    let (inputs, step_limit) = (Inputs::Recorded(recorded.clone()), recorded.steps * STEP_FACTOR);
    let launch = Launch { inputs, step_limit, ..launch.clone() };
    let first = run(first, &launch, noise)
        .map_err(|fault| Failure::Discard(format!("the first build: {fault}")))?;
    let second = run(second, &launch, noise).map_err(|fault| match fault.kind {
        FaultKind::UnknownOpcode(_) | FaultKind::BadLaunch => {
            Failure::Discard(format!("the second build: {fault}"))
        }
        _ => Failure::Mismatch(format!("the second build faults: {fault}")),
    })?;
    for &start in first.pages.keys().chain(second.pages.keys()).collect::<BTreeSet<_>>() {
        let page = |run: &Run| run.pages.get(&start).copied().or_else(|| recorded.page(start));
        let [a, b] = [&first, &second].map(|run| page(run).expect("made-up memory"));
        let unknown = recorded
            .written(start)
            .map_or([0; size_of::<wavelift_difftest::Page>()], |page| page.1);
        if let Some(at) = differ(&a, &b, &unknown) {
            let [a, b] = [a, b].map(|page| format_word(&page[at..at + 4], &[0; 4]));
            let address = start + at as u64;
            return Err(Failure::Mismatch(format!("{address:#x} holds {a} and {b}")));
        }
    }
    Ok([first, second])
}

/// The offset of the first dword that differs in a defined bit.
fn differ(a: &[u8], b: &[u8], unknown: &[u8]) -> Option<usize> {
    (0..a.len()).find(|&at| (a[at] ^ b[at]) & !unknown[at] != 0).map(|at| at & !3)
}
