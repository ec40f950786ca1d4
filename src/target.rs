//! The hardware's budgets, and how registers and LDS trade against occupancy.
//!
//! LLVM does not install the subtarget's headers, so the figures follow from its feature bits.
//! `test/lit/target` checks them against the code generator.

use crate::llvm::options::parse_number;
use crate::llvm::{Function, Host};
use anyhow::{Result, bail};

/// The attribute that caps a function's vector registers.
pub const NUM_VGPR: &str = "amdgpu-num-vgpr";

/// The bound that clang gives a HIP kernel that has none. It says nothing of the real launches.
const UNBOUNDED_GROUP: u32 = 1024;
const SMALLEST_LIKELY_GROUP: u32 = 64;

/// A wave that takes its vector registers in blocks can have this many.
const DYNAMIC_BLOCKS: u32 = 8;

/// Processors with a fault in their scalar registers give each wave 96 of a SIMD's 800.
const WAVES_WITH_FIXED_SGPRS: u32 = 8;

#[derive(Clone, Debug)]
pub struct Target {
    pub wave_size: u32,
    /// The most work-items in a work-group of this function.
    pub group_size: u32,
    /// The fewest for which to plan. LDS is reserved for the most, however few are launched.
    pub least_group_size: u32,
    /// The most that LLVM reckons with, which does not read a required size.
    pub declared_group_size: u32,
    /// The occupancy that the hardware can reach, in waves per SIMD.
    pub hardware_waves: u32,
    /// The occupancies that the function's attributes allow.
    pub min_waves: u32,
    pub max_waves: u32,
    /// The shortest vector that the back end indexes indirectly, and not by selects.
    pub min_indexed_lanes: u32,
    /// Whether an indirect access is one `v_movrel`, with no mode to switch on and off.
    pub has_movrel: bool,
    register_file: u32,
    register_granule: u32,
    addressable_registers: u32,
    /// The LDS, and the SIMDs, that the work-groups on one compute unit or WGP share.
    shared_lds: u32,
    shared_simds: u32,
    addressable_lds: u32,
    lds_granule: u32,
}

/// `None` when the CPU is unknown, and the launch will decide.
pub fn wave_size(host: &Host) -> Option<u32> {
    [32, 64].into_iter().find(|size| host.has_feature(&format!("wavefrontsize{size}")))
}

/// The sizes in `!reqd_work_group_size`. LLVM ignores a list that has not three entries.
pub fn required_group_shape(function: Function) -> Result<Option<[u64; 3]>> {
    match function.integer_metadata(c"reqd_work_group_size").as_deref() {
        Some(&[Some(x), Some(y), Some(z)]) => Ok(Some([x, y, z])),
        Some([_, _, _]) => bail!(
            "invalid !reqd_work_group_size on function '{}': expected three integers",
            function.name()
        ),
        _ => Ok(None),
    }
}

/// The required sizes, if a launch can have them.
pub fn group_shape(function: Function) -> Option<[u32; 3]> {
    let sizes = required_group_shape(function).ok()??;
    let is_possible = sizes.iter().all(|size| (1..=1024).contains(size));
    is_possible.then(|| sizes.map(|size| size as u32))
}

/// The registers in each block, for a function that takes them as it runs.
fn dynamic_block(host: &Host) -> Option<u32> {
    let size = host.function().attribute("amdgpu-dynamic-vgpr-block-size")?;
    parse_number(&size).filter(|size| [16, 32].contains(size))
}

