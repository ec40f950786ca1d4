//! What a processor has, and how registers and LDS trade against occupancy on it.
//!
//! LLVM does not install its subtarget's headers, so the figures are stated here.
//! `test/lit/target` checks them against the code generator.

use crate::units::{Bytes, Lanes, Registers, Waves};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Up to gfx908.
    Gcn,
    /// From gfx90a on, where VGPRs and AGPRs share one file.
    Cdna,
    Rdna1,
    /// From gfx1030 on.
    Rdna2,
    Gfx1250,
}

/// Processors whose units and caches are alike, each named for the newest of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// Up to gfx908.
    Gcn,
    /// gfx90a.
    Cdna2,
    /// gfx942.
    Cdna3,
    /// gfx950.
    Cdna4,
    /// gfx10.
    Rdna2,
    /// From gfx11 on.
    Rdna3,
}

/// All that tells processors, and their modes, apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    pub family: Family,
    pub wave_size: Lanes,
    /// The most LDS that one work-group can have.
    pub addressable_lds: Bytes,
    /// A work-group stays on one half of a WGP.
    pub is_cu_mode: bool,
    /// Half as many vector registers again.
    pub has_large_file: bool,
    /// A mode extends the numbers of registers past 255, up to the whole file.
    pub has_high_registers: bool,
    /// A fault gives every wave 96 of a SIMD's 800 scalar registers.
    pub has_fixed_sgprs: bool,
    /// An indirect access is one `v_movrel`, with no mode to switch on and off.
    pub has_movrel: bool,
    /// Its AGPRs have a file of their own, as large as that of the VGPRs.
    pub has_agpr_file: bool,
}

/// The vector registers of one SIMD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterFile {
    pub size: Registers,
    pub granule: Registers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Processor {
    pub traits: Traits,
    pub generation: Generation,
    /// The slots for waves on a SIMD.
    pub wave_slots: Waves,
    pub registers: RegisterFile,
    /// The LDS, and the SIMDs, that the work-groups on one compute unit or WGP share.
    pub shared_lds: Bytes,
    pub shared_simds: u32,
    pub lds_granule: Bytes,
}

/// The HSA runtime's default for `HSA_SCRATCH_SINGLE_LIMIT`, from ROCR-Runtime's `flag.h`.
const KEPT_SCRATCH: Bytes = Bytes(140 << 20);
/// The runtime gives scratch to so many waves on each compute unit, whatever the occupancy.
/// See its `amd_gpu_agent.h`.
const SCRATCH_SLOTS_PER_CU: u32 = 32;

impl Generation {
    fn of(traits: Traits, has_architected_scratch: bool) -> Generation {
        match (traits.family, has_architected_scratch) {
            (Family::Gcn, _) => Generation::Gcn,
            (Family::Cdna, false) => Generation::Cdna2,
            (Family::Cdna, true) if traits.addressable_lds.0 <= 65_536 => Generation::Cdna3,
            (Family::Cdna, true) => Generation::Cdna4,
            (Family::Rdna1, _) | (_, false) => Generation::Rdna2,
            (_, true) => Generation::Rdna3,
        }
    }
}

impl RegisterFile {
    /// The most that each wave can have if so many share the file.
    pub fn share(self, waves: Waves) -> Registers {
        (self.size / waves.0).round_down(self.granule)
    }

    /// The waves that fit if each has so many.
    pub fn waves_with(self, registers: Registers) -> Waves {
        Waves(self.size / registers.round_up(self.granule).max(self.granule))
    }
}

impl Processor {
    pub fn new(traits: Traits) -> Processor {
        let halves = if traits.wave_size == Lanes(32) { 2 } else { 1 };
        let (size, granule, wave_slots) = match traits.family {
            Family::Gcn => (256, 4, 10),
            Family::Cdna => (512, 8, 8),
            Family::Rdna1 => (512 * halves, 4 * halves, 20),
            _ if traits.has_large_file => (768 * halves, 12 * halves, 16),
            Family::Rdna2 | Family::Gfx1250 => (512 * halves, 8 * halves, 16),
        };
        let lds_granule = match traits.addressable_lds.0 {
            327_680 => 2048,
            163_840 => 1280,
            // From Mesa's `ac_gpu_info.c`. The others are LLVM's.
            _ if traits.family >= Family::Rdna2 => 1024,
            65_536 => 512,
            _ => 256,
        };
        let has_wgps = traits.family >= Family::Rdna1;
        let is_half = has_wgps && traits.is_cu_mode && traits.family != Family::Gfx1250;
        Processor {
            traits,
            generation: Generation::of(traits, true),
            wave_slots: Waves(wave_slots),
            registers: RegisterFile { size: Registers(size), granule: Registers(granule) },
            shared_lds: traits.addressable_lds * if has_wgps && !traits.is_cu_mode { 2 } else { 1 },
            shared_simds: if is_half { 2 } else { 4 },
            lds_granule: Bytes(lds_granule),
        }
    }

    /// Only this tells gfx90a from gfx942, and gfx1030 from gfx11. `new` assumes the later ones.
    pub fn with_architected_scratch(self, has_it: bool) -> Processor {
        Processor { generation: Generation::of(self.traits, has_it), ..self }
    }

    /// The scratch of a lane past which the runtime allocates it again for each dispatch, on the
    /// generation's largest GPU. There is no such limit where it reclaims scratch asynchronously.
    pub fn kept_scratch(&self) -> Option<Bytes> {
        let compute_units = match self.generation {
            _ if self.traits.family == Family::Gfx1250 => return None,
            Generation::Cdna3 | Generation::Cdna4 => return None,
            Generation::Gcn => 120,
            Generation::Cdna2 => 110,
            Generation::Rdna2 => 80,
            Generation::Rdna3 => 96,
        };
        Some(KEPT_SCRATCH / (compute_units * SCRATCH_SLOTS_PER_CU * self.traits.wave_size.0))
    }

    /// Whether each dispatch with so much scratch a lane waits for the host to allocate it.
    pub fn reallocates_scratch(&self, scratch: Bytes) -> bool {
        self.kept_scratch().is_some_and(|kept| scratch > kept)
    }

    /// The most waves that any kernel reaches.
    pub fn most_waves(&self) -> Waves {
        if self.traits.has_fixed_sgprs { Waves(8) } else { self.wave_slots }
    }

    pub fn addressable_registers(&self) -> Registers {
        match self.traits.family == Family::Cdna || self.traits.has_high_registers {
            true => self.registers.size,
            false => Registers(256),
        }
    }

    /// The shortest vector of dwords that the back end indexes indirectly, and not by selects.
    pub fn shortest_indirect_vector(&self) -> u32 {
        if self.traits.has_movrel { 8 } else { 9 }
    }

    pub fn waves_in_group(&self, size: Lanes) -> u32 {
        size.0.div_ceil(self.traits.wave_size.0)
    }

    /// The work-groups that fit in the shared LDS if each has so much.
    pub fn groups_with(&self, lds: Bytes) -> u32 {
        self.shared_lds / lds.round_up(self.lds_granule).max(Bytes(1))
    }

    /// The waves a SIMD for which LDS leaves room, at one size of work-group.
    pub fn waves_by_lds(&self, lds: Bytes, size: Lanes) -> f64 {
        f64::from(self.groups_with(lds)) * f64::from(self.waves_in_group(size))
            / f64::from(self.shared_simds)
    }
}
