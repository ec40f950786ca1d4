//! Where in its piece a part of an access lies, at run time.

use super::linear::Linear;
use crate::llvm::{Builder, Value};
use crate::promote::describe;
use crate::promote::model::{Access, Object, Part};
use crate::promote::offsets::Progression;
use crate::promote::plan::{Index, Pattern};
use num_integer::gcd;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Place {
    pub pattern: Pattern,
    /// Which of the pattern's slots it is.
    pub row: Linear,
    /// Where it starts in the slot.
    pub byte: Value,
    /// Where it starts, counted from the first of the pattern's slots, if its byte moves.
    pub distance: Option<Value>,
    pub bytes: u32,
    pub alignment: u32,
}

/// A place, as one segment of the piece sees it.
#[derive(Clone, Copy)]
pub struct Pick {
    /// Counted from the segment's start.
    pub slots: Progression,
    /// Outside `slots` when the place is in another segment.
    pub row: Linear,
    /// The place can be in no other segment.
    pub is_sure: bool,
    pub pattern: Pattern,
    pub uses_chain: bool,
}

impl Place {
    /// `offset` is the access's offset in the object. It is not read if there can be only one.
    pub fn of(
        builder: &Builder,
        object: &Object,
        access: &Access,
        part: &Part,
        offset: Linear,
    ) -> Place {
        let reach = access.reach.expect("an access with parts");
        let slot_bytes = object.pieces[part.piece].slot_bytes;
        let mut moving = None;
        let (row, byte, alignment) = match part.byte {
            Some(byte) => {
                let alignment = 1 << (byte | slot_bytes).trailing_zeros();
                (row(builder, reach, offset, access.wraps), builder.word(byte.into()), alignment)
            }
            None => {
                let lowest = reach.first + i64::from(part.at);
                let start = lowest - lowest % i64::from(slot_bytes);
                let distance = offset.shifted(i64::from(part.at) - start).value(builder);
                moving = Some(distance);
                let row = match part.slots.count {
                    1 => Linear::constant(0),
                    _ => Linear::of(builder.divide(distance, slot_bytes)),
                };
                (
                    row,
                    builder.mask(distance, (slot_bytes - 1).into()),
                    part.bytes.next_power_of_two(),
                )
            }
        };
        let pattern = describe::pattern(object, access, part);
        Place { pattern, row, byte, distance: moving, bytes: part.bytes, alignment }
    }

    /// `None` if the place is never among these slots.
    pub fn within(&self, slots: &Range<u32>) -> Option<Pick> {
        let all = self.pattern.slots;
        let rows = all.rows_in(slots);
        (!rows.is_empty()).then(|| Pick {
            slots: Progression::new(
                all.nth(rows.start) - i64::from(slots.start),
                all.step,
                rows.len() as u32,
            ),
            row: self.row.shifted(-i64::from(rows.start)),
            is_sure: rows.len() as u32 == all.count,
            pattern: self.pattern,
            uses_chain: self.pattern.uses_chain(rows.len()),
        })
    }

    /// Takes the place's bytes out of its slot.
    pub fn extract(&self, builder: &Builder, slot: Value) -> Value {
        builder.resize(builder.lshr(slot, builder.scale(self.byte, 8)), 8 * self.bytes, false)
    }

    /// Puts `value`, which is not poison, at the place's bytes of a slot.
    pub fn merge(&self, builder: &Builder, slot: Value, value: Value) -> Value {
        let shift = builder.scale(self.byte, 8);
        let mask = builder.shl(builder.word((1 << (8 * self.bytes)) - 1), shift);
        let bits = builder.shl(builder.resize(value, 32, false), shift);
        // Masked again, so that the back end sees a bit-field insert. A uniform mask costs the
        // vector unit nothing to invert.
        let is_divergent = self.pattern.index == Index::Divergent && !mask.is_constant();
        let bits = if is_divergent { builder.and(bits, mask) } else { bits };
        builder.or(builder.and(slot, builder.not(mask)), bits)
    }
}

/// Which member of `reach` an offset is.
fn row(builder: &Builder, reach: Progression, offset: Linear, wraps: bool) -> Linear {
    if reach.count == 1 {
        return Linear::constant(0);
    }
    let common = gcd(offset.stride, reach.step.into());
    let mut steps = offset.shifted(-reach.first).over(common);
    if wraps && common > 1 {
        // The bits that the multiplication by `common` would have lost.
        steps = Linear::of(builder.mask(steps.value(builder), i64::from(u32::MAX) / common));
    }
    match reach.step / common as u32 {
        1 => steps,
        rest => Linear::of(builder.divide(steps.value(builder), rest)),
    }
}

impl Pick {
    /// The slot's number in the segment.
    pub fn slot(&self) -> Linear {
        self.row.times(self.slots.step.into()).shifted(self.slots.first)
    }

    pub fn is_here(&self, builder: &Builder) -> Value {
        self.row.is_below(builder, self.slots.count)
    }

    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.count).map(|row| self.slots.nth(row) as usize)
    }
}
