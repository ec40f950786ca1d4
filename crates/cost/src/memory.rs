//! Executes accesses. LDS and scratch keep what is stored, as the registers that may replace them do.

use std::ops::RangeInclusive;

use crate::access::{Access, Space};
use crate::footprint::{Caches, Footprint};
use crate::functions::{Row, ones};
use crate::inputs::Inputs;
use crate::operand::{Kind, Operand, PRIVATE_APERTURE, Place, SHARED_APERTURE};
use crate::wave::{Register, Wave, blend, lanes};

/// Past these, a store is dropped and a load gives zero.
const LDS_DWORDS: usize = 80 << 10;
const SCRATCH_DWORDS: usize = 4 << 10;

/// No buffer is taken to be larger.
const BUFFER_BYTES: u32 = 1 << 26;

pub struct Memory<'a> {
    pub inputs: Inputs<'a>,
    pub caches: Caches,
    /// LDS, scratch, and the slots of spills, which no stray index may overwrite.
    stores: [Vec<u32>; 3],
    /// An address has been far from the start of every buffer.
    pub has_strayed: bool,
}

impl<'a> Memory<'a> {
    pub fn new(inputs: Inputs<'a>, caches: Caches) -> Self {
        Memory { inputs, caches, stores: Default::default(), has_strayed: false }
    }

    pub fn clear(&mut self) {
        self.stores.iter_mut().for_each(Vec::clear);
        self.caches.clear();
        self.has_strayed = false;
    }

    pub fn load_scalars(
        &mut self,
        wave: &mut Wave,
        result: &Operand,
        address: u64,
        width: (usize, bool),
    ) {
        let (Place::Scalar(first), known) = (result.place, self.inputs.known(address)) else {
            return;
        };
        self.has_strayed |= (address as i32).unsigned_abs() > BUFFER_BYTES;
        // A made-up pointer may be misaligned, and must still give what a vector load would.
        for (to, at) in wave.scalars[first..first + result.dwords].iter_mut().zip((0..).step_by(4))
        {
            *to = unaligned(address.wrapping_add(at), 4, |start| self.inputs.dword(start, known));
        }
        if let (..4, is_signed) = width {
            wave.scalars[first] = extend(wave.scalars[first], width.0, is_signed);
        }
    }

    pub fn access(&mut self, wave: &mut Wave, access: &Access) -> Footprint {
        let (exec, mut bases) = (wave.exec(), [0; 64]);
        let count = 64 - exec.leading_zeros() as usize;
        wave.read(&access.vector_address, &mut bases[..count]);
        let scalar = wave.scalar(&access.scalar_address)
            / if access.is_swizzled { wave.size as u64 } else { 1 };
        let space = match (access.space, bases[exec.trailing_zeros() as usize % 64] >> 60) {
            (Space::Flat, top) if top == SHARED_APERTURE >> 28 => Space::Lds,
            (Space::Flat, top) if top == PRIVATE_APERTURE >> 28 => Space::Scratch,
            (Space::Flat, _) => Space::Global,
            (space, _) => space,
        };
        let (mut footprint, kept) =
            (Footprint::empty(space), if space == Space::Global { !0 } else { ones(32) });
        for (offset, data) in access.parts.iter().filter(|_| exec != 0) {
            let addresses: Row =
                bases.map(|base| base.wrapping_add(scalar).wrapping_add_signed(*offset) & kept);
            self.caches.touch(&mut footprint, access, &addresses, exec);
            let strays = |lane: usize| (addresses[lane] as i32).unsigned_abs() > BUFFER_BYTES;
            self.has_strayed |= strays(count - 1);
            let Place::Vector(first) = data.place else { continue };
            for dword in 0..access.bytes.div_ceil(4) {
                let cell = Cell {
                    space,
                    access,
                    addresses: &addresses[..count],
                    offset: 4 * dword as u64,
                    exec,
                };
                let register = &mut wave.vectors[first + dword];
                match access.returns {
                    true => self.load(&cell, register, data),
                    false if space == Space::Global => {}
                    false => {
                        cell.written().for_each(|to| self.store(to, &cell, register, data.shift))
                    }
                }
            }
        }
        footprint
    }

