//! A partition in its new home, and the code of each lowering.

use super::lds::{Lds, Rows};
use super::pair::Pair;
use super::place::{Pick, Place};
use super::registers::Registers;
use super::table::Constants;
use crate::llvm::{Builder, Function, Type, Value};
use crate::promote::object::Partition;
use std::ops::Range;
use wavelift_plan::{Form, Home, Lowering, Segment, Visit};

const HEAD_BLOCK: &str = "wavelift.head";
const TAIL_BLOCK: &str = "wavelift.tail";

pub enum Storage<'ir> {
    Scratch,
    Unused,
    Constants(Constants<'ir>),
    Slots(Slots<'ir>),
}

pub struct Slots<'ir> {
    ty: Type,
    slot_bytes: u32,
    /// Poison must stay out of a slot that is merged with other bytes, and out of LDS, where it
    /// would reach the partition that has the row next.
    freezes: bool,
    segments: Vec<(Range<u32>, Backing<'ir>)>,
}

/// What holds a segment.
enum Backing<'ir> {
    Registers(Registers<'ir>),
    Lds(Rows<'ir>),
    /// An alloca, in which each row is one slot.
    Scratch(Rows<'ir>),
}

/// What a new home is built from.
pub struct Site<'a> {
    pub builder: &'a Builder<'a>,
    pub function: Function<'a>,
    pub lds: &'a Lds<'a>,
    /// False where a convergent call would need a token.
    pub allows_wave_calls: bool,
}

impl<'ir> Storage<'ir> {
    pub fn new(
        site: &Site<'ir>,
        partition: &Partition<'ir>,
        home: &Home,
        name: &str,
    ) -> Storage<'ir> {
        let builder = site.builder;
        let constants = || partition.constant.as_deref().expect("a constant partition");
        let ty = partition.pointer.unwrap_or_else(|| builder.module.int(8 * partition.slot_bytes));
        let is_vector = |segment: &&Segment| matches!(segment.form, Form::Vector { .. });
        let pins_indices =
            site.allows_wave_calls && home.segments().iter().filter(is_vector).count() > 1;
        let backing = |segment: &Segment| match segment.form {
            Form::Scalars => {
                Backing::Registers(Registers::scalars(builder, ty, segment.slot_count(), name))
            }
            Form::Vector { elements } => {
                let ty = ty.vector(elements);
                Backing::Registers(Registers::vector(builder, ty, pins_indices, name))
            }
            Form::Lds { first_row } => Backing::Lds(site.lds.rows(partition.slot_bytes, first_row)),
            Form::Scratch => {
                let alloca =
                    builder.alloca(ty.array(segment.slot_count()), &format!("{name}.tail"));
                Backing::Scratch(Rows::of_one_lane(alloca, partition.slot_bytes))
            }
        };
        match home {
            Home::Scratch => Storage::Scratch,
            Home::Unused => Storage::Unused,
            Home::Immediates => Storage::Constants(Constants::immediates(constants())),
            Home::Table => Storage::Constants(Constants::table(site.function, constants())),
            Home::Segments(segments) => Storage::Slots(Slots {
                ty,
                slot_bytes: partition.slot_bytes,
                freezes: partition.has_narrow_stores || segments.iter().any(Segment::is_lds),
                segments: segments.iter().map(|s| (s.slots.clone(), backing(s))).collect(),
            }),
        }
    }

    /// A partition of dwords that lies wholly in LDS.
    pub fn in_rows(builder: &Builder, partition: &Partition, rows: Rows<'ir>) -> Storage<'ir> {
        let segments = vec![(0..partition.slots, Backing::Lds(rows))];
        Storage::Slots(Slots { ty: builder.module.int(32), slot_bytes: 4, freezes: true, segments })
    }

    /// Each variable in registers, with the slots that it holds.
    pub fn variables(&self) -> Vec<(Value<'ir>, Range<u32>)> {
        let Storage::Slots(slots) = self else { return Vec::new() };
        let mut variables = Vec::new();
        for (slots, backing) in &slots.segments {
            match backing {
                Backing::Registers(Registers::Scalars(all)) => {
                    variables.extend(all.iter().zip(slots.clone()).map(|(&v, n)| (v, n..n + 1)));
                }
                Backing::Registers(Registers::Vector(vector)) => {
                    variables.push((vector.variable, slots.clone()));
                }
                Backing::Lds(_) | Backing::Scratch(_) => {}
            }
        }
        variables
    }

    /// The alloca of a tail in scratch, with the slots that it holds.
    pub fn tail(&self) -> Option<(Value<'ir>, Range<u32>)> {
        let Storage::Slots(slots) = self else { return None };
        let (slots, Backing::Scratch(rows)) = slots.segments.last()? else { return None };
        Some((rows.lane_address, slots.clone()))
    }
}

impl<'ir> Slots<'ir> {
    /// The type in which a place is loaded and stored.
    pub fn type_at(&self, builder: &Builder, place: &Place) -> Type {
        if place.bytes == self.slot_bytes { self.ty } else { builder.module.int(8 * place.bytes) }
    }

    /// The variable, if the partition is one vector of so many integers, which need no freezing.
    pub fn plain_vector(&self, elements: u32) -> Option<Value<'ir>> {
        let [(_, Backing::Registers(Registers::Vector(vector)))] = &self.segments[..] else {
            return None;
        };
        let is_plain = !self.freezes && self.ty.integer_bits().is_some();
        let is_whole = vector.variable.allocated_type() == self.ty.vector(elements);
        (is_plain && is_whole).then_some(vector.variable)
    }

    pub fn load(&self, builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let from =
            |address| builder.load(self.type_at(builder, place), address, place.alignment, false);
        let among = |visits: &[Visit]| match self.address_among(builder, place, visits) {
            Some(address) => from(address),
            None => self.load_among(builder, place, visits),
        };
        match *place.lowering {
            Lowering::Lds { .. } | Lowering::Tail => from(self.address(builder, place)),
            Lowering::PairShift { segment } => self.pair(segment, place).load(builder, place),
            Lowering::Slots(ref visits) => self.load_among(builder, place, visits),
            Lowering::Branch(ref visits) => {
                self.branch(builder, place, visits, |way| Some(among(way))).expect("two values")
            }
            _ => unreachable!("a lowering for slots"),
        }
    }

    pub fn store(&self, builder: &Builder, place: &Place, value: Value) {
        let value = if self.freezes { builder.freeze(value) } else { value };
        let to = |address| builder.store(value, address, place.alignment, false);
        match *place.lowering {
            Lowering::Lds { .. } | Lowering::Tail => to(self.address(builder, place)),
            Lowering::PairShift { segment } => {
                self.pair(segment, place).store(builder, place, value)
            }
            Lowering::Slots(ref visits) => self.store_among(builder, place, visits, value),
            Lowering::Branch(ref visits) => {
                self.branch(builder, place, visits, |way| {
                    match self.address_among(builder, place, way) {
                        Some(address) => to(address),
                        None => self.store_among(builder, place, way, value),
                    }
                    None
                });
            }
            _ => unreachable!("a lowering for slots"),
        }
    }

    /// For a place that is lowered to one memory instruction.
    pub fn address(&self, builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let segment = match *place.lowering {
            Lowering::Lds { segment } => self.segments.get(segment),
            Lowering::Tail => self.segments.last(),
            _ => None,
        };
        let Some((slots, Backing::Lds(rows) | Backing::Scratch(rows))) = segment else {
            unreachable!("a segment in memory")
        };
        rows.address(builder, place.whole(slots.start).slot(), place.byte)
    }

    /// The same for a way of a branch, if that is one segment in memory.
    fn address_among(
        &self,
        builder: &Builder<'ir>,
        place: &Place<'ir>,
        way: &[Visit],
    ) -> Option<Value<'ir>> {
        match self.visited(place, &way[0], way) {
            (Backing::Lds(rows) | Backing::Scratch(rows), pick) if pick.is_sure => {
                Some(rows.address(builder, pick.slot(), place.byte))
            }
            _ => None,
        }
    }

    fn branch(
        &self,
        builder: &Builder<'ir>,
        place: &Place<'ir>,
        visits: &[Visit],
        way: impl Fn(&[Visit]) -> Option<Value<'ir>>,
    ) -> Option<Value<'ir>> {
        let (head, tail) = visits.split_at(1);
        let is_in_head = self.visited(place, &head[0], visits).1.is_here(builder);
        builder.either(is_in_head, [(HEAD_BLOCK, &|| way(head)), (TAIL_BLOCK, &|| way(tail))])
    }

    fn pair(&self, segment: usize, place: &Place<'ir>) -> Pair<'ir> {
        let (slots, Backing::Registers(Registers::Scalars(all))) = &self.segments[segment] else {
            unreachable!("a segment of scalars")
        };
        let first = place.whole(slots.start).slots.first as usize;
        Pair([all[first], all[first + 1]])
    }

    /// The place is sure to lie in one of `all`.
    fn visited(
        &self,
        place: &Place<'ir>,
        visit: &Visit,
        all: &[Visit],
    ) -> (&Backing<'ir>, Pick<'ir>) {
        let (slots, backing) = &self.segments[visit.segment];
        (backing, Pick { is_sure: all.len() == 1, ..place.among(&visit.ordinals, slots.start) })
    }

    fn load_among(
        &self,
        builder: &Builder<'ir>,
        place: &Place<'ir>,
        visits: &[Visit],
    ) -> Value<'ir> {
        let slot = self.load_slot(builder, place, visits);
        if place.bytes == self.slot_bytes { slot } else { place.extract(builder, slot) }
    }

    fn store_among(&self, builder: &Builder, place: &Place, visits: &[Visit], value: Value) {
        let slot = match place.bytes == self.slot_bytes {
            true => value,
            false => place.merge(builder, self.load_slot(builder, place, visits), value),
        };
        self.store_slot(builder, place, visits, slot);
    }

    fn load_slot(
        &self,
        builder: &Builder<'ir>,
        place: &Place<'ir>,
        visits: &[Visit],
    ) -> Value<'ir> {
        let mut slot = None;
        for visit in visits.iter().rev() {
            let (backing, pick) = self.visited(place, visit, visits);
            let here = match backing {
                Backing::Registers(registers) => registers.load(builder, &pick, visit.method),
                Backing::Lds(rows) | Backing::Scratch(rows) => rows.load(builder, &pick, self.ty),
            };
            slot =
                Some(slot.map_or(here, |later| builder.select(pick.is_here(builder), here, later)));
        }
        slot.expect("a place in its partition")
    }

    fn store_slot(&self, builder: &Builder, place: &Place, visits: &[Visit], value: Value) {
        for visit in visits {
            match self.visited(place, visit, visits) {
                (Backing::Registers(registers), pick) => {
                    registers.store(builder, &pick, visit.method, value);
                }
                (Backing::Lds(rows) | Backing::Scratch(rows), pick) => {
                    rows.store(builder, &pick, value)
                }
            }
        }
    }
}
