//! Registration of the passes, and their places in the pipeline.

mod passes;
mod pipeline;

use crate::config::{DEFER, Scope};
use crate::llvm::{self, Function, Machine, ModuleContext, ModulePass, Pipelines};
use crate::stock::switch;
use crate::{choose, launches};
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
        if let Some(pass) = find_launches() {
            pipeline::start_with(pass, pipelines);
        }
        is_ours
    }

    fn skips(&self, pass: &str, function: Function) -> bool {
        switch::skips(pass, function)
    }

    fn module_pass(&self, index: usize) -> Option<ModulePass> {
        let choose =
            ModulePass { name: pipeline::CHOOSE, is_required: false, run: choose_in_order };
        [choose].into_iter().chain(find_launches()).nth(index)
    }
}

fn choose_in_order(context: &mut ModuleContext) -> anyhow::Result<()> {
    let functions = choose::order(context.module());
    context.run_on_each(&Pass::Promote(Scope::AnyHome), DEFER, &functions);
    Ok(())
}

fn find_launches() -> Option<ModulePass> {
    let option = llvm::options::FIND_LAUNCHES;
    option.given().map(|_| ModulePass {
        name: option.name(),
        is_required: true,
        run: launches::find,
    })
}

llvm::export_plugin!(Wavelift);
