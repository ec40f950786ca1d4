//! The homes that a partition could have, each with its price.

use crate::plan::{Form, Home, Lowering, Segment};
use crate::problem::{Index, Object, Partition, Pattern, Pin, Problem, Use, Width};
use crate::{limits, lowering, price};
use wavelift_model::{Bytes, Goal, Registers};

/// A shorter rest is not worth the padding of a vector.
const LEAST_VECTOR_SLOTS: u32 = 4;

#[derive(Clone)]
pub struct Candidate {
    /// An LDS segment can only come first. Its row is not chosen yet.
    pub segments: Vec<Segment>,
    pub cost: f64,
    pub registers: Registers,
    /// Without padding.
    pub register_bytes: Bytes,
    pub growth: f64,
}

pub struct Candidates {
    /// A home that needs neither registers nor LDS.
    pub free: Option<Home>,
    pub scratch_cost: f64,
    pub lds: Option<Candidate>,
    /// The cheapest first.
    pub registers: Vec<Candidate>,
}

impl Candidate {
    pub fn lds_rows(&self) -> u32 {
        self.segments.first().filter(|head| head.is_lds()).map_or(0, Segment::slot_count)
    }

    pub fn has_tail(&self) -> bool {
        self.segments.last().is_some_and(|last| last.form == Form::Scratch)
    }

    fn of(problem: &Problem, partition: &Partition, segments: Vec<Segment>) -> Candidate {
        let (mut cost, mut growth, mut growth_by_bytes) = (0.0, 0.0, 0.0);
        for Use { pattern, sites, runs } in &partition.uses {
            let how = lowering::in_segments(partition, pattern, &segments);
            let once = price::of(&problem.target.processor, partition, pattern, &how);
            cost += once * runs;
            let added = (once - 1.0).max(0.0) * f64::from(*sites);
            growth += added;
            // Stock LLVM never takes an unaligned access apart, however small its object is.
            growth_by_bytes += if pattern.slices_per_dword > 1 { added } else { 0.0 };
        }
        let (mut padded, mut slots) = (0, 0);
        for segment in segments.iter().filter(|segment| segment.is_in_registers()) {
            slots += segment.slot_count();
            padded += match segment.form {
                Form::Vector { elements } => elements,
                _ => segment.slot_count(),
            };
        }
        let register_bytes = partition.slot_bytes * slots;
        let is_small = register_bytes.registers() <= limits::SMALL_PARTITION;
        Candidate {
            segments,
            cost,
            registers: (partition.slot_bytes * padded).registers(),
            register_bytes,
            growth: if is_small { growth_by_bytes } else { growth },
        }
    }
}

impl Candidates {
    pub fn of(problem: &Problem, object: &Object, partition: &Partition) -> Candidates {
        let takes_lds = problem.lds.is_some_and(|lds| object.needs_lds() || !lds.is_last_resort)
            && (!object.is_crowded || object.needs_lds() || problem.goal == Goal::NoScratch)
            && !partition.needs_scalars
            && object.pin != Some(Pin::Registers);
        let takes_registers =
            object.allows_registers && !object.is_volatile && object.pin != Some(Pin::Lds);
        let in_scratch = |used: &Use| {
            let processor = &problem.target.processor;
            used.runs * price::of(processor, partition, &used.pattern, &Lowering::Scratch)
        };
        let in_lds = || Candidate::of(problem, partition, vec![lds_head(partition.slots)]);
        Candidates {
            free: free_home(problem, object, partition),
            scratch_cost: partition.uses.iter().map(in_scratch).sum(),
            lds: takes_lds.then(in_lds),
            registers: if takes_registers { with_head(problem, partition, 0) } else { Vec::new() },
        }
    }
}

fn free_home(problem: &Problem, object: &Object, partition: &Partition) -> Option<Home> {
    if partition.patterns().any(|pattern| pattern.is_volatile) {
        return None;
    }
    if !partition.is_read() || !partition.is_written() {
        return Some(Home::Unused);
    }
    if !partition.is_constant || object.is_pinned() {
        return None;
    }
    if partition.patterns().all(|pattern| pattern.slots.count <= lowering::MOST_IMMEDIATES) {
        return Some(Home::Immediates);
    }
    problem.allows_tables.then_some(Home::Table)
}

pub fn scalars(problem: &Problem, partition: &Partition) -> Candidate {
    let whole = Segment { slots: 0..partition.slots, form: Form::Scalars };
    Candidate::of(problem, partition, vec![whole])
}

