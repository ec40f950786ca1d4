//! Switches LLVM's own passes off, and on again where they can do nothing.

use crate::config::{Config, Scope, annotation, opt_out};
use crate::llvm::{Change, Feature, Machine, Opcode, PassContext, options};
use crate::promote::hand_back;
use anyhow::Result;

/// The passes that have no switch for one function. They also run inside code generation, so this
/// cannot wait for a pipeline: a compile of optimised bitcode may build none.
pub fn disable_for_process(machine: Machine) {
    options::WAVE_COMBINE.force(false);
    if !machine.knows(Feature::PromoteAlloca) {
        options::NO_VECTOR.force(true);
        options::NO_LDS.force(true);
    }
}

pub fn disable_promotion(context: &PassContext) -> Result<Change> {
    let function = context.function();
    if !opt_out::disable_upstream(context, function) {
        return Ok(Change::None);
    }
    annotation::copy_goal_to_attribute(context)?;
    Ok(Change::Instructions)
}

/// Hands a function back if stock LLVM would find nothing in it, so that it bears no trace of us. A
/// pass that defers also hands back the objects that stock LLVM gets right.
pub fn restore_promotion(context: &PassContext, parameters: &str) -> Change {
    let has_objects = context.function().instructions().any(|i| i.opcode() == Opcode::Alloca);
    // Stock promotion crashes on a bad setting even where it has nothing to do.
    let is_restored = Config::read(context, Scope::AnyHome, parameters)
        .is_ok_and(|config| !has_objects || config.defers && hand_back::is_safe(context, &config))
        && opt_out::restore_upstream(context);
    if is_restored { Change::Instructions } else { Change::None }
}
