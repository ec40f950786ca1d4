//! On gfx11, a load into one half of a register may touch all of it (LLVM 22's `d16-write-vgpr32`).
//! LLVM 21 does not know that, and uses the other half without a wait. LLVM 23 still lets LDS and other
//! memory load the two halves at once, in no order.
//!
//! Any narrow load may be the one, so its function goes back to whole registers, as under LLVM 20.

use crate::llvm::{Change, Feature, Opcode, PassContext, Value, space};

const FEATURES: &str = "target-features";
const WHOLE_REGISTERS: &str = "-real-true16";

pub fn avoid_all(context: &mut PassContext) -> Change {
    let is_fixed = context.machine().is_some_and(|machine| machine.knows(Feature::HalfLoadHazard));
    if is_fixed || half_sources(context).is_empty() {
        return Change::None;
    }
    use_whole_registers(context)
}

pub fn avoid_mixed(context: &mut PassContext) -> Change {
    let sources = half_sources(context);
    let is_flat = |pointer: &Value| pointer.ty().pointer_space() == Some(space::FLAT);
    let is_mixed = sources.iter().any(|pointer| pointer.is_lds_pointer() || is_flat(pointer))
        && sources.iter().any(|pointer| !pointer.is_lds_pointer());
    if is_mixed && context.has(Feature::HalfLoadHazard) {
        use_whole_registers(context)
    } else {
        Change::None
    }
}

/// The pointers from which half of a register may be loaded.
fn half_sources(context: &PassContext) -> Vec<Value<'_>> {
    // The back end narrows a load whose user needs only a part, and splits a copy.
    let is_narrow = |i: Value| {
        i.ty().has_fixed_size() && matches!(context.module().bit_size(i.ty().scalar()), 8 | 16)
    };
    // Such as the size of the work-group. It fills a whole register.
    let is_widened = |load: Value| {
        let widens = |user: Value| matches!(user.opcode(), Opcode::ZExt | Opcode::SExt);
        load.users().all(|user| widens(user) && !is_narrow(user))
            && load.operand(0).ty().pointer_space() == Some(space::CONSTANT)
            && !context.is_divergent(load)
    };
    let source = |i| match (Value::opcode(i), i.intrinsic()) {
        (Opcode::Load, _) if is_widened(i) => None,
        (Opcode::Load, _) if is_narrow(i) || i.users().any(is_narrow) => Some(i.operand(0)),
        (_, Some("memcpy" | "memcpy.inline" | "memmove")) => Some(i.operand(1)),
        _ => None,
    };
    match context.has(Feature::HalfRegisters) {
        true => context.function().instructions().filter_map(source).collect(),
        false => Vec::new(),
    }
}

fn use_whole_registers(context: &PassContext) -> Change {
    let function = context.function();
    // A function's attribute replaces the target machine's features; it does not add to them.
    let features = function.attribute(FEATURES).unwrap_or_else(|| context.default_features());
    let others = features.split(',').filter(|own| !own.is_empty() && *own != WHOLE_REGISTERS);
    let all: Vec<&str> = others.chain([WHOLE_REGISTERS]).collect();
    function.set_attribute(FEATURES, &all.join(","));
    Change::Instructions
}