    fn load(&self, cell: &Cell, register: &mut Register, data: &Operand) {
        let (bytes, mut values) = (cell.access.bytes.min(4), [0; 64]);
        match cell.space {
            Space::Global => {
                let known = self.inputs.known(cell.addresses[cell.addresses.len() - 1]);
                cell.gather(&mut values, |address, _| self.inputs.dword(address, known));
            }
            _ => {
                let store = &self.stores[cell.store()];
                cell.gather(&mut values, |address, lane| {
                    store.get(cell.index(address, lane)).copied().unwrap_or(0)
                });
            }
        }
        let (is_signed, shift) = (data.ty.kind == Kind::Signed, data.shift);
        let field = if cell.access.keeps_rest { 0xffff << shift } else { !0 };
        let values = values.iter().map(|&value| extend(value, bytes, is_signed) << shift & field);
        blend(&mut register[..cell.addresses.len()], values, cell.exec, !field);
    }

    fn store(&mut self, to: usize, cell: &Cell, register: &Register, shift: u32) {
        let (store, field) = (&mut self.stores[to], ones(8 * cell.access.bytes.min(4) as u64));
        let most = if cell.space == Space::Lds { LDS_DWORDS } else { 64 * SCRATCH_DWORDS };
        let mut put = |index: usize, field: u32, value: u32| {
            if index >= store.len() && index < most {
                store.resize((index + 1).next_multiple_of(256), 0);
            }
            if let Some(old) = store.get_mut(index) {
                *old = *old & !field | value & field;
            }
        };
        for lane in lanes(cell.exec) {
            let address = cell.addresses[lane] + cell.offset;
            let [field, value] =
                [field, u64::from(register[lane] >> shift)].map(|own| own << (8 * (address & 3)));
            put(cell.index(address, lane), field as u32, value as u32);
            if field >> 32 != 0 {
                put(cell.index(address + 4, lane), (field >> 32) as u32, (value >> 32) as u32);
            }
        }
    }
}

/// One register's worth of an access.
struct Cell<'a> {
    space: Space,
    access: &'a Access,
    addresses: &'a [u64],
    offset: u64,
    exec: u64,
}

impl Cell<'_> {
    fn store(&self) -> usize {
        if self.space == Space::Lds { 0 } else { 1 + usize::from(self.access.is_spill) }
    }

    /// Within a clause, the assembly does not say which accesses are spills. So any store that may
    /// be one goes to both.
    fn written(&self) -> RangeInclusive<usize> {
        match (self.space, self.access.vector_address.place) {
            (Space::Lds, _) => 0..=0,
            (_, Place::Vector(_)) if !self.access.is_spill => 1..=1,
            _ => 1..=2,
        }
    }

    /// Scratch interleaves the lanes' dwords.
    fn index(&self, address: u64, lane: usize) -> usize {
        (if self.space == Space::Lds { address / 4 } else { address / 4 * 64 + lane as u64 })
            as usize
    }

    #[inline]
    fn gather(&self, values: &mut Register, dword: impl Fn(u64, usize) -> u32) {
        for lane in lanes(self.exec) {
            let address = self.addresses[lane].wrapping_add(self.offset);
            values[lane] = unaligned(address, self.access.bytes.min(4), |at| dword(at, lane));
        }
    }
}

/// The dword that starts at an address, of which so many bytes matter.
#[inline]
fn unaligned(address: u64, bytes: usize, dword: impl Fn(u64) -> u32) -> u32 {
    let (start, skipped) = (address & !3, address & 3);
    let high = if skipped + bytes as u64 > 4 { dword(start.wrapping_add(4)) } else { 0 };
    ((u64::from(high) << 32 | u64::from(dword(start))) >> (8 * skipped)) as u32
}

fn extend(value: u32, bytes: usize, is_signed: bool) -> u32 {
    let unused = 32 - 8 * bytes as u32;
    if is_signed { ((value << unused) as i32 >> unused) as u32 } else { value << unused >> unused }
}
