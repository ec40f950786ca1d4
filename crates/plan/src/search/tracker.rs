//! What is left of a budget, as homes are given out and taken back.

use super::budget::Budget;
use super::candidates::Candidate;
use super::profile::Profile;
use crate::interval::Span;
use crate::plan::{Form, Segment};
use crate::problem::{Partition, Problem};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use wavelift_model::{Bytes, Registers};

/// Pressure is kept for stretches of the function, and partitions that touch one count as live
/// together. So there are this many, or one for each partition if that is more.
const LEAST_STRETCHES: usize = 256;

/// The end of each span in which a row is taken, by its start.
type Row = BTreeMap<u32, u32>;

pub struct ResourceTracker {
    budget: Budget,
    stretch: usize,
    pressure: Profile,
    /// By width of slot. Rows of two widths must not overlap: a byte would change lanes.
    rows: BTreeMap<Bytes, Vec<Row>>,
    growth_left: f64,
    register_bytes_left: Bytes,
}

fn is_free(row: &Row, during: Span) -> bool {
    row.range(..=during.last).next_back().is_none_or(|(_, &end)| end < during.first)
}

impl ResourceTracker {
    pub fn new(problem: &Problem, budget: Budget) -> ResourceTracker {
        let partitions: usize = problem.objects.iter().map(|o| o.partitions.len()).sum();
        let stretch = problem.pressure.len().div_ceil(partitions.max(LEAST_STRETCHES));
        let peak = |stretch: &[Registers]| stretch.iter().max().map_or(0, |most| most.0);
        ResourceTracker {
            budget,
            stretch,
            pressure: Profile::new(&problem.pressure.chunks(stretch).map(peak).collect::<Vec<_>>()),
            rows: BTreeMap::new(),
            growth_left: problem.growth,
            register_bytes_left: problem.register_limit,
        }
    }

    fn stretches(&self, span: Span) -> RangeInclusive<usize> {
        span.first as usize / self.stretch..=span.last as usize / self.stretch
    }

    pub fn peak_pressure(&self) -> Registers {
        Registers(self.pressure.peak())
    }

    pub fn registers_left(&self, during: Span) -> Registers {
        let peak = Registers(self.pressure.peak_in(self.stretches(during)));
        self.budget.pressure.saturating_sub(peak)
    }

    /// For one lane.
    pub fn lds_taken(&self) -> Bytes {
        self.rows.iter().map(|(&width, rows)| width * rows.len() as u32).sum()
    }

    pub fn lds_left(&self) -> Bytes {
        self.budget.lds - self.lds_taken()
    }

    /// The first run of free rows that holds the partition, or else the longest: its start and length.
    pub fn free_rows(&self, partition: &Partition) -> (u32, u32) {
        let rows = self.rows.get(&partition.slot_bytes).map_or(&[][..], Vec::as_slice);
        let (mut best, mut start) = ((0, 0), 0);
        for (number, row) in (0..).zip(rows) {
            if !is_free(row, partition.live) {
                start = number + 1;
            } else if number + 1 - start == partition.slots {
                return (start, partition.slots);
            } else if number + 1 - start > best.1 {
                best = (start, number + 1 - start);
            }
        }
        let at_end = rows.len() as u32 - start + self.lds_left() / partition.slot_bytes;
        if at_end > best.1 { (start, at_end) } else { best }
    }

    pub fn keeps_user_limit(&self, bytes: Bytes) -> bool {
        bytes <= self.register_bytes_left
    }

    pub fn allows_growth(&self, growth: f64) -> bool {
        growth <= self.growth_left.max(0.0)
    }

    pub fn fits(&self, partition: &Partition, candidate: &Candidate) -> bool {
        let (registers, rows) = (candidate.registers, candidate.lds_rows());
        let is_vector = |segment: &Segment| matches!(segment.form, Form::Vector { .. });
        (self.budget.allows_vectors || !candidate.segments.iter().any(is_vector))
            && self.keeps_user_limit(candidate.register_bytes)
            && self.allows_growth(candidate.growth)
            && (registers == Registers::ZERO || registers <= self.registers_left(partition.live))
            && (rows == 0 || rows <= self.free_rows(partition).1)
    }

    /// Books a candidate, and gives it its rows. Only its registers may go past the budget.
    pub fn take(&mut self, partition: &Partition, mut candidate: Candidate) -> Candidate {
        if candidate.lds_rows() > 0 {
            let (first_row, free) = self.free_rows(partition);
            assert!(candidate.lds_rows() <= free);
            candidate.segments[0].form = Form::Lds { first_row };
            let (first, end) = (first_row as usize, (first_row + candidate.lds_rows()) as usize);
            let rows = self.rows.entry(partition.slot_bytes).or_default();
            rows.resize_with(rows.len().max(end), Row::new);
            for row in &mut rows[first..end] {
                row.insert(partition.live.first, partition.live.last);
            }
        }
        self.pressure.add(self.stretches(partition.live), candidate.registers.0.into());
        self.growth_left -= candidate.growth;
        self.register_bytes_left = self.register_bytes_left - candidate.register_bytes;
        candidate
    }

    pub fn give_back(&mut self, partition: &Partition, candidate: &Candidate) {
        if let Form::Lds { first_row } = candidate.segments[0].form {
            let rows = self.rows.get_mut(&partition.slot_bytes).expect("rows that were taken");
            for row in &mut rows[first_row as usize..][..candidate.lds_rows() as usize] {
                row.remove(&partition.live.first);
            }
            while rows.pop_if(|row| row.is_empty()).is_some() {}
        }
        self.pressure.add(self.stretches(partition.live), -i64::from(candidate.registers.0));
        self.growth_left += candidate.growth;
        self.register_bytes_left += candidate.register_bytes;
    }
}
