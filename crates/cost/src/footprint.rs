//! What the lanes of one access touch, and what that asks of LDS and the caches.

use wavelift_model::timing::{Demand, LINE_BYTES, Rates, WRITE_BLOCK_BYTES};

use crate::access::{Access, Space};
use crate::functions::{Row, ones};
use crate::wave::lanes;

/// Even at full occupancy, a wave's share of L1 holds about so many lines. So a line of scratch that
/// was among the last of them hits, in either scenario.
const RECENT_LINES: u64 = 8;

/// Lines are remembered in a table of so many bits, where one may displace another.
const TABLE_BITS: u32 = 10;

pub struct Footprint {
    pub space: Space,
    /// For which it holds LDS or L1.
    pub cycles: f64,
    /// The bytes that go to L2 or come from it, if scratch misses wherever it may.
    pub l2_bytes: f64,
}

pub struct Caches {
    rates: Rates,
    /// Of global memory and of scratch: lines, each with the count of touches at its last one.
    lines: [Vec<(u64, u64)>; 2],
    touches: [u64; 2],
}

impl Footprint {
    pub fn empty(space: Space) -> Footprint {
        Footprint { space, cycles: 0.0, l2_bytes: 0.0 }
    }

    /// Adds its loads. Returns the time from its turn until it is done, if scratch hits L1 and if not.
    pub fn charge(&self, writes: bool, rates: &Rates, demand: &mut Demand) -> [f64; 2] {
        if self.space == Space::Lds {
            demand.lds += rates.simds_per_cu * self.cycles;
            return [rates.lds_latency; 2];
        }
        demand.l1 += rates.simds_per_cu * self.cycles;
        let is_scratch = self.space == Space::Scratch;
        let [read, write] = match is_scratch {
            true => [&mut demand.scratch_l2_read, &mut demand.scratch_l2_write],
            false => [&mut demand.l2_read, &mut demand.l2_write],
        };
        match writes {
            true => *write += rates.l2_write_load(self.l2_bytes / WRITE_BLOCK_BYTES),
            false => *read += rates.l2_read_load(self.l2_bytes / LINE_BYTES),
        }
        let latency = if self.l2_bytes > 0.0 { rates.l2_latency } else { rates.l1_latency };
        [if is_scratch { rates.l1_latency } else { latency }, latency]
    }
}

impl Caches {
    pub fn new(rates: Rates) -> Caches {
        Caches { rates, lines: [0; 2].map(|_| vec![(0, 0); 1 << TABLE_BITS]), touches: [0; 2] }
    }

    pub fn clear(&mut self) {
        self.lines.iter_mut().for_each(|lines| lines.fill((0, 0)));
    }

    /// No line of scratch counts as recent after this.
    pub fn forget_scratch(&mut self) {
        self.touches[1] += RECENT_LINES;
    }

    pub fn touch(
        &mut self,
        footprint: &mut Footprint,
        access: &Access,
        addresses: &Row,
        exec: u64,
    ) {
        let (rates, bytes) = (self.rates, access.bytes as f64);
        if footprint.space == Space::Lds {
            let cycles = rates.lds_cycles(bytes) * self.conflicts(addresses, exec, access.bytes);
            // Two parts share one address.
            let parts = access.parts.len() as f64;
            let port = if access.writes {
                rates.lds_store_cycles(parts * bytes.max(4.0)) / parts
            } else {
                0.0
            };
            footprint.cycles += cycles.max(port);
            return;
        }
        let is_scratch = footprint.space == Space::Scratch;
        let (table, touches) =
            (&mut self.lines[usize::from(is_scratch)], &mut self.touches[usize::from(is_scratch)]);
        let (start, line_bits) = (*touches, (rates.line_bytes as u64).trailing_zeros());
        let (mut last, mut blocks, mut missed) = (u64::MAX, 0, 0);
        // For each slot that this access has filled, which of its line's blocks are written.
        let mut written = [0u8; 1 << TABLE_BITS];
        for lane in lanes(exec) {
            let address = addresses[lane];
            let address = if is_scratch {
                (address / 4 * rates.wave_size as u64 + lane as u64) * 4
            } else {
                address
            };
            let (block, line) = (address / WRITE_BLOCK_BYTES as u64, address >> line_bits);
            if std::mem::replace(&mut last, block) == block {
                continue;
            }
            let slot = (line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TABLE_BITS)) as usize;
            let (own, time) = table[slot];
            let is_there = own == line && time > 0;
            if !is_there || time <= start {
                *touches += 1;
                missed += u32::from(!is_there || is_scratch && *touches - time > RECENT_LINES);
                (table[slot], written[slot]) = ((line, *touches), 0);
            }
            blocks += u32::from(written[slot] >> (block % 2) & 1 == 0);
            written[slot] |= 1 << (block % 2);
        }
        // Each dword of scratch lies in lines of its own, which count as the first one's do.
        let (lines, rows) =
            (*touches - start, if is_scratch { access.bytes.div_ceil(4) as u64 } else { 1 });
        *touches += lines * (rows - 1);
        footprint.cycles += rates.l1_cycles(bytes, (lines * rows) as f64);
        footprint.l2_bytes += rows as f64
            * match access.writes {
                true => f64::from(blocks) * WRITE_BLOCK_BYTES,
                false => f64::from(missed) * rates.line_bytes,
            };
    }

    /// LDS serves as many adjacent lanes at a time as would fill its banks. This is the mean of the
    /// most distinct dwords in one bank, over those turns.
    fn conflicts(&self, addresses: &Row, exec: u64, bytes: usize) -> f64 {
        let size = bytes.max(4).next_power_of_two();
        let together = (4 * self.rates.lds_banks / size).min(self.rates.wave_size as usize);
        let (turns, columns) =
            (self.rates.wave_size as usize / together, 4 * self.rates.lds_banks / size);
        let deepest = |turn: usize| {
            // A bit for each row that a column of banks is asked for.
            let (mut rows, mut counts, mut most) = ([0u64; 64], [0u8; 64], 0);
            for lane in lanes(exec & ones(together as u64) << (turn * together)) {
                let unit = addresses[lane] as usize >> size.trailing_zeros();
                let (row, column) = (unit >> columns.trailing_zeros(), unit & (columns - 1));
                let bit = 1 << ((row ^ row >> 6) % 64);
                counts[column] += u8::from(rows[column] & bit == 0);
                rows[column] |= bit;
                most = most.max(counts[column]);
            }
            f64::from(most)
        };
        (0..turns).map(deepest).sum::<f64>() / turns as f64
    }
}
