//! The 64 bytes from which the hardware learns how to start a kernel's waves.
//!
//! The layout is that of "Kernel Descriptor" in LLVM's AMDGPU user guide.

use crate::Processor;

pub struct Descriptor {
    pub entry: u64,
    pub wave_size: usize,
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub has_dynamic_stack: bool,
    pub sgprs: usize,
    /// VGPRs and AGPRs together.
    pub vector_registers: usize,
    /// The AGPRs follow this many VGPRs.
    pub vgprs: usize,
    /// One bit for each value that the kernel wants in its user SGPRs.
    pub user_values: u32,
    pub user_sgprs: usize,
    pub wants_group_id: [bool; 3],
    /// How many of a work-item's three ids it is given.
    pub id_axes: usize,
    /// A work-group may spread over both compute units of a work-group processor.
    pub is_wgp_mode: bool,
    /// Something that the kernel asks for, and that is not modelled.
    pub unmodelled: Option<&'static str>,
}

/// Round to nearest even, and keep denormals, at every precision.
const IEEE_FLOAT_MODE: u32 = 0xf0;

impl Descriptor {
    pub fn parse(bytes: &[u8; 64], address: u64, processor: Processor) -> Self {
        let dword = |at: usize| u32::from_le_bytes(std::array::from_fn(|i| bytes[at + i]));
        let field = |word: u32, low: u32, width: u32| (word >> low & ((1 << width) - 1)) as usize;
        let (rsrc3, rsrc1, rsrc2, properties) = (dword(44), dword(48), dword(52), dword(56));
        let wave_size = if field(properties, 10, 1) == 1 { 32 } else { 64 };
        let is_cdna = processor == Processor::Gfx942;
        let vector_registers =
            (field(rsrc1, 0, 6) + 1) * if is_cdna || wave_size == 32 { 8 } else { 4 };
        let accumulator_offset = (field(rsrc3, 0, 6) + 1) * 4;
        let unmodelled = [
            (field(rsrc1, 12, 8) as u32 != IEEE_FLOAT_MODE, "another rounding or denormal mode"),
            (field(properties, 16, 7) != 0, "preloaded arguments"),
            (field(rsrc2, 10, 1) != 0, "the work-group info SGPR"),
        ];
        let has_scratch = field(rsrc2, 0, 1) == 1;
        Self {
            entry: address.wrapping_add(u64::from(dword(16)) | u64::from(dword(20)) << 32),
            wave_size,
            lds_bytes: dword(0),
            scratch_bytes: if has_scratch { dword(4) } else { 0 },
            has_dynamic_stack: has_scratch && field(properties, 11, 1) == 1,
            // RDNA gives every wave all of its SGPRs.
            sgprs: if is_cdna { (field(rsrc1, 6, 4) + 1) * 8 } else { 106 },
            vector_registers,
            vgprs: vector_registers.min(if is_cdna { accumulator_offset } else { 256 }),
            user_values: properties & 0x7f,
            user_sgprs: field(rsrc2, 1, 5),
            wants_group_id: [7, 8, 9].map(|bit| field(rsrc2, bit, 1) == 1),
            id_axes: field(rsrc2, 11, 2) + 1,
            is_wgp_mode: !is_cdna && field(rsrc1, 29, 1) == 1,
            unmodelled: unmodelled
                .into_iter()
                .find_map(|(is_asked, what)| is_asked.then_some(what)),
        }
    }
}
