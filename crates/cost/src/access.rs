//! What one memory instruction asks of LDS and the caches.

use num_integer::gcd;
use wavelift_model::timing::{
    Demand, LINE_BYTES, RANDOM_CONFLICTS, Rates, WRITE_BLOCK_BYTES, distinct,
};

use crate::lanes::Lanes;
use crate::listing::Instruction;
use crate::scratch::Scratch;
use crate::spread::Spread;

/// Where lanes have drifted apart, one often wants the line that another has just had. This share
/// of the lines is as likely to miss as any.
const FRESH_LINES: f64 = 0.7;

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Lds,
    Global,
    Scratch,
}

pub struct Access {
    pub space: Space,
    pub writes: bool,
    pub demand: Demand,
    /// For which it holds LDS or L1.
    pub cycles: f64,
    /// From then until it completes, if scratch hits L1 and if it does not.
    pub latency: [f64; 2],
}

pub struct Memory {
    pub rates: Rates,
    pub scratch: Scratch,
    /// Of one lane.
    pub scratch_bytes: f64,
}

impl Memory {
    /// By the `active` share of the lanes. `None` if the instruction is no access.
    pub fn access(&self, instruction: &Instruction, lanes: &Lanes, active: f64) -> Option<Access> {
        let has = |words: &[&str]| words.iter().any(|word| instruction.mnemonic.contains(word));
        if !instruction
            .is_any(&["ds_", "global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"])
            || has(&["_inv", "_wb"])
        {
            return None;
        }
        let reads = has(&["_load", "_read", "_rtn", "permute", "swizzle", "_sample"]);
        let is_narrow = has(&["byte", "short", "8_d16", "_b16", "_u16", "_i16"])
            || instruction.mnemonic.ends_with('8') && !has(&["128"]);
        let bytes = if is_narrow { 2.0 } else { 4.0 * dwords(instruction.mnemonic) as f64 };
        let is_buffer = instruction.is_any(&["buffer_", "tbuffer_", "image_"]);
        let address = lanes.of(instruction.operands().nth(usize::from(reads || is_buffer))?);
        let active = active.max(1.0 / self.rates.wave_size);
        Some(if instruction.is_any(&["ds_"]) {
            let address = if has(&["permute", "swizzle"]) { Spread::UNIFORM } else { address };
            self.lds(address, bytes, !reads, active)
        } else if self.scratch.is_reached_by(instruction) || address.is_private {
            self.scratch(address, bytes, !reads, active)
        } else {
            self.global(address, bytes, !reads, active)
        })
    }

    fn lds(&self, address: Spread, bytes: f64, writes: bool, active: f64) -> Access {
        let banks_apart = |dwords: u64| {
            gcd(dwords.max(1), self.rates.lds_banks as u64) as f64 / (bytes / 4.0).max(1.0)
        };
        // An index that only chooses the row of an interleaved array leaves each lane its own bank.
        let conflicts = match (address.stride.unsigned_abs() / 4, address.scatter) {
            (0, 0) => 1.0,
            (0, _) => banks_apart(address.step / 4).max(RANDOM_CONFLICTS),
            (dwords, 0) => banks_apart(dwords),
            (dwords, _) => (dwords as f64).min(RANDOM_CONFLICTS),
        };
        let cycles = self.rates.lds_cycles(bytes) * (conflicts * active).max(1.0);
        let cycles = if writes { cycles.max(self.rates.lds_store_cycles(bytes)) } else { cycles };
        let demand = Demand { lds: self.rates.simds_per_cu * cycles, ..Demand::default() };
        Access { space: Space::Lds, writes, demand, cycles, latency: [self.rates.lds_latency; 2] }
    }

    fn scratch(&self, address: Spread, bytes: f64, writes: bool, active: f64) -> Access {
        let choices = address.choices(bytes.max(4.0), self.rates.wave_size, self.scratch_bytes);
        let blocks =
            |size: f64| (bytes / 4.0).ceil() * self.rates.scratch_blocks(size, choices, active);
        let line = self.rates.line_bytes;
        let cycles = self.rates.l1_cycles(bytes, blocks(line));
        let mut demand = Demand { l1: self.rates.simds_per_cu * cycles, ..Demand::default() };
        match writes {
            true => demand.scratch_l2_write = self.rates.l2_write_load(blocks(WRITE_BLOCK_BYTES)),
            false => {
                let fresh =
                    if address.is_drift && !address.is_uniform() { FRESH_LINES } else { 1.0 };
                demand.scratch_l2_read =
                    self.rates.l2_read_load(fresh * blocks(line) * line / LINE_BYTES);
            }
        }
        Access {
            space: Space::Scratch,
            writes,
            demand,
            cycles,
            latency: [self.rates.l1_latency, self.rates.l2_latency],
        }
    }

    fn global(&self, address: Spread, bytes: f64, writes: bool, active: f64) -> Access {
        let lanes = self.rates.wave_size;
        let span = address.stride.unsigned_abs() as f64 * lanes + address.scatter as f64;
        let blocks = |size: f64| match address.stride.unsigned_abs() as f64 {
            0.0 => distinct(span / size, lanes * active),
            stride if address.scatter as f64 <= stride.max(size) => {
                let sharers = (size / stride).max(1.0);
                (lanes / sharers * (1.0 - (1.0 - active).powf(sharers))).max(1.0)
            }
            _ => distinct(span / size, lanes * active),
        };
        let line = self.rates.line_bytes;
        let cycles = self.rates.l1_cycles(bytes, blocks(line));
        let mut demand = Demand { l1: self.rates.simds_per_cu * cycles, ..Demand::default() };
        let mut latency = self.rates.l2_latency;
        if writes {
            demand.l2_write = self.rates.l2_write_load(blocks(WRITE_BLOCK_BYTES));
        } else {
            // Sooner or later a kernel uses most of each line that it fetches, and fetches it once.
            let fetched = (lanes * active * bytes).min(span.max(bytes));
            let missed = (fetched / line / blocks(line)).min(1.0);
            demand.l2_read = self.rates.l2_read_load(fetched / LINE_BYTES);
            latency =
                self.rates.l1_latency + missed * (self.rates.l2_latency - self.rates.l1_latency);
        }
        Access { space: Space::Global, writes, demand, cycles, latency: [latency; 2] }
    }
}

/// The dwords that a memory instruction moves for each lane. Less than a dword counts as one.
fn dwords(mnemonic: &str) -> u64 {
    let factor = |part| match part {
        "b64" | "u64" | "i64" | "f64" | "dwordx2" => 2,
        "b96" | "dwordx3" => 3,
        "b128" | "dwordx4" => 4,
        "2addr" | "read2" | "write2" | "wrxchg2" | "read2st64" | "write2st64" | "wrxchg2st64" => 2,
        _ => 1,
    };
    mnemonic.split('_').map(factor).product()
}
