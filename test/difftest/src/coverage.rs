//! How much of a kernel's rewritten code a series of comparisons has vouched for.

use crate::compare::compare_and_then;
use crate::{Fault, Launch, Module, Verdict};

/// Counts the `!wavelift.rewritten` instructions of a kernel and of all that it may call.
pub struct Coverage<'a> {
    candidate: &'a Module,
    /// The function, the block and the marked instructions of each block that has not been run.
    unreached: Vec<(usize, usize, u64)>,
    marked: u64,
}

impl<'a> Coverage<'a> {
    pub fn new(candidate: &'a Module, kernel: &str) -> Result<Self, Fault> {
        let functions = candidate.0.reachable_from(candidate.0.kernel(kernel)?.0);
        let blocks = functions.flat_map(|(index, function)| {
            let marked = function.blocks.iter().filter(|block| block.rewritten_instructions > 0);
            marked
                .filter_map(move |block| Some((index, block.source?, block.rewritten_instructions)))
        });
        let unreached: Vec<_> = blocks.collect();
        Ok(Self { candidate, marked: unreached.iter().map(|block| block.2).sum(), unreached })
    }

    /// [`compare`](crate::compare), with a record of what ran.
    pub fn compare(&mut self, reference: &Module, launch: &Launch) -> Verdict {
        compare_and_then(reference, self.candidate, launch, |run| {
            self.unreached.retain(|&(function, block, _)| {
                run.block_runs[function].get(block).is_none_or(|&runs| runs == 0)
            });
        })
    }

    pub const fn marked(&self) -> u64 {
        self.marked
    }

    /// The marked instructions that ran in a comparison that agreed on at least one byte.
    pub fn reached(&self) -> u64 {
        self.marked - self.unreached.iter().map(|block| block.2).sum::<u64>()
    }
}
