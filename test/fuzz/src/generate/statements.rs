//! The kinds of statement, and how often each is chosen.

use fastrand::Rng;

use super::Dialect;
use super::builder::{Generator, Style};

pub type Statement = fn(&mut Generator);

/// No statement starts under more branches, loops and calls than this.
const DEPTH_LIMIT: u32 = 3;

/// The percentage of kernels that may use a statement, and its weight in those.
const MEMORY_STATEMENTS: [(u32, u32, Statement); 32] = [
    (100, 4, Generator::load),
    (100, 7, Generator::store),
    (30, 3, Generator::move_value),
    (30, 4, Generator::chase),
    (35, 4, Generator::use_undefined_part),
    (40, 6, Generator::copy),
    (25, 4, Generator::fill),
    (8, 3, Generator::launder),
    (8, 3, Generator::object_size),
    (10, 3, Generator::assume),
    (30, 4, Generator::merge_pointers),
    (12, 3, Generator::switch_pointers),
    (15, 3, Generator::excursion),
    (18, 3, Generator::optional_pointer),
    (18, 3, Generator::compare_pointers),
    (12, 3, Generator::subtract_pointers),
    (10, 3, Generator::round_trip),
    (15, 3, Generator::flat_cast),
    (18, 3, Generator::walk),
    (12, 3, Generator::ping_pong),
    (25, 3, Generator::guarded_index),
    (20, 3, Generator::short_lived_allocas),
    (6, 2, Generator::deep_stack),
    (6, 2, Generator::choice_of_fields),
    (4, 2, Generator::cursor_in_its_record),
    (4, 2, Generator::private_or_global),
    (4, 2, Generator::flags),
    (4, 2, Generator::columns_of_a_vector),
    (8, 3, Generator::call_with_own_arrays),
    (20, 4, Generator::escape_to_call),
    (50, 3, Generator::exchange),
    (10, 2, Generator::cross_lane),
];

const WAVE_STATEMENTS: [(u32, u32, Statement); 6] = [
    (100, 1, Generator::load),
    (85, 8, Generator::cross_lane),
    (85, 8, Generator::vote),
    (25, 4, Generator::permutes),
    (15, 2, Generator::call_with_own_arrays),
    (30, 1, Generator::exchange),
];

const CONTROL_STATEMENTS: [(u32, u32, Statement); 2] =
    [(60, 4, Generator::conditional), (60, 4, Generator::general_loop)];

impl Style {
    pub fn random(rng: &mut Rng, Dialect { target, waves, .. }: Dialect) -> Self {
        let own: &[_] = if waves { &WAVE_STATEMENTS } else { &MEMORY_STATEMENTS };
        let allowed = own.iter().chain(&CONTROL_STATEMENTS).filter(|s| rng.u32(..100) < s.0);
        let statements = allowed.map(|&(_, weight, statement)| (weight, statement)).collect();
        let mut pick = |choices: &[u32]| choices[rng.usize(..choices.len())];
        Self {
            statements,
            uniform_percent: if waves { 60 } else { pick(&[0, 30, 30, 60, 100]) },
            punned_percent: pick(&[0, 0, 20, 60]),
            cell_percent: pick(&[0, 0, 0, 25, 60]),
            volatile_percent: pick(&[0, 0, 0, 0, 0, 0, 0, 60]),
            ballot_bits: pick(&[target.wave_size, target.wave_size, 64]),
        }
    }
}

impl Generator {
    /// Up to `count` statements, as far as the fuel lasts.
    pub fn statements(&mut self, count: u32) {
        for _ in 0..count {
            if self.fuel == 0 || self.body.depth > DEPTH_LIMIT {
                return;
            }
            self.fuel -= 1;
            let table = &self.style.statements;
            let mut ticket = self.rng.u32(..table.iter().map(|entry| entry.0).sum::<u32>());
            for &(weight, statement) in table {
                if ticket < weight {
                    statement(self);
                    break;
                }
                ticket -= weight;
            }
        }
    }

    /// Allocas with disjoint lifetimes, which may share LDS.
    fn short_lived_allocas(&mut self) {
        for _ in 0..self.pick(&[1, 2, 2]) {
            self.with_allocas(1, true, |g| {
                g.store();
                g.statements(1);
                g.load();
            });
        }
    }
}
