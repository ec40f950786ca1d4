//! Chooses the code for a use, given its partition's home. The search prices this choice, and the
//! plan records it.

use crate::limits;
use crate::plan::{Form, Home, Lowering, Method, Segment, Selection, Visit};
use crate::problem::{Index, Partition, Pattern, Width};
use wavelift_model::{Bytes, Processor, Tail};

/// Up to this many constants are cheaper as selects than as an address and a load.
pub const MOST_IMMEDIATES: u32 = 4;

/// Past this many selects, a tree has fewer comparisons than a chain.
const LONGEST_CHAIN: u32 = 6;

/// A chain that shares a store's comparisons holds scalar registers for each until then.
const LONGEST_SHARED_CHAIN: u32 = 32;

/// Fewer selects are cheaper than the branch around them.
const SHORTEST_SKIPPED_TAIL: usize = 5;

/// For one partition. Each splits a block, and joins all the tail's registers.
pub const MOST_BRANCHES: u32 = 64;

pub fn in_home(partition: &Partition, pattern: &Pattern, home: &Home) -> Lowering {
    match home {
        Home::Scratch => Lowering::Scratch,
        Home::Unused => Lowering::Dropped,
        Home::Immediates | Home::Table if pattern.writes => Lowering::Dropped,
        Home::Table if pattern.slots.count > MOST_IMMEDIATES => Lowering::TableLoad,
        Home::Immediates | Home::Table => {
            Lowering::Immediates(selection(pattern, pattern.slots.count))
        }
        Home::Segments(segments) => in_segments(partition, pattern, segments),
    }
}

pub fn in_segments(partition: &Partition, pattern: &Pattern, segments: &[Segment]) -> Lowering {
    let visit = |(number, segment): (usize, &Segment)| {
        let ordinals = pattern.slots.ordinals_in(&segment.slots);
        let method = method(pattern, segment.form, ordinals.end - ordinals.start);
        (!ordinals.is_empty()).then_some(Visit { segment: number, ordinals, method })
    };
    let visits: Vec<Visit> = segments.iter().enumerate().filter_map(visit).collect();
    let moves_in_pair = pattern.width == Width::MovingBytes
        && pattern.slots.count == 2
        && partition.slot_bytes == Bytes::DWORD;
    match visits[..] {
        [Visit { segment, method: Method::Lds, .. }] => Lowering::Lds { segment },
        [Visit { method: Method::Scratch, .. }] => Lowering::Tail,
        [_, Visit { method: Method::Scratch, .. }] => Lowering::Branch(visits),
        [Visit { segment, .. }] if moves_in_pair && segments[segment].form == Form::Scalars => {
            Lowering::PairShift { segment }
        }
        [Visit { method: Method::Lds, .. }, ref tail @ ..]
            if is_worth_skipping(partition, pattern, tail, segments) =>
        {
            Lowering::Branch(visits)
        }
        _ => Lowering::Slots(visits),
    }
}

/// The slices of a wide access share their comparisons, but would not share a branch.
fn is_worth_skipping(
    partition: &Partition,
    pattern: &Pattern,
    tail: &[Visit],
    segments: &[Segment],
) -> bool {
    let slots: usize = tail.iter().map(|visit| visit.ordinals.len()).sum();
    let sites: u32 = partition.uses.iter().map(|used| used.sites).sum();
    // A vector would be copied whole where the ways join.
    let is_scalars = tail.iter().all(|visit| segments[visit.segment].form == Form::Scalars);
    pattern.is_stack_top
        && is_scalars
        && slots >= SHORTEST_SKIPPED_TAIL
        && pattern.sharers == 1
        && sites <= MOST_BRANCHES
}

/// For a use that may touch `choices` slots of a segment.
fn method(pattern: &Pattern, form: Form, choices: u32) -> Method {
    match form {
        Form::Lds { .. } => Method::Lds,
        Form::Scratch => Method::Scratch,
        Form::Vector { elements } if choices > 2 && elements <= limits::LONGEST_SHORT_VECTOR => {
            let method = if choices == elements { Method::ShortVector } else { Method::Selects };
            method(selection(pattern, choices))
        }
        // The back end would expand a divergent index over every element, touched or not.
        Form::Vector { .. } if choices > 2 && pattern.index == Index::Uniform => Method::Indirect,
        Form::Vector { .. } | Form::Scalars => Method::Selects(selection(pattern, choices)),
    }
}

/// A store to the same place needs a chain's comparisons anyway.
fn selection(pattern: &Pattern, choices: u32) -> Selection {
    let longest = if pattern.is_stored_to { LONGEST_SHARED_CHAIN } else { LONGEST_CHAIN };
    if choices <= longest { Selection::Chain } else { Selection::Tree }
}

/// How often a use takes the second way of its branch.
pub fn tail(processor: &Processor, pattern: &Pattern, head: &Visit) -> Tail {
    let (head, slots) = (head.ordinals.len() as f64, f64::from(pattern.slots.count));
    let lanes = f64::from(processor.traits.wave_size);
    match pattern.index {
        Index::Divergent if pattern.is_stack_top => Tail::of_stack(head, slots, lanes),
        Index::Divergent => Tail::of_lanes(1.0 - head / slots, lanes),
        Index::Uniform | Index::Constant => Tail { odds: 1.0 - head / slots, lanes: 1.0 },
    }
}

/// The code on each way of a branch.
pub fn ways(visits: &[Visit]) -> [Lowering; 2] {
    [&visits[..1], &visits[1..]].map(|way| match *way {
        [Visit { segment, method: Method::Lds, .. }] => Lowering::Lds { segment },
        [Visit { method: Method::Scratch, .. }] => Lowering::Tail,
        _ => Lowering::Slots(way.to_vec()),
    })
}
