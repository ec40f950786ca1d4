//! Reads the launch attributes as the back end does, for an LLVM whose target cannot be asked.
//!
//! The back end ignores a request that is out of range, and takes its default instead.

use crate::llvm::options::parse_number;
use crate::llvm::{Function, LaunchBounds};
use wavelift_model::{Lanes, Processor};

pub const GROUP_SIZE: &str = "amdgpu-flat-work-group-size";
pub const WAVES: &str = "amdgpu-waves-per-eu";

const LARGEST_GROUP: u32 = 1024;

/// One work-group must fit on the SIMDs that share its LDS.
pub fn fewest_waves(processor: &Processor, group_size: Lanes) -> u32 {
    processor.waves_in_group(group_size).div_ceil(processor.shared_simds)
}

pub fn from_attributes(function: Function, processor: &Processor) -> LaunchBounds {
    let pair = |key: &str, default_second: Option<u32>| {
        let text = function.attribute(key)?;
        let mut numbers = text.splitn(2, ',').map(|number| parse_number(number.trim()));
        Some([numbers.next()??, numbers.next().unwrap_or(default_second)?])
    };
    let unbounded =
        if function.is_graphics_shader() { processor.traits.wave_size.0 } else { LARGEST_GROUP };
    let group_size = pair(GROUP_SIZE, None)
        .filter(|&[least, most]| 1 <= least && least <= most && most <= LARGEST_GROUP)
        .unwrap_or([1, unbounded]);

    let fewest = fewest_waves(processor, Lanes(group_size[1]));
    let slots = processor.most_waves().0;
    let waves = pair(WAVES, Some(slots))
        .filter(|&[least, most]| fewest <= least && (least <= most || most == 0) && most <= slots)
        .unwrap_or([fewest, slots]);
    LaunchBounds { group_size, waves }
}
