//! Executes the vector ALU's instructions.

use half::f16;

use super::wave::{Row, Wave, lanes};
use crate::fault::Result;
use crate::isa::dpp::Dpp;
use crate::isa::function::{Type, low_bits, sign_extend};
use crate::isa::vector::{Destination, Field, Operation, Rest, Source, Vector};

/// The place of the destination among an instruction's indexed operands.
const DESTINATION_SLOT: usize = 3;

struct Results {
    values: Row<u64>,
    flags: u64,
    /// The lanes that write.
    active: u64,
}

impl Wave {
    pub fn vector(&mut self, vector: &Vector) -> Result<()> {
        self.meter.valu(vector.rate);
        let (slots, index) = match self.is_indexing {
            true => (self.m0() >> 12, self.m0() & 0xff),
            false => (vector.relative as usize, self.m0()),
        };
        let offsets = std::array::from_fn(|slot| if slots >> slot & 1 == 1 { index } else { 0 });
        self.operate(&vector.operations, vector.dpp.as_deref(), offsets)
    }

    /// Every operation reads before any writes.
    fn operate(&mut self, all: &[Operation], dpp: Option<&Dpp>, offsets: [usize; 4]) -> Result<()> {
        let Some((operation, others)) = all.split_first() else { return Ok(()) };
        // With no lane active the index may be anything, and no register is touched.
        let offsets = if self.exec() == 0 { [0; 4] } else { offsets };
        let results = self.compute(operation, dpp, offsets)?;
        self.operate(others, dpp, offsets)?;
        if let Some(destination) = operation.destination {
            self.write(destination, offsets[DESTINATION_SLOT], &results)?;
        }
        for &mask in &operation.masks {
            self.write_scalar(mask.part(0, self.size / 32), results.flags)?;
        }
        Ok(())
    }

    fn compute(
        &self,
        operation: &Operation,
        dpp: Option<&Dpp>,
        offsets: [usize; 4],
    ) -> Result<Results> {
        let mut arguments = [[0; 4]; 64];
        let mut active = self.exec();
        for (slot, source) in operation.sources.iter().enumerate() {
            let mut row = self.read_row(source.place, offsets[slot])?;
            if let (Some(dpp), 0) = (dpp, slot) {
                (row, active) = self.shuffle(&row, dpp);
            }
            convert(&mut row[..self.size], source);
            arguments.iter_mut().zip(&row[..self.size]).for_each(|(own, &bits)| own[slot] = bits);
        }
        let mut results = Results { values: [0; 64], flags: 0, active };
        for lane in lanes(active) {
            let (value, flag) = (operation.function.apply)(&arguments[lane]);
            results.values[lane] = value;
            results.flags |= u64::from(flag) << lane;
        }
        Ok(results)
    }

    /// What each lane reads, and the lanes that go on to write.
    fn shuffle(&self, row: &Row<u64>, dpp: &Dpp) -> (Row<u64>, u64) {
        let readable = if dpp.reads_inactive { low_bits(self.size as u32) } else { self.exec() };
        let (mut shuffled, mut active) = ([0; 64], self.exec() & dpp.enabled);
        for lane in lanes(active) {
            match dpp.from[lane].filter(|from| readable >> from & 1 == 1) {
                Some(from) => shuffled[lane] = row[usize::from(from)],
                None if dpp.reads_zero => {}
                None => active &= !(1 << lane),
            }
        }
        (shuffled, active)
    }

    fn write(&mut self, destination: Destination, offset: usize, results: &Results) -> Result<()> {
        let Destination { place, field: Field { shift, bits }, rest } = destination;
        let registers = self.vector_range(place, offset)?;
        for (dword, register) in self.vgprs[registers].iter_mut().enumerate() {
            for lane in lanes(results.active) {
                let value = results.values[lane] >> (32 * dword);
                let field = (value & low_bits(bits)) << shift;
                register[lane] = match rest {
                    Rest::Zeros => field,
                    Rest::Sign => sign_extend(value, bits) << shift,
                    Rest::Kept => u64::from(register[lane]) & !(low_bits(bits) << shift) | field,
                } as u32;
            }
        }
        Ok(())
    }
}

/// Turns an operand's bits into the argument that each lane's function takes.
fn convert(row: &mut [u64], source: &Source) {
    let Field { shift, bits } = source.field;
    let lanes = row.iter_mut().zip(0..);
    match source.ty {
        Type::Flag => return lanes.for_each(|(mask, lane)| *mask = *mask >> lane & 1),
        Type::Lane => return lanes.for_each(|(value, lane)| *value = lane),
        _ if source.is_sign_extended => {
            lanes.for_each(|(value, _)| *value = sign_extend(*value >> shift, bits));
        }
        _ if source.is_widened => lanes.for_each(|(value, _)| {
            *value = f16::from_bits((*value >> shift) as u16).to_f32().to_bits().into();
        }),
        _ => lanes.for_each(|(value, _)| *value = *value >> shift & low_bits(bits)),
    }
    if source.is_absolute || source.is_negated {
        let sign = |is_on: bool| u64::from(is_on) << (source.ty.bits() - 1);
        let (cleared, flipped) = (sign(source.is_absolute), sign(source.is_negated));
        row.iter_mut().for_each(|value| *value = *value & !cleared ^ flipped);
    }
}
