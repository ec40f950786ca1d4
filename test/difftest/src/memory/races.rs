//! Finds work-items that share a byte with no barrier between them. Made-up indices often do, and
//! the result then depends on an order that the optimiser is free to change.

/// Who makes an access, and how.
#[derive(Clone, Copy)]
pub struct Toucher {
    pub work_item: u16,
    /// An atomic update whose result is not used, so that its order does not matter.
    pub commutes: bool,
}

const NOBODY: u16 = u16::MAX;
const SEVERAL: u16 = u16::MAX - 1;

/// The accesses to one byte since the last barrier.
#[derive(Clone, Copy)]
pub struct History {
    barriers: u32,
    writer: u16,
    reader: u16,
    all_commute: bool,
}

impl History {
    pub const NONE: Self = Self { barriers: 0, writer: NOBODY, reader: NOBODY, all_commute: true };

    /// Records an access, and says whether it races. A store of the value that is already there
    /// races with nothing before it, but a later change does race with it.
    pub fn races(&mut self, toucher: Toucher, barriers: u32, stores: bool, changes: bool) -> bool {
        if self.barriers != barriers {
            *self = Self { barriers, ..Self::NONE };
        }
        let is_other = |party: u16| party != NOBODY && party != toucher.work_item;
        let conflicts = if stores {
            changes && (is_other(self.writer) || is_other(self.reader))
        } else {
            is_other(self.writer)
        };
        self.all_commute &= toucher.commutes;
        let party = if changes { &mut self.writer } else { &mut self.reader };
        *party = if is_other(*party) { SEVERAL } else { toucher.work_item };
        conflicts && !self.all_commute
    }
}
