//! The passes' places in LLVM's default pipelines.

use super::upstream;
use crate::llvm::PipelinePoint;

pub fn is_amdgcn(triple: &str) -> bool {
    triple.split('-').next() == Some("amdgcn")
}

/// The passes to add at an extension point, in the syntax of `opt -passes`.
pub fn passes_at(point: PipelinePoint, speed_level: u32, triple: &str) -> &'static str {
    if speed_level == 0 || !is_amdgcn(triple) {
        return "";
    }
    upstream::disable_wave_combine();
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
