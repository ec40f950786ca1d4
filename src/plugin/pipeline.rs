//! The passes' places in LLVM's default pipelines.

use crate::llvm::{ModulePass, PipelinePoint, Pipelines};
use std::{cell::Cell, rc::Rc};

/// The module pass that runs promotion on each function, callees first.
pub const CHOOSE: &str = "wavelift-choose";

const CHOOSE_AND_FOLD: &str = "wavelift-choose,function(wavelift-uniform-intrinsic-combine<defer>)";

/// After LLVM 23 the architecture also names a generation, as in `amdgpu9.42`.
pub fn is_amdgpu(triple: &str) -> bool {
    triple.split('-').next().is_some_and(|name| name == "amdgcn" || name.starts_with("amdgpu"))
}

pub fn start_with(pass: ModulePass, pipelines: &Pipelines) {
    pipelines.extend(PipelinePoint::Start, move |_| pass.name.into());
}

pub fn extend(pipelines: &Pipelines) {
    use PipelinePoint::*;
    for point in
        [Start, EarlySimplification, FullLinkEarly, AfterInlining, Peephole, Last, FullLinkLast]
    {
        pipelines.extend(point, move |level| passes_at(point, level));
    }
    choose_ahead_of_last(pipelines);
}

/// After unrolling and SLP, which would undo the choices, and before the target's attributor and its
/// lowering of LDS, which must see them. By then the optimiser is done with every function.
fn choose_ahead_of_last(pipelines: &Pipelines) {
    // The compile before a ThinLTO link reaches the last point without vectorising.
    let has_vectorizer = Rc::new(Cell::new(false));
    let [at_start, at_last] = [has_vectorizer.clone(), has_vectorizer.clone()];
    pipelines.extend(PipelinePoint::VectorizerStart, move |_| {
        at_start.set(true);
        String::new()
    });
    pipelines.extend(PipelinePoint::AheadOfLast, move |level| {
        if at_last.take() && level > 0 { CHOOSE_AND_FOLD.into() } else { String::new() }
    });
    pipelines.extend(PipelinePoint::AheadOfFullLinkLast, move |level| {
        has_vectorizer.set(false);
        match level {
            // A full link vectorises from -O2.
            0 | 1 => String::new(),
            // 19's back end crashes on an internal function that has lost its last call.
            _ => format!("{CHOOSE_AND_FOLD},globaldce<vfe-linkage-unit-visibility>"),
        }
    });
}

fn passes_at(point: PipelinePoint, speed_level: u32) -> String {
    let passes = match point {
        _ if speed_level == 0 => "",
        PipelinePoint::Start => "function(wavelift-shield<early>,wavelift-note-arrays)",
        PipelinePoint::Last | PipelinePoint::FullLinkLast => {
            "function(wavelift-shield,wavelift-release<defer>)"
        }
        // The full LTO pipeline ends before the other points at -O1.
        PipelinePoint::FullLinkEarly if speed_level == 1 => {
            return format!("function(wavelift-shield<early>,wavelift-claim),{CHOOSE_AND_FOLD}");
        }
        PipelinePoint::EarlySimplification | PipelinePoint::FullLinkEarly => {
            "function(wavelift-shield<early>,wavelift-claim)"
        }
        PipelinePoint::AfterInlining => {
            return format!(
                "function(wavelift-shield<early>,wavelift-promote-early<O{speed_level}>)"
            );
        }
        PipelinePoint::Peephole => {
            "wavelift-track-withheld,wavelift-uniform-intrinsic-combine<defer>"
        }
        PipelinePoint::VectorizerStart
        | PipelinePoint::AheadOfLast
        | PipelinePoint::AheadOfFullLinkLast => "",
    };
    passes.into()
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
