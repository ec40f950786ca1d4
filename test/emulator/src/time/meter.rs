//! Follows one wave: what it asks of each unit, and how long it would take with a SIMD to itself.

use std::collections::{HashSet, VecDeque};

use super::constants::Constants;
use super::footprint::{Touch, blocks, lds_cycles};
use super::{Counts, Loads, Scenario, Timing};
use crate::Processor;
use crate::isa::access::Space;
use crate::isa::control::Dependency;
use crate::isa::vector::Rate;

/// The two scenarios' places in an array.
const HITS: usize = 0;
const COMPETES: usize = 1;

/// A time on a wave's clock, in each scenario.
#[derive(Clone, Copy, Default)]
pub struct Moment([f64; 2]);

impl Moment {
    pub fn max(self, other: Self) -> Self {
        Self([HITS, COMPETES].map(|scenario| self.0[scenario].max(other.0[scenario])))
    }

    fn after(self, cycles: f64) -> Self {
        Self(self.0.map(|time| time + cycles))
    }
}

/// The lines of global memory that a work-group has read, and so finds in L1.
#[derive(Default)]
pub struct Caches(HashSet<u64>);

pub struct Meter {
    constants: &'static Constants,
    wave_size: usize,
    resident_waves: f64,
    now: Moment,
    /// When LDS and L1 will have taken the wave's earlier accesses.
    lds_free: Moment,
    l1_free: Moment,
    /// The lines of scratch in the wave's share of L1, with the most recent last.
    scratch_lines: VecDeque<u64>,
    counts: Counts,
    loads: [Loads; 2],
}

impl Meter {
    pub fn new(processor: Processor, wave_size: usize, resident_waves: f64) -> Self {
        Self {
            constants: Constants::of(processor),
            wave_size,
            resident_waves,
            now: Moment::default(),
            lds_free: Moment::default(),
            l1_free: Moment::default(),
            scratch_lines: VecDeque::new(),
            counts: Counts::default(),
            loads: Default::default(),
        }
    }

    pub fn timing(&self) -> Timing {
        let scenario = |index: usize| {
            let (loads, latency) = (self.loads[index], self.now.0[index]);
            Scenario::new(loads, latency, self.resident_waves)
        };
        Timing {
            resident_waves: self.resident_waves,
            counts: self.counts,
            scratch_hits: scenario(HITS),
            scratch_competes: scenario(COMPETES),
        }
    }

