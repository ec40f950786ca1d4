//! A processor as one function may use it: within its attributes, and at its launch sizes.

use crate::processor::{Family, Processor};
use crate::units::{Bytes, Lanes, Registers, Waves};

/// The bound that clang gives a HIP kernel that has none. It says nothing of the real launches.
const UNBOUNDED_GROUP: Lanes = Lanes(1024);
const SMALLEST_LIKELY_GROUP: Lanes = Lanes(64);

/// A wave that takes its vector registers in blocks can have this many.
const DYNAMIC_BLOCKS: u32 = 8;

/// The rest of a wave's share of the file are AGPRs.
const CDNA_VGPRS: Registers = Registers(256);

/// For the index and the value of an indirect access, and what the back end reserves.
const OTHER_OPERANDS: Registers = Registers(8);

/// What a function says of its launches and its registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    pub least_group_size: Option<Lanes>,
    pub most_group_size: Option<Lanes>,
    pub required_group_size: Option<Lanes>,
    /// By the launches file.
    pub smallest_launch: Option<Lanes>,
    pub min_waves: Option<Waves>,
    pub max_waves: Option<Waves>,
    pub requested_registers: Option<Registers>,
    /// The registers in each block, if the wave takes them as it runs.
    pub dynamic_block: Option<Registers>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub processor: Processor,
    /// The most work-items in a work-group.
    pub group_size: Lanes,
    /// The fewest for which to plan. LDS is reserved for the most, however few are launched.
    pub least_group_size: Lanes,
    /// The most that LLVM reckons with, which does not read a required size.
    declared_group_size: Lanes,
    /// The occupancies that the attributes allow.
    pub min_waves: Waves,
    pub max_waves: Waves,
    most_registers: Registers,
}

impl Target {
    pub fn new(mut processor: Processor, attributes: Attributes) -> Target {
        let declared_group_size = attributes.most_group_size.unwrap_or(UNBOUNDED_GROUP);
        let (least_group_size, group_size) =
            match (attributes.required_group_size, attributes.smallest_launch) {
                (Some(size), _) => (size, size),
                (None, Some(least)) => (least.min(declared_group_size), declared_group_size),
                (None, None) if declared_group_size == UNBOUNDED_GROUP => {
                    let least = attributes.least_group_size.unwrap_or_default();
                    (least.max(SMALLEST_LIKELY_GROUP), declared_group_size)
                }
                (None, None) => (declared_group_size, declared_group_size),
            };
        let most_waves = processor.most_waves();
        let min_waves = attributes.min_waves.unwrap_or(Waves(1)).min(most_waves);

        let mut addressable = processor.addressable_registers();
        if let Some(block) = attributes.dynamic_block {
            (processor.registers.granule, addressable) = (block, block * DYNAMIC_BLOCKS);
        }
        // The back end doubles the request where the file holds the AGPRs too.
        let files = if processor.traits.family == Family::Cdna { 2 } else { 1 };
        let requested = attributes.requested_registers.map(|count| count.min(addressable) * files);
        Target {
            processor,
            group_size,
            least_group_size,
            declared_group_size,
            min_waves,
            max_waves: attributes.max_waves.unwrap_or(most_waves).clamp(min_waves, most_waves),
            most_registers: requested.unwrap_or(addressable).min(addressable),
        }
    }

    /// The sizes at which the aims must hold.
    pub fn launch_sizes(&self) -> impl Iterator<Item = Lanes> + use<> {
        let (least, most) = (self.least_group_size, self.group_size);
        let doubling = std::iter::successors(Some(least), |&size| Some(size * 2));
        doubling.take_while(move |&size| size < most).chain([most])
    }

    /// The same function as stock LLVM sees it, launched only at its declared bound.
    pub fn as_declared(&self) -> Target {
        let size = self.declared_group_size;
        Target { group_size: size, least_group_size: size, ..self.clone() }
    }

    /// The most vector registers with which `waves` waves fit on a SIMD.
    pub fn registers_at(&self, waves: Waves) -> Registers {
        self.processor.registers.share(waves).min(self.most_registers)
    }

    /// The most VGPRs of a wave. The back end turns to AGPRs only once it has used them all,
    /// and no IR can ask for them sooner.
    pub fn most_vgprs(&self) -> Registers {
        let most = self.registers_at(self.min_waves);
        if self.processor.traits.family == Family::Cdna { most.min(CDNA_VGPRS) } else { most }
    }

    /// The values that a wave can hold without scratch, in VGPRs and AGPRs, if so many share a SIMD.
    pub fn room_at(&self, waves: Waves) -> Registers {
        let registers = self.registers_at(waves.max(self.min_waves));
        let has_idle_file = self.processor.traits.has_agpr_file && registers == self.most_vgprs();
        registers * if has_idle_file { 2 } else { 1 }
    }

    /// Those of so many values that go to AGPRs.
    pub fn in_agprs(&self, registers: Registers) -> Registers {
        registers.min(self.room_at(self.min_waves)).saturating_sub(self.most_vgprs())
    }

    /// The most registers that one operand can have. A longer one cannot be allocated at all.
    pub fn longest_operand(&self) -> Registers {
        // Unless it can rule AGPRs out, the back end sets half of the file aside for them.
        let files = if self.processor.traits.family == Family::Cdna { 2 } else { 1 };
        (self.registers_at(self.min_waves) / files).saturating_sub(OTHER_OPERANDS)
    }

    /// The most LDS of a work-group with which, at every size, each SIMD gets `waves` waves or else
    /// as many as it does with `taken`.
    pub fn lds_at(&self, waves: Waves, taken: Bytes) -> Bytes {
        let processor = &self.processor;
        // The smallest groups need the most copies.
        let waves_in_group = processor.waves_in_group(self.least_group_size);
        let wanted = (waves.0 * processor.shared_simds).div_ceil(waves_in_group);
        let groups = wanted.min(processor.groups_with(taken).max(1));
        let each = (processor.shared_lds / groups).round_down(processor.lds_granule);
        each.min(processor.traits.addressable_lds)
    }

    /// The occupancy that the code generator reports for a kernel that uses this much.
    ///
    /// It ignores the granule of LDS, and counts the fullest SIMD, so it can be above what
    /// [`Self::lds_at`] would allow.
    pub fn reported_waves(&self, registers: Registers, lds: Bytes) -> Waves {
        let processor = &self.processor;
        let groups = processor.shared_lds / lds.max(Bytes(1));
        let by_lds =
            (groups * processor.waves_in_group(self.group_size)).div_ceil(processor.shared_simds);
        let fits = |&waves: &Waves| registers <= self.registers_at(waves) && waves.0 <= by_lds;
        let mut allowed = (self.min_waves.0..=self.max_waves.0).rev().map(Waves);
        allowed.find(fits).unwrap_or(self.min_waves)
    }
}
