//! What the lanes of one access touch: banks of LDS, and lines of the caches.

use crate::isa::access::Space;

/// One lane's share of an access.
pub struct Touch {
    /// Which of an LDS instruction's two addresses it is.
    pub part: usize,
    pub lane: usize,
    pub space: Space,
    pub address: u64,
}

impl Touch {
    fn dwords(&self, bytes: usize) -> impl Iterator<Item = u64> + use<> {
        self.address / 4..=(self.address + bytes as u64 - 1) / 4
    }
}

/// The distinct blocks of `size` bytes that the lanes touch in global memory or in scratch.
pub fn blocks(
    touches: &[Touch],
    space: Space,
    bytes: usize,
    wave_size: usize,
    size: u64,
) -> Vec<u64> {
    let mut blocks = Vec::new();
    for touch in touches.iter().filter(|touch| touch.space == space) {
        blocks.extend(touch.dwords(bytes).map(|dword| match space {
            // Scratch interleaves the lanes' dwords.
            Space::Scratch => (dword * wave_size as u64 + touch.lane as u64) * 4 / size,
            _ => dword * 4 / size,
        }));
    }
    blocks.dedup();
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}

/// The cycles that LDS takes, and how many of them are lost to conflicts.
///
/// It serves as many adjacent lanes at a time as would fill its banks. A bank gives one dword a
/// cycle, to all the lanes that want it.
pub fn lds_cycles(touches: &[Touch], bytes: usize, banks: usize) -> (usize, usize) {
    let together = banks / bytes.div_ceil(4).next_power_of_two();
    let turn = |touch: &Touch| (touch.part, touch.lane / together);
    let (mut cycles, mut conflicts, mut dwords) = (0, 0, Vec::new());
    for served in touches.chunk_by(|a, b| turn(a) == turn(b)) {
        let served = served.iter().filter(|touch| touch.space == Space::Lds);
        dwords.clear();
        dwords.extend(served.flat_map(|touch| touch.dwords(bytes)).map(|d| (d % banks as u64, d)));
        dwords.sort_unstable();
        dwords.dedup();
        let deepest = dwords.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0);
        cycles += deepest;
        conflicts += deepest.saturating_sub(1);
    }
    (cycles, conflicts)
}
