//! Follows one wave through a function's blocks, to find what each asks of the units and how long
//! it waits.

use std::collections::VecDeque;

use wavelift_model::timing::{self, Demand};

use crate::access::{Access, Memory, Space};
use crate::expression::integer;
use crate::lanes::Lanes;
use crate::listing::{Block, IMPLICIT_DEF, Instruction};

/// If scratch hits L1, and if it does not.
type Time = [f64; 2];

/// The counters on which a wave waits for its accesses.
#[derive(Clone, Copy)]
enum Counter {
    Load,
    Store,
    Lds,
    Scalar,
}

pub struct Clock<'a> {
    memory: &'a Memory,
    /// Up to gfx9, stores count as loads do. Up to gfx11, scalar loads count as LDS does.
    major: u32,
    now: Time,
    /// When LDS and L1 will have taken the earlier accesses.
    free: [Time; 2],
    /// When each outstanding access completes, by counter.
    outstanding: [VecDeque<Time>; 4],
}

fn later(a: Time, b: Time) -> Time {
    [a[0].max(b[0]), a[1].max(b[1])]
}

impl<'a> Clock<'a> {
    pub fn new(memory: &'a Memory, major: u32) -> Self {
        Clock { memory, major, now: [0.0; 2], free: [[0.0; 2]; 2], outstanding: Default::default() }
    }

    /// For one run. What a block leaves outstanding is waited for in those that are asked next.
    /// `share` is that of the lanes that are still in the loops around it.
    pub fn block(&mut self, block: &Block, mut lanes: Lanes, share: f64) -> Demand {
        let (start, mut demand) = (self.now, Demand::default());
        for instruction in block.instructions.iter().filter(|i| i.mnemonic != IMPLICIT_DEF) {
            demand += self.instruction(instruction, &lanes, share * lanes.active());
            lanes.run(instruction);
        }
        Demand { latency: [0, 1].map(|scenario| self.now[scenario] - start[scenario]), ..demand }
    }

    fn spend(&mut self, cycles: f64) {
        self.now = self.now.map(|now| now + cycles);
    }

    fn instruction(&mut self, instruction: &Instruction, lanes: &Lanes, active: f64) -> Demand {
        let rates = self.memory.rates;
        if instruction.is_any(&["v_"]) {
            let valu = rates.valu * self.slowness(instruction.mnemonic);
            self.spend(valu);
            return Demand { valu, ..Demand::default() };
        }
        match instruction.mnemonic {
            "s_nop" => {
                self.spend(rates.issue * (integer(instruction.rest).unwrap_or(0) + 1) as f64)
            }
            "s_delay_alu" => self.spend(self.delay(instruction.rest)),
            _ => self.spend(rates.issue),
        }
        if let Some(access) = self.memory.access(instruction, lanes, active) {
            self.start(&access);
            return access.demand;
        }
        if instruction.is_any(&["s_wait"]) {
            self.wait(instruction);
        } else if instruction.is_any(&["s_load", "s_buffer_load"]) {
            let done = self.now.map(|now| now + timing::SCALAR_LOAD_LATENCY);
            self.queue(Counter::Scalar).push_back(done);
        } else if instruction.is_any(&[
            "s_branch",
            "s_cbranch_scc",
            "s_cbranch_vcc",
            "s_cbranch_execnz",
            "s_swappc",
            "s_setpc",
        ]) {
            self.spend(timing::TAKEN_BRANCH_LATENCY);
        }
        // Branches have a unit of their own, which is never the busiest.
        let is_free = instruction.is_any(&[
            "s_wait",
            "s_nop",
            "s_delay_alu",
            "s_clause",
            "s_barrier",
            "s_branch",
            "s_cbranch",
            "s_swappc",
            "s_setpc",
            "s_endpgm",
        ]);
        Demand { salu: if is_free { 0.0 } else { rates.salu }, ..Demand::default() }
    }

    fn slowness(&self, mnemonic: &str) -> f64 {
        let rates = &self.memory.rates;
        let (name, kinds) = mnemonic[2..].split_once('_').unwrap_or_default();
        let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| kinds.starts_with(prefix));
        let double = if kinds.contains("f64") { rates.double_factor } else { 0.0 };
        match name {
            "rcp" | "rsq" | "sqrt" | "exp" | "log" | "sin" | "cos" => {
                double.max(timing::TRANSCENDENTAL_FACTOR)
            }
            _ if double > 0.0 => double,
            "cvt" => rates.conversion_factor,
            "mul" if is(&["lo_u32", "hi_u32", "hi_i32"]) && !kinds.contains("24") => {
                rates.multiply_factor
            }
            "mad" if is(&["u64", "i64", "co_"]) => rates.multiply_factor,
            "lshlrev" | "lshrrev" | "ashrrev" if is(&["b64", "i64"]) => rates.wide_shift_factor,
            _ => 1.0,
        }
    }

    /// `instid0(VALU_DEP_2)` waits for the result of the instruction before last.
    fn delay(&self, fields: &str) -> f64 {
        let back = |field: &str| field.get(..1)?.parse::<f64>().ok();
        let waits = fields.split("_DEP_").skip(1).filter_map(back);
        waits.map(|back| (self.memory.rates.valu_latency - back).max(0.0)).sum()
    }

    fn queue(&mut self, counter: Counter) -> &mut VecDeque<Time> {
        &mut self.outstanding[match counter {
            Counter::Store if self.major <= 9 => Counter::Load,
            Counter::Scalar if self.major <= 11 => Counter::Lds,
            other => other,
        } as usize]
    }

    fn start(&mut self, access: &Access) {
        let free = &mut self.free[usize::from(access.space == Space::Lds)];
        *free = later(*free, self.now).map(|start| start + access.cycles);
        let done = [0, 1].map(|scenario| free[scenario] + access.latency[scenario]);
        let counter = match (access.space, access.writes) {
            (Space::Lds, _) => Counter::Lds,
            (_, true) => Counter::Store,
            (_, false) => Counter::Load,
        };
        self.queue(counter).push_back(done);
    }

    fn wait(&mut self, instruction: &Instruction) {
        const NAMES: [(&str, Counter); 7] = [
            ("vmcnt", Counter::Load),
            ("loadcnt", Counter::Load),
            ("vscnt", Counter::Store),
            ("storecnt", Counter::Store),
            ("lgkmcnt", Counter::Lds),
            ("dscnt", Counter::Lds),
            ("kmcnt", Counter::Scalar),
        ];
        for (name, counter) in NAMES {
            let is_named = instruction.mnemonic.split('_').any(|word| word == name);
            let mut fields = instruction.rest.split([' ', ')']);
            let allowed = match is_named {
                true => instruction.operands().last().and_then(integer).map(|both| both & 63),
                false => {
                    fields.find_map(|field| integer(field.strip_prefix(name)?.strip_prefix('(')?))
                }
            };
            let Some(allowed) = allowed else { continue };
            let queue = self.queue(counter);
            let done =
                queue.drain(..queue.len().saturating_sub(allowed as usize)).fold([0.0; 2], later);
            self.now = later(self.now, done);
        }
    }
}