    /// The waves at a barrier leave it when the last one arrives.
    pub fn meet<'a>(meters: impl Iterator<Item = &'a mut Self>) {
        let meters: Vec<_> = meters.collect();
        let last = meters.iter().fold(Moment::default(), |last, meter| last.max(meter.now));
        meters.into_iter().for_each(|meter| meter.wait_until(last));
    }

    pub fn wait_until(&mut self, moment: Moment) {
        self.now = self.now.max(moment);
    }

    fn spend(&mut self, cycles: f64) {
        self.now = self.now.after(cycles);
    }

    /// An instruction that takes its turn, and loads no unit.
    pub fn pass(&mut self) {
        self.spend(self.constants.issue);
    }

    pub fn wait_states(&mut self, count: u32) {
        self.counts.wait_states += f64::from(count);
        self.spend(f64::from(count) * self.constants.issue);
    }

    pub fn delay(&mut self, dependencies: &[Dependency]) {
        for dependency in dependencies {
            let cycles = match *dependency {
                Dependency::Valu(back) => self.constants.valu_latency - f64::from(back),
                Dependency::Transcendental(back) => {
                    self.constants.transcendental_latency - f64::from(back)
                }
                Dependency::Cycles(cycles) => cycles.into(),
            };
            self.counts.delay_cycles += cycles;
            self.spend(cycles);
        }
    }

    pub fn salu(&mut self) {
        self.counts.salu += 1.0;
        self.loads.iter_mut().for_each(|loads| loads.salu += self.constants.simds_per_salu);
        self.pass();
    }

    /// Branches have a unit of their own, which is never the busiest.
    pub fn branch(&mut self, is_taken: bool) {
        self.pass();
        if is_taken {
            self.counts.taken_branches += 1.0;
            self.spend(self.constants.taken_branch_latency);
        }
    }

    pub fn valu(&mut self, rate: Rate) {
        let factor = match rate {
            Rate::Full => 1.0,
            Rate::Multiply => self.constants.multiply_factor,
            Rate::Transcendental => self.constants.transcendental_factor,
            Rate::Conversion => self.constants.conversion_factor,
            Rate::WideShift => self.constants.wide_shift_factor,
            Rate::Double => self.constants.double_factor,
            Rate::DoubleTranscendental => {
                self.constants.double_factor.max(self.constants.transcendental_factor)
            }
        };
        let cycles = factor * self.wave_size as f64 / self.constants.valu_lanes_per_cycle;
        self.counts.valu += 1.0;
        self.loads.iter_mut().for_each(|loads| loads.valu += cycles);
        self.spend(cycles);
    }

    /// This and the other accesses return when their data arrives.
    pub fn scalar_load(&mut self) -> Moment {
        self.counts.scalar_loads += 1.0;
        self.salu();
        self.now.after(self.constants.scalar_load_latency)
    }

    pub fn crossbar(&mut self) -> Moment {
        self.pass();
        self.lds(self.wave_size / self.constants.lds_banks)
    }

    pub fn access(
        &mut self,
        touches: &[Touch],
        bytes: usize,
        writes: bool,
        caches: &mut Caches,
    ) -> Moment {
        self.pass();
        let reaches = |space| touches.iter().any(|touch| touch.space == space);
        let mut done = self.now;
        if reaches(Space::Lds) {
            let (cycles, conflicts) = lds_cycles(touches, bytes, self.constants.lds_banks);
            self.counts.lds_conflict_cycles += conflicts as f64;
            let parts = touches.last().map_or(1, |touch| touch.part + 1);
            let sent = self.wave_size * (self.constants.lds_address_bytes + parts * bytes.max(4));
            let port = if writes { sent / (4 * self.constants.lds_banks) } else { 0 };
            done = self.lds(cycles.max(port));
        }
        for space in [Space::Global, Space::Scratch].into_iter().filter(|&space| reaches(space)) {
            done = done.max(self.through_l1(touches, space, bytes, writes, caches));
        }
        done
    }

    /// A unit that the CU's SIMDs share gives each of them only its part of the time.
    fn shared(&self, cycles: f64) -> f64 {
        cycles * f64::from(self.constants.simds_per_cu)
    }

    fn lds(&mut self, cycles: usize) -> Moment {
        let load = self.shared(cycles as f64);
        self.counts.lds_accesses += 1.0;
        self.loads.iter_mut().for_each(|loads| loads.lds += load);
        self.lds_free = self.lds_free.max(self.now).after(cycles as f64);
        self.lds_free.after(self.constants.lds_latency)
    }

    fn through_l1(
        &mut self,
        touches: &[Touch],
        space: Space,
        bytes: usize,
        writes: bool,
        caches: &mut Caches,
    ) -> Moment {
        let (constants, wave_size) = (self.constants, self.wave_size);
        let blocks = |size| blocks(touches, space, bytes, wave_size, size);
        let lines = blocks(constants.line_bytes);
        let streaming = (wave_size * bytes.max(4)) as f64 / constants.l1_bytes_per_cycle;
        let cycles = streaming.max(lines.len() as f64 * constants.l1_cycles_per_line);
        self.count(space, writes, lines.len() as f64);
        let misses = match space {
            Space::Scratch => lines.iter().filter(|&&line| !self.touch_scratch(line)).count(),
            _ if writes => 0,
            _ => lines.iter().filter(|&&line| caches.0.insert(line)).count(),
        };
        // L1 writes through, and does not fetch a line to write it.
        let (read, written) = match writes {
            true => {
                (0, blocks(constants.l2_write_granule).len() as u64 * constants.l2_write_granule)
            }
            false => (misses as u64 * constants.line_bytes, 0),
        };
        if space == Space::Scratch && !writes {
            self.counts.scratch_missed_lines += misses as f64;
        }
        self.l1_free = self.l1_free.max(self.now).after(cycles);
        let mut done = self.l1_free;
        for scenario in [HITS, COMPETES] {
            let reaches_l2 = read + written > 0 && (space, scenario) != (Space::Scratch, HITS);
            self.loads[scenario].l1 += self.shared(cycles);
            done.0[scenario] +=
                if reaches_l2 { constants.l2_latency } else { constants.l1_latency };
            if reaches_l2 {
                self.loads[scenario].l2_read +=
                    self.shared(read as f64 / constants.l2_read_bytes_per_cycle);
                self.loads[scenario].l2_write +=
                    self.shared(written as f64 / constants.l2_write_bytes_per_cycle);
            }
        }
        done
    }

    fn count(&mut self, space: Space, writes: bool, lines: f64) {
        let counts = &mut self.counts;
        let (accesses, touched) = match (space, writes) {
            (Space::Scratch, false) => (&mut counts.scratch_loads, &mut counts.scratch_lines),
            (Space::Scratch, true) => (&mut counts.scratch_stores, &mut counts.scratch_lines),
            (_, false) => (&mut counts.global_loads, &mut counts.global_lines),
            (_, true) => (&mut counts.global_stores, &mut counts.global_lines),
        };
        *accesses += 1.0;
        *touched += lines;
    }

    /// Whether the line was in the wave's equal share of L1, which drops the least recently used.
    fn touch_scratch(&mut self, line: u64) -> bool {
        let share = self.constants.l1_bytes / self.shared(self.resident_waves).max(1.0);
        let found = self.scratch_lines.iter().rposition(|&own| own == line);
        let is_full =
            (self.scratch_lines.len() as u64 + 1) * self.constants.line_bytes > share as u64;
        if let Some(index) = found.or(is_full.then_some(0)) {
            self.scratch_lines.remove(index);
        }
        self.scratch_lines.push_back(line);
        found.is_some()
    }
}
