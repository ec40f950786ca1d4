//! Packs what stays in scratch into a smaller alloca.
//!
//! The cells that stay keep their order, so a wide access stays one access. They lie in stretches
//! that no index leads out of. A stretch repeats with the period of its indices, and the columns of
//! that period which have left scratch are closed up, so each address is still linear in its index.

use super::linear::Linear;
use super::place;
use super::storage::Storage;
use crate::llvm::{Builder, Value};
use crate::promote::object::{Access, Marker, Object, Slice};
use index_vec::IndexSlice;
use num_integer::gcd;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use wavelift_plan::{PartitionId, StridedInterval};

pub struct Rest<'ir> {
    alloca: Value<'ir>,
    bytes: u32,
    /// By rising cell.
    stretches: Vec<Stretch>,
}

/// All in dwords.
struct Stretch {
    first: u32,
    last: u32,
    period: u32,
    /// The distances from `first`, within one period, of the cells that stay. Rising.
    columns: Vec<u32>,
    /// Where it starts in the new alloca.
    start: u32,
}

impl Stretch {
    fn new_cell(&self, cell: u32) -> u32 {
        let (row, column) = ((cell - self.first) / self.period, (cell - self.first) % self.period);
        let rank = self.columns.partition_point(|&earlier| earlier < column);
        self.start + row * self.columns.len() as u32 + rank as u32
    }
}

impl<'ir> Rest<'ir> {
    /// `None` if it would be no smaller.
    pub fn pack(
        object: &Object<'ir>,
        partitions: &IndexSlice<PartitionId, [Storage]>,
    ) -> Option<Rest<'ir>> {
        // Several allocas may share the frame by their lifetimes. A pin must outlast this round.
        let ([member], None) = (&object.members[..], object.pin) else { return None };
        let stays = |slice: &&Slice| matches!(partitions[slice.partition], Storage::Scratch);
        let mut footprints: FxHashSet<StridedInterval> = FxHashSet::default();
        for access in &object.accesses {
            for slice in access.slices.iter().filter(stays) {
                let partition = &object.partitions[slice.partition];
                let first = object.slot_offset(partition, slice.slots.first as u32) / 4;
                // A slice whose byte moves needs each cell on its way.
                let step = slice.byte.map_or(1, |_| slice.slots.step * partition.period);
                let cells =
                    |n: u32| StridedInterval::new((first + n).into(), step, slice.slots.count);
                footprints.extend((0..slice.bytes.div_ceil(4)).map(cells));
            }
        }
        let stretches = stretches(footprints.into_iter().collect());
        let bytes = stretches.last().map(|end| 4 * (end.new_cell(end.last) + 1))?;
        if bytes >= member.bytes.end {
            return None;
        }
        Some(Rest { alloca: member.alloca, bytes, stretches })
    }

    /// Comes last, as `llvm.objectsize` is answered from the old size.
    pub fn resize(&self, object: &Object<'ir>) {
        self.alloca.resize_alloca(self.bytes);
        // Before LLVM 22, a marker repeats the size.
        for call in lifetimes(object).filter(|call| call.argument_count() == 2) {
            call.operand(0).replace_in(call, call.operand(0).ty().constant(self.bytes.into()));
        }
    }

    /// The alloca, and the markers that stay with it.
    pub fn survivors(&self, object: &Object<'ir>) -> FxHashSet<Value<'ir>> {
        let is_direct = |call: Value| call.operand(call.argument_count() - 1) == self.alloca;
        let keeps_markers = lifetimes(object).all(is_direct);
        lifetimes(object).filter(|_| keeps_markers).chain([self.alloca]).collect()
    }

    /// The new address and the alignment of the bytes that lie `at` into an access, and stay.
    pub fn address(
        &self,
        builder: &Builder<'ir>,
        access: &Access<'ir>,
        offset: Linear<'ir>,
        at: u32,
    ) -> (Value<'ir>, u32) {
        let starts = access.starts.expect("an access with slices");
        let lowest = (starts.first + i64::from(at)) as u32;
        let stretch = &self.stretches[self.stretches.partition_point(|s| s.last < lowest / 4)];
        let first = 4 * stretch.new_cell(lowest / 4) + lowest % 4;
        let step = match starts.step.is_multiple_of(4) {
            true => starts.step / stretch.period * stretch.columns.len() as u32,
            false => starts.step,
        };
        let distance = match starts.count {
            1 => Linear::constant(0),
            _ if step == starts.step => offset.shifted(-starts.first),
            _ => place::ordinal(builder, starts, offset, access.wraps).times(step.into()),
        };
        // No base lies below the frame, which the back end would have to allow for.
        let distance = distance.shifted(first.into()).simplified();
        let address = match distance.constant {
            constant @ 0.. => {
                builder.address(distance.index_from(builder, self.alloca), builder.word(constant))
            }
            _ => builder.address(self.alloca, distance.value(builder)),
        };
        (address, gcd(gcd(first, step), self.alloca.alignment()))
    }
}

fn lifetimes<'ir>(object: &Object<'ir>) -> impl Iterator<Item = Value<'ir>> {
    object.markers.iter().filter_map(|marker| match *marker {
        Marker::Lifetime { call, .. } => Some(call),
        _ => None,
    })
}

fn stretches(mut footprints: Vec<StridedInterval>) -> Vec<Stretch> {
    footprints.sort_by_key(|cells| cells.first);
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut rest = &footprints[..];
    while let [head, ..] = rest {
        let (first, mut last, mut period, mut count) = (head.first as u32, head.last(), 0, 0);
        while let Some(cells) = rest.get(count).filter(|cells| cells.first <= last) {
            let step = if cells.count > 1 { cells.step } else { 0 };
            (last, period, count) = (last.max(cells.last()), gcd(period, step), count + 1);
        }
        let period = period.max(1);
        let columns: BTreeSet<u32> =
            rest[..count].iter().map(|cells| (cells.first as u32 - first) % period).collect();
        let start = stretches.last().map_or(0, |before| before.new_cell(before.last) + 1);
        let columns = columns.into_iter().collect();
        stretches.push(Stretch { first, last: last as u32, period, columns, start });
        rest = &rest[count..];
    }
    stretches
}
