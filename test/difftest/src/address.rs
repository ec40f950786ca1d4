//! Where objects lie.
//!
//! Each object has a region of its address space to itself and sits near the middle, so an address
//! names its object even when it is well out of bounds. In registers a pointer also carries an
//! anchor, the address that it was derived from, and accesses are checked against the anchor's
//! object. A pointer that comes out of memory or out of an integer is its own anchor.

use crate::value::low_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Flat, global and constant pointers, which share their addresses.
    Flat,
    Lds,
    Private,
}

const FLAT_REGION_BITS: u32 = 40;
/// An object may have a quarter of its region, and gfx1250 has 320 KiB of LDS.
const SEGMENT_REGION_BITS: u32 = 21;

/// Usable regions of LDS and of private memory: the first holds 0 and the last holds null.
pub const SEGMENT_OBJECTS: usize = (1 << (32 - SEGMENT_REGION_BITS)) - 2;
pub const MAX_SEGMENT_OBJECT_BYTES: u64 = 1 << (SEGMENT_REGION_BITS - 2);
const SEGMENT_NULL: u64 = 0xffff_ffff;

/// Flat regions, by what they hold.
pub mod region {
    use std::ops::Range;

    pub const LDS_APERTURE: u64 = 1;
    pub const PRIVATE_APERTURE: u64 = 2;
    pub const DISPATCH_PACKET: u64 = 3;
    pub const IMPLICIT_ARGUMENTS: u64 = 4;
    pub const FIRST_ARGUMENT: u64 = 16;
    /// Chosen by a hash of the name, so that two modules agree on them.
    pub const GLOBALS: Range<u64> = 1 << 21..1 << 22;
    /// What the pointers in synthetic memory point to.
    pub const SYNTHETIC: Range<u64> = 1 << 22..1 << 23;
}

impl Space {
    pub fn from_number(address_space: u32) -> Option<Self> {
        match address_space {
            0 | 1 | 4 => Some(Self::Flat),
            3 => Some(Self::Lds),
            5 => Some(Self::Private),
            _ => None,
        }
    }

    pub const fn width(self) -> u32 {
        match self {
            Self::Flat => 64,
            Self::Lds | Self::Private => 32,
        }
    }

    /// The flat address of a byte, null or not.
    #[inline]
    pub const fn flatten(self, address: u64) -> u64 {
        match self {
            Self::Flat => address,
            Self::Lds => region::LDS_APERTURE << FLAT_REGION_BITS | address,
            Self::Private => region::PRIVATE_APERTURE << FLAT_REGION_BITS | address,
        }
    }

    /// `addrspacecast`.
    pub fn cast(self, to: Self, address: u64) -> u64 {
        let is_null = address == if self == Self::Flat { 0 } else { SEGMENT_NULL };
        match (is_null, to) {
            (true, Self::Flat) => 0,
            (true, _) => SEGMENT_NULL,
            (false, _) => self.flatten(address) & low_bits(to.width()),
        }
    }
}

/// The object that a flat address belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Home {
    Global(u64),
    Lds(usize),
    Private(usize),
}

impl Home {
    #[inline]
    pub fn of(address: u64) -> Self {
        let index = ((address as u32 >> SEGMENT_REGION_BITS) as usize).wrapping_sub(1);
        match address >> FLAT_REGION_BITS {
            region::LDS_APERTURE => Self::Lds(index),
            region::PRIVATE_APERTURE => Self::Private(index),
            region => Self::Global(region),
        }
    }

    /// The middle of the region, as a flat address.
    pub const fn centre(self) -> u64 {
        const fn segment(index: usize) -> u64 {
            (2 * index as u64 + 3) << (SEGMENT_REGION_BITS - 1)
        }
        match self {
            Self::Global(region) => (2 * region + 1) << (FLAT_REGION_BITS - 1),
            Self::Lds(index) => Space::Lds.flatten(segment(index)),
            Self::Private(index) => Space::Private.flatten(segment(index)),
        }
    }

    /// A base with this alignment and no more, so that an access that assumes more is caught.
    pub fn base(self, alignment: u64) -> u64 {
        self.centre() + alignment % MAX_SEGMENT_OBJECT_BYTES
    }
}

/// A range of flat addresses.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub base: u64,
    pub size: u64,
}

impl Extent {
    /// Nearly a whole flat region: no 32-bit index leaves it.
    pub const fn unbounded(home: Home) -> Self {
        let reach = (1 << (FLAT_REGION_BITS - 1)) - (1 << 20);
        Self { base: home.centre() - reach, size: 2 * reach }
    }

    #[inline]
    pub fn holds(self, address: u64, bytes: u64) -> bool {
        let offset = address.wrapping_sub(self.base);
        offset <= self.size && bytes <= self.size - offset
    }
}
