//! What one run of a use asks of the units: in a home of ours, and in the one that stock LLVM gives.

use crate::plan::{Lowering, Method, Visit};
use crate::problem::{Index, Object, Partition, Pattern, StockHome, Width};
use crate::{limits, lowering, price};
use num_integer::gcd;
use wavelift_model::timing::{self, Demand, LINE_BYTES, Rates, WRITE_BLOCK_BYTES};
use wavelift_model::{Bytes, Processor, prices};

/// So many reads are under way together, and share one wait: at a fixed place, and at an index.
const FIXED_READS_A_WAIT: f64 = 8.0;
const INDEXED_READS_A_WAIT: f64 = 2.0;

/// The scalar instructions that mask the lanes of the two ways, skip an empty one, and join them.
const BRANCH_SCALARS: f64 = 5.0;

pub fn of(
    processor: &Processor,
    partition: &Partition,
    pattern: &Pattern,
    how: &Lowering,
) -> Demand {
    let rates = Rates::of(processor);
    let dwords = dwords(partition, pattern);
    let in_lds = match how {
        Lowering::Scratch | Lowering::Tail => return in_scratch(&rates, partition, pattern, 1.0),
        Lowering::Branch(visits) => return in_branch(processor, partition, pattern, visits),
        Lowering::TableLoad => return in_table(&rates, pattern),
        Lowering::Immediates(_) => {
            return rates.vector_instructions((pattern.slots.count - 1).into());
        }
        Lowering::Lds { .. } => dwords,
        Lowering::Slots(visits) if visits.iter().any(|visit| visit.method == Method::Lds) => {
            dwords * if pattern.writes { 2.0 } else { 1.0 }
        }
        _ => 0.0,
    };
    let price = price::of(processor, partition, pattern, how);
    let mut demand = rates.vector_instructions(price - in_lds * f64::from(prices::LDS_DWORD));
    demand += lds(&rates, pattern, in_lds, 1.0);
    demand
}

fn in_branch(
    processor: &Processor,
    partition: &Partition,
    pattern: &Pattern,
    visits: &[Visit],
) -> Demand {
    let (rates, tail) = (Rates::of(processor), lowering::tail(processor, pattern, &visits[0]));
    let [head, rest] = lowering::ways(visits);
    let mut demand = of(processor, partition, pattern, &head);
    demand += rates.vector_instructions(1.0);
    demand += rates.scalar_instruction() * BRANCH_SCALARS;
    demand += match rest {
        Lowering::Tail => in_scratch(&rates, partition, pattern, tail.lanes),
        _ => of(processor, partition, pattern, &rest),
    } * tail.odds;
    demand
}

pub fn by_stock(
    processor: &Processor,
    object: &Object,
    partition: &Partition,
    pattern: &Pattern,
) -> Demand {
    let rates = Rates::of(processor);
    match object.stock_home {
        None => in_scratch(&rates, partition, pattern, 1.0),
        Some(StockHome::Registers { element }) => {
            in_vector(processor, object.bytes, element, pattern)
        }
        // Each lane has its bytes in one piece, so lanes meet in the banks.
        Some(StockHome::Lds) => {
            let conflicts = match pattern.index {
                Index::Divergent => timing::RANDOM_CONFLICTS,
                _ => gcd(u64::from(object.bytes.0 / 4).max(1), timing::LDS_BANKS) as f64,
            };
            let mut demand = rates.vector_instructions(address(pattern));
            // One wide access takes up as many banks.
            let conflicts = (conflicts / f64::from(pattern.sharers.min(4))).max(1.0);
            demand += lds(&rates, pattern, dwords(partition, pattern), conflicts);
            demand
        }
    }
}

fn dwords(partition: &Partition, pattern: &Pattern) -> f64 {
    if pattern.width == Width::Slot { partition.slot_bytes.registers().into() } else { 1.0 }
}

fn address(pattern: &Pattern) -> f64 {
    if pattern.index == Index::Constant { 0.0 } else { 1.0 / f64::from(pattern.sharers) }
}

