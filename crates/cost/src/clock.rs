//! How long a wave takes with a SIMD to itself: its instructions in turn, and its waits.

use std::collections::VecDeque;

use wavelift_model::timing::{self, Rates};

use crate::access::Space;
use crate::expression::integer;
use crate::footprint::Footprint;
use crate::listing::Instruction;

/// If scratch hits L1, and if it does not.
pub type Time = [f64; 2];

/// The counters on which a wave waits for its accesses.
#[derive(Clone, Copy)]
pub enum Counter {
    Load,
    Store,
    Lds,
    Scalar,
}

/// No counter is wider, so no wait can tell older accesses apart.
const MOST_OUTSTANDING: usize = 64;

#[derive(Default)]
pub struct Clock {
    /// Up to gfx9, stores count as loads do. Up to gfx11, scalar loads count as LDS does.
    major: u32,
    pub now: Time,
    /// When LDS and L1 will have taken the earlier accesses.
    free: [Time; 2],
    /// When each outstanding access completes, by counter.
    outstanding: [VecDeque<Time>; 4],
}

/// The cycles that an instruction takes whatever its operands, and those for which it holds an ALU.
#[derive(Clone, Copy, Default)]
pub struct Issue {
    pub cycles: f32,
    pub valu: f32,
    pub salu: f32,
}

fn later(a: Time, b: Time) -> Time {
    [a[0].max(b[0]), a[1].max(b[1])]
}

impl Clock {
    pub fn new(major: u32) -> Self {
        Clock { major, ..Clock::default() }
    }

    pub fn spend(&mut self, cycles: f64) {
        self.now = self.now.map(|now| now + cycles);
    }

    fn queue(&mut self, counter: Counter) -> &mut VecDeque<Time> {
        &mut self.outstanding[match counter {
            Counter::Store if self.major <= 9 => Counter::Load,
            Counter::Scalar if self.major <= 11 => Counter::Lds,
            other => other,
        } as usize]
    }

    fn expect(&mut self, counter: Counter, done: Time) {
        let queue = self.queue(counter);
        queue.drain(..queue.len().saturating_sub(MOST_OUTSTANDING));
        queue.push_back(done);
    }

    pub fn load_scalars(&mut self) {
        self.expect(Counter::Scalar, self.now.map(|now| now + timing::SCALAR_LOAD_LATENCY));
    }

    /// An access queues behind the wave's earlier ones.
    pub fn start(&mut self, footprint: &Footprint, returns: bool, latency: Time) {
        let free = &mut self.free[usize::from(footprint.space == Space::Lds)];
        *free = later(*free, self.now).map(|start| start + footprint.cycles);
        let done = [0, 1].map(|scenario| free[scenario] + latency[scenario]);
        let counter = match (footprint.space, returns) {
            (Space::Lds, _) => Counter::Lds,
            (_, true) => Counter::Load,
            (_, false) => Counter::Store,
        };
        self.expect(counter, done);
    }

    pub fn wait(&mut self, counter: Counter, allowed: usize) {
        let queue = self.queue(counter);
        let done = queue.drain(..queue.len().saturating_sub(allowed)).fold([0.0; 2], later);
        self.now = later(self.now, done);
    }
}

/// How many accesses a wait leaves outstanding on each counter that it names.
pub fn waits(instruction: &Instruction) -> Vec<(Counter, usize)> {
    let counter = |name: &str| match name {
        "vmcnt" | "loadcnt" => Some(Counter::Load),
        "vscnt" | "storecnt" => Some(Counter::Store),
        "lgkmcnt" | "dscnt" => Some(Counter::Lds),
        "kmcnt" => Some(Counter::Scalar),
        _ => None,
    };
    let field = |field: &str| {
        let (name, allowed) = field.strip_suffix(')')?.split_once('(')?;
        Some((counter(name)?, allowed.parse().ok()?))
    };
    // In `s_wait_loadcnt_dscnt`, the last counter has the low byte.
    let limits = instruction.operands().last().and_then(integer).unwrap_or(0).to_le_bytes();
    let named = instruction.mnemonic.rsplit('_').filter_map(counter).zip(limits.map(usize::from));
    instruction.rest.split(' ').filter_map(field).chain(named).collect()
}

impl Issue {
    pub fn of(instruction: &Instruction, rates: &Rates) -> Issue {
        // Branches have a unit of their own, which is never the busiest.
        const WITHOUT_ALU: [&str; 10] = [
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
        ];
        if let Some(name) = instruction.mnemonic.strip_prefix("v_") {
            let valu = (rates.valu * slowness(name, rates)) as f32;
            return Issue { cycles: valu, valu, salu: 0.0 };
        }
        let cycles = match instruction.mnemonic {
            "s_nop" => rates.issue * (integer(instruction.rest).unwrap_or(0) as f64 + 1.0),
            "s_delay_alu" => delay(instruction.rest, rates),
            _ => rates.issue,
        };
        let is_scalar = instruction.is_any(&["s_"]) && !instruction.is_any(&WITHOUT_ALU);
        Issue {
            cycles: cycles as f32,
            valu: 0.0,
            salu: if is_scalar { rates.salu as f32 } else { 0.0 },
        }
    }
}

fn slowness(name: &str, rates: &Rates) -> f64 {
    let (name, kinds) = name.split_once('_').unwrap_or_default();
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| kinds.starts_with(prefix));
    let double = if kinds.split('_').any(|kind| kind == "f64") { rates.double_factor } else { 0.0 };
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
fn delay(fields: &str, rates: &Rates) -> f64 {
    let back = |field: &str| Some(f64::from(field.chars().next()?.to_digit(10)?));
    let waits = fields.split("_DEP_").skip(1).filter_map(back);
    waits.map(|back| (rates.valu_latency - back).max(0.0)).sum()
}
