//! Private memory, which a wave owns, and the global memory and LDS that the work-group shares.

mod private;
mod races;
mod shared;
mod synthetic;

pub use private::Private;
pub use races::Toucher;
pub use shared::{Object, PAGE_BYTES, Shared, View};
pub use synthetic::Synthesis;

use crate::value::{Value, low_bits};

/// Bytes with their undefined bits, encoded as in [`Value`].
#[derive(Clone, Default)]
pub struct Bytes {
    bits: Vec<u8>,
    unknown: Vec<u8>,
    length: usize,
}

impl Bytes {
    /// Spare bytes at the end let every access be one of eight bytes.
    const SLACK: usize = 8;

    pub const fn len(&self) -> usize {
        self.length
    }

    /// Appends undef bytes, and returns where they start.
    pub fn grow(&mut self, bytes: usize) -> usize {
        let start = self.length;
        self.length += bytes;
        if self.bits.len() < self.length + Self::SLACK {
            self.bits.resize(self.length + Self::SLACK, 0);
            self.unknown.resize(self.length + Self::SLACK, 0);
        }
        self.fill(start, bytes, Value::undef(8));
        start
    }

    pub const fn truncate(&mut self, length: usize) {
        self.length = length;
    }

    pub fn fill(&mut self, start: usize, bytes: usize, byte: Value) {
        self.bits[start..][..bytes].fill(byte.bits as u8);
        self.unknown[start..][..bytes].fill(byte.unknown as u8);
    }

    pub fn copy_in(&mut self, start: usize, source: &Self) {
        self.bits[start..][..source.length].copy_from_slice(&source.bits[..source.length]);
        self.unknown[start..][..source.length].copy_from_slice(&source.unknown[..source.length]);
    }

    /// The `bits` and the `unknown` of a range.
    pub fn slices(&self, start: usize, bytes: usize) -> (&[u8], &[u8]) {
        (&self.bits[start..][..bytes], &self.unknown[start..][..bytes])
    }

    /// Reads up to eight bytes.
    #[inline]
    pub fn read(&self, start: usize, bytes: usize) -> Value {
        let mask = low_bits(8 * bytes as u32);
        Value { bits: word(&self.bits, start) & mask, unknown: word(&self.unknown, start) & mask }
    }

    /// Writes up to eight bytes.
    #[inline]
    pub fn write(&mut self, start: usize, bytes: usize, value: Value) {
        let mask = low_bits(8 * bytes as u32);
        for (plane, new) in [(&mut self.bits, value.bits), (&mut self.unknown, value.unknown)] {
            if bytes == 4 {
                plane[start..start + 4].copy_from_slice(&(new as u32).to_le_bytes());
            } else {
                let merged = word(plane, start) & !mask | new & mask;
                plane[start..start + 8].copy_from_slice(&merged.to_le_bytes());
            }
        }
    }
}

impl From<&[u8]> for Bytes {
    fn from(defined: &[u8]) -> Self {
        let bits = [defined, &[0; Self::SLACK]].concat();
        Self { unknown: vec![0; bits.len()], bits, length: defined.len() }
    }
}

#[inline]
fn word(plane: &[u8], start: usize) -> u64 {
    u64::from_le_bytes(*plane[start..].first_chunk().expect("there is slack after the last byte"))
}
