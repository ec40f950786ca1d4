//! Runs the steps of one block, and meters them.

use wavelift_model::timing::{Demand, Rates, TAKEN_BRANCH_LATENCY};

use crate::access::Space;
use crate::clock::Clock;
use crate::decode::{Action, Step};
use crate::footprint::{Caches, Footprint};
use crate::graph::BlockId;
use crate::inputs::{Draw, Inputs};
use crate::launch;
use crate::listing::{Function, Listing};
use crate::memory::Memory;
use crate::operand::{Place, SCC};
use crate::wave::{Rows, Wave};

pub struct Machine<'a> {
    pub wave: Wave,
    pub memory: Memory<'a>,
    pub clock: Clock,
    pub rates: Rates,
    major: u32,
    rows: Rows,
}

/// What the caller of a step has to do next.
pub enum Next {
    Step,
    Block(BlockId),
    /// Of the function whose address lies in this region.
    Call(u64),
}

impl<'a> Machine<'a> {
    /// For the kernel at `position` among the kernels of `listing`.
    pub fn new(listing: &'a Listing<'a>, kernel: &'a Function<'a>, position: usize) -> Self {
        let (rates, major) = (Rates::of(&launch::processor(listing, kernel)), listing.target.major);
        let inputs = Inputs::new(listing, kernel, position, rates.wave_size as u32);
        let (wave, memory) =
            (Wave::new(rates.wave_size as usize), Memory::new(inputs, Caches::new(rates)));
        Machine { wave, memory, clock: Clock::new(major), rates, major, rows: Rows::default() }
    }

    pub fn start(&mut self, draw: Draw) {
        self.memory.clear();
        self.memory.inputs.start(draw, &mut self.wave);
        self.clock = Clock::new(self.major);
    }

    /// Adds the step's loads to `demand`, and its time to the clock.
    #[inline]
    pub fn step(&mut self, step: &Step, demand: &mut Demand) -> Next {
        let wave = &mut self.wave;
        self.clock.spend(step.issue.cycles.into());
        demand.valu += f64::from(step.issue.valu);
        demand.salu += f64::from(step.issue.salu);
        match &step.action {
            Action::Compute(operations) => wave.execute(operations, &mut self.rows),
            Action::Access(access) => {
                let footprint = self.memory.access(wave, access);
                if footprint.space == Space::Global && !access.writes && wave.exec() != 0 {
                    demand.reads += access.bytes as f64 / 4.0;
                }
                let latency = footprint.charge(access.writes, &self.rates, demand);
                self.clock.start(&footprint, access.returns, latency);
            }
            Action::Crossbar(copy) => {
                wave.execute(copy, &mut self.rows);
                let footprint = Footprint {
                    cycles: self.rates.lds_cycles(4.0),
                    ..Footprint::empty(Space::Lds)
                };
                self.clock.start(&footprint, true, footprint.charge(false, &self.rates, demand));
            }
            Action::LoadScalars { result, addresses, width } => {
                let address =
                    addresses.iter().map(|own| wave.scalar(own)).fold(0, u64::wrapping_add);
                self.memory.load_scalars(wave, result, address, *width);
                demand.reads += result.dwords as f64;
                self.clock.load_scalars();
            }
            &Action::Lane { scalar, vector, lane, writes } => {
                let lane = lane
                    .map_or(wave.exec().trailing_zeros().into(), |lane| wave.scalar(&lane))
                    as usize
                    % wave.size;
                match scalar.place {
                    _ if writes => wave.vectors[vector][lane] = wave.scalar(&scalar) as u32,
                    Place::Scalar(to) => wave.scalars[to] = wave.vectors[vector][lane],
                    _ => {}
                }
            }
            Action::Wait(limits) => {
                limits.iter().for_each(|&(counter, most)| self.clock.wait(counter, most))
            }
            &Action::Branch { condition, target } => {
                let is_set = |register| {
                    if register == SCC { wave.scalars[SCC] != 0 } else { wave.mask(register) != 0 }
                };
                if condition.is_none_or(|(register, when)| is_set(register) == when) {
                    self.clock.spend(TAKEN_BRANCH_LATENCY);
                    return Next::Block(target);
                }
            }
            &Action::FallThrough(target) => return Next::Block(target),
            Action::Call(address) => {
                self.clock.spend(2.0 * TAKEN_BRANCH_LATENCY);
                return Next::Call(wave.scalar(address) >> 32);
            }
            Action::Nothing => {}
        }
        Next::Step
    }
}
