//! Global memory that the differential tester has made up, which has no bounds.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use wavelift_difftest::{Page, Recorded};

const PAGE_BYTES: u64 = size_of::<Page>() as u64;

pub struct MadeUp {
    recorded: Arc<Recorded>,
    /// Where each variable that the host fills lies in the code object, and where in the recording.
    variables: Vec<(std::ops::Range<u64>, u64)>,
    /// The pages that have been used, and whether they were written.
    pages: BTreeMap<u64, (Page, bool)>,
}

impl MadeUp {
    /// `variables` has the name, address and size of each of the code object's.
    pub fn new(recorded: Arc<Recorded>, variables: &[(String, u64, u64)]) -> Self {
        let placed = recorded.variables.iter().filter_map(|(name, made_up)| {
            let (_, address, size) = variables.iter().find(|variable| variable.0 == *name)?;
            Some((*address..address + size, *made_up))
        });
        Self { variables: placed.collect(), recorded, pages: BTreeMap::new() }
    }

    /// Copies `bytes` to an address or from it. `None` if that memory is not made up.
    pub fn access(&mut self, address: u64, bytes: &mut [u8], writes: bool) -> Option<()> {
        let variable = self.variables.iter().find(|variable| variable.0.contains(&address));
        let address = variable.map_or(address, |(own, made_up)| made_up + (address - own.start));
        let (start, offset) = (address - address % PAGE_BYTES, (address % PAGE_BYTES) as usize);
        let page = match self.pages.entry(start) {
            Entry::Occupied(page) => page.into_mut(),
            Entry::Vacant(place) => place.insert((self.recorded.page(start)?, false)),
        };
        let (first, rest) = bytes.split_at_mut(bytes.len().min(page.0.len() - offset));
        let own = &mut page.0[offset..][..first.len()];
        if writes {
            own.copy_from_slice(first)
        } else {
            first.copy_from_slice(own)
        }
        page.1 |= writes;
        if rest.is_empty() { Some(()) } else { self.access(start + PAGE_BYTES, rest, writes) }
    }

    pub fn written(&self) -> BTreeMap<u64, Page> {
        self.pages.iter().filter(|page| page.1.1).map(|(&start, page)| (start, page.0)).collect()
    }
}
