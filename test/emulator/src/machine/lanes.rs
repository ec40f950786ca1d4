//! Moves values between lanes.

use super::wave::{Wave, lanes};
use crate::fault::Result;
use crate::isa::control::Counter;
use crate::isa::lanes::{CrossLane, Route};
use crate::isa::vector::Rate;

impl Wave {
    pub fn cross_lane(&mut self, cross_lane: &CrossLane) -> Result<()> {
        let &CrossLane { destination, source, route } = cross_lane;
        let (values, exec, size) = (self.read_row(source, 0)?, self.exec(), self.size);
        let is_active = |lane: usize| exec >> lane & 1 == 1;
        let counters: &[Counter] = match route {
            Route::Crossbar { .. } => &[Counter::Lgkm],
            _ => {
                self.meter.valu(Rate::Full);
                &[]
            }
        };
        let registers = self.load_range(destination, 0, counters)?;
        let writes: Vec<(usize, u64)> = match route {
            Route::ReadFirst => {
                return self.write_scalar(destination, values[lanes(exec).next().unwrap_or(0)]);
            }
            Route::Read(lane) => {
                let lane = self.read_scalar(lane)? as usize % size;
                return self.write_scalar(destination, values[lane]);
            }
            Route::Write(lane) => vec![(self.read_scalar(lane)? as usize % size, values[0])],
            // In wave32 it does nothing.
            Route::SwapHalves if size == 32 => Vec::new(),
            Route::SwapHalves => lanes(exec).map(|lane| (lane, values[lane ^ 32])).collect(),
            Route::Rows { selectors, crosses, reads_inactive, reads_zero } => {
                let selectors = [self.read_scalar(selectors[0])?, self.read_scalar(selectors[1])?];
                let write = |lane: usize| {
                    let chosen = (selectors[lane / 8 % 2] >> (lane % 8 * 4) & 15) as usize;
                    let from = (lane & !15 ^ if crosses { 16 } else { 0 }) | chosen;
                    match reads_inactive || is_active(from) {
                        true => Some((lane, values[from])),
                        false => reads_zero.then_some((lane, 0)),
                    }
                };
                lanes(exec).filter_map(write).collect()
            }
            Route::Crossbar { address, offset, pulls } => {
                let (addresses, span) = (self.read_row(address, 0)?, self.crossbar_lanes);
                let mut received = [0; 64];
                for lane in lanes(exec) {
                    let named = (addresses[lane] as u32).wrapping_add(offset) as usize / 4;
                    let other = lane - lane % span + named % span;
                    let (from, to) = if pulls { (other, lane) } else { (lane, other) };
                    received[to] = if is_active(from) { values[from] } else { 0 };
                }
                self.waits.issue(Counter::Lgkm, registers.clone(), None, self.meter.crossbar());
                lanes(exec).map(|lane| (lane, received[lane])).collect()
            }
        };
        for register in &mut self.vgprs[registers] {
            writes.iter().for_each(|&(lane, value)| register[lane] = value as u32);
        }
        Ok(())
    }
}
