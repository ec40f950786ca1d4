//! What a kernel's descriptor says of the waves that fit, at any size of launch.

use wavelift_model::{Bytes, Lanes, Processor, Registers, Traits, Waves};

use crate::expression::Evaluator;
use crate::listing::{Function, Listing};
use crate::resources::Resources;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Residency {
    pub processor: Processor,
    /// With those that only hold the occupancy down to what the source asks for.
    registers: Registers,
    by_sgprs: Waves,
    lds: Bytes,
}

pub fn narrow(figure: u64) -> u32 {
    u32::try_from(figure).unwrap_or(u32::MAX)
}

/// In the modes that a kernel was compiled for.
pub fn processor(listing: &Listing, kernel: &Function) -> Processor {
    let defaults = listing.target.traits();
    let is_off = |key: &str| kernel.descriptor.get(key) == Some(&"0");
    Processor::new(Traits {
        wave_size: if is_off("wavefront_size32") { Lanes(64) } else { defaults.wave_size },
        is_cu_mode: defaults.is_cu_mode || is_off("workgroup_processor_mode"),
        ..defaults
    })
    .with_architected_scratch(listing.target.has_architected_scratch())
}

impl Residency {
    pub(crate) fn read<'a>(
        listing: &'a Listing<'a>,
        kernel: &Function<'a>,
        resources: &Resources,
    ) -> Self {
        let processor = processor(listing, kernel);
        let allocated = (kernel.figures.get("NumVGPRsForWavesPerEU"))
            .and_then(|text| Evaluator::new(listing).evaluate(text)?.try_into().ok());
        Residency {
            processor,
            registers: Registers(allocated.unwrap_or(narrow(resources.vgprs))),
            by_sgprs: processor.waves_by_sgprs(narrow(resources.sgprs)),
            lds: Bytes(narrow(resources.lds)),
        }
    }

    /// Waves a SIMD.
    pub fn waves(&self, group_size: Lanes) -> f64 {
        self.processor.resident_waves(self.registers, self.by_sgprs, self.lds, group_size)
    }
}
