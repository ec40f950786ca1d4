//! Slots in registers: scalars, or the elements of a vector.
//!
//! Each is a variable that is loaded and stored whole, from which LLVM then builds the SSA form.

use super::place::Pick;
use crate::llvm::{Builder, IntPredicate, Type, Value};
use wavelift_plan::{Method, Selection};

pub enum Registers<'ir> {
    Scalars(Vec<Value<'ir>>),
    Vector(Vector<'ir>),
}

pub struct Vector<'ir> {
    pub variable: Value<'ir>,
    elements: u32,
    /// Whether indices go through `readfirstlane`, as one of several vectors needs.
    pins_indices: bool,
}

pub fn read<'ir>(builder: &Builder<'ir>, variable: Value<'ir>) -> Value<'ir> {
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
pub fn choose<'ir>(
    builder: &Builder<'ir>,
    pick: &Pick<'ir>,
    selection: Selection,
    mut values: Vec<Value<'ir>>,
) -> Value<'ir> {
    if selection == Selection::Chain {
        let link = |chosen, (ordinal, &value)| {
            builder.select(pick.ordinal.equals(builder, ordinal), value, chosen)
        };
        return (1..).zip(&values[1..]).fold(values[0], link);
    }
    let mut bit = 1;
    while values.len() > 1 {
        let masked = builder.mask(pick.ordinal.value(builder), bit);
        let is_set = builder.compare(IntPredicate::NE, masked, builder.word(0));
        let one_of = |pair: &[Value<'ir>]| builder.select(is_set, pair[pair.len() - 1], pair[0]);
        values = values.chunks(2).map(one_of).collect();
        bit *= 2;
    }
    values[0]
}

/// What a slot holds after a store that may be to it.
fn updated<'ir>(
    builder: &Builder<'ir>,
    pick: &Pick<'ir>,
    ordinal: i64,
    new: Value<'ir>,
    old: Value<'ir>,
) -> Value<'ir> {
    match (pick.is_sure, pick.slots.count, ordinal) {
        (true, 1, _) => new,
        // One comparison serves both of two slots.
        (true, 2, 0) => builder.select(pick.ordinal.equals(builder, 1), old, new),
        _ => builder.select(pick.ordinal.equals(builder, ordinal), new, old),
    }
}

impl<'ir> Registers<'ir> {
    pub fn scalars(builder: &Builder<'ir>, slot: Type, count: u32, name: &str) -> Registers<'ir> {
        Registers::Scalars((0..count).map(|_| builder.alloca(slot, name)).collect())
    }

    pub fn vector(
        builder: &Builder<'ir>,
        ty: Type,
        pins_indices: bool,
        name: &str,
    ) -> Registers<'ir> {
        let elements = ty.vector_length().expect("a vector type");
        Registers::Vector(Vector { variable: builder.alloca(ty, name), elements, pins_indices })
    }

    pub fn load(&self, builder: &Builder<'ir>, pick: &Pick<'ir>, method: Method) -> Value<'ir> {
        match (self, method) {
            (Registers::Scalars(all), Method::Selects(selection)) => choose(
                builder,
                pick,
                selection,
                pick.choices().map(|n| read(builder, all[n])).collect(),
            ),
            (Registers::Vector(home), Method::Selects(selection)) => {
                let vector = read(builder, home.variable);
                let element = |n: usize| builder.extract_element(vector, builder.word(n as i64));
                choose(builder, pick, selection, pick.choices().map(element).collect())
            }
            (Registers::Vector(home), Method::Indirect | Method::ShortVector(_)) => {
                builder.extract_element(read(builder, home.variable), home.element(builder, pick))
            }
            _ => unreachable!("a method for this form"),
        }
    }

    pub fn store(&self, builder: &Builder, pick: &Pick, method: Method, value: Value) {
        match *self {
            Registers::Scalars(ref all) => {
                for (ordinal, variable) in (0..).zip(pick.choices().map(|n| all[n])) {
                    write(
                        builder,
                        variable,
                        updated(builder, pick, ordinal, value, read(builder, variable)),
                    );
                }
            }
            Registers::Vector(ref home) => {
                write(builder, home.variable, home.inserted(builder, pick, method, value));
            }
        }
    }
}

impl<'ir> Vector<'ir> {
    /// Indirect register writes do not mask their index, and LLVM may hoist an insert out of the
    /// branch that guards it. So the index is clamped even where the access is sure to be here.
    fn element(&self, builder: &Builder<'ir>, pick: &Pick<'ir>) -> Value<'ir> {
        let element = pick.slot().clamped(builder, self.elements);
        // The selects between vectors draw a uniform index into a vector register, and the back
        // end then loops over the lanes to index with it.
        if self.pins_indices && !pick.is_sure { builder.first_lane(element) } else { element }
    }

    fn inserted(
        &self,
        builder: &Builder<'ir>,
        pick: &Pick<'ir>,
        method: Method,
        value: Value<'ir>,
    ) -> Value<'ir> {
        let vector = read(builder, self.variable);
        if let Method::Selects(_) = method {
            return (0..).zip(pick.choices()).fold(vector, |result, (ordinal, element)| {
                let element = builder.word(element as i64);
                let new = updated(
                    builder,
                    pick,
                    ordinal,
                    value,
                    builder.extract_element(vector, element),
                );
                builder.insert_element(result, new, element)
            });
        }
        let element = self.element(builder, pick);
        let new = match pick.is_sure {
            true => value,
            false => builder.select(
                pick.is_here(builder),
                value,
                builder.extract_element(vector, element),
            ),
        };
        builder.insert_element(vector, new, element)
    }
}
