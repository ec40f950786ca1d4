//! Notes which member array each indexed access stays in, for the objects that point into themselves.
//!
//! In optimised IR an index without a known bound may reach every field, the self-pointer among them.
//! C and C++ keep a subscript inside its array, but only clang's own output shows the arrays. So a copy
//! of that is inlined, its subscripts are clamped, and the analysis gives each access its bytes. The
//! real accesses then get access groups, and their alloca the range of each. No code changes.

mod reach;
mod source;

use crate::llvm::{AccessGroup, Change, Function, PassContext, Sandbox, Value};
use crate::promote::analysis;
use anyhow::Result;
use source::{accesses, definitions, is_member_subscript, may_hold_own_address, reached};
use std::ops::Range;

pub fn note(context: &mut PassContext) -> Result<Change> {
    let allocas = analysis::entry_allocas(context.function());
    let places: Vec<usize> =
        allocas.enumerate().filter(|it| may_hold_own_address(it.1)).map(|it| it.0).collect();
    let instructions = || reached(context.function()).flat_map(Function::instructions);
    if places.is_empty() || !instructions().any(is_member_subscript) {
        return Ok(Change::None);
    }
    let Some(mut copy) = Sandbox::new(context, definitions) else { return Ok(Change::None) };
    let all = reach::of_allocas(&mut copy, &places)?;
    drop(copy);

    let accesses = accesses(context.function());
    let allocas: Vec<Value> = analysis::entry_allocas(context.function()).collect();
    for (place, reaches) in all {
        let ranges: Vec<(AccessGroup, Range<u32>)> = (joined(reaches.values().cloned().collect()))
            .map(|range| (context.module().new_access_group(), range))
            .collect();
        for (access, reach) in reaches {
            let found = ranges.iter().find(|(_, range)| range.contains(&reach.start));
            accesses[access].add_access_group(found.expect("a range around each").0);
        }
        allocas[place].set_group_ranges(&ranges);
    }
    Ok(Change::Instructions)
}

/// Overlapping ranges share a group, so that it survives when LLVM merges their accesses.
fn joined(mut ranges: Vec<Range<u32>>) -> impl Iterator<Item = Range<u32>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    ranges.into_iter()
}
