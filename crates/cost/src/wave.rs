//! A wave's registers, and the ALUs' work on them.

use crate::alu::{Flag, Operation, Role};
use crate::functions::{Row, ones};
use crate::operand::{EXEC, Kind, M0, Operand, Place, SCALARS, VECTORS, float_bits, float_value};

/// A dword of each lane.
pub type Register = [u32; 64];

/// No vector is longer, so a larger index comes from inputs that the kernel was not meant for.
const LARGEST_INDEX: usize = 31;

#[derive(Clone)]
pub struct Wave {
    pub size: usize,
    /// With room for a tuple that starts at the last register, as have the `vectors`.
    pub scalars: [u32; SCALARS + 2 * LARGEST_INDEX],
    pub vectors: Vec<Register>,
}

/// The values that an instruction is working on.
pub struct Rows {
    sources: [Row; 3],
    results: [Row; 2],
}

impl Default for Rows {
    fn default() -> Self {
        Rows { sources: [[0; 64]; 3], results: [[0; 64]; 2] }
    }
}

/// The lanes whose bits are set.
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// Writes the active lanes' dwords, but for their `kept` bits.
#[inline]
pub fn blend(to: &mut [u32], values: impl Iterator<Item = u32>, active: u64, kept: u32) {
    const NIBBLES: [[u32; 4]; 16] = {
        let (mut table, mut at) = ([[0; 4]; 16], 0);
        while at < 64 {
            table[at / 4][at % 4] = ((at as u32 / 4) >> (at % 4) & 1).wrapping_neg();
            at += 1;
        }
        table
    };
    if active == ones(to.len() as u64) {
        return to.iter_mut().zip(values).for_each(|(to, value)| *to = *to & kept | value);
    }
    let masks: [[u32; 4]; 16] =
        std::array::from_fn(|at| NIBBLES[(active >> (4 * at) & 15) as usize]);
    for ((to, value), mask) in to.iter_mut().zip(values).zip(masks.as_flattened()) {
        *to = *to & (kept | !mask) | value & mask;
    }
}

impl Wave {
    pub fn new(size: usize) -> Wave {
        let vectors = vec![[0; 64]; VECTORS + 2 * LARGEST_INDEX];
        Wave { size, scalars: [0; SCALARS + 2 * LARGEST_INDEX], vectors }
    }

    pub fn pair(&self, first: usize) -> u64 {
        u64::from(self.scalars[first]) | u64::from(self.scalars[first + 1]) << 32
    }

    pub fn set_pair(&mut self, first: usize, value: u64) {
        self.scalars[first..first + 2].copy_from_slice(&[value as u32, (value >> 32) as u32]);
    }

    /// The register has a bit for each lane.
    pub fn mask(&self, first: usize) -> u64 {
        self.pair(first) & ones(self.size as u64)
    }

    pub fn exec(&self) -> u64 {
        self.mask(EXEC)
    }

    pub fn execute(&mut self, operations: &[Operation], rows: &mut Rows) {
        let (exec, Some(first)) = (self.exec(), operations.first()) else { return };
        // The lanes past the last active one need no values.
        let count = if first.per_lane { 64 - exec.leading_zeros() as usize } else { 1 };
        for (operation, results) in operations.iter().zip(&mut rows.results) {
            for (source, row) in operation.sources[..operation.arity].iter().zip(&mut rows.sources)
            {
                self.read(source, &mut row[..count]);
            }
            (operation.function)(&rows.sources, operation.parameter, &mut results[..count]);
        }
        for (operation, results) in operations.iter().zip(&mut rows.results) {
            let (results, result) = (&mut results[..count], &operation.result);
            narrow(results, operation);
            self.write(result, results, exec, operation.keeps_rest);
            if let Some((to, flag)) = &operation.flag {
                let bits = if *flag == Flag::Carry { 1 << 32 } else { ones(result.ty.bits.into()) };
                results.iter_mut().for_each(|result| *result = u64::from(*result & bits != 0));
                self.write(to, results, exec, false);
            }
        }
    }

    /// How far apart a comparison's integers are, in the active lane where that is furthest.
    pub fn distance(&self, comparison: &Operation) -> u64 {
        let (mut rows, active) = ([[0; 64]; 2], if comparison.per_lane { self.exec() } else { 1 });
        let count = 64 - active.leading_zeros() as usize;
        (rows.iter_mut().zip(&comparison.sources))
            .for_each(|(row, own)| self.read(own, &mut row[..count]));
        let unused = 64 - comparison.sources[0].ty.bits;
        let apart = |lane: usize| {
            ((rows[0][lane].wrapping_sub(rows[1][lane]) << unused) as i64 >> unused).unsigned_abs()
        };
        lanes(active).map(apart).max().unwrap_or(0)
    }