/// The share of its latency for which the wave waits.
fn wait(pattern: &Pattern) -> f64 {
    match (pattern.writes, pattern.index) {
        (true, _) => 0.0,
        (false, Index::Constant) => 1.0 / FIXED_READS_A_WAIT,
        (false, _) => 1.0 / (INDEXED_READS_A_WAIT * f64::from(pattern.sharers)),
    }
}

fn lds(rates: &Rates, pattern: &Pattern, dwords: f64, conflicts: f64) -> Demand {
    let cycles = rates.lds_cycles(4.0) * conflicts;
    let latency = cycles.max(rates.issue) + wait(pattern) * timing::LDS_LATENCY;
    Demand { lds: rates.simds_per_cu * cycles, latency: [latency; 2], ..Demand::default() } * dwords
}

fn in_table(rates: &Rates, pattern: &Pattern) -> Demand {
    let is_divergent = pattern.index == Index::Divergent;
    // Unlike one in scratch, the address has 64 bits.
    let mut demand =
        rates.vector_instructions(if is_divergent { 3.0 } else { 1.0 } * address(pattern));
    let cycles = if is_divergent { rates.l1_cycles(4.0, 1.0) } else { 0.0 };
    let latency = rates.issue + wait(pattern) * timing::L1_LATENCY;
    demand +=
        Demand { l1: rates.simds_per_cu * cycles, latency: [latency; 2], ..Demand::default() };
    demand
}

/// By this share of the `lanes`.
fn in_scratch(rates: &Rates, partition: &Partition, pattern: &Pattern, lanes: f64) -> Demand {
    let choices = match pattern.index {
        Index::Divergent if pattern.drifts => timing::drift(pattern.slots.count.into()),
        Index::Divergent => pattern.slots.count.into(),
        _ => 1.0,
    };
    // The wave waits for each volatile access, and so it overlaps with nothing.
    let wait = if pattern.is_volatile { 1.0 } else { wait(pattern) };
    let dwords = dwords(partition, pattern) / f64::from(pattern.slices_per_dword);
    let mut demand = rates.vector_instructions(address(pattern));
    demand += scratch_dword(rates, pattern.writes, choices, lanes, wait) * dwords;
    demand
}

fn scratch_dword(rates: &Rates, writes: bool, choices: f64, lanes: f64, wait: f64) -> Demand {
    let [lines, blocks] =
        [LINE_BYTES, WRITE_BLOCK_BYTES].map(|size| rates.scratch_blocks(size, choices, lanes));
    let cycles = rates.l1_cycles(4.0, lines);
    Demand {
        l1: rates.simds_per_cu * cycles,
        scratch_l2_read: if writes { 0.0 } else { rates.l2_read_load(lines) },
        scratch_l2_write: if writes { rates.l2_write_load(blocks) } else { 0.0 },
        latency: [timing::L1_LATENCY, timing::L2_LATENCY].map(|whole| cycles + wait * whole),
        ..Demand::default()
    }
}

/// The back end expands an index over every element, whichever it can reach.
fn in_vector(processor: &Processor, bytes: Bytes, element: Bytes, pattern: &Pattern) -> Demand {
    let rates = Rates::of(processor);
    let (elements, dwords) = (f64::from(bytes / element), f64::from(bytes.registers()));
    let comparisons = if pattern.is_stored_to { 0.5 } else { 1.0 };
    let is_short = bytes.registers().0 < processor.shortest_indirect_vector();
    rates.vector_instructions(match pattern.index {
        Index::Constant => price::COPY,
        _ if bytes <= Bytes(8) => 3.0,
        // Dwords are seldom written twice in a row.
        Index::Uniform if element < Bytes::DWORD && limits::goes_through_stack(bytes, element) => {
            let mut demand = scratch_dword(&rates, true, 1.0, 1.0, 0.0) * dwords;
            demand += scratch_dword(&rates, false, 1.0, 1.0, 1.0);
            return demand;
        }
        Index::Uniform if !is_short => 3.0,
        // The slices of a wide element share its comparisons.
        _ => elements * (1.0 + comparisons / f64::from(element.registers())),
    })
}
