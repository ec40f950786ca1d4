//! One address of an instruction: a load's, a store's, or either of a copy's.

use super::contents::{Contents, Fragment};
use super::linear::Linear;
use super::memory::{Chunk, Memory};
use super::place::Place;
use super::registers;
use super::rest::Rest;
use super::storage::Storage;
use crate::llvm::{Builder, Value};
use crate::promote::estimate;
use crate::promote::object::{Access, Object, Slice};
use index_vec::IndexSlice;
use rustc_hash::FxHashMap;
use wavelift_plan::{Lowering, PartitionId, Pattern, StridedInterval};

/// By instruction and operand.
pub type Sides<'a> = FxHashMap<(Value<'a>, u32), Side<'a>>;

/// What the plan says of each use of an object.
pub type Lowerings<'a> = FxHashMap<(PartitionId, Pattern), &'a Lowering>;

/// An access to an object of which something is promoted.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub object: &'a Object<'a>,
    pub access: &'a Access<'a>,
    pub partitions: &'a IndexSlice<PartitionId, [Storage<'a>]>,
    pub lowerings: &'a Lowerings<'a>,
    pub offset: Linear<'a>,
    /// For the slices that stay in scratch.
    pub memory: Memory<'a>,
    /// Their new layout, if they have one.
    pub rest: Option<&'a Rest<'a>>,
    /// Nothing can tell one poison byte of the object from a poison dword.
    pub is_read_in_words: bool,
}

impl<'a> Side<'a> {
    fn place(&self, builder: &Builder<'a>, slice: &Slice) -> Place<'a> {
        let pattern = estimate::pattern(self.object, self.access, slice);
        let lowering = self.lowerings[&(slice.partition, pattern)];
        let slot_bytes = self.object.partitions[slice.partition].slot_bytes;
        Place::of(builder, self.access, slice, slot_bytes, self.offset, lowering)
    }

    /// The same access, `trip` granules further on.
    pub fn moved(self, builder: &Builder<'a>, trip: Value<'a>, granule: u32) -> Self {
        let distance = Linear::new(trip, granule.into(), 0);
        Side {
            offset: self.offset.plus(builder, distance),
            memory: self.memory.moved(builder, distance.value(builder), granule),
            ..self
        }
    }

    /// The slices whose homes pass a test.
    pub fn chunks(&self, test: impl Fn(&Storage) -> bool) -> Vec<Chunk> {
        let slices =
            self.access.slices.iter().filter(|slice| test(&self.partitions[slice.partition]));
        let pointer = |slice: &Slice| self.object.partitions[slice.partition].pointer;
        slices
            .map(|slice| Chunk { at: slice.at, bytes: slice.bytes, pointer: pointer(slice) })
            .collect()
    }

    /// The slices in scratch, in runs that each have one address.
    fn in_scratch(&self, builder: &Builder<'a>) -> Vec<(Memory<'a>, Vec<Chunk>)> {
        let chunks = self.chunks(|home| matches!(home, Storage::Scratch));
        let Some(rest) = self.rest else { return vec![(self.memory, chunks)] };
        let placed = |run: &[Chunk]| {
            let start = run[0].at;
            let (address, alignment) = rest.address(builder, self.access, self.offset, start);
            (Memory { address, start, alignment: alignment.into(), ..self.memory }, run.to_vec())
        };
        chunks.chunk_by(|a, b| a.at + a.bytes == b.at).map(placed).collect()
    }

    pub fn read(&self, builder: &Builder<'a>) -> Contents<'a> {
        let runs = self.in_scratch(builder).into_iter();
        let mut fragments: Vec<_> = runs.flat_map(|(at, run)| at.read(builder, &run)).collect();
        for slice in &self.access.slices {
            let value = match &self.partitions[slice.partition] {
                Storage::Scratch | Storage::Unused => continue,
                Storage::Constants(constants) => {
                    constants.load(builder, &self.place(builder, slice))
                }
                Storage::Slots(slots) => slots.load(builder, &self.place(builder, slice)),
            };
            fragments.push(Fragment { at: slice.at, bytes: slice.bytes, value });
        }
        Contents::new(fragments)
    }

    /// The variable of a vector of which the access covers every element, in order. The back end
    /// narrows a load that is indexed only if it sees that load whole.
    pub fn whole_vector(&self) -> Option<Value<'a>> {
        let slices = &self.access.slices;
        let partition = slices.first()?.partition;
        let Storage::Slots(slots) = &self.partitions[partition] else { return None };
        let is_in_order = |(slot, slice): (u32, &Slice)| {
            (slice.partition, slice.at, slice.bytes, slice.byte)
                == (partition, 4 * slot, 4, Some(0))
                && slice.slots == StridedInterval::new(slot.into(), 0, 1)
        };
        slots.plain_vector(slices.len() as u32).filter(|_| (0..).zip(slices).all(is_in_order))
    }

    pub fn write(&self, builder: &Builder, contents: &Contents) {
        for (memory, run) in self.in_scratch(builder) {
            memory.write(builder, &run, contents);
        }
        self.write_slots(builder, contents);
    }

    /// The `contents` repeat `byte`.
    pub fn fill(&self, builder: &Builder, byte: Value, contents: &Contents) {
        for (memory, run) in self.in_scratch(builder) {
            memory.write(builder, &memory.fill(builder, &run, byte), contents);
        }
        self.write_slots(builder, contents);
    }

    fn write_slots(&self, builder: &Builder, contents: &Contents) {
        if let Some(vector) = self.whole_vector() {
            let value = contents.take(builder, 0, vector.allocated_type());
            return registers::write(builder, vector, value);
        }
        for slice in &self.access.slices {
            if let Storage::Slots(slots) = &self.partitions[slice.partition] {
                let place = self.place(builder, slice);
                let value = contents.take(builder, slice.at, slots.type_at(builder, &place));
                slots.store(builder, &place, value);
            }
        }
    }

    /// The address and the alignment of a volatile access, which stays one access.
    pub fn whole_in_lds(&self, builder: &Builder<'a>) -> (Value<'a>, u32) {
        let slice = &self.access.slices[0];
        let Storage::Slots(slots) = &self.partitions[slice.partition] else {
            unreachable!("a volatile object moves whole, and only to LDS")
        };
        let place = self.place(builder, slice);
        (slots.address(builder, &place), place.alignment)
    }
}
