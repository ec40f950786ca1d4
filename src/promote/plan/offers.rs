//! The homes that a piece could have, each with its price.

use super::homes::{Form, Home, Segment};
use super::problem::{Candidate, Demand, Index, Pattern, Problem, Use, Width};
use super::weights;
use crate::annotation::Pin;
use crate::options::Goal;
use crate::promote::limits;

/// The vectors into which the back end inserts twice in a row without the stack, and that it
/// indexes indirectly on some target.
const DWORD_LANES: [u32; 7] = [8, 9, 10, 11, 12, 16, 32];
const PAIR_LANES: [u32; 2] = [8, 16];

/// A shorter rest is not worth the padding of a vector.
const LEAST_VECTOR_SLOTS: u32 = 4;

#[derive(Clone)]
pub struct Offer {
    /// An LDS segment can only come first. Its row is not chosen yet.
    pub segments: Vec<Segment>,
    pub cost: f64,
    pub registers: u32,
    /// Without padding.
    pub register_bytes: u32,
    pub growth: f64,
}

pub struct Menu {
    /// A home that needs neither registers nor LDS.
    pub free: Option<Home>,
    pub scratch_cost: f64,
    pub lds: Option<Offer>,
    /// The cheapest first.
    pub registers: Vec<Offer>,
}

impl Offer {
    pub fn lds_rows(&self) -> u32 {
        self.segments.first().filter(|head| head.is_lds()).map_or(0, Segment::len)
    }

    fn of(problem: &Problem, piece: &Demand, segments: Vec<Segment>) -> Offer {
        let (mut cost, mut growth, mut growth_by_bytes) = (0.0, 0.0, 0.0);
        for used in &piece.uses {
            let once = weights::in_segments(&problem.target, piece, &used.pattern, &segments);
            cost += once * used.runs;
            let added = (once - 1.0).max(0.0) * f64::from(used.sites);
            growth += added;
            // Stock LLVM never takes an unaligned access apart, however small its object is.
            growth_by_bytes += if used.pattern.parts_per_dword > 1 { added } else { 0.0 };
        }
        let (mut lanes, mut slots) = (0, 0);
        for segment in segments.iter().filter(|segment| !segment.is_lds()) {
            lanes += if let Form::Vector { lanes } = segment.form { lanes } else { segment.len() };
            slots += segment.len();
        }
        let is_small = slots * piece.slot_bytes / 4 <= limits::SMALL_PIECE_REGISTERS;
        Offer {
            segments,
            cost,
            registers: lanes * piece.slot_bytes / 4,
            register_bytes: slots * piece.slot_bytes,
            growth: if is_small { growth_by_bytes } else { growth },
        }
    }
}

impl Menu {
    pub fn of(problem: &Problem, object: &Candidate, piece: &Demand) -> Menu {
        let may_move = !object.is_volatile || problem.goal == Goal::NoScratch;
        let takes_lds = may_move
            && problem.lds.is_some_and(|lds| object.needs_lds() || !lds.is_last_resort)
            && (!object.is_crowded || object.needs_lds() || problem.goal == Goal::NoScratch)
            && !piece.needs_scalars
            && object.pin != Some(Pin::Registers);
        let takes_registers =
            object.allows_registers && !object.is_volatile && object.pin != Some(Pin::Lds);
        let scratch = piece.uses.iter().map(|u| u.runs * weights::in_scratch(piece, &u.pattern));
        Menu {
            free: free_home(problem, object, piece).filter(|_| may_move),
            scratch_cost: scratch.sum(),
            lds: takes_lds.then(|| Offer::of(problem, piece, vec![lds_head(piece.slots)])),
            registers: if takes_registers { with_head(problem, piece, 0) } else { Vec::new() },
        }
    }
}

fn free_home(problem: &Problem, object: &Candidate, piece: &Demand) -> Option<Home> {
    if piece.patterns().any(|pattern| pattern.is_volatile) {
        return None;
    }
    if !piece.is_read() || !piece.is_written() {
        return Some(Home::Unused);
    }
    if !piece.is_constant || matches!(object.pin, Some(Pin::Registers | Pin::Lds)) {
        return None;
    }
    if piece.patterns().all(|pattern| pattern.slots.count <= weights::MOST_IMMEDIATES) {
        return Some(Home::Immediates);
    }
    problem.allows_tables.then_some(Home::Table)
}

pub fn scalars(problem: &Problem, piece: &Demand) -> Offer {
    Offer::of(problem, piece, vec![Segment { slots: 0..piece.slots, form: Form::Scalars }])
}

fn lds_head(slots: u32) -> Segment {
    Segment { slots: 0..slots, form: Form::Lds { first_row: 0 } }
}

/// The offers with the first `head` slots in LDS and the rest in registers, the cheapest first.
pub fn with_head(problem: &Problem, piece: &Demand, head: u32) -> Vec<Offer> {
    let start: Vec<Segment> = (head > 0).then(|| lds_head(head)).into_iter().collect();
    let mut forms = vec![vec![Segment { slots: head..piece.slots, form: Form::Scalars }]];
    if head == 0 && is_looked_up_once(piece) {
        // First, so that it wins the tie.
        forms.insert(
            0,
            vec![Segment { slots: 0..piece.slots, form: Form::Vector { lanes: piece.slots } }],
        );
    }
    // Outside an entry point, a long run of registers includes some that must be saved.
    if problem.is_entry_point
        && !piece.needs_scalars
        && piece.patterns().any(|pattern| pattern.index == Index::Uniform)
    {
        // Shorter vectors waste less on padding.
        forms.extend([32, 16].map(|dwords| vectors(problem, piece, head, dwords)));
        forms.dedup();
    }
    let offer = |tail: Vec<Segment>| Offer::of(problem, piece, [start.clone(), tail].concat());
    let mut offers: Vec<Offer> = forms.into_iter().map(offer).collect();
    offers.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    offers
}

/// A few dwords of which one is read at a run-time index. If they were just loaded, the back end
/// loads that one alone.
fn is_looked_up_once(piece: &Demand) -> bool {
    let mut indexed = piece.uses.iter().filter(|used| used.pattern.index != Index::Constant);
    let is_lookup = |used: &Use| {
        let Pattern { slots, width, writes, .. } = used.pattern;
        used.sites == 1 && !writes && width == Width::Slot && slots.count == piece.slots
    };
    let is_short =
        (3..=weights::LONGEST_SHORT_VECTOR).contains(&piece.slots) && piece.slot_bytes == 4;
    is_short
        && !piece.needs_scalars
        && indexed.next().is_some_and(is_lookup)
        && indexed.next().is_none()
}

fn vectors(problem: &Problem, piece: &Demand, from: u32, dwords: u32) -> Vec<Segment> {
    let (shapes, least): (&[u32], u32) = match piece.slot_bytes {
        4 => (&DWORD_LANES, problem.target.min_indexed_lanes),
        _ => (&PAIR_LANES, 0),
    };
    let longest = dwords * 4 / piece.slot_bytes;
    let segment = |start: u32| {
        let length = longest.min(piece.slots - start);
        let lanes = shapes.iter().find(|&&lanes| lanes >= length.max(least));
        let form = match lanes {
            Some(&lanes) if length >= LEAST_VECTOR_SLOTS => Form::Vector { lanes },
            _ => Form::Scalars,
        };
        Segment { slots: start..start + length, form }
    };
    (from..piece.slots).step_by(longest as usize).map(segment).collect()
}
