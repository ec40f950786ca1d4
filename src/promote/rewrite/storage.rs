//! A piece in its new home, with the two operations that every home offers: load and store.

use super::lds::{Lds, Rows};
use super::place::{Pick, Place};
use super::registers::{Pair, Registers};
use super::table::Constants;
use crate::llvm::{Builder, Function, Type, Value};
use crate::promote::model::Piece;
use crate::promote::plan::{Form, Home, Segment};
use std::ops::Range;

pub enum Storage {
    Scratch,
    Unused,
    Constants(Constants),
    Slots(Slots),
}

pub struct Slots {
    ty: Type,
    slot_bytes: u32,
    /// Poison must stay out of a slot that is merged with other bytes, and out of LDS, where it
    /// would reach the piece that has the row next.
    freezes: bool,
    pub segments: Vec<(Range<u32>, Holder)>,
}

pub enum Holder {
    Registers(Registers),
    Lds(Rows),
}

/// What a new home is built from.
pub struct Site<'a> {
    pub builder: &'a Builder,
    pub function: Function,
    pub lds: &'a Lds,
    /// False where a convergent call would need a token.
    pub allows_wave_calls: bool,
}

impl Storage {
    pub fn new(site: &Site, piece: &Piece, home: &Home, name: &str) -> Storage {
        let builder = site.builder;
        let words = || piece.constant.as_deref().expect("a constant piece");
        let ty = piece.pointer.unwrap_or_else(|| builder.module.int(8 * piece.slot_bytes));
        let is_vector = |segment: &&Segment| matches!(segment.form, Form::Vector { .. });
        let pins_indices = site.allows_wave_calls
            && matches!(home, Home::Segments(all) if all.iter().filter(is_vector).count() > 1);
        let holder = |segment: &Segment| match segment.form {
            Form::Scalars => {
                Holder::Registers(Registers::scalars(builder, ty, segment.len(), name))
            }
            Form::Vector { lanes } => {
                Holder::Registers(Registers::vector(builder, ty.vector(lanes), pins_indices, name))
            }
            Form::Lds { first_row } => Holder::Lds(site.lds.rows(piece.slot_bytes, first_row)),
        };
        match home {
            Home::Scratch => Storage::Scratch,
            Home::Unused => Storage::Unused,
            Home::Immediates => Storage::Constants(Constants::immediates(builder, words())),
            Home::Table => Storage::Constants(Constants::table(builder, site.function, words())),
            Home::Segments(segments) => Storage::Slots(Slots {
                ty,
                slot_bytes: piece.slot_bytes,
                freezes: piece.has_narrow_stores || segments.iter().any(Segment::is_lds),
                segments: segments.iter().map(|s| (s.slots.clone(), holder(s))).collect(),
            }),
        }
    }

    /// Each variable in registers, with the slots that it holds.
    pub fn variables(&self) -> Vec<(Value, Range<u32>)> {
        let Storage::Slots(slots) = self else { return Vec::new() };
        let mut variables = Vec::new();
        for (slots, holder) in &slots.segments {
            match holder {
                Holder::Registers(Registers::Scalars(all)) => {
                    variables.extend(all.iter().zip(slots.clone()).map(|(&v, n)| (v, n..n + 1)));
                }
                Holder::Registers(Registers::Vector(vector)) => {
                    variables.push((vector.variable, slots.clone()));
                }
                Holder::Lds(_) => {}
            }
        }
        variables
    }
}

impl Slots {
    fn reached(&self, place: &Place) -> Vec<(&Holder, Pick)> {
        let segments = self.segments.iter();
        segments.filter_map(|(slots, holder)| Some((holder, place.within(slots)?))).collect()
    }

    /// The type in which a place is loaded and stored.
    pub fn type_at(&self, builder: &Builder, place: &Place) -> Type {
        if place.bytes == self.slot_bytes { self.ty } else { builder.module.int(8 * place.bytes) }
    }

    /// The address of a place that can only be in LDS.
    pub fn lds_address(&self, builder: &Builder, place: &Place) -> Option<Value> {
        match &self.reached(place)[..] {
            [(Holder::Lds(rows), pick)] => Some(rows.address_of(builder, place, pick)),
            _ => None,
        }
    }

    /// The variable, if the piece is one vector of so many integers, which need no freezing.
    pub fn plain_vector(&self, lanes: u32) -> Option<Value> {
        let [(_, Holder::Registers(Registers::Vector(vector)))] = &self.segments[..] else {
            return None;
        };
        let is_plain = !self.freezes && self.ty.integer_bits().is_some();
        (is_plain && vector.variable.allocated_type() == self.ty.vector(lanes))
            .then_some(vector.variable)
    }

    fn pair(&self, place: &Place) -> Option<Pair> {
        let [(Holder::Registers(Registers::Scalars(all)), pick)] = &self.reached(place)[..] else {
            return None;
        };
        let variables: Vec<Value> = pick.candidates().map(|slot| all[slot]).collect();
        let is_pair = place.pattern.shifts_pair(Form::Scalars, variables.len(), self.slot_bytes);
        is_pair.then(|| Pair([variables[0], variables[1]]))
    }

    pub fn load(&self, builder: &Builder, place: &Place) -> Value {
        if let Some(address) = self.lds_address(builder, place) {
            return builder.load(self.type_at(builder, place), address, place.alignment, false);
        }
        if let Some(pair) = self.pair(place) {
            return pair.load(builder, place);
        }
        let slot = self.load_slot(builder, place);
        if place.bytes == self.slot_bytes { slot } else { place.extract(builder, slot) }
    }

    pub fn store(&self, builder: &Builder, place: &Place, value: Value) {
        let mut value = if self.freezes { builder.freeze(value) } else { value };
        if let Some(address) = self.lds_address(builder, place) {
            return builder.store(value, address, place.alignment, false);
        }
        if let Some(pair) = self.pair(place) {
            return pair.store(builder, place, value);
        }
        if place.bytes < self.slot_bytes {
            value = place.merge(builder, self.load_slot(builder, place), value);
        }
        for (holder, pick) in self.reached(place) {
            match holder {
                Holder::Registers(registers) => registers.store(builder, &pick, value),
                Holder::Lds(rows) => rows.store(builder, &pick, value),
            }
        }
    }

    fn load_slot(&self, builder: &Builder, place: &Place) -> Value {
        let mut slot = None;
        for (holder, pick) in self.reached(place).into_iter().rev() {
            let here = match holder {
                Holder::Registers(registers) => registers.load(builder, &pick),
                Holder::Lds(rows) => rows.load(builder, &pick, self.ty),
            };
            slot =
                Some(slot.map_or(here, |later| builder.select(pick.is_here(builder), here, later)));
        }
        slot.expect("a place in its piece")
    }
}
