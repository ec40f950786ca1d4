//! What is left of the budgets, as homes are given out and taken back.

use super::budget::Budget;
use super::homes::Form;
use super::offers::Offer;
use super::problem::{Demand, Problem, Span};
use super::profile::Profile;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Pressure is kept for stretches of the function, and pieces that touch one count as live
/// together. So there are this many, or one for each piece if that is more.
const LEAST_STRETCHES: usize = 256;

/// The end of each span in which a row is taken, by its start.
type Row = BTreeMap<u32, u32>;

pub struct Ledger {
    budget: Budget,
    stretch: usize,
    pressure: Profile,
    /// By width of slot. Rows of two widths must not overlap: a byte would change lanes.
    rows: BTreeMap<u32, Vec<Row>>,
    growth: f64,
    register_bytes: i64,
}

fn is_free(row: &Row, during: Span) -> bool {
    row.range(..=during.last).next_back().is_none_or(|(_, &end)| end < during.first)
}

impl Ledger {
    pub fn new(problem: &Problem, budget: Budget) -> Ledger {
        let pieces: usize = problem.objects.iter().map(|object| object.pieces.len()).sum();
        let stretch = problem.pressure.len().div_ceil(pieces.max(LEAST_STRETCHES));
        let peak = |part: &[u32]| part.iter().copied().max().unwrap_or(0);
        Ledger {
            budget,
            stretch,
            pressure: Profile::new(&problem.pressure.chunks(stretch).map(peak).collect::<Vec<_>>()),
            rows: BTreeMap::new(),
            growth: problem.growth,
            register_bytes: problem.register_bytes.into(),
        }
    }

    fn stretches(&self, span: Span) -> RangeInclusive<usize> {
        span.first as usize / self.stretch..=span.last as usize / self.stretch
    }

    pub fn peak_pressure(&self) -> u32 {
        self.pressure.peak()
    }

    pub fn registers_left(&self, during: Span) -> u32 {
        self.budget.pressure.saturating_sub(self.pressure.peak_in(self.stretches(during)))
    }

    /// For one lane.
    pub fn lds_bytes_taken(&self) -> u32 {
        self.rows.iter().map(|(width, rows)| width * rows.len() as u32).sum()
    }

    pub fn lds_bytes_left(&self) -> u32 {
        self.budget.lds_bytes - self.lds_bytes_taken()
    }

    /// The first run of free rows that holds the piece, or else the longest: its start and length.
    pub fn free_rows(&self, piece: &Demand) -> (u32, u32) {
        let rows = self.rows.get(&piece.slot_bytes).map_or(&[][..], Vec::as_slice);
        let (mut best, mut start) = ((0, 0), 0);
        for (number, row) in (0..).zip(rows) {
            if !is_free(row, piece.live) {
                start = number + 1;
            } else if number + 1 - start == piece.slots {
                return (start, piece.slots);
            } else if number + 1 - start > best.1 {
                best = (start, number + 1 - start);
            }
        }
        let at_end = rows.len() as u32 - start + self.lds_bytes_left() / piece.slot_bytes;
        if at_end > best.1 { (start, at_end) } else { best }
    }

    pub fn keeps_user_limit(&self, bytes: u32) -> bool {
        i64::from(bytes) <= self.register_bytes
    }

    pub fn allows_growth(&self, growth: f64) -> bool {
        growth <= self.growth.max(0.0)
    }

    pub fn fits(&self, piece: &Demand, offer: &Offer) -> bool {
        self.keeps_user_limit(offer.register_bytes)
            && self.allows_growth(offer.growth)
            && (offer.registers == 0 || offer.registers <= self.registers_left(piece.live))
            && (offer.lds_rows() == 0 || offer.lds_rows() <= self.free_rows(piece).1)
    }

    /// Books an offer, and gives it its rows. Only its registers may go past the budget.
    pub fn take(&mut self, piece: &Demand, mut offer: Offer) -> Offer {
        if offer.lds_rows() > 0 {
            let (first_row, free) = self.free_rows(piece);
            assert!(offer.lds_rows() <= free);
            offer.segments[0].form = Form::Lds { first_row };
            let (first, end) = (first_row as usize, (first_row + offer.lds_rows()) as usize);
            let rows = self.rows.entry(piece.slot_bytes).or_default();
            rows.resize_with(rows.len().max(end), Row::new);
            for row in &mut rows[first..end] {
                row.insert(piece.live.first, piece.live.last);
            }
        }
        self.pressure.add(self.stretches(piece.live), offer.registers.into());
        self.growth -= offer.growth;
        self.register_bytes -= i64::from(offer.register_bytes);
        offer
    }

    pub fn give_back(&mut self, piece: &Demand, offer: &Offer) {
        if let Form::Lds { first_row } = offer.segments[0].form {
            let rows = self.rows.get_mut(&piece.slot_bytes).expect("rows that were taken");
            for row in &mut rows[first_row as usize..][..offer.lds_rows() as usize] {
                row.remove(&piece.live.first);
            }
            while rows.pop_if(|row| row.is_empty()).is_some() {}
        }
        self.pressure.add(self.stretches(piece.live), -i64::from(offer.registers));
        self.growth += offer.growth;
        self.register_bytes += i64::from(offer.register_bytes);
    }
}
