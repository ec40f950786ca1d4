//! Made-up inputs on which real kernels tend to stay in bounds and finish.
//!
//! The reference run chooses each value when it first reads it, to suit the type that it reads:
//! small integers, moderate numbers, pointers to further made-up buffers. Its choices are then
//! laid down as the candidate's memory, so it does not matter how the candidate reads them.

use crate::address::{Home, Space, region};
use crate::program::{Field, Meaning};
use crate::random::hash;
use crate::value::low_bits;

#[derive(Clone)]
pub struct Synthesis {
    seed: u64,
    /// Counts and indices lie in `least..least + spread`.
    least: u64,
    spread: u64,
    /// The chance in 16 that an array's element uses all its bits.
    noise: u64,
    negative_floats: bool,
    /// The address, size and value of each choice so far.
    pub choices: Vec<(u64, usize, u64)>,
    /// Whether another run has made the choices.
    pub is_replay: bool,
}

impl Synthesis {
    /// No one distribution suits all kernels, so the seed picks that too.
    pub fn new(seed: u64) -> Self {
        let pick = |question: u64, answers: &[u64]| {
            answers[(hash(seed, !question) % answers.len() as u64) as usize]
        };
        Self {
            seed,
            least: pick(0, &[0, 0, 1]),
            spread: pick(1, &[2, 3, 4, 8, 16, 48]),
            noise: pick(2, &[0, 16, 16]),
            negative_floats: pick(3, &[0, 1]) == 1,
            choices: Vec::new(),
            is_replay: false,
        }
    }

    /// The same inputs, for another run.
    pub fn replay(&self) -> Self {
        Self { is_replay: true, ..self.clone() }
    }

    /// The dword at an address that the reference does not read with a type.
    pub fn background(&self, address: u64) -> u64 {
        self.choose(address, Field { offset: 0, width: 32, meaning: Meaning::Integer })
    }

    pub fn choose(&self, address: u64, field: Field) -> u64 {
        let (random, dice) = (hash(self.seed, address), hash(!self.seed, address));
        let bits = match field.meaning {
            Meaning::Element if dice % 16 < self.noise => random,
            // A byte is often a `bool`, for which anything else is undefined.
            Meaning::Integer if field.width <= 8 => random & 1,
            Meaning::Integer | Meaning::Element => self.least + random % self.spread,
            Meaning::Float(format) => {
                let magnitude = (1 + random % (1 << 20)) as f64 / f64::from(1 << 19);
                let is_negative = self.negative_floats && dice % 2 == 1;
                format.encode(if is_negative { -magnitude } else { magnitude })
            }
            Meaning::Pointer(Space::Flat) => {
                let regions = region::SYNTHETIC;
                Home::Global(regions.start + random % (regions.end - regions.start)).centre()
            }
            Meaning::Pointer(space) => Space::Flat.cast(space, 0),
        };
        bits & low_bits(field.width)
    }
}
