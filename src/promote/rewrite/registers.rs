//! Slots in registers: scalars, or the lanes of a vector.
//!
//! Each is a variable that is loaded and stored whole, from which LLVM then builds the SSA form.

use super::place::{Pick, Place};
use crate::llvm::{Builder, IntPredicate, Type, Value};

pub enum Registers {
    Scalars(Vec<Value>),
    Vector(Vector),
}

pub struct Vector {
    pub variable: Value,
    lanes: u32,
    /// Whether indices go through `readfirstlane`, as one of several vectors needs.
    pins_indices: bool,
}

fn read(builder: &Builder, variable: Value) -> Value {
    builder.load(variable.allocated_type(), variable, variable.alignment(), false)
}

pub fn write(builder: &Builder, variable: Value, value: Value) {
    builder.store(value, variable, variable.alignment(), false);
}

/// Undef, not poison: a narrow store shares its slot with bytes that were never written.
pub fn clear(builder: &Builder, variable: Value) {
    write(builder, variable, variable.allocated_type().undef());
}

/// One of `values`, by a chain or a tree of selects.
pub fn choose(builder: &Builder, pick: &Pick, mut values: Vec<Value>) -> Value {
    if pick.uses_chain {
        let link = |chosen: Value, (row, &value): (i64, &Value)| {
            builder.select(pick.row.equals(builder, row), value, chosen)
        };
        return (1..).zip(&values[1..]).fold(values[0], link);
    }
    let mut bit = 1;
    while values.len() > 1 {
        let masked = builder.mask(pick.row.value(builder), bit);
        let is_set = builder.compare(IntPredicate::NE, masked, builder.word(0));
        let one_of = |pair: &[Value]| builder.select(is_set, pair[pair.len() - 1], pair[0]);
        values = values.chunks(2).map(one_of).collect();
        bit *= 2;
    }
    values[0]
}

/// What a slot holds after a store that may be to it.
fn updated(builder: &Builder, pick: &Pick, row: i64, new: Value, old: Value) -> Value {
    match (pick.is_sure, pick.slots.count, row) {
        (true, 1, _) => new,
        // One comparison serves both of two rows.
        (true, 2, 0) => builder.select(pick.row.equals(builder, 1), old, new),
        _ => builder.select(pick.row.equals(builder, row), new, old),
    }
}

impl Registers {
    pub fn scalars(builder: &Builder, slot: Type, count: u32, name: &str) -> Registers {
        Registers::Scalars((0..count).map(|_| builder.alloca(slot, name)).collect())
    }

    pub fn vector(builder: &Builder, ty: Type, pins_indices: bool, name: &str) -> Registers {
        let lanes = ty.vector_length().expect("a vector type");
        Registers::Vector(Vector { variable: builder.alloca(ty, name), lanes, pins_indices })
    }

    pub fn load(&self, builder: &Builder, pick: &Pick) -> Value {
        let values = match *self {
            Registers::Scalars(ref all) => {
                pick.candidates().map(|n| read(builder, all[n])).collect()
            }
            Registers::Vector(ref home) => {
                let vector = read(builder, home.variable);
                if home.is_indexed_by(pick) {
                    return builder.extract_element(vector, home.lane(builder, pick));
                }
                let lane = |n: usize| builder.extract_element(vector, builder.word(n as i64));
                pick.candidates().map(lane).collect()
            }
        };
        choose(builder, pick, values)
    }

    pub fn store(&self, builder: &Builder, pick: &Pick, value: Value) {
        match *self {
            Registers::Scalars(ref all) => {
                for (row, variable) in (0..).zip(pick.candidates().map(|n| all[n])) {
                    write(
                        builder,
                        variable,
                        updated(builder, pick, row, value, read(builder, variable)),
                    );
                }
            }
            Registers::Vector(ref home) => {
                write(builder, home.variable, home.inserted(builder, pick, value));
            }
        }
    }
}

impl Vector {
    fn is_indexed_by(&self, pick: &Pick) -> bool {
        pick.pattern.indexes_vector(pick.slots.count as usize, self.lanes)
    }

    /// Indirect register writes do not mask their index, and LLVM may hoist an insert out of the
    /// branch that guards it. So the index is clamped even where the access is sure to be here.
    fn lane(&self, builder: &Builder, pick: &Pick) -> Value {
        let lane = pick.slot().clamped(builder, self.lanes);
        // The selects between vectors draw a uniform index into a vector register, and the back
        // end then loops over the lanes to index with it.
        if self.pins_indices && !pick.is_sure { builder.first_lane(lane) } else { lane }
    }

    fn inserted(&self, builder: &Builder, pick: &Pick, value: Value) -> Value {
        let vector = read(builder, self.variable);
        if !self.is_indexed_by(pick) {
            return (0..).zip(pick.candidates()).fold(vector, |result, (row, lane)| {
                let lane = builder.word(lane as i64);
                let new = updated(builder, pick, row, value, builder.extract_element(vector, lane));
                builder.insert_element(result, new, lane)
            });
        }
        let lane = self.lane(builder, pick);
        let new = match pick.is_sure {
            true => value,
            false => {
                builder.select(pick.is_here(builder), value, builder.extract_element(vector, lane))
            }
        };
        builder.insert_element(vector, new, lane)
    }
}

/// The variables of two neighbouring dwords, taken as one integer.
pub struct Pair(pub [Value; 2]);

impl Pair {
    fn shift(builder: &Builder, place: &Place) -> Value {
        let distance = builder.mask(place.distance.expect("a byte that moves"), 7);
        builder.resize(builder.scale(distance, 8), 64, false)
    }

    pub fn load(&self, builder: &Builder, place: &Place) -> Value {
        let halves =
            (0..).zip(self.0).fold(builder.module.int(32).vector(2).poison(), |all, (n, half)| {
                // The other dword may be poison.
                builder.insert_element(all, builder.freeze(read(builder, half)), builder.word(n))
            });
        let both = builder.bitcast(halves, builder.module.int(64));
        builder.resize(builder.lshr(both, Self::shift(builder, place)), 8 * place.bytes, false)
    }

    /// With the value in every position, only the mask has to move.
    pub fn store(&self, builder: &Builder, place: &Place, value: Value) {
        let ones = (1 << (8 * place.bytes)) - 1;
        let repeated = builder.scale(builder.resize(value, 32, false), i64::from(u32::MAX) / ones);
        let mask = builder.shl(builder.module.int(64).constant(ones), Self::shift(builder, place));
        let masks = builder.bitcast(mask, builder.module.int(32).vector(2));
        for (n, half) in (0..).zip(self.0) {
            let mask = builder.extract_element(masks, builder.word(n));
            let kept = builder.and(read(builder, half), builder.not(mask));
            write(builder, half, builder.or(kept, builder.and(repeated, mask)));
        }
    }
}
