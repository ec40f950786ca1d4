//! The passes' places in LLVM's default pipelines.

use crate::llvm::PipelinePoint;

/// After LLVM 23 the architecture also names a generation, as in `amdgpu9.42`.
pub fn is_amdgpu(triple: &str) -> bool {
    triple.split('-').next().is_some_and(|name| name == "amdgcn" || name.starts_with("amdgpu"))
}

pub fn passes_at(point: PipelinePoint, speed_level: u32) -> &'static str {
    if speed_level == 0 {
        return "";
    }
    match point {
        PipelinePoint::Start => "function(wavelift-shield<early>)",
        PipelinePoint::Last => "function(wavelift-shield,wavelift-release<defer>)",
        // The full LTO pipeline ends before the other points at -O1.
        PipelinePoint::FullLinkEarly if speed_level == 1 => {
            "function(wavelift-shield<early>,wavelift-claim,wavelift-promote-alloca<defer>,\
             wavelift-uniform-intrinsic-combine)"
        }
        PipelinePoint::EarlySimplification | PipelinePoint::FullLinkEarly => {
            "function(wavelift-shield<early>,wavelift-claim)"
        }
        PipelinePoint::AfterInlining => "function(wavelift-promote-early)",
        PipelinePoint::Peephole => "wavelift-track-withheld,wavelift-uniform-intrinsic-combine",
        // After unrolling and SLP, which would undo the choices, and before the attributor and
        // the lowering of LDS, which must see them.
        PipelinePoint::VectorizerEnd => {
            "wavelift-promote-alloca<defer>,wavelift-uniform-intrinsic-combine"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_of_the_architecture_are_ours() {
        let ours = ["amdgcn-amd-amdhsa", "amdgcn--", "amdgpu-amd-amdhsa", "amdgpu9.42-amd-amdhsa"];
        assert_eq!(ours.map(is_amdgpu), [true; 4]);
        assert_eq!(["r600--", "spirv64-amd-amdhsa", ""].map(is_amdgpu), [false; 3]);
    }
}
