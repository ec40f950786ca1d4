//! Where in its partition a slice of an access lies, at run time.

use super::linear::Linear;
use crate::llvm::{Builder, Value};
use crate::promote::object::{Access, Slice};
use num_integer::gcd;
use std::ops::Range;
use wavelift_plan::{Index, Lowering, StridedInterval};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub lowering: &'a Lowering,
    /// Those that it may lie in.
    pub slots: StridedInterval,
    is_divergent: bool,
    /// Which of those it is.
    pub ordinal: Linear<'a>,
    /// Where it starts in the slot.
    pub byte: Value<'a>,
    /// Where it starts, counted from the first of those slots, if its byte moves.
    pub distance: Option<Value<'a>>,
    pub bytes: u32,
    pub alignment: u32,
}

/// A place, as one segment of the partition sees it.
#[derive(Clone, Copy)]
pub struct Pick<'ir> {
    /// Counted from the segment's start.
    pub slots: StridedInterval,
    /// Outside `slots` when the place is in another segment.
    pub ordinal: Linear<'ir>,
    /// The place can be in no other segment.
    pub is_sure: bool,
}

impl<'a> Place<'a> {
    /// `offset` is the access's offset in the object. It is not read if there can be only one.
    pub fn of(
        builder: &Builder<'a>,
        access: &Access<'a>,
        slice: &Slice,
        slot_bytes: u32,
        offset: Linear<'a>,
        lowering: &'a Lowering,
    ) -> Self {
        let starts = access.starts.expect("an access with slices");
        let mut moving = None;
        let (ordinal, byte, alignment) = match slice.byte {
            Some(byte) => {
                let alignment = 1 << (byte | slot_bytes).trailing_zeros();
                (
                    ordinal(builder, starts, offset, access.wraps),
                    builder.word(byte.into()),
                    alignment,
                )
            }
            None => {
                let lowest = starts.first + i64::from(slice.at);
                let start = lowest - lowest % i64::from(slot_bytes);
                let distance = offset.shifted(i64::from(slice.at) - start).value(builder);
                moving = Some(distance);
                let ordinal = match slice.slots.count {
                    1 => Linear::constant(0),
                    _ => Linear::of(builder.divide(distance, slot_bytes)),
                };
                (
                    ordinal,
                    builder.mask(distance, (slot_bytes - 1).into()),
                    slice.bytes.next_power_of_two(),
                )
            }
        };
        Place {
            lowering,
            slots: slice.slots,
            is_divergent: access.index == Index::Divergent,
            ordinal,
            byte,
            distance: moving,
            bytes: slice.bytes,
            alignment,
        }
    }

    /// As seen by a segment that starts at slot `start`, and holds these of the place's slots.
    pub fn among(&self, ordinals: &Range<u32>, start: u32) -> Pick<'a> {
        let (all, count) = (self.slots, ordinals.end - ordinals.start);
        Pick {
            slots: StridedInterval::new(
                all.nth(ordinals.start) - i64::from(start),
                all.step,
                count,
            ),
            ordinal: self.ordinal.shifted(-i64::from(ordinals.start)),
            is_sure: count == all.count,
        }
    }

    /// The same for a segment that holds all of them.
    pub fn whole(&self, start: u32) -> Pick<'a> {
        self.among(&(0..self.slots.count), start)
    }

    /// Takes the place's bytes out of its slot.
    pub fn extract(&self, builder: &Builder<'a>, slot: Value<'a>) -> Value<'a> {
        builder.resize(builder.lshr(slot, builder.scale(self.byte, 8)), 8 * self.bytes, false)
    }

    /// Puts `value`, which is not poison, at the place's bytes of a slot.
    pub fn merge(&self, builder: &Builder<'a>, slot: Value<'a>, value: Value<'a>) -> Value<'a> {
        let shift = builder.scale(self.byte, 8);
        let mask = builder.shl(builder.word((1 << (8 * self.bytes)) - 1), shift);
        let bits = builder.shl(builder.resize(value, 32, false), shift);
        // Masked again, so that the back end sees a bit-field insert. A uniform mask costs the
        // vector unit nothing to invert.
        let is_divergent = self.is_divergent && !mask.is_constant();
        let bits = if is_divergent { builder.and(bits, mask) } else { bits };
        builder.or(builder.and(slot, builder.not(mask)), bits)
    }
}

/// Which member of `starts` an offset is.
pub fn ordinal<'ir>(
    builder: &Builder<'ir>,
    starts: StridedInterval,
    offset: Linear<'ir>,
    wraps: bool,
) -> Linear<'ir> {
    if starts.count == 1 {
        return Linear::constant(0);
    }
    let common = gcd(offset.stride, starts.step.into());
    let mut steps = offset.shifted(-starts.first).over(common);
    if wraps && common > 1 {
        // The bits that the multiplication by `common` would have lost.
        steps = Linear::of(builder.mask(steps.value(builder), i64::from(u32::MAX) / common));
    }
    match starts.step / common as u32 {
        1 => steps,
        rest => Linear::of(builder.divide(steps.value(builder), rest)),
    }
}

impl<'ir> Pick<'ir> {
    /// The slot's number in the segment.
    pub fn slot(&self) -> Linear<'ir> {
        self.ordinal.times(self.slots.step.into()).shifted(self.slots.first)
    }

    pub fn is_here(&self, builder: &Builder<'ir>) -> Value<'ir> {
        self.ordinal.is_below(builder, self.slots.count)
    }

    pub fn choices(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.count).map(|ordinal| self.slots.nth(ordinal) as usize)
    }
}
