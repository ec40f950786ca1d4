//! Made-up inputs on which real kernels tend to stay in bounds, finish and write something.
//!
//! The reference run chooses each value when it first reads it, to suit the type that it reads:
//! small integers, moderate numbers, pointers to further made-up buffers. Its choices are then
//! laid down as the candidate's memory, so it does not matter how the candidate reads them.
//!
//! A search writes only when a value that it computes equals one that it is given, which no random
//! input does. So the reference notes what each random word was compared with, and can be run
//! again with that in the word's place. Its output then depends on every bit of the computation.

use std::collections::HashMap;

use crate::address::{Home, Space, region};
use crate::program::{Field, Meaning};
use crate::random::hash;
use crate::value::low_bits;

/// Smaller numbers are too common to be traced to an input by their value.
const LEAST_TRACEABLE: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
enum Distribution {
    /// In `least..least + spread`, as suits counts and indices.
    Small,
    /// Enough to occupy several waves, as suits the size of a problem.
    Large,
    Random,
    AllOnes,
}

#[derive(Clone, Debug)]
pub struct Synthesis {
    seed: u64,
    least: u64,
    spread: u64,
    sizes: Distribution,
    elements: Distribution,
    entries: Distribution,
    has_negative_floats: bool,
    /// What earlier runs have asked for, by address.
    granted: HashMap<u64, u64>,
    /// What this run asks for, by address; none if the word is already right.
    wishes: HashMap<u64, Option<u64>>,
    /// The address of each random dword, by its value.
    origins: HashMap<u64, u64>,
    /// The address, size and value of each choice so far.
    pub choices: Vec<(u64, usize, u64)>,
    /// Whether another run has made the choices.
    pub is_replay: bool,
    pub allows_races: bool,
}

impl Synthesis {
    /// No one distribution suits all kernels, so the seed picks that too.
    pub fn new(seed: u64) -> Self {
        use Distribution::*;
        fn pick<T: Copy>(seed: u64, question: u64, answers: &[T]) -> T {
            answers[(hash(seed, !question) % answers.len() as u64) as usize]
        }
        let arrays =
            [(Small, Small), (Small, Small), (Random, Small), (Random, Random), (Random, AllOnes)];
        let (elements, entries) = pick(seed, 0, &arrays);
        Self {
            seed,
            least: pick(seed, 1, &[0, 1]),
            spread: pick(seed, 2, &[2, 3, 4, 8, 16, 48]),
            sizes: pick(seed, 3, &[Small, Large]),
            elements,
            entries,
            has_negative_floats: pick(seed, 4, &[false, true]),
            granted: HashMap::new(),
            wishes: HashMap::new(),
            origins: HashMap::new(),
            choices: Vec::new(),
            is_replay: false,
            allows_races: false,
        }
    }

    pub fn allowing_races(self) -> Self {
        Self { allows_races: true, ..self }
    }

    /// The same inputs, for the candidate.
    pub fn replay(&self) -> Self {
        Self { is_replay: true, ..self.clone() }
    }

    /// Inputs for another run of the reference, if this one had wishes.
    pub fn steered(&self) -> Option<Self> {
        let mut granted = self.granted.clone();
        granted.extend(self.wishes.iter().filter_map(|(&address, &wish)| Some((address, wish?))));
        let allows_races = self.allows_races;
        (granted != self.granted).then(|| Self { granted, allows_races, ..Self::new(self.seed) })
    }

    pub fn note_comparison(&mut self, a: u64, b: u64) {
        if a.min(b) < LEAST_TRACEABLE {
            return;
        }
        for (input, other) in [(a, b), (b, a)] {
            if let Some(&address) = self.origins.get(&input) {
                let wish = self.wishes.entry(address).or_insert(Some(other));
                wish.take_if(|_| input == other);
                return;
            }
        }
    }

    /// Chooses the value of a field of memory, and remembers it.
    pub fn choose(&mut self, address: u64, field: Field) -> u64 {
        let granted = self.granted.get(&address).filter(|_| field.width == 32);
        let bits = granted.copied().unwrap_or_else(|| self.draw(address, field));
        if field.width == 32 && field.meaning == Meaning::Element && bits >= LEAST_TRACEABLE {
            self.origins.insert(bits, address);
        }
        self.choices.push((address, field.bytes(), bits));
        bits
    }

    /// The dword at an address that the reference does not read with a type.
    pub fn background(&self, address: u64) -> u64 {
        self.draw(address, Field { offset: 0, width: 32, meaning: Meaning::Integer })
    }

    /// A field of the argument that has this home.
    pub fn argument(&self, home: Home, field: Field) -> u64 {
        let meaning =
            if field.meaning == Meaning::Integer { Meaning::Argument } else { field.meaning };
        self.draw(home.centre() + field.offset, Field { meaning, ..field })
    }

    fn draw(&self, address: u64, field: Field) -> u64 {
        let (random, coin) = (hash(self.seed, address), hash(!self.seed, address) % 2 == 1);
        let integer = |distribution: Distribution| match distribution {
            Distribution::Small => self.least + random % self.spread,
            Distribution::Large => 64 + random % 256,
            Distribution::Random => random,
            Distribution::AllOnes => u64::MAX,
        };
        let bits = match field.meaning {
            // A lone byte is often a `bool`, for which anything else is undefined.
            Meaning::Integer | Meaning::Argument if field.width <= 8 => random & 1,
            Meaning::Integer | Meaning::Argument if field.width == 64 => integer(self.sizes),
            Meaning::Argument if coin => integer(self.sizes),
            Meaning::Integer | Meaning::Argument => integer(Distribution::Small),
            Meaning::Element => integer(self.elements),
            Meaning::Entry => integer(self.entries),
            Meaning::Float(format) => {
                let magnitude = (1 + random % (1 << 20)) as f64 / f64::from(1 << 19);
                format.encode(if self.has_negative_floats && coin { -magnitude } else { magnitude })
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
