//! Every weight and threshold of the planner. Costs are in instructions, as `wavelift compare`
//! counts them.

use super::homes::{Form, Segment};
use super::problem::{Demand, Index, Pattern, Width};
use crate::target::Target;

/// The trips of a loop whose count is unknown.
pub const ASSUMED_TRIPS: u32 = wavelift_cost::Trips::ASSUMED;

/// Occupancy is given up only for a cost of at most this share.
pub const WORTH_A_WAVE: f64 = 0.85;

/// The same for a predicted cost, with a margin for its error.
pub const LIKELY_WORTH_A_WAVE: f64 = 0.83;

/// Nothing need move unless that leaves no scratch, or gives a cost of at most this share.
pub const WORTH_THE_RISK: f64 = 0.97;

/// Up to this many constants are cheaper as selects than as an address and a load.
pub const MOST_IMMEDIATES: u32 = 4;

/// The back end indexes a vector of up to this many dwords by selects, or by a narrower load if the
/// vector comes straight from memory.
pub const LONGEST_SHORT_VECTOR: u32 = 4;

/// Past this many selects, a tree has fewer comparisons than a chain.
const LONGEST_CHAIN: usize = 6;

/// A chain that shares a store's comparisons holds scalar registers for each until then.
const LONGEST_SHARED_CHAIN: usize = 32;

/// The IR values that a function other than a kernel may keep live. Past the first 40 registers,
/// only every other eight are its own, and it saves the rest to scratch before it uses them.
pub const CALLABLE_PRESSURE_FOR_SPEED: u32 = 64;
pub const CALLABLE_PRESSURE_AT_MOST: u32 = 120;

/// The back end needs registers for addresses and copies that the IR does not show.
const HIDDEN_REGISTERS: u32 = 8;

/// Its real count, in percent of the estimate. It needs fewer where it sinks or recomputes values,
/// and takes more for its schedule. `docs/results.md` has the measured spread.
const FEWEST_PERCENT: u32 = 80;
const LIKELY_PERCENT: u32 = 105;
const PRUDENT_PERCENT: u32 = 118;

const SCRATCH_DWORD: f64 = 8.0;
const SCRATCH_DWORD_PER_LANE: f64 = 32.0;
const LDS_DWORD: f64 = 2.0;

/// Finding the byte in a slot: a mask and a shift of the offset, and their use.
const MOVING_BYTE: f64 = 3.0;

/// Values that meet at a join of control flow are often copied there.
const COPY: f64 = 0.5;

/// The pressure in the IR that is likely to fit in this many registers.
pub fn pressure_within(registers: u32) -> u32 {
    (registers * 100 / PRUDENT_PERCENT).saturating_sub(HIDDEN_REGISTERS)
}

/// The registers that a pressure is likely to take.
pub fn likely_registers(pressure: u32) -> u32 {
    (pressure + HIDDEN_REGISTERS) * LIKELY_PERCENT / 100
}

/// The registers that a pressure takes at least.
pub fn fewest_registers(pressure: u32) -> u32 {
    (pressure + HIDDEN_REGISTERS) * FEWEST_PERCENT / 100
}

impl Pattern {
    /// A chain of selects needs a comparison for each row, which a store to the same place needs
    /// anyway. A tree needs a mask and a comparison for each bit of the row's number.
    pub fn uses_chain(&self, rows: usize) -> bool {
        rows <= if self.is_stored_to { LONGEST_SHARED_CHAIN } else { LONGEST_CHAIN }
    }

    /// Bytes that move within two scalar dwords are found by one 64-bit shift.
    pub fn shifts_pair(&self, form: Form, rows: usize, slot_bytes: u32) -> bool {
        let is_pair = self.slots.count == 2 && rows == 2 && slot_bytes == 4;
        self.width == Width::MovingBytes && is_pair && form == Form::Scalars
    }

