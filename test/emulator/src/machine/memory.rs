//! Global memory and LDS.

use std::collections::BTreeMap;

use wavelift_difftest::Page;

use super::made_up::MadeUp;
use crate::fault::Result;
use crate::object::Segment;
use crate::{CodeObject, FaultKind};

/// Buffers lie far apart, so that no index takes one's address into another.
const BUFFER_SPACING: u64 = 1 << 40;
/// Each starts just under a multiple of 4 GiB, so that a lost carry shows.
const BUFFER_START: u64 = (1 << 32) - 1024;

pub struct Memory {
    segments: Vec<Segment>,
    /// The name, address and size of each of the launch's buffers.
    buffers: Vec<(String, u64, u64)>,
    pub made_up: Option<MadeUp>,
    pub lds: Vec<u8>,
}

impl Memory {
    pub fn new(object: &CodeObject) -> Self {
        Self { segments: object.data.clone(), buffers: Vec::new(), made_up: None, lds: Vec::new() }
    }

    /// Returns the address.
    pub fn add_constant(&mut self, bytes: Vec<u8>) -> u64 {
        self.add(bytes, false)
    }

    pub fn add_buffer(&mut self, name: String, bytes: Vec<u8>) -> u64 {
        let size = bytes.len() as u64;
        let address = self.add(bytes, true);
        self.buffers.push((name, address, size));
        address
    }

    fn add(&mut self, bytes: Vec<u8>, is_writable: bool) -> u64 {
        let address = (self.segments.len() as u64 + 1) * BUFFER_SPACING + BUFFER_START;
        self.segments.push(Segment { address, bytes, is_writable });
        address
    }

    /// Copies `bytes` to global memory or from it.
    pub fn global(&mut self, address: u64, bytes: &mut [u8], writes: bool) -> Result<()> {
        if self.made_up.as_mut().and_then(|own| own.access(address, bytes, writes)).is_none() {
            let own = self.in_segment(address, bytes.len(), writes)?;
            if writes { own.copy_from_slice(bytes) } else { bytes.copy_from_slice(own) }
        }
        Ok(())
    }

    pub fn written_pages(&self) -> BTreeMap<u64, Page> {
        self.made_up.as_ref().map(MadeUp::written).unwrap_or_default()
    }

    fn in_segment(&mut self, address: u64, size: usize, writes: bool) -> Result<&mut [u8]> {
        let mut allowed = self.segments.iter_mut().filter(|own| own.is_writable || !writes);
        allowed.find_map(|segment| segment.range(address, size)).ok_or_else(|| {
            let which = if writes { "writable buffer" } else { "buffer" };
            FaultKind::GlobalOutOfRange
                .because(format!("no {which} has {size} bytes at {address:#x}"))
        })
    }

    pub fn results(mut self, object: &CodeObject) -> Vec<(String, Vec<u8>)> {
        let variables =
            object.variables.iter().map(|(name, at, size)| (format!("@{name}"), *at, *size));
        let all = std::mem::take(&mut self.buffers).into_iter().chain(variables);
        all.filter_map(|(name, address, size)| {
            Some((name, self.in_segment(address, size as usize, true).ok()?.to_vec()))
        })
        .collect()
    }
}

/// Some bytes of LDS, or of a lane's scratch.
pub fn within(bytes: &mut [u8], address: u64, size: usize, kind: FaultKind) -> Result<&mut [u8]> {
    let length = bytes.len();
    bytes.get_mut(address as usize..address as usize + size).ok_or_else(|| {
        kind.because(format!("{size} bytes at {} are outside the {length}", address as i32))
    })
}
