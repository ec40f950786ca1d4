//! A wave's state, and checked access to its registers.

use std::ops::Range;

use super::waits::Waits;
use crate::FaultKind;
use crate::fault::Result;
use crate::isa::control::Counter;
use crate::isa::function::low_bits;
use crate::isa::syntax::{EXEC, M0, Place, Registers, SCALAR_REGISTERS, VCC};
use crate::time::Meter;

/// One value for each lane.
pub type Row<T> = [T; 64];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    AtBarrier,
    Ended,
}

pub struct Wave {
    pub size: usize,
    /// How many adjacent lanes `ds_permute` and `ds_bpermute` reach.
    pub crossbar_lanes: usize,
    pub state: State,
    pub pc: u64,
    pub scc: bool,
    pub sgprs: [u32; SCALAR_REGISTERS],
    /// How many SGPRs the wave was given.
    pub sgpr_count: usize,
    /// The VGPRs, and then the AGPRs.
    pub vgprs: Vec<Row<u32>>,
    pub first_agpr: usize,
    /// Whether `s_set_gpr_idx_on` is in force.
    pub is_indexing: bool,
    /// Each lane's bytes lie together.
    pub scratch: Vec<u8>,
    pub waits: Waits,
    pub meter: Meter,
}

/// The lanes whose bits are set.
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

impl Wave {
    /// VCC or EXEC.
    pub fn mask(&self, first: usize) -> u64 {
        let both = u64::from(self.sgprs[first]) | u64::from(self.sgprs[first + 1]) << 32;
        both & low_bits(self.size as u32)
    }

    pub fn exec(&self) -> u64 {
        self.mask(EXEC)
    }

    pub fn m0(&self) -> usize {
        self.sgprs[M0] as usize
    }

    /// Positions in `sgprs`, which no load is still to write.
    pub fn scalar_range(&self, Registers { first, count }: Registers) -> Result<Range<usize>> {
        if first < VCC && first + count > self.sgpr_count.min(VCC) {
            let message = format!("s{} is past the {} SGPRs", first + count - 1, self.sgpr_count);
            return Err(FaultKind::RegisterOutOfRange.because(message));
        }
        self.waits.ensure_scalars(first..first + count)?;
        Ok(first..first + count)
    }

    /// Positions in `vgprs`, which no load is still to write.
    pub fn vector_range(&self, place: Place, offset: usize) -> Result<Range<usize>> {
        self.load_range(place, offset, &[])
    }

    /// The same, but for loads in `counters`, which finish in order.
    pub fn load_range(
        &self,
        place: Place,
        offset: usize,
        counters: &[Counter],
    ) -> Result<Range<usize>> {
        let (file, own, letter) = match place {
            Place::Vgpr(own) => (0..self.first_agpr, own, 'v'),
            Place::Agpr(own) => (self.first_agpr..self.vgprs.len(), own, 'a'),
            _ => return Ok(0..0),
        };
        let end = own.first + offset + own.count;
        if end > file.len() {
            let message = format!("{letter}{} is past the {} registers", end - 1, file.len());
            return Err(FaultKind::RegisterOutOfRange.because(message));
        }
        let range = file.start + end - own.count..file.start + end;
        self.waits.ensure_vectors(range.clone(), counters)?;
        Ok(range)
    }

    pub fn read_scalar(&self, place: Place) -> Result<u64> {
        Ok(match place {
            Place::Sgpr(own) => {
                let dwords = self.sgprs[self.scalar_range(own)?].iter().rev();
                dwords.fold(0, |high, &low| high << 32 | u64::from(low))
            }
            Place::Constant(value) => value,
            Place::Scc => self.scc.into(),
            Place::Null => 0,
            Place::Vgpr(_) | Place::Agpr(_) => {
                return Err(FaultKind::IllegalInstruction.because("a scalar operand is a VGPR"));
            }
        })
    }

    pub fn write_scalar(&mut self, place: Place, value: u64) -> Result<()> {
        if let Place::Sgpr(own) = place {
            for (index, dword) in self.scalar_range(own)?.zip([value, value >> 32]) {
                self.sgprs[index] = dword as u32;
            }
        }
        Ok(())
    }

    /// Any operand of at most 64 bits. `offset` is added to the number of a vector register.
    pub fn read_row(&self, place: Place, offset: usize) -> Result<Row<u64>> {
        Ok(match &self.vgprs[self.vector_range(place, offset)?] {
            [] => [self.read_scalar(place)?; 64],
            [only] => std::array::from_fn(|lane| only[lane].into()),
            [low, high, ..] => {
                std::array::from_fn(|lane| u64::from(low[lane]) | u64::from(high[lane]) << 32)
            }
        })
    }
}