    /// Whether an access that may reach `rows` lanes of a vector indexes it, or picks by selects.
    /// The back end would expand a divergent index over every lane, reached or not.
    pub fn indexes_vector(&self, rows: usize, lanes: u32) -> bool {
        let is_short = lanes <= LONGEST_SHORT_VECTOR;
        rows > 2 && if is_short { rows == lanes as usize } else { self.index == Index::Uniform }
    }
}

fn dwords(piece: &Demand, pattern: &Pattern) -> f64 {
    if pattern.width == Width::Slot { (piece.slot_bytes / 4).into() } else { 1.0 }
}

fn address(pattern: &Pattern) -> f64 {
    if pattern.index == Index::Constant { 0.0 } else { 1.0 / f64::from(pattern.sharers) }
}

pub fn in_scratch(piece: &Demand, pattern: &Pattern) -> f64 {
    let dword = match pattern.index {
        Index::Divergent => SCRATCH_DWORD_PER_LANE,
        Index::Constant | Index::Uniform => SCRATCH_DWORD,
    };
    (dwords(piece, pattern) * dword + address(pattern)) / f64::from(pattern.parts_per_dword)
}

pub fn in_segments(target: &Target, piece: &Demand, pattern: &Pattern, all: &[Segment]) -> f64 {
    let reached: Vec<(Form, usize)> = (all.iter())
        .map(|segment| (segment.form, pattern.slots.rows_in(&segment.slots).len()))
        .filter(|&(_, rows)| rows > 0)
        .collect();
    let finding_bytes = if pattern.width == Width::MovingBytes { MOVING_BYTE } else { 0.0 };
    if let [(Form::Lds { .. }, _)] = reached[..] {
        return dwords(piece, pattern) * LDS_DWORD + address(pattern) + finding_bytes;
    }

    if let [(form, rows)] = reached[..]
        && pattern.shifts_pair(form, rows, piece.slot_bytes)
    {
        return MOVING_BYTE + if pattern.writes { 3.0 } else { 1.0 };
    }

    let words = f64::from(piece.slot_bytes / 4);
    let share = 1.0 / f64::from(pattern.sharers);
    // Clamp and set the index, move, and on some targets leave the indexing mode.
    let indexed = if target.has_movrel { words + 2.0 * share } else { 3.0 * words + share };
    // A scalar comparison reaches a select only through a mask.
    let comparison = share * if pattern.index == Index::Uniform { 2.0 } else { 1.0 };
    let choice = if reached.len() > 1 { comparison + words } else { 0.0 };
    let is_indirect = |rows: usize, lanes: u32| {
        lanes > LONGEST_SHORT_VECTOR && pattern.indexes_vector(rows, lanes)
    };
    let load = |&(form, rows): &(Form, usize)| match form {
        Form::Lds { .. } => words * LDS_DWORD + 2.0,
        Form::Vector { lanes } if is_indirect(rows, lanes) => indexed,
        _ if pattern.uses_chain(rows) && pattern.is_stored_to => (rows - 1) as f64 * words,
        _ if pattern.uses_chain(rows) => (rows - 1) as f64 * (words + comparison),
        _ => (rows - 1) as f64 * words + (comparison + share) * (rows as f64).log2().ceil(),
    };
    let store = |reach @ &(form, rows): &(Form, usize)| match form {
        Form::Lds { .. } => load(reach) + choice + words * LDS_DWORD,
        Form::Vector { lanes } if is_indirect(rows, lanes) && reached.len() > 1 => {
            2.0 * indexed + choice
        }
        Form::Vector { lanes } if is_indirect(rows, lanes) => indexed,
        _ if pattern.slots.count == 1 => COPY * words,
        _ => rows as f64 * (comparison + words),
    };
    let loads = reached.iter().map(load).sum::<f64>() + choice * (reached.len() - 1) as f64;
    let stores: f64 = reached.iter().map(store).sum();
    match (pattern.writes, pattern.width) {
        (false, Width::Slot) => loads,
        (false, _) => loads + 1.0 + finding_bytes,
        (true, Width::Slot) => stores,
        (true, _) => loads + stores + 2.0 + finding_bytes,
    }
}
