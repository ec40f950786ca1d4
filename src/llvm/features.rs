//! The subtarget features that the passes ask about.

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
    LargeRegisterFile,
    SgprInitBug,
    Movrel,
    Sdwa,
}

impl Feature {
    pub(super) fn name(self) -> &'static str {
        match self {
            Feature::Wave32 => "wavefrontsize32",
            Feature::Wave64 => "wavefrontsize64",
            Feature::Gfx90a => "gfx90a-insts",
            Feature::Gfx10 => "gfx10-insts",
            Feature::Gfx1030 => "gfx10-3-insts",
            Feature::Gfx1250 => "gfx1250-insts",
            Feature::Lds64K => "addressablelocalmemorysize65536",
            Feature::Lds160K => "addressablelocalmemorysize163840",
            Feature::Lds320K => "addressablelocalmemorysize327680",
            Feature::CuMode => "cumode",
            Feature::LargeRegisterFile => "allocate1_5xvgprs",
            Feature::SgprInitBug => "sgpr-init-bug",
            Feature::Movrel => "movrel",
            Feature::Sdwa => "sdwa",
        }
    }
}
