//! The price of one run of a use, in the instructions that `wavelift compare` counts.

use crate::lowering;
use crate::plan::{Lowering, Method, Selection, Visit};
use crate::problem::{Index, Partition, Pattern, Width};
use wavelift_model::{Processor, prices};

const LDS_DWORD: f64 = prices::LDS_DWORD as f64;

/// Finding the byte in a slot: a mask and a shift of the offset, and their use.
const MOVING_BYTE: f64 = 3.0;

/// A comparison, and the scalar instructions around the two ways.
const BRANCH: f64 = 3.0;

/// Values that meet at a join of control flow are often copied there.
pub const COPY: f64 = 0.5;

pub fn of(processor: &Processor, partition: &Partition, pattern: &Pattern, how: &Lowering) -> f64 {
    let words = f64::from(partition.slot_bytes.registers());
    let dwords = if pattern.width == Width::Slot { words } else { 1.0 };
    let address =
        if pattern.index == Index::Constant { 0.0 } else { 1.0 / f64::from(pattern.sharers) };
    let finding_bytes = if pattern.width == Width::MovingBytes { MOVING_BYTE } else { 0.0 };
    let in_slots = |visits: &[Visit]| {
        let (loads, stores) = whole_slots(processor, words, pattern, visits);
        match (pattern.writes, pattern.width) {
            (false, Width::Slot) => loads,
            (false, _) => loads + 1.0 + finding_bytes,
            (true, Width::Slot) => stores,
            (true, _) => loads + stores + 2.0 + finding_bytes,
        }
    };
    match how {
        Lowering::Scratch | Lowering::Tail => {
            let dword = match pattern.index {
                Index::Divergent => prices::DIVERGENT_SCRATCH_DWORD,
                Index::Constant | Index::Uniform => prices::SCRATCH_DWORD,
            };
            (dwords * f64::from(dword) + address) / f64::from(pattern.slices_per_dword)
        }
        // These homes take no budget, so they have no rival.
        Lowering::Dropped | Lowering::Immediates(_) | Lowering::TableLoad => 0.0,
        Lowering::Lds { .. } => dwords * LDS_DWORD + address + finding_bytes,
        Lowering::PairShift { .. } => finding_bytes + if pattern.writes { 3.0 } else { 1.0 },
        Lowering::Slots(visits) => in_slots(visits),
        Lowering::Branch(visits) => {
            let ways = lowering::ways(visits);
            let [head, rest] = [0, 1].map(|way| of(processor, partition, pattern, &ways[way]));
            let tail = lowering::tail(processor, pattern, &visits[0]);
            // A few lanes touch few lines, but selects cost the same for one lane as for all.
            let lanes = if ways[1] == Lowering::Tail { tail.lanes.sqrt() } else { 1.0 };
            BRANCH + head + tail.odds * lanes * rest
        }
    }
}

/// The prices of a load and of a store of a slot of so many words.
fn whole_slots(processor: &Processor, words: f64, pattern: &Pattern, all: &[Visit]) -> (f64, f64) {
    let share = 1.0 / f64::from(pattern.sharers);
    // Clamp and set the index, move, and on some targets leave the indexing mode.
    let indirect =
        if processor.traits.has_movrel { words + 2.0 * share } else { 3.0 * words + share };
    // A scalar comparison reaches a select only through a mask.
    let comparison = share * if pattern.index == Index::Uniform { 2.0 } else { 1.0 };
    let choice = if all.len() > 1 { comparison + words } else { 0.0 };
    let load = |visit: &Visit| {
        let choices = visit.ordinals.len() as f64;
        match visit.method {
            Method::Lds => words * LDS_DWORD + 2.0,
            Method::Scratch => unreachable!("a visit to scratch is a way of its own"),
            Method::Indirect => indirect,
            Method::Selects(selection) | Method::ShortVector(selection) => match selection {
                Selection::Chain if pattern.is_stored_to => (choices - 1.0) * words,
                Selection::Chain => (choices - 1.0) * (words + comparison),
                Selection::Tree => {
                    (choices - 1.0) * words + (comparison + share) * choices.log2().ceil()
                }
            },
        }
    };
    let store = |visit: &Visit| match visit.method {
        Method::Lds => load(visit) + choice + words * LDS_DWORD,
        Method::Indirect if all.len() > 1 => 2.0 * indirect + choice,
        Method::Indirect => indirect,
        _ if pattern.slots.count == 1 => COPY * words,
        _ => visit.ordinals.len() as f64 * (comparison + words),
    };
    let loads = all.iter().map(load).sum::<f64>() + choice * (all.len() - 1) as f64;
    (loads, all.iter().map(store).sum())
}
