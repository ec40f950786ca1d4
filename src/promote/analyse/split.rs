//! Cuts accesses into parts that each lie in one cell, and groups the cells into pieces.
//!
//! Two cells share a piece if one part may lie in either. So the fields of a struct and the
//! columns of a table come apart, even when a single wide access covers them all.

use super::accesses::WIDEST_SLOT;
use crate::llvm::Module;
use crate::promote::model::{Access, Extent, Object, Part, Piece};
use crate::promote::offsets::Progression;
use crate::promote::refusal::{Reason, Refusal};
use crate::promote::{layout, limits};
use disjoint::DisjointSet;
use num_integer::gcd;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn split(module: Module, object: &mut Object) -> Result<(), Refusal> {
    let volatile = object.accesses.iter().filter(|access| access.instruction.is_volatile());
    let widest = volatile.map(|access| whole_bytes(module, access)).max();
    object.is_volatile = widest.is_some();
    object.cell_bytes = widest.unwrap_or(0).next_power_of_two().clamp(4, WIDEST_SLOT);

    let mut part_count = 0;
    for access in &mut object.accesses {
        let (start, end) = object.nodes[access.node].facts.within;
        access.parts = cut(module, access, object.cell_bytes, start.into()..end.into())?;
        part_count += access.parts.len();
        if part_count > limits::OBJECT_PARTS {
            return Err(Reason::TooManyAccesses.at(access.instruction));
        }
    }
    group(object);
    Ok(())
}

fn whole_bytes(module: Module, access: &Access) -> u32 {
    match access.extent {
        Extent::Typed(ty) => module.store_size(ty) as u32,
        Extent::Bytes(bytes) | Extent::Granule(bytes) => bytes,
    }
}

/// The parts of an access. Their `slots` are still numbers of cells.
fn cut(
    module: Module,
    access: &Access,
    cell_bytes: u32,
    bounds: std::ops::Range<i64>,
) -> Result<Vec<Part>, Refusal> {
    let width = i64::from(cell_bytes);
    let part = |reach: Progression, at: u32, bytes: u32| {
        let (first, last) = (reach.first + i64::from(at), reach.last() + i64::from(at));
        let keeps_its_byte = reach.step.is_multiple_of(cell_bytes);
        let slots = match keeps_its_byte {
            true => Progression::new(first / width, reach.step / cell_bytes, reach.count),
            false => Progression::new(first / width, 1, (last / width - first / width + 1) as u32),
        };
        // Only a constant offset can be out of bounds here. Such bytes are never really accessed.
        let byte = keeps_its_byte.then_some((first % width) as u32);
        bounds.contains(&first).then_some(Part { at, bytes, piece: 0, slots, byte })
    };
    let alignment_at = |reach: Progression, at: u32| {
        gcd(gcd(i64::from(reach.step), reach.first + i64::from(at)), width) as u32
    };

    if access.instruction.is_volatile() {
        let bytes = whole_bytes(module, access);
        let whole = access.reach.and_then(|reach| {
            part(reach, 0, bytes).filter(|part| match part.byte {
                Some(byte) => byte + bytes <= cell_bytes,
                None => bytes <= alignment_at(reach, 0),
            })
        });
        return whole.map(|whole| vec![whole]).ok_or(Reason::VolatileShape.at(access.instruction));
    }
    let Some(reach) = access.reach else { return Ok(Vec::new()) };
    let runs = match access.extent {
        Extent::Typed(ty) => layout::coalesce(
            layout::leaves(module, ty)
                .into_iter()
                .map(|(at, ty)| (at, module.store_size(ty) as u32)),
        ),
        Extent::Bytes(bytes) | Extent::Granule(bytes) => vec![(0, bytes)],
    };
    let mut parts = Vec::new();
    for (start, length) in runs {
        let mut at = start;
        while at < start + length {
            let bytes = alignment_at(reach, at).min(4).min(1 << (start + length - at).ilog2());
            parts.extend(part(reach, at, bytes));
            at += bytes;
        }
    }
    Ok(parts)
}

/// Makes the pieces, and renumbers each part's cells as slots of its piece.
fn group(object: &mut Object) {
    let all_parts = || object.accesses.iter().flat_map(|access| &access.parts);
    let footprints: FxHashSet<Progression> = all_parts().map(|part| part.slots).collect();
    let cell_count = footprints.iter().map(|cells| cells.last() as usize + 1).max().unwrap_or(0);
    let mut sets = DisjointSet::with_len(cell_count);
    let mut is_used = vec![false; cell_count];
    for cells in &footprints {
        for cell in (0..cells.count).map(|row| cells.nth(row) as usize) {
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
    object.pieces = (spans.into_iter())
        .map(|(first_cell, last, period)| Piece {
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
        for part in &mut access.parts {
            part.piece = numbers[&sets.root_of(part.slots.first as usize)];
            let piece = &mut object.pieces[part.piece];
            part.slots.first =
                (part.slots.first - i64::from(piece.first_cell)) / i64::from(piece.period);
            part.slots.step /= piece.period;
            piece.has_narrow_stores |= access.writes && part.bytes < piece.slot_bytes;
        }
    }
}
