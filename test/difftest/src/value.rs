//! Values of up to 64 bits that know which of their bits are undefined.

pub const MAX_WAVE_SIZE: usize = 64;

/// One bit for each lane of a wave.
pub type LaneMask = u64;

/// An undef bit is set in `unknown` and clear in `bits`; a poison bit is set in both. So the same
/// pair describes a register, which is poison as a whole, and memory, which is poison by the byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub bits: u64,
    pub unknown: u64,
}

impl Value {
    pub const POISON: Self = Self { bits: u64::MAX, unknown: u64::MAX };

    pub const fn known(bits: u64) -> Self {
        Self { bits, unknown: 0 }
    }

    pub const fn undef(width: u32) -> Self {
        Self { bits: 0, unknown: low_bits(width) }
    }

    pub const fn partly(bits: u64, unknown: u64) -> Self {
        Self { bits: bits & !unknown, unknown }
    }

    pub const fn is_poison(self) -> bool {
        self.bits & self.unknown != 0
    }

    pub fn defined(self) -> Option<u64> {
        (self.unknown == 0).then_some(self.bits)
    }

    /// The largest unsigned number that the value may be; `bits` is the smallest.
    pub const fn largest(self) -> u64 {
        self.bits | self.unknown
    }

    /// The register that results from loading these bytes as an integer of `width` bits.
    pub const fn loaded(self, width: u32) -> Self {
        if self.is_poison() {
            return Self::POISON;
        }
        Self { bits: self.bits & low_bits(width), unknown: self.unknown & low_bits(width) }
    }

    /// The bytes that a store of `width` bits writes: the last byte's spare bits are undef.
    pub const fn stored(self, width: u32) -> Self {
        Self { bits: self.bits, unknown: self.unknown | !low_bits(width) }
    }

    pub const fn undefined_as(self) -> &'static str {
        if self.is_poison() { "poison" } else { "undef" }
    }
}

impl From<Option<u64>> for Value {
    fn from(result: Option<u64>) -> Self {
        result.map_or(Self::POISON, Self::known)
    }
}

pub const fn low_bits(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

pub const fn sign_extend(bits: u64, width: u32) -> i64 {
    ((bits << (64 - width)) as i64) >> (64 - width)
}

/// One register of a wave.
#[derive(Clone)]
pub struct Column {
    /// The lanes whose entry in `unknown` counts. Most operations never touch that array.
    pub tainted: LaneMask,
    pub bits: [u64; MAX_WAVE_SIZE],
    unknown: [u64; MAX_WAVE_SIZE],
}

impl Column {
    pub const fn splat(value: Value) -> Self {
        Self {
            tainted: if value.unknown == 0 { 0 } else { LaneMask::MAX },
            bits: [value.bits; MAX_WAVE_SIZE],
            unknown: [value.unknown; MAX_WAVE_SIZE],
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Value {
        let unknown = if self.tainted >> lane & 1 == 0 { 0 } else { self.unknown[lane] };
        Value { bits: self.bits[lane], unknown }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, value: Value) {
        self.bits[lane] = value.bits;
        if value.unknown == 0 {
            self.tainted &= !(1 << lane);
        } else {
            self.tainted |= 1 << lane;
            self.unknown[lane] = value.unknown;
        }
    }

    pub fn copy_from(&mut self, source: &Self, mask: LaneMask) {
        if mask == LaneMask::MAX {
            self.bits = source.bits;
        } else {
            lanes(mask).for_each(|lane| self.bits[lane] = source.bits[lane]);
        }
        lanes(mask & source.tainted).for_each(|lane| self.unknown[lane] = source.unknown[lane]);
        self.tainted = self.tainted & !mask | source.tainted & mask;
    }
}

/// The lanes of a mask, lowest first.
#[inline]
pub fn lanes(mut mask: LaneMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let lane = mask.trailing_zeros() as usize % MAX_WAVE_SIZE;
            mask &= mask - 1;
            lane
        })
    })
}
