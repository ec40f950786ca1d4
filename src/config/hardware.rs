//! Reads the processor from the function's subtarget.

use crate::llvm::{Feature, PassContext};
use wavelift_model::{Bytes, Family, Lanes, Processor, Traits};

/// `None` when the CPU is unknown, and the launch will decide.
pub fn wave_size(context: &PassContext) -> Option<Lanes> {
    let sizes = [(Feature::Wave32, 32), (Feature::Wave64, 64)];
    sizes.into_iter().find(|&(feature, _)| context.has(feature)).map(|(_, size)| Lanes(size))
}

pub fn processor(context: &PassContext) -> Processor {
    let families = [
        (Feature::Gfx1250, Family::Gfx1250),
        (Feature::Gfx1030, Family::Rdna2),
        (Feature::Gfx10, Family::Rdna1),
        (Feature::Gfx90a, Family::Cdna),
    ];
    let family = families.into_iter().find(|&(feature, _)| context.has(feature));
    let sizes = [(Feature::Lds320K, 320), (Feature::Lds160K, 160), (Feature::Lds64K, 64)];
    let kibibytes = sizes.into_iter().find(|&(feature, _)| context.has(feature));
    Processor::new(Traits {
        family: family.map_or(Family::Gcn, |(_, family)| family),
        wave_size: wave_size(context).unwrap_or(Lanes(64)),
        addressable_lds: Bytes(1024) * kibibytes.map_or(32, |(_, size)| size),
        is_cu_mode: context.has(Feature::CuMode),
        has_large_file: context.has(Feature::LargeRegisterFile),
        has_high_registers: context.has(Feature::HighRegisters),
        has_fixed_sgprs: context.has(Feature::SgprInitBug),
        has_movrel: context.has(Feature::Movrel),
        has_agpr_file: context.has(Feature::Agprs) && !context.has(Feature::Gfx90a),
    })
    .with_architected_scratch(context.has(Feature::FlatScratch))
}
