//! Executes loads, stores and atomics.

use std::ops::Range;

use super::Group;
use super::memory::within;
use super::waits::COUNTERS;
use super::wave::{Row, Wave, lanes};
use crate::fault::Result;
use crate::isa::access::{Access, Format, Kind, ScalarLoad, Space};
use crate::isa::control::Counter;
use crate::isa::function::sign_extend;
use crate::isa::syntax::{PRIVATE_APERTURE, Place, SHARED_APERTURE};
use crate::time::Touch;
use crate::{FaultKind, Processor};

impl Wave {
    pub(super) fn scalar_load(&mut self, load: &ScalarLoad, group: &mut Group) -> Result<()> {
        let Place::Sgpr(destination) = load.destination else {
            return Err(FaultKind::IllegalInstruction.because("a scalar load has no destination"));
        };
        let address = self.read_scalar(load.base)?.wrapping_add(self.read_scalar(load.offset)?);
        // The hardware ignores the two low bits.
        let address = address.wrapping_add_signed(load.immediate) & !3;
        let registers = self.scalar_range(destination)?;
        let bytes = &mut [0; 64][..4 * registers.len()];
        group.memory.global(address, bytes, false)?;
        for (register, dword) in self.sgprs[registers.clone()].iter_mut().zip(bytes.chunks(4)) {
            *register = little_endian(dword) as u32;
        }
        self.waits.issue_scalar(registers, self.meter.scalar_load());
        Ok(())
    }

    pub(super) fn access(&mut self, access: &Access, group: &mut Group) -> Result<()> {
        let written = match &access.kind {
            Kind::Load => {
                let first = access.parts[0].data;
                first.part(0, first.dwords() * access.parts.len())
            }
            Kind::Store => Place::Null,
            &Kind::Atomic { result, .. } => result,
        };
        let counters = counters(access.space, written != Place::Null, group.processor);
        let written = self.load_range(written, 0, counters)?;
        let (bases, scalar) =
            (self.read_row(access.vector_address, 0)?, self.read_scalar(access.scalar_address)?);
        let (format, writes) = (access.format, !matches!(access.kind, Kind::Load));
        let compared = match access.kind {
            Kind::Atomic { compared, .. } => Some(self.read_row(compared, 0)?),
            _ => None,
        };
        let mut touches = Vec::with_capacity(self.size * access.parts.len());
        for (index, part) in access.parts.iter().enumerate() {
            let data = match access.kind {
                Kind::Load => self.load_range(part.data, 0, counters),
                Kind::Store => self.stored_range(part.data, format),
                Kind::Atomic { .. } => self.vector_range(part.data, 0),
            }?;
            for lane in lanes(self.exec()) {
                let (space, address) =
                    locate(access.space, bases[lane].wrapping_add(scalar), part.offset);
                touches.push(Touch { part: index, lane, space, address });
                let copy = &mut [0; 16][..format.bytes];
                let bytes = match space {
                    Space::Lds => within(
                        &mut group.memory.lds,
                        address,
                        format.bytes,
                        FaultKind::LdsOutOfRange,
                    ),
                    Space::Scratch => {
                        let size = self.scratch.len() / self.size;
                        let own = &mut self.scratch[lane * size..][..size];
                        within(own, address, format.bytes, FaultKind::ScratchOutOfRange)
                    }
                    _ => group.memory.global(address, copy, false).map(|()| &mut *copy),
                }?;
                let registers = &mut self.vgprs[data.clone()];
                match &access.kind {
                    Kind::Load => load(registers, lane, bytes, format, group.processor),
                    Kind::Store => store(registers, lane, bytes, format),
                    Kind::Atomic { function, .. } => {
                        let (old, mut operand) = (little_endian(bytes), [0; 8]);
                        store(registers, lane, &mut operand, format);
                        let compared = compared.as_ref().map_or(0, |row| row[lane]);
                        let (new, _) =
                            (function.apply)(&[old, little_endian(&operand), compared, 0]);
                        load(
                            &mut self.vgprs[written.clone()],
                            lane,
                            bytes,
                            format,
                            group.processor,
                        );
                        bytes.copy_from_slice(&new.to_le_bytes()[..format.bytes]);
                    }
                }
                if writes && space == Space::Global {
                    group.memory.global(address, copy, true)?;
                }
            }
        }
        let done = self.meter.access(&touches, format.bytes, writes, &mut group.caches);
        let half = format.half.filter(|_| group.processor != Processor::Gfx942);
        counters.iter().for_each(|&counter| self.waits.issue(counter, written.clone(), half, done));
        Ok(())
    }

    /// A store of one half need not wait for a load of the other, as LLVM assumes from 23.
    fn stored_range(&self, data: Place, format: Format) -> Result<Range<usize>> {
        let registers = self.load_range(data, 0, &COUNTERS)?;
        let is_spared =
            format.bytes <= 2 && self.waits.spares_half(registers.start, format.half.unwrap_or(0));
        if is_spared { Ok(registers) } else { self.vector_range(data, 0) }
    }
}

fn counters(space: Space, returns_data: bool, processor: Processor) -> &'static [Counter] {
    match (space, returns_data || processor == Processor::Gfx942) {
        (Space::Lds, _) => &[Counter::Lgkm],
        (Space::Flat, true) => &[Counter::Vm, Counter::Lgkm],
        (Space::Flat, false) => &[Counter::Vs, Counter::Lgkm],
        (_, true) => &[Counter::Vm],
        (_, false) => &[Counter::Vs],
    }
}

/// The space that a lane reaches, and its address there.
fn locate(space: Space, base: u64, offset: i64) -> (Space, u64) {
    // The aperture is chosen before the instruction's offset is added.
    let space = match (space, base >> 32) {
        (Space::Flat, SHARED_APERTURE) => Space::Lds,
        (Space::Flat, PRIVATE_APERTURE) => Space::Scratch,
        (Space::Flat, _) => Space::Global,
        _ => space,
    };
    let address = base.wrapping_add_signed(offset);
    (space, if space == Space::Global { address } else { address & 0xffff_ffff })
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |high, &low| high << 8 | u64::from(low))
}

fn load(registers: &mut [Row<u32>], lane: usize, bytes: &[u8], format: Format, on: Processor) {
    for (register, bytes) in registers.iter_mut().zip(bytes.chunks(4)) {
        let value = little_endian(bytes);
        let value =
            if format.is_signed { sign_extend(value, 8 * bytes.len() as u32) } else { value };
        register[lane] = match format.half {
            // With ECC on its registers, gfx942 writes whole dwords.
            Some(shift) if on == Processor::Gfx942 => (value as u32 & 0xffff) << shift,
            Some(shift) => register[lane] & !(0xffff << shift) | (value as u32 & 0xffff) << shift,
            None => value as u32,
        };
    }
}

fn store(registers: &[Row<u32>], lane: usize, bytes: &mut [u8], format: Format) {
    for (register, bytes) in registers.iter().zip(bytes.chunks_mut(4)) {
        let value = register[lane] >> format.half.unwrap_or(0);
        bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
    }
}
