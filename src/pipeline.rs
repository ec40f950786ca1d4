//! The passes, and their places in LLVM's default pipelines.

use crate::llvm::{Change, Host, PipelinePoint, options};
use crate::options::Options;
use crate::{claim, promote, shield, target, wave};
use anyhow::{Result, ensure};
use std::ffi::CStr;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Claim,
    Promote,
    PromoteToVector,
    WaveCombine,
    Shield,
    Release,
}

impl Pass {
    pub const ALL: [Pass; 6] = [
        Pass::Claim,
        Pass::Promote,
        Pass::PromoteToVector,
        Pass::WaveCombine,
        Pass::Shield,
        Pass::Release,
    ];

    pub const fn name(self) -> &'static CStr {
        match self {
            Pass::Claim => c"wavelift-claim",
            Pass::Promote => c"wavelift-promote-alloca",
            Pass::PromoteToVector => c"wavelift-promote-alloca-to-vector",
            Pass::WaveCombine => c"wavelift-uniform-intrinsic-combine",
            Pass::Shield => c"wavelift-shield",
            Pass::Release => c"wavelift-release",
        }
    }

    /// `-opt-bisect-limit` must not let LLVM's faults back in.
    pub fn is_required(self) -> bool {
        matches!(self, Pass::Claim | Pass::Shield)
    }

    pub fn run(self, host: &Host, parameters: &str) -> Result<Change> {
        let takes_parameters = matches!(self, Pass::Promote | Pass::PromoteToVector);
        ensure!(
            takes_parameters || parameters.is_empty(),
            "{} takes no parameters, but was given '{parameters}'",
            self.name().to_string_lossy()
        );
        let is_ours = host.has_target_machine() && is_amdgcn(&host.module().triple());
        if !is_ours || host.function().has_flag("optnone") {
            return Ok(Change::None);
        }
        if takes_parameters || self == Pass::WaveCombine {
            // LLVM's analyses crash on a shape that its verifier accepts.
            target::required_group_shape(host.function())?;
        }
        match self {
            Pass::Claim => claim::run(host),
            Pass::Shield => Ok(shield::run(host)),
            // Stock promotion crashes on a bad setting even where it has nothing to do.
            Pass::Release if Options::read(host.function(), self, "").is_err() => Ok(Change::None),
            Pass::Release => Ok(claim::release(host)),
            Pass::WaveCombine if user_wants_wave_folds() => Ok(wave::run(host)),
            Pass::WaveCombine => Ok(Change::None),
            Pass::Promote | Pass::PromoteToVector => {
                let options = Options::read(host.function(), self, parameters)?;
                if claim::user_opted_out(host, host.function()) {
                    Ok(Change::None)
                } else {
                    promote::run(host, &options)
                }
            }
        }
    }
}

fn is_amdgcn(triple: &str) -> bool {
    triple.split('-').next() == Some("amdgcn")
}

/// What the user asked of the wave folds, saved when the stock pass was switched off.
static WAVE_FOLDS_WANTED: OnceLock<bool> = OnceLock::new();

fn user_wants_wave_folds() -> bool {
    WAVE_FOLDS_WANTED.get().copied().or_else(|| options::WAVE_COMBINE.given()).unwrap_or(true)
}

/// The stock combine has no switch for one function, and it also runs inside code generation.
fn switch_off_stock_wave_combine() {
    WAVE_FOLDS_WANTED.get_or_init(|| {
        let wanted = options::WAVE_COMBINE.given().unwrap_or(true);
        options::WAVE_COMBINE.force(false);
        wanted
    });
}

/// The passes to add at an extension point, in the syntax of `opt -passes`.
pub fn passes_at(point: PipelinePoint, speed_level: u32, triple: &str) -> &'static str {
    if speed_level == 0 || !is_amdgcn(triple) {
        return "";
    }
    switch_off_stock_wave_combine();
    match point {
        PipelinePoint::Start => "function(wavelift-shield)",
        PipelinePoint::Last => "function(wavelift-shield,wavelift-release)",
        // The full LTO pipeline ends before the other points at -O1.
        PipelinePoint::FullLinkEarly if speed_level == 1 => {
            "function(wavelift-shield,wavelift-claim,wavelift-promote-alloca,\
             wavelift-uniform-intrinsic-combine)"
        }
        PipelinePoint::EarlySimplification | PipelinePoint::FullLinkEarly => {
            "function(wavelift-shield,wavelift-claim)"
        }
        PipelinePoint::Peephole => "wavelift-uniform-intrinsic-combine",
        // After unrolling and SLP, which would undo the choices, and before the attributor and
        // the lowering of LDS, which must see them.
        PipelinePoint::VectorizerEnd => {
            "wavelift-promote-alloca,wavelift-uniform-intrinsic-combine"
        }
    }
}
