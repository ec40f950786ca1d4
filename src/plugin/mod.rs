//! Registration of the passes, and their places in the pipeline.

mod passes;
mod pipeline;

use crate::launches;
use crate::llvm::{self, Function, Machine, Pipelines};
use crate::stock::switch;
use passes::Pass;

struct Wavelift;

impl llvm::Plugin for Wavelift {
    fn pass(&self, index: usize) -> Option<&dyn llvm::Pass> {
        Pass::ALL.get(index).map(|pass| pass as _)
    }

    fn attach(&self, machine: Option<Machine>, pipelines: &Pipelines) -> bool {
        let is_ours = machine.is_some_and(|machine| pipeline::is_amdgpu(&machine.triple()));
        if is_ours {
            switch::disable_wave_folds();
            pipeline::extend(pipelines);
        }
        if let Some(pass) = self.module_pass() {
            pipeline::start_with(pass, pipelines);
        }
        is_ours
    }

    fn skips(&self, pass: &str, function: Function) -> bool {
        switch::skips(pass, function)
    }

    fn module_pass(&self) -> Option<llvm::ModulePass> {
        let option = llvm::options::FIND_LAUNCHES;
        option.given().map(|_| llvm::ModulePass { name: option.name(), run: launches::find })
    }
}

llvm::export_plugin!(Wavelift);
