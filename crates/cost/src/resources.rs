//! The exact figures of a kernel, from the comments and the metadata that LLVM prints.

use wavelift_model::Processor;

use crate::error::Error;
use crate::expression::Evaluator;
use crate::listing::{Function, Listing};

/// What a kernel needs, its callees included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// Bytes a lane, without any dynamic stack.
    pub scratch: u64,
    /// Whether the stack can grow past `scratch`: recursion, an unknown callee, a sized `alloca`.
    pub dynamic_stack: bool,
    /// As the code object counts them: with the AGPRs, where both share one file.
    pub vgprs: u64,
    pub agprs: u64,
    pub sgprs: u64,
    /// LLVM counts spills in the kernel's own body only. A callee's show as scratch.
    pub vgpr_spills: u64,
    pub sgpr_spills: u64,
    /// Bytes a work-group.
    pub lds: u64,
    /// Waves a SIMD.
    pub occupancy: u64,
    /// The most waves a SIMD of this processor holds.
    pub max_occupancy: u64,
    /// Whether the kernel is given the address of its dispatch packet.
    pub reads_packet: bool,
    /// Bytes.
    pub code_size: u64,
}

impl Resources {
    /// Reads the figures of the kernel at `position` among the kernels of `listing`.
    pub(crate) fn read<'a>(
        listing: &'a Listing<'a>,
        kernel: &'a Function<'a>,
        position: usize,
        reached: &[&'a Function<'a>],
    ) -> Result<Self, Error> {
        let missing = |key: &str| Error(format!("cannot read {key} of `{}`", kernel.name));
        // The metadata is printed last, so it holds plain numbers. It keeps the kernels' order.
        let entries = listing.metadata_of(position);
        let metadata = |key: &str| entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
        let number =
            |key| metadata(key).and_then(|text| text.parse().ok()).ok_or_else(|| missing(key));
        let mut evaluator = Evaluator::new(listing);
        let mut figure = |function: &'a Function<'a>, key| {
            let value = function.figures.get(key).and_then(|text| evaluator.evaluate(text));
            value.and_then(|value| u64::try_from(value).ok()).ok_or_else(|| missing(key))
        };
        Ok(Self {
            scratch: number(".private_segment_fixed_size")?,
            dynamic_stack: metadata(".uses_dynamic_stack") == Some("true"),
            vgprs: number(".vgpr_count")?,
            // Only processors that have AGPRs state them.
            agprs: number(".agpr_count").unwrap_or(0),
            sgprs: number(".sgpr_count")?,
            vgpr_spills: number(".vgpr_spill_count")?,
            sgpr_spills: number(".sgpr_spill_count")?,
            lds: number(".group_segment_fixed_size")?,
            occupancy: figure(kernel, "Occupancy")?,
            max_occupancy: Processor::new(listing.target.traits()).wave_slots.0.into(),
            reads_packet: kernel.descriptor.get("user_sgpr_dispatch_ptr") == Some(&"1"),
            code_size: reached.iter().map(|f| figure(f, "codeLenInByte")).sum::<Result<_, _>>()?,
        })
    }
}
