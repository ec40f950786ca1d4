//! On gfx11, a load into one half of a register may touch all of it (LLVM 22's `d16-write-vgpr32`).
//! LLVM 21 does not know that, and uses the other half without a wait.
//!
//! Any narrow load may be the one, so its function goes back to whole registers, as under LLVM 20.

use crate::llvm::{Change, Feature, Opcode, PassContext, Value};

const FEATURES: &str = "target-features";
const WHOLE_REGISTERS: &str = "-real-true16";

pub fn use_whole_registers(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_fixed = context.machine().is_some_and(|machine| machine.knows(Feature::HalfLoadHazard));
    // The back end narrows a load whose user needs only a part, and splits a copy.
    let is_narrow = |i: Value| {
        i.ty().has_fixed_size() && matches!(context.module().bit_size(i.ty().scalar()), 8 | 16)
    };
    let may_load_half = |i: Value| match i.opcode() {
        Opcode::Load => is_narrow(i) || i.users().any(is_narrow),
        _ => i.intrinsic().is_some_and(|name| name.starts_with("mem")),
    };
    if is_fixed
        || !context.has(Feature::HalfRegisters)
        || !function.instructions().any(may_load_half)
    {
        return Change::None;
    }
    // A function's attribute replaces the target machine's features; it does not add to them.
    let features = function.attribute(FEATURES).unwrap_or_else(|| context.default_features());
    let others = features.split(',').filter(|own| !own.is_empty() && *own != WHOLE_REGISTERS);
    let all: Vec<&str> = others.chain([WHOLE_REGISTERS]).collect();
    function.set_attribute(FEATURES, &all.join(","));
    Change::Instructions
}