impl Target {
    pub fn of(host: &Host) -> Target {
        let wave_size = wave_size(host).unwrap_or(64);
        let is_rdna = host.has_feature("gfx10-insts");
        let is_rdna2 = host.has_feature("gfx10-3-insts");
        let has_unified_agprs = host.has_feature("gfx90a-insts");
        let is_gfx1250 = host.has_feature("gfx1250-insts");
        let halves = if wave_size == 32 { 2 } else { 1 };
        let (register_file, register_granule, hardware_waves) = match () {
            () if has_unified_agprs => (512, 8, 8),
            () if host.has_feature("allocate1_5xvgprs") => (768 * halves, 12 * halves, 16),
            () if is_rdna2 => (512 * halves, 8 * halves, 16),
            () if is_rdna => (512 * halves, 4 * halves, 20),
            () => (256, 4, 10),
        };
        let dynamic_block = dynamic_block(host);
        let most_registers = match dynamic_block {
            Some(block) => DYNAMIC_BLOCKS * block,
            None if has_unified_agprs => 512,
            None => 256,
        };
        let most_waves = match host.has_feature("sgpr-init-bug") {
            true => WAVES_WITH_FIXED_SGPRS,
            false => hardware_waves,
        };
        let (addressable_lds, lds_granule) = [(327_680, 2048), (163_840, 1280), (65_536, 512)]
            .into_iter()
            .find(|(bytes, _)| host.has_feature(&format!("addressablelocalmemorysize{bytes}")))
            .unwrap_or((32_768, 256));
        let spans_wgp = is_rdna && !host.has_feature("cumode");
        let has_movrel = host.has_feature("movrel");

        let bounds = host.launch_bounds();
        let bound = |name: &str| {
            let found = bounds.iter().find(|(key, _)| key == name);
            found.and_then(|&(_, bound)| u32::try_from(bound).ok()).filter(|&bound| bound > 0)
        };
        let min_waves = bound("amdgpu-waves-per-eu[0]").unwrap_or(1).min(most_waves);
        // The back end doubles the request where the file holds the AGPRs too.
        let requested_registers = (host.function().attribute(NUM_VGPR))
            .and_then(|count| parse_number(&count))
            .filter(|&count| count > 0)
            .map_or(u32::MAX, |count| count.saturating_mul(if has_unified_agprs { 2 } else { 1 }));
        let declared_group_size =
            bound("amdgpu-flat-work-group-size[1]").unwrap_or(UNBOUNDED_GROUP);
        let required = group_shape(host.function()).map(|sizes| sizes.iter().product());
        let group_size = required.unwrap_or(declared_group_size);
        let least_group_size = match required.is_none() && group_size == UNBOUNDED_GROUP {
            true => bound("amdgpu-flat-work-group-size[0]").unwrap_or(1).max(SMALLEST_LIKELY_GROUP),
            false => group_size,
        };
        Target {
            wave_size,
            group_size,
            least_group_size,
            declared_group_size,
            hardware_waves,
            min_waves,
            max_waves: bound("amdgpu-waves-per-eu[1]")
                .unwrap_or(most_waves)
                .clamp(min_waves, most_waves),
            min_indexed_lanes: if has_movrel { 8 } else { 9 },
            has_movrel,
            register_file,
            register_granule: dynamic_block.unwrap_or(register_granule),
            addressable_registers: requested_registers.min(most_registers),
            shared_lds: addressable_lds * if spans_wgp { 2 } else { 1 },
            shared_simds: if is_rdna && !spans_wgp && !is_gfx1250 { 2 } else { 4 },
            addressable_lds,
            lds_granule: if is_rdna2 { lds_granule.max(1024) } else { lds_granule },
        }
    }

    /// A gfx942 with work-groups of 256.
    #[cfg(test)]
    pub fn example() -> Target {
        Target {
            wave_size: 64,
            group_size: 256,
            least_group_size: 256,
            declared_group_size: 256,
            hardware_waves: 8,
            min_waves: 1,
            max_waves: 8,
            min_indexed_lanes: 9,
            has_movrel: false,
            register_file: 512,
            register_granule: 8,
            addressable_registers: 512,
            shared_lds: 65_536,
            shared_simds: 4,
            addressable_lds: 65_536,
            lds_granule: 512,
        }
    }

    /// The most vector registers with which `waves` waves fit on a SIMD.
    pub fn registers_at(&self, waves: u32) -> u32 {
        let granules = self.register_file / waves / self.register_granule;
        (granules * self.register_granule).min(self.addressable_registers)
    }

    /// The same function as stock LLVM sees it, launched only at its declared bound.
    pub fn as_declared(&self) -> Target {
        let size = self.declared_group_size;
        Target { group_size: size, least_group_size: size, ..self.clone() }
    }

    /// The most LDS bytes of a work-group with which, at every size, each SIMD gets `waves` waves
    /// or else as many as it does with `taken` bytes.
    pub fn lds_at(&self, waves: u32, taken: u32) -> u32 {
        // The smallest groups need the most copies.
        let waves_per_group = self.least_group_size.div_ceil(self.wave_size);
        let resident = self.shared_lds / taken.div_ceil(self.lds_granule).max(1) / self.lds_granule;
        let groups = (waves * self.shared_simds).div_ceil(waves_per_group).min(resident.max(1));
        (self.shared_lds / groups / self.lds_granule * self.lds_granule).min(self.addressable_lds)
    }

    /// The occupancy that the code generator reports for a kernel that uses this much.
    ///
    /// It ignores the granule of LDS, and counts the fullest SIMD, so it can be above what
    /// [`Self::lds_at`] would allow.
    pub fn waves_with(&self, registers: u32, lds_bytes: u32) -> u32 {
        let groups = self.shared_lds / lds_bytes.max(1);
        let by_lds =
            (groups * self.group_size.div_ceil(self.wave_size)).div_ceil(self.shared_simds);
        let fits = |&waves: &u32| registers <= self.registers_at(waves) && waves <= by_lds;
        (self.min_waves..=self.max_waves).rev().find(fits).unwrap_or(self.min_waves)
    }
}
