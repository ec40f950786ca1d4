//! A wave's stack of allocas. All lanes see an object at one address, and each has its own bytes.

use super::Bytes;
use crate::address::{Extent, Home, MAX_SEGMENT_OBJECT_BYTES, SEGMENT_OBJECTS};
use crate::value::{LaneMask, Value, lanes};
use crate::{Fault, FaultKind};

/// More than the hardware gives a lane.
const MAX_BYTES_PER_LANE: u64 = 2 * MAX_SEGMENT_OBJECT_BYTES;

#[derive(Clone, Copy)]
pub struct Alloca {
    pub extent: Extent,
    /// The lanes for which the object is within its lifetime.
    pub live: LaneMask,
    start: usize,
}

impl Alloca {
    /// Where a lane's byte at this address is kept.
    #[inline]
    pub const fn index(&self, lane: usize, address: u64) -> usize {
        self.start + lane * self.extent.size as usize + (address - self.extent.base) as usize
    }
}

pub struct Private {
    lanes: usize,
    pub bytes: Bytes,
    pub objects: Vec<Alloca>,
}

impl Private {
    pub fn new(lanes: usize) -> Self {
        Self { lanes, bytes: Bytes::default(), objects: Vec::new() }
    }

    /// Returns the flat address of a new object.
    pub fn allocate(&mut self, size: u64, alignment: u64, is_live: bool) -> Result<u64, Fault> {
        if size > MAX_SEGMENT_OBJECT_BYTES
            || self.objects.len() == SEGMENT_OBJECTS
            || (self.bytes.len() / self.lanes) as u64 + size > MAX_BYTES_PER_LANE
        {
            return Err(FaultKind::Unsupported.because(format!(
                "private memory is limited to {SEGMENT_OBJECTS} objects of \
                 {MAX_SEGMENT_OBJECT_BYTES} bytes, and {MAX_BYTES_PER_LANE} bytes in all"
            )));
        }
        let base = Home::Private(self.objects.len()).base(alignment);
        let start = self.bytes.grow(size as usize * self.lanes);
        let live = if is_live { LaneMask::MAX } else { 0 };
        self.objects.push(Alloca { extent: Extent { base, size }, live, start });
        Ok(base)
    }

    /// Frees all but the first `count` objects.
    pub fn release(&mut self, count: usize) {
        if let Some(first) = self.objects.get(count) {
            self.bytes.truncate(first.start);
            self.objects.truncate(count);
        }
    }

    pub fn set_lifetime(&mut self, index: usize, mask: LaneMask, starts: bool) {
        let Some(object) = self.objects.get_mut(index) else { return };
        if !starts {
            object.live &= !mask;
            return;
        }
        object.live |= mask;
        for lane in lanes(mask) {
            let start = object.index(lane, object.extent.base);
            self.bytes.fill(start, object.extent.size as usize, Value::undef(8));
        }
    }
}
