//! Cuts accesses into slices that each lie in one cell, and groups the cells into partitions.
//!
//! Two cells share a partition if one slice may lie in either. So the fields of a struct and the
//! columns of a table come apart, even when a single wide access covers them all.

use super::accesses::WIDEST_SLOT;
use crate::llvm::Module;
use crate::promote::object::{
    Access, Extent, Object, Partition, Reason, Refusal, Slice, layout, limits,
};
use disjoint::DisjointSet;
use num_integer::gcd;
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_plan::{PartitionId, StridedInterval};

pub fn split<'ir>(module: Module<'ir>, object: &mut Object<'ir>) -> Result<(), Refusal<'ir>> {
    let volatile = object.accesses.iter().filter(|access| access.instruction.is_volatile());
    let widest = volatile.map(|access| access.extent.bytes(module)).max();
    object.is_volatile = widest.is_some();
    object.cell_bytes = widest.unwrap_or(0).next_power_of_two().clamp(4, WIDEST_SLOT);

    let mut slice_count = 0;
    for access in &mut object.accesses {
        let (start, end) = object.nodes[access.node].facts.within;
        access.slices = cut(module, access, object.cell_bytes, start.into()..end.into())?;
        slice_count += access.slices.len();
        if slice_count > limits::OBJECT_SLICES {
            return Err(Reason::TooManyAccesses.at(access.instruction));
        }
    }
    group(object);
    Ok(())
}

/// The slices of an access. Their `slots` are still numbers of cells.
fn cut<'ir>(
    module: Module<'ir>,
    access: &Access<'ir>,
    cell_bytes: u32,
    bounds: std::ops::Range<i64>,
) -> Result<Vec<Slice>, Refusal<'ir>> {
    let width = i64::from(cell_bytes);
    let slice = |starts: StridedInterval, at: u32, bytes: u32| {
        let (first, last) = (starts.first + i64::from(at), starts.last() + i64::from(at));
        let keeps_its_byte = starts.step.is_multiple_of(cell_bytes);
        let slots = match keeps_its_byte {
            true => StridedInterval::new(first / width, starts.step / cell_bytes, starts.count),
            false => {
                StridedInterval::new(first / width, 1, (last / width - first / width + 1) as u32)
            }
        };
        // Only a constant offset can be out of bounds here. Such bytes are never really accessed.
        let byte = keeps_its_byte.then_some((first % width) as u32);
        bounds.contains(&first).then_some(Slice {
            at,
            bytes,
            partition: PartitionId::new(0),
            slots,
            byte,
        })
    };
    let alignment_at = |starts: StridedInterval, at: u32| {
        gcd(gcd(i64::from(starts.step), starts.first + i64::from(at)), width) as u32
    };

    if access.instruction.is_volatile() {
        let bytes = access.extent.bytes(module);
        let whole = access.starts.and_then(|starts| {
            slice(starts, 0, bytes).filter(|slice| match slice.byte {
                Some(byte) => byte + bytes <= cell_bytes,
                None => bytes <= alignment_at(starts, 0),
            })
        });
        return whole.map(|whole| vec![whole]).ok_or(Reason::VolatileShape.at(access.instruction));
    }
    let Some(starts) = access.starts else { return Ok(Vec::new()) };
    let runs = match access.extent {
        Extent::Typed(ty) => layout::coalesce(
            layout::leaves(module, ty)
                .into_iter()
                .map(|(at, ty)| (at, module.store_size(ty) as u32)),
        ),
        Extent::Bytes(bytes) | Extent::Granule(bytes) => vec![(0, bytes)],
    };
    let mut slices = Vec::new();
    for (start, length) in runs {
        let mut at = start;
        while at < start + length {
            let bytes = alignment_at(starts, at).min(4).min(1 << (start + length - at).ilog2());
            slices.extend(slice(starts, at, bytes));
            at += bytes;
        }
    }
    Ok(slices)
}

/// Makes the partitions, and renumbers each slice's cells as slots of its partition.
fn group(object: &mut Object) {
    let all_slices = || object.accesses.iter().flat_map(|access| &access.slices);
    let footprints: FxHashSet<StridedInterval> = all_slices().map(|slice| slice.slots).collect();
    let cell_count = footprints.iter().map(|cells| cells.last() as usize + 1).max().unwrap_or(0);
    let mut sets = DisjointSet::with_len(cell_count);
    let mut is_used = vec![false; cell_count];
    for cells in &footprints {
        for cell in (0..cells.count).map(|ordinal| cells.nth(ordinal) as usize) {
            sets.join(cells.first as usize, cell);
            is_used[cell] = true;
        }
    }

    // By rising cell, so that the numbering does not depend on the order of the joins.
    let mut numbers: FxHashMap<usize, usize> = FxHashMap::default();
    let mut spans: Vec<(u32, u32, u32)> = Vec::new();
    for cell in (0..cell_count as u32).filter(|&cell| is_used[cell as usize]) {
        let number = *numbers.entry(sets.root_of(cell as usize)).or_insert(spans.len());
        match spans.get_mut(number) {
            Some((first, last, period)) => (*last, *period) = (cell, gcd(*period, cell - *first)),
            None => spans.push((cell, cell, 0)),
        }
    }
    object.partitions = (spans.into_iter())
        .map(|(first_cell, last, period)| Partition {
            first_cell,
            period: period.max(1),
            slots: (last - first_cell) / period.max(1) + 1,
            slot_bytes: object.cell_bytes,
            pointer: None,
            constant: None,
            has_narrow_stores: false,
        })
        .collect();

    for access in &mut object.accesses {
        for slice in &mut access.slices {
            slice.partition = PartitionId::new(numbers[&sets.root_of(slice.slots.first as usize)]);
            let partition = &mut object.partitions[slice.partition];
            slice.slots.first =
                (slice.slots.first - i64::from(partition.first_cell)) / i64::from(partition.period);
            slice.slots.step /= partition.period;
            partition.has_narrow_stores |= access.writes && slice.bytes < partition.slot_bytes;
        }
    }
}