    fn index(&self, operand: &Operand) -> usize {
        let index = if operand.is_relative { self.scalars[M0] as usize } else { 0 };
        if index > LARGEST_INDEX { 0 } else { index }
    }

    pub fn scalar(&self, operand: &Operand) -> u64 {
        let mut value = [0];
        self.read(operand, &mut value);
        value[0]
    }

    /// Widens each lane's value by the operand's type.
    #[inline]
    pub fn read(&self, operand: &Operand, row: &mut [u64]) {
        let uniform = match operand.place {
            Place::Constant(bits) => bits,
            Place::Scalar(first) => self.pair(first + self.index(operand)),
            Place::Lane => return row.iter_mut().zip(0..).for_each(|(to, lane)| *to = lane),
            Place::Mask(first) => {
                let mask = self.pair(first);
                return row.iter_mut().zip(0..64).for_each(|(to, lane)| *to = mask >> lane & 1);
            }
            Place::Vector(first) => {
                let first = first + self.index(operand);
                let lanes = row.iter_mut().zip(&self.vectors[first]);
                match operand.dwords {
                    1 => lanes.for_each(|(to, &low)| *to = low.into()),
                    _ => (lanes.zip(&self.vectors[first + 1])).for_each(|((to, &low), &high)| {
                        *to = u64::from(low) | u64::from(high) << 32
                    }),
                }
                let is_whole = operand.ty.bits >= 32 && operand.ty.kind == Kind::Unsigned;
                if !is_whole || operand.is_absolute || operand.is_negated {
                    widen(row, operand);
                }
                return;
            }
        };
        let mut one = [uniform];
        widen(&mut one, operand);
        row.fill(one[0]);
    }

    #[inline]
    fn write(&mut self, operand: &Operand, row: &[u64], exec: u64, keeps_rest: bool) {
        let (index, shift) = (self.index(operand), operand.shift);
        let (first, value) = match operand.place {
            Place::Scalar(first) => (first + index, row.first().copied().unwrap_or(0)),
            Place::Mask(first) => (first, exec & row.iter().rfold(0, |high, bit| high << 1 | bit)),
            Place::Vector(first) => {
                let field = (ones(operand.ty.bits.into()) << shift) as u32;
                let (low, kept) = (
                    row.iter().map(|&own| (own as u32) << shift & field),
                    if keeps_rest { !field } else { 0 },
                );
                blend(&mut self.vectors[first + index][..row.len()], low, exec, kept);
                if operand.dwords > 1 {
                    let high = row.iter().map(|own| (own >> 32) as u32);
                    blend(&mut self.vectors[first + index + 1][..row.len()], high, exec, 0);
                }
                return;
            }
            Place::Constant(_) | Place::Lane => return,
        };
        match operand.dwords {
            1 => self.scalars[first] = value as u32,
            _ => self.set_pair(first, value),
        }
    }
}

#[inline(always)]
fn widen(row: &mut [u64], operand: &Operand) {
    let (bits, shift) = (operand.ty.bits, operand.shift);
    let sign = 1 << (bits - 1);
    let kept = ones(bits.into()) & !(u64::from(operand.is_absolute) * sign);
    let flipped = u64::from(operand.is_negated) * sign;
    let mut each = |widened: fn(u64, u64) -> u64| {
        row.iter_mut().for_each(|own| *own = widened(*own >> shift & kept ^ flipped, sign));
    };
    match (operand.ty.kind, bits) {
        (Kind::Unsigned, _) => each(|own, _| own),
        (Kind::Signed, _) => each(|own, sign| (own ^ sign).wrapping_sub(sign)),
        (Kind::Float, 64) => each(|own, _| float_value(own, 64).to_bits()),
        (Kind::Float, 16) => each(|own, _| float_value(own, 16).to_bits()),
        (Kind::Float, _) => each(|own, _| float_value(own, 32).to_bits()),
    }
}

fn narrow(row: &mut [u64], operation: &Operation) {
    let ty = operation.result.ty;
    let is_number = operation.role != Role::Comparison;
    if ty.kind == Kind::Float && is_number {
        let clamped = |value: f64| if operation.clamps { value.clamp(0.0, 1.0) } else { value };
        row.iter_mut().for_each(|own| *own = float_bits(clamped(f64::from_bits(*own)), ty.bits));
    } else if operation.clamps && is_number && ty.bits < 64 {
        let most = ones((ty.bits - u32::from(ty.kind == Kind::Signed)).into()) as i64;
        let least = if ty.kind == Kind::Signed { !most } else { 0 };
        row.iter_mut().for_each(|own| *own = (*own as i64).clamp(least, most) as u64);
    }
}
