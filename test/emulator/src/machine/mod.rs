//! Executes one work-group. Its waves take turns, each running as far as the next barrier.
//!
//! Addresses in LDS and scratch wrap at 32 bits, so a negative base with a positive offset passes.

mod access;
mod control;
mod lanes;
mod made_up;
mod memory;
mod setup;
mod vector;
mod waits;
mod wave;

use std::collections::BTreeMap;

use wavelift_difftest::{Launch, Page};

use crate::fault::Result;
use crate::isa::Action;
use crate::time::{Caches, Meter, Timing};
use crate::{CodeObject, Fault, FaultKind, Processor};
use memory::Memory;
use wave::{State, Wave};

/// What a finished work-group leaves behind.
pub struct Run {
    /// Each buffer and variable, under the name that the differential tester gives it.
    pub buffers: Vec<(String, Vec<u8>)>,
    /// The pages of made-up memory that were written, by address.
    pub pages: BTreeMap<u64, Page>,
    /// The instructions that the waves executed between them.
    pub steps: u64,
    pub timing: Timing,
}

/// What the waves of a work-group share.
struct Group {
    processor: Processor,
    memory: Memory,
    caches: Caches,
}

/// Runs one work-group. Registers, LDS and scratch start as noise drawn from `noise`.
pub fn run(object: &CodeObject, launch: &Launch, noise: u64) -> Result<Run> {
    let (mut group, mut waves) = setup::dispatch(object, launch, noise)?;
    let mut steps = 0;
    while waves.iter().any(|wave| wave.state != State::Ended) {
        for (index, wave) in waves.iter_mut().enumerate() {
            while wave.state == State::Running {
                steps += 1;
                if steps > launch.step_limit {
                    let message = format!("it has not ended after {} steps", launch.step_limit);
                    return Err(FaultKind::StepLimit.because(message));
                }
                step(object, &mut group, wave, index)?;
            }
        }
        let waiting = waves.iter_mut().filter(|wave| wave.state == State::AtBarrier);
        Meter::meet(waiting.map(|wave| {
            wave.state = State::Running;
            &mut wave.meter
        }));
    }
    let timing = Timing::mean(waves.iter().map(|wave| wave.meter.timing()));
    let pages = group.memory.written_pages();
    Ok(Run { buffers: group.memory.results(object), pages, steps, timing })
}

fn step(object: &CodeObject, group: &mut Group, wave: &mut Wave, index: usize) -> Result<()> {
    let address = CodeObject::file_address(wave.pc);
    let instruction = object.instruction(wave.pc, wave.size)?;
    wave.pc += instruction.size as u64;
    let result = match &instruction.action {
        Action::Control(control) => wave.control(control),
        Action::Scalar(scalar) => wave.scalar(scalar),
        Action::Vector(vector) => wave.vector(vector),
        Action::CrossLane(cross_lane) => wave.cross_lane(cross_lane),
        Action::ScalarLoad(load) => wave.scalar_load(load, group),
        Action::Access(access) => wave.access(access, group),
    };
    result.map_err(|Fault { kind, message }| {
        kind.because(format!("{message}, in wave {index} at {address:#x}: `{}`", instruction.text))
    })
}
