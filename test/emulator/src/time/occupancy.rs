//! How many waves a SIMD holds.

use super::constants::Constants;
use crate::Processor;
use crate::object::Descriptor;

/// Whole work-groups are placed, and their waves are shared out, so the mean may be fractional.
pub fn resident_waves(
    processor: Processor,
    descriptor: &Descriptor,
    lds_bytes: u32,
    work_items: u32,
) -> f64 {
    let constants = Constants::of(processor);
    let cus = if descriptor.is_wgp_mode { 2 } else { 1 };
    let simds = cus * constants.simds_per_cu;
    let waves = work_items.div_ceil(descriptor.wave_size as u32);
    let registers = (descriptor.vector_registers * descriptor.wave_size) as u32;
    let by_vgprs = constants.vector_register_file
        / registers.next_multiple_of(constants.vector_register_granule);
    // They are given out in sixteens, with as many again for the trap handler.
    let sgprs = descriptor.sgprs.next_multiple_of(16) as u32 + 16;
    let by_sgprs = constants.sgpr_file.map_or(u32::MAX, |file| file / sgprs);
    let slots = constants.max_waves_per_simd.min(by_vgprs).min(by_sgprs) * simds;
    let lds_bytes = lds_bytes.next_multiple_of(constants.lds_granule);
    let by_lds = (cus * constants.lds_bytes_per_cu).checked_div(lds_bytes).unwrap_or(u32::MAX);
    let by_barriers = if waves > 1 { cus * constants.barriers_per_cu } else { u32::MAX };
    let groups = (slots / waves).min(by_lds).min(by_barriers);
    f64::from(groups * waves) / f64::from(simds)
}
