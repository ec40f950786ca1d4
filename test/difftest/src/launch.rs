//! What a run is given.

use std::sync::Arc;

use crate::Recorded;
use crate::random::hash;

/// One work-group of one kernel. The wave size comes from the kernel's `target-cpu` and
/// `target-features`, and is 64 if they do not say.
#[derive(Clone, Debug)]
pub struct Launch {
    pub kernel: String,
    /// Work-items along x, y and z; at most 1024 in all.
    pub shape: [u32; 3],
    /// The shape that the dispatch asks for, if this group is cut short by the edge of the grid.
    pub nominal_shape: Option<[u32; 3]>,
    pub inputs: Inputs,
    /// Instructions that the waves may execute between them; one instruction of a wave is a step.
    pub step_limit: u64,
}

#[derive(Clone, Debug)]
pub enum Inputs {
    /// One entry for each of the kernel's parameters.
    Explicit(Vec<Argument>),
    /// Every parameter, and all memory behind a pointer, is made up from the seed on first use.
    Synthetic { seed: u64 },
    /// What a run on synthetic inputs made up. Only machine code takes them in this form.
    Recorded(Arc<Recorded>),
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// A pointer to global memory that holds these bytes.
    Buffer(Vec<u8>),
    /// A pointer to this many bytes of uninitialised LDS.
    Lds(u32),
    /// A value, or a `byref` object, as little-endian bytes.
    Value(Vec<u8>),
}

impl Launch {
    pub const DEFAULT_STEP_LIMIT: u64 = 10_000_000;

    pub fn new(kernel: &str, shape: [u32; 3], inputs: Inputs) -> Self {
        let (kernel, step_limit) = (kernel.to_owned(), Self::DEFAULT_STEP_LIMIT);
        Self { kernel, shape, nominal_shape: None, inputs, step_limit }
    }

    /// The shape of the grid's whole groups.
    pub(crate) fn whole_shape(&self) -> [u32; 3] {
        self.nominal_shape.unwrap_or(self.shape)
    }

    /// Along each axis the grid has one whole group. A group that is cut short comes after it.
    pub(crate) fn group_id(&self, axis: usize) -> u32 {
        (self.shape[axis] < self.whole_shape()[axis]).into()
    }

    /// The convention of `test/cases`: `kernel(out, in)` with 16 dwords a lane in each buffer.
    /// `out` starts as zeros and `in` is drawn from the seed. Every fourth seed sets few bits,
    /// which takes branches that even odds rarely do.
    pub fn out_in(kernel: &str, shape: [u32; 3], seed: u64) -> Self {
        let dwords = 16 * shape.iter().map(|&extent| u64::from(extent)).product::<u64>();
        let draws = if seed.is_multiple_of(4) { 3 } else { 1 };
        let dword = |i: u64| (0..draws).fold(!0, |all, n| all & hash(seed, i + n * dwords) as u32);
        let input: Vec<u8> = (0..dwords).flat_map(|i| dword(i).to_le_bytes()).collect();
        let arguments = vec![Argument::Buffer(vec![0; input.len()]), Argument::Buffer(input)];
        Self::new(kernel, shape, Inputs::Explicit(arguments))
    }
}
