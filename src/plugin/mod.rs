//! Registration of the passes, and their places in the pipeline.

mod passes;
mod pipeline;

use crate::launches;
use crate::llvm::{self, Function, Machine, PipelinePoint};
use crate::stock::switch;
use passes::Pass;

struct Wavelift;

impl llvm::Plugin for Wavelift {
    fn pass(&self, index: usize) -> Option<&dyn llvm::Pass> {
        Pass::ALL.get(index).map(|pass| pass as _)
    }

    fn attach(&self, machine: Machine) -> bool {
        let is_ours = pipeline::is_amdgpu(&machine.triple());
        if is_ours {
            switch::disable_wave_folds();
        }
        is_ours
    }

    fn passes_at(&self, point: PipelinePoint, speed_level: u32) -> &'static str {
        pipeline::passes_at(point, speed_level)
    }

    fn skips(&self, pass: &str, function: Function) -> bool {
        switch::skips(pass, function)
    }

    fn module_pass(&self) -> Option<llvm::ModulePass> {
        llvm::options::FIND_LAUNCHES.given().map(|_| launches::find as _)
    }
}

llvm::export_plugin!(Wavelift);
