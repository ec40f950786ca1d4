//! On gfx11, a load into one half of a register may touch all of it (LLVM 22's `d16-write-vgpr32`).
//! LLVM 21 does not know that, and uses the other half without a wait.
//!
//! Promotion changes which values share a register, so any load may be the one. The function
//! therefore goes back to whole registers, as under LLVM 20.

use crate::llvm::{Feature, PassContext};

const FEATURES: &str = "target-features";
const WHOLE_REGISTERS: &str = "-real-true16";

pub fn use_whole_registers(context: &PassContext) {
    let is_fixed = context.machine().is_some_and(|machine| machine.knows(Feature::HalfLoadHazard));
    if is_fixed || !context.has(Feature::HalfRegisters) {
        return;
    }
    let function = context.function();
    // A function's attribute replaces the target machine's features; it does not add to them.
    let features = function.attribute(FEATURES).unwrap_or_else(|| context.default_features());
    let others = features.split(',').filter(|own| !own.is_empty() && *own != WHOLE_REGISTERS);
    let all: Vec<&str> = others.chain([WHOLE_REGISTERS]).collect();
    function.set_attribute(FEATURES, &all.join(","));
}
