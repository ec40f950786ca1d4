//! One address of an instruction: a load's, a store's, or either of a copy's.

use super::bytes::{Bytes, Fragment};
use super::linear::Linear;
use super::memory::{Memory, Stretch};
use super::place::Place;
use super::registers;
use super::storage::Storage;
use crate::llvm::{Builder, Value};
use crate::promote::model::{Access, Object, Part};
use crate::promote::offsets::Progression;

/// An access to an object of which something is promoted.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub object: &'a Object,
    pub access: &'a Access,
    pub pieces: &'a [Storage],
    pub offset: Linear,
    /// For the parts that stay in scratch.
    pub memory: Memory,
    /// Nothing can tell one poison byte of the object from a poison dword.
    pub is_read_in_words: bool,
}

impl Side<'_> {
    fn place(&self, builder: &Builder, part: &Part) -> Place {
        Place::of(builder, self.object, self.access, part, self.offset)
    }

    /// The same access, `trip` granules further on.
    pub fn moved(self, builder: &Builder, trip: Value, granule: u32) -> Self {
        let distance = Linear::new(trip, granule.into(), 0);
        Side {
            offset: self.offset.plus(builder, distance),
            memory: self.memory.moved(builder, distance.value(builder), granule),
            ..self
        }
    }

    /// The parts whose homes pass a test.
    pub fn stretches(&self, test: impl Fn(&Storage) -> bool) -> Vec<Stretch> {
        let parts = self.access.parts.iter().filter(|part| test(&self.pieces[part.piece]));
        let pointer = |part: &Part| self.object.pieces[part.piece].pointer;
        parts
            .map(|part| Stretch { at: part.at, bytes: part.bytes, pointer: pointer(part) })
            .collect()
    }

    fn in_scratch(&self) -> Vec<Stretch> {
        self.stretches(|home| matches!(home, Storage::Scratch))
    }

    pub fn read(&self, builder: &Builder) -> Bytes {
        let mut fragments = self.memory.read(builder, &self.in_scratch());
        for part in &self.access.parts {
            let value = match &self.pieces[part.piece] {
                Storage::Scratch | Storage::Unused => continue,
                Storage::Constants(constants) => {
                    constants.load(builder, &self.place(builder, part))
                }
                Storage::Slots(slots) => slots.load(builder, &self.place(builder, part)),
            };
            fragments.push(Fragment { at: part.at, bytes: part.bytes, value });
        }
        Bytes::new(fragments)
    }

    /// The variable of a vector of which the access covers every element, in order. The back end
    /// narrows a load that is indexed only if it sees that load whole.
    pub fn whole_vector(&self) -> Option<Value> {
        let parts = &self.access.parts;
        let piece = parts.first()?.piece;
        let Storage::Slots(slots) = &self.pieces[piece] else { return None };
        let is_in_order = |(slot, part): (u32, &Part)| {
            (part.piece, part.at, part.bytes, part.byte) == (piece, 4 * slot, 4, Some(0))
                && part.slots == Progression::new(slot.into(), 0, 1)
        };
        slots.plain_vector(parts.len() as u32).filter(|_| (0..).zip(parts).all(is_in_order))
    }

    pub fn write(&self, builder: &Builder, contents: &Bytes) {
        self.memory.write(builder, &self.in_scratch(), contents);
        if let Some(vector) = self.whole_vector() {
            let value = contents.take(builder, 0, vector.allocated_type());
            return registers::write(builder, vector, value);
        }
        for part in &self.access.parts {
            if let Storage::Slots(slots) = &self.pieces[part.piece] {
                let place = self.place(builder, part);
                let value = contents.take(builder, part.at, slots.type_at(builder, &place));
                slots.store(builder, &place, value);
            }
        }
    }

    /// The address and the alignment of a volatile access, which stays one access.
    pub fn whole_in_lds(&self, builder: &Builder) -> (Value, u32) {
        let part = &self.access.parts[0];
        let Storage::Slots(slots) = &self.pieces[part.piece] else {
            unreachable!("a volatile object moves whole, and only to LDS")
        };
        let place = self.place(builder, part);
        (slots.lds_address(builder, &place).expect("one segment"), place.alignment)
    }
}
