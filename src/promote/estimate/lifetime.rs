//! The span of the program over which each partition holds a value.
//!
//! Partitions share LDS by these spans, so they must cover every path from a write to a read. Only
//! one lane's paths matter, because no LDS byte ever passes from one lane to another.
//!
//! LLVM's `StackLifetime` knows only whole allocas and their markers, which inlined code often lacks.

use crate::promote::analysis::Order;
use crate::promote::object::{Marker, Object, limits};
use rustc_hash::FxHashSet;
use wavelift_plan::Span;

pub fn live_spans(order: &Order, object: &Object) -> Vec<Span> {
    let mut touched: Vec<Option<Span>> = vec![None; object.partitions.len()];
    for access in &object.accesses {
        let here = Span::at(order.position(access.instruction).expect("a reachable access"));
        for slice in &access.slices {
            let span = &mut touched[slice.partition.index()];
            *span = Some(span.map_or(here, |span| span.hull(here)));
        }
    }
    let touched: Vec<Span> = touched.into_iter().map(|span| span.expect("an access")).collect();
    let Some(all) = touched.iter().copied().reduce(Span::hull) else { return touched };
    let alive = between_markers(order, object, all);
    (touched.into_iter().map(|span| order.closed(span)))
        .map(|span| Span { first: span.first.max(alive.first), last: span.last.min(alive.last) })
        .collect()
}

/// Widens `accessed` by every path that reaches a read without passing a lifetime marker.
fn between_markers(order: &Order, object: &Object, accessed: Span) -> Span {
    let closed = order.closed(accessed);
    let markers: Vec<u32> = (object.markers.iter())
        .filter_map(|marker| match marker {
            Marker::Lifetime { call, .. } => order.position(*call),
            _ => None,
        })
        .collect();
    // A marker speaks for one alloca only.
    if closed == accessed || markers.is_empty() || object.members.len() > 1 {
        return closed;
    }
    let reads = object.accesses.iter().filter(|access| !access.writes);
    let mut pending: Vec<u32> = reads.filter_map(|read| order.position(read.instruction)).collect();
    let mut visited = FxHashSet::default();
    let mut alive = accessed;
    while let Some(position) = pending.pop() {
        if visited.len() > limits::LIFETIME_BLOCKS {
            return closed;
        }
        let block = order.instructions[position as usize].block();
        let first = order.span(block).expect("a reachable block").first;
        let earlier = &markers[..markers.partition_point(|&marker| marker <= position)];
        let marker = earlier.last().copied().filter(|&marker| marker >= first);
        alive = alive.hull(Span { first: marker.unwrap_or(first), last: position });
        if marker.is_none() && first >= closed.first && visited.insert(block) {
            let ends = order.predecessors(block).iter().filter_map(|&from| order.span(from));
            pending.extend(ends.map(|span| span.last));
        }
    }
    alive
}