fn lds_head(slots: u32) -> Segment {
    Segment { slots: 0..slots, form: Form::Lds { first_row: 0 } }
}

/// Those with the first `head` slots in LDS and the rest in registers, the cheapest first.
pub fn with_head(problem: &Problem, partition: &Partition, head: u32) -> Vec<Candidate> {
    let start: Vec<Segment> = (head > 0).then(|| lds_head(head)).into_iter().collect();
    let whole = |form: Form| vec![Segment { slots: head..partition.slots, form }];
    let mut tails = vec![whole(Form::Scalars)];
    if head == 0 && is_looked_up_once(partition) {
        // First, so that it wins the tie.
        tails.insert(0, whole(Form::Vector { elements: partition.slots }));
    }
    // Outside an entry point, a long run of registers includes some that must be saved.
    if problem.is_entry_point
        && !partition.needs_scalars
        && !partition.holds_frame_addresses
        && partition.patterns().any(|pattern| pattern.index == Index::Uniform)
    {
        // Shorter vectors waste less on padding.
        let sizes = [32, 16].map(Registers).into_iter();
        let sizes = sizes.filter(|&size| size <= problem.target.longest_operand());
        tails.extend(sizes.map(|size| vectors(problem, partition, head, size)));
        tails.dedup();
    }
    let candidate =
        |tail: Vec<Segment>| Candidate::of(problem, partition, [start.clone(), tail].concat());
    let mut candidates: Vec<Candidate> = tails.into_iter().map(candidate).collect();
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    candidates
}

/// Whether a partition is a stack or a queue, whose first slots are the hot ones.
pub fn has_cold_tail(problem: &Problem, object: &Object, partition: &Partition) -> bool {
    let indexed = || partition.uses.iter().filter(|used| used.pattern.index != Index::Constant);
    // No trial checks a callee, and its registers are its callers' to pay for.
    problem.is_entry_point
        && object.allows_tails
        && !object.is_indivisible
        && object.pin.is_none()
        && object.stock_home.is_none()
        && indexed().any(|used| used.pattern.writes && used.pattern.is_stack_top)
        && indexed().map(|used| used.sites).sum::<u32>() <= lowering::MOST_BRANCHES
}

/// The first `slots` in that form, and the rest in scratch. A ring of the newest entries would touch
/// scratch less, but its upkeep costs more than that saves; `docs/results.md` has the figures.
pub fn with_tail(problem: &Problem, partition: &Partition, slots: u32, form: Form) -> Candidate {
    let tail = Segment { slots: slots..partition.slots, form: Form::Scratch };
    Candidate::of(problem, partition, vec![Segment { slots: 0..slots, form }, tail])
}

/// A few dwords of which one is read at a run-time index. If they were just loaded, the back end
/// loads that one alone.
fn is_looked_up_once(partition: &Partition) -> bool {
    let mut indexed = partition.uses.iter().filter(|used| used.pattern.index != Index::Constant);
    let is_lookup = |used: &Use| {
        let Pattern { slots, width, writes, .. } = used.pattern;
        used.sites == 1 && !writes && width == Width::Slot && slots.count == partition.slots
    };
    (3..=limits::LONGEST_SHORT_VECTOR).contains(&partition.slots)
        && partition.slot_bytes == Bytes::DWORD
        && !partition.needs_scalars
        && indexed.next().is_some_and(is_lookup)
        && indexed.next().is_none()
}

fn vectors(problem: &Problem, partition: &Partition, from: u32, size: Registers) -> Vec<Segment> {
    let (shapes, least): (&[u32], u32) = match partition.slot_bytes {
        Bytes::DWORD => {
            (&limits::DWORD_VECTORS, problem.target.processor.shortest_indirect_vector())
        }
        _ => (&limits::PAIR_VECTORS, 0),
    };
    let longest = size.bytes() / partition.slot_bytes;
    let segment = |start: u32| {
        let length = longest.min(partition.slots - start);
        let form = match shapes.iter().find(|&&elements| elements >= length.max(least)) {
            Some(&elements) if length >= LEAST_VECTOR_SLOTS => Form::Vector { elements },
            _ => Form::Scalars,
        };
        Segment { slots: start..start + length, form }
    };
    (from..partition.slots).step_by(longest as usize).map(segment).collect()
}
