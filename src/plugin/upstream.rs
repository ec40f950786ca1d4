//! Switches LLVM's own passes off, and on again where they can do nothing.

use crate::config::{Config, Scope, annotation, opt_out};
use crate::llvm::{Change, Opcode, PassContext, options};
use anyhow::Result;
use std::sync::OnceLock;

/// What the user asked of the wave folds, saved when the stock pass was switched off.
static WAVE_FOLDS_WANTED: OnceLock<bool> = OnceLock::new();

pub fn user_wants_wave_folds() -> bool {
    WAVE_FOLDS_WANTED.get().copied().or_else(|| options::WAVE_COMBINE.given()).unwrap_or(true)
}

/// The stock combine has no switch for one function, and it also runs inside code generation.
pub fn disable_wave_combine() {
    WAVE_FOLDS_WANTED.get_or_init(|| {
        let wanted = options::WAVE_COMBINE.given().unwrap_or(true);
        options::WAVE_COMBINE.force(false);
        wanted
    });
}

pub fn disable_promotion(context: &PassContext) -> Result<Change> {
    let function = context.function();
    if !opt_out::disable_upstream(context, function) {
        return Ok(Change::None);
    }
    annotation::copy_goal_to_attribute(function)?;
    Ok(Change::Instructions)
}

/// Hands a function back if stock LLVM would find nothing in it, so that it bears no trace of us.
pub fn restore_promotion(context: &PassContext) -> Change {
    let has_objects = context.function().instructions().any(|i| i.opcode() == Opcode::Alloca);
    // Stock promotion crashes on a bad setting even where it has nothing to do.
    let is_restored = !has_objects
        && Config::read(context, Scope::AnyHome, "").is_ok()
        && opt_out::restore_upstream(context);
    if is_restored { Change::Instructions } else { Change::None }
}
