//! Registration, the passes' places in the pipeline, and switching LLVM's own passes off.

mod passes;
mod pipeline;
mod upstream;

use crate::launches;
use crate::llvm::{self, Function, Machine, PipelinePoint};
use passes::Pass;

struct Wavelift;

impl llvm::Plugin for Wavelift {
    fn pass(&self, index: usize) -> Option<&dyn llvm::Pass> {
        Pass::ALL.get(index).map(|pass| pass as _)
    }

    fn attach(&self, machine: Machine) -> bool {
        let is_ours = pipeline::is_amdgpu(&machine.triple());
        if is_ours {
            upstream::disable_for_process(machine);
        }
        is_ours
    }

    fn passes_at(&self, point: PipelinePoint, speed_level: u32) -> &'static str {
        pipeline::passes_at(point, speed_level)
    }

    fn skips(&self, pass: &str, function: Function) -> bool {
        skips(pass, function)
    }

    fn module_pass(&self) -> Option<llvm::ModulePass> {
        llvm::options::FIND_LAUNCHES.given().map(|_| launches::find as _)
    }
}

fn skips(_pass: &str, _function: Function) -> bool {
    false
}

llvm::export_plugin!(Wavelift);
