//! Tracks the memory operations that a wave has issued and not yet waited for.
//!
//! The emulator moves data at once. What it checks is that the hardware would have too.

use std::collections::VecDeque;
use std::ops::Range;

use crate::FaultKind;
use crate::fault::Result;
use crate::isa::control::Counter;
use crate::isa::syntax::SCALAR_REGISTERS;
use crate::time::Moment;

pub const COUNTERS: [Counter; 3] = [Counter::Vm, Counter::Lgkm, Counter::Vs];

struct Pending {
    registers: Range<usize>,
    /// The first bit of the only half that it writes.
    half: Option<u32>,
    done: Moment,
}

pub struct Waits {
    /// For each counter, the vector operations, which finish in order.
    queues: [VecDeque<Pending>; 3],
    /// For each vector register and counter, how many of those will write it.
    writers: Vec<[u32; 3]>,
    /// Scalar loads finish in any order, so only a count of zero proves anything of them.
    loading_scalars: u128,
    scalars_done: Moment,
}

const _: () = assert!(SCALAR_REGISTERS <= u128::BITS as usize);

fn bits(range: Range<usize>) -> u128 {
    ((1 << range.len()) - 1) << range.start
}

impl Waits {
    pub fn new(vector_registers: usize) -> Self {
        Self {
            queues: Default::default(),
            writers: vec![[0; 3]; vector_registers],
            loading_scalars: 0,
            scalars_done: Moment::default(),
        }
    }

    pub fn issue_scalar(&mut self, registers: Range<usize>, done: Moment) {
        self.loading_scalars |= bits(registers);
        self.scalars_done = self.scalars_done.max(done);
    }

    pub fn issue(
        &mut self,
        counter: Counter,
        registers: Range<usize>,
        half: Option<u32>,
        done: Moment,
    ) {
        self.writers[registers.clone()].iter_mut().for_each(|own| own[counter as usize] += 1);
        self.queues[counter as usize].push_back(Pending { registers, half, done });
    }

    /// Returns when the wait is over.
    pub fn wait(&mut self, counter: Counter, limit: usize) -> Moment {
        let mut over = Moment::default();
        if counter == Counter::Lgkm && limit == 0 {
            (self.loading_scalars, over) = (0, self.scalars_done);
        }
        let queue = &mut self.queues[counter as usize];
        for Pending { registers, done, .. } in queue.drain(..queue.len().saturating_sub(limit)) {
            self.writers[registers].iter_mut().for_each(|own| own[counter as usize] -= 1);
            over = over.max(done);
        }
        over
    }

    pub fn ensure_scalars(&self, registers: Range<usize>) -> Result<()> {
        match self.loading_scalars & bits(registers) {
            0 => Ok(()),
            loading => Err(FaultKind::MissingWait
                .because(format!("s{} is still being loaded", loading.trailing_zeros()))),
        }
    }

    /// Whether all the loads on their way to a register write only its other half.
    pub fn spares_half(&self, register: usize, half: u32) -> bool {
        let mut loads =
            self.queues.iter().flatten().filter(|own| own.registers.contains(&register));
        loads.all(|load| load.half.is_some_and(|own| own != half))
    }

    pub fn ensure_vectors(&self, mut registers: Range<usize>, except: &[Counter]) -> Result<()> {
        let is_loading = |&register: &usize| {
            let mut writers = COUNTERS.iter().zip(self.writers[register]);
            writers.any(|(counter, count)| count > 0 && !except.contains(counter))
        };
        registers.find(is_loading).map_or(Ok(()), |register| {
            Err(FaultKind::MissingWait.because(format!("v{register} is still being loaded")))
        })
    }
}
