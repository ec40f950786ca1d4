//! The subtarget features that the passes ask about, by the names of each LLVM.

use super::Borrow;
use super::shim::{self, Text};
use anyhow::{Result, ensure};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Wave32,
    Wave64,
    /// The instructions of this processor, which its successors have too.
    Gfx90a,
    Gfx10,
    Gfx1030,
    Gfx1250,
    Lds64K,
    Lds160K,
    Lds320K,
    CuMode,
    /// A work-group's waves may run on several compute units, and so can have no LDS.
    GroupSplit,
    LargeRegisterFile,
    /// A wave can address 1,024 vector registers.
    HighRegisters,
    SgprInitBug,
    Movrel,
    Agprs,
    Sdwa,
    /// `v_dot4` of bytes.
    DotProducts,
    /// Scratch is addressed by a lane's own bytes, not the wave's.
    FlatScratch,
    /// The back end allocates halves of registers.
    HalfRegisters,
    /// A load into one half may touch the other too. LLVM knows of it from 22.
    HalfLoadHazard,
    /// The switch for stock promotion in one function, which is gone after LLVM 22.
    PromoteAlloca,
}

/// A feature's names, newest first, and a processor that cannot be described without it.
type Spelling = (Feature, &'static [&'static str], Option<&'static str>);

const SPELLINGS: [Spelling; 22] = [
    (Feature::Wave32, &["wavefrontsize32"], Some("gfx1010")),
    (Feature::Wave64, &["wavefrontsize64"], Some("gfx900")),
    (Feature::Gfx90a, &["gfx90a-insts"], Some("gfx90a")),
    (Feature::Gfx10, &["gfx10-insts"], Some("gfx1010")),
    (Feature::Gfx1030, &["gfx10-3-insts"], Some("gfx1030")),
    (Feature::Gfx1250, &["gfx1250-insts"], Some("gfx1250")),
    (Feature::Lds64K, &["addressablelocalmemorysize65536", "localmemorysize65536"], Some("gfx900")),
    (Feature::Lds160K, &["addressablelocalmemorysize163840"], Some("gfx950")),
    // LLVM 21 knows gfx1250, but not yet the size of its LDS.
    (Feature::Lds320K, &["addressablelocalmemorysize327680"], Some("gfx1251")),
    (Feature::CuMode, &["cumode"], Some("gfx1010")),
    (Feature::GroupSplit, &["tgsplit"], None),
    (Feature::LargeRegisterFile, &["1536-physical-vgprs", "allocate1_5xvgprs"], Some("gfx1100")),
    (Feature::HighRegisters, &["1024-addressable-vgprs"], Some("gfx1251")),
    (Feature::SgprInitBug, &["sgpr-init-bug"], Some("gfx802")),
    (Feature::Movrel, &["movrel"], Some("gfx803")),
    (Feature::Agprs, &["mai-insts"], Some("gfx908")),
    (Feature::Sdwa, &["sdwa"], Some("gfx803")),
    (Feature::DotProducts, &["dot7-insts"], Some("gfx906")),
    (Feature::FlatScratch, &["architected-flat-scratch"], Some("gfx1100")),
    (Feature::HalfRegisters, &["real-true16"], Some("gfx1100")),
    (Feature::HalfLoadHazard, &["d16-write-vgpr32"], None),
    (Feature::PromoteAlloca, &["promote-alloca"], None),
];

/// The host's target machine.
#[derive(Clone, Copy)]
pub struct Machine<'ir>(pub(super) LLVMTargetMachineRef, Borrow<'ir>);

impl Machine<'_> {
    pub(super) fn non_null(raw: LLVMTargetMachineRef) -> Option<Self> {
        (!raw.is_null()).then_some(Machine(raw, PhantomData))
    }

    pub(super) fn bit(self, feature: Feature) -> Option<u32> {
        let (_, names, _) = SPELLINGS.iter().find(|spelling| spelling.0 == feature)?;
        names.iter().find_map(|name| {
            // SAFETY: the machine is live, and the string outlives the call.
            u32::try_from(unsafe { shim::wavelift_feature_bit(self.0, Text::of(name)) }).ok()
        })
    }

    pub fn knows(self, feature: Feature) -> bool {
        self.bit(feature).is_some()
    }

    /// Fails if this LLVM has renamed a feature, which would read as absent from every processor.
    pub fn check_feature_names(self) -> Result<()> {
        // SAFETY: the machine is live, and the string outlives the call.
        let exists = |cpu| unsafe { shim::wavelift_knows_processor(self.0, Text::of(cpu)) };
        for (feature, names, processor) in SPELLINGS {
            if let Some(processor) = processor.filter(|&processor| exists(processor)) {
                let names = names.join(" or ");
                ensure!(self.knows(feature), "this LLVM has {processor}, but no feature {names}");
            }
        }
        Ok(())
    }
}
