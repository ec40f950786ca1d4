//! On gfx11, a load into one half of a register may touch all of it (LLVM 22's `d16-write-vgpr32`).
//! LLVM 21 does not know that, and uses the other half without a wait.
//!
//! A value that passes through empty inline assembly as a dword is loaded into a whole register.

use crate::llvm::{Builder, Change, Feature, Opcode, PassContext, Shape, Value, space};

pub fn load_whole_registers(context: &mut PassContext) {
    let is_fixed = context.machine().is_some_and(|machine| machine.knows(Feature::HalfLoadHazard));
    if is_fixed || !context.has(Feature::HalfRegisters) {
        return;
    }
    let loads = context.function().instructions().filter(|&load| fills_half(context, load));
    let loads: Vec<(Value, bool)> = loads.map(|load| (load, context.is_divergent(load))).collect();
    if loads.is_empty() {
        return;
    }
    let builder = Builder::new(context.function());
    let allows_wave_calls = !context.function().has_convergence_tokens();
    for (load, is_divergent) in loads {
        let (users, bits) = (load.users(), builder.module.bit_size(load.ty()) as u32);
        builder.before(load.next_instruction().expect("a terminator"));
        let dword = builder.resize(builder.bitcast(load, builder.module.int(bits)), 32, false);
        let mut hidden = builder.opaque(dword, 'v');
        // LLVM takes any result in a vector register for divergent.
        if !is_divergent && allows_wave_calls {
            hidden = builder.first_lane(hidden);
        }
        let value = builder.bitcast(builder.resize(hidden, bits, false), load.ty());
        users.for_each(|user| load.replace_in(user, value));
    }
    drop(builder);
    context.forget_analyses(Change::Instructions);
}

/// Only loads from the homes that promotion gives: the others are as stock LLVM has them.
fn fills_half(context: &PassContext, load: Value) -> bool {
    let is_hidden = |user: Value| {
        user.opcode() == Opcode::ZExt && user.users().any(|next| next.is_inline_assembly())
    };
    load.opcode() == Opcode::Load
        && matches!(load.operand(0).ty().pointer_space(), Some(space::LDS | space::CONSTANT))
        && load.ty().has_fixed_size()
        && matches!(load.ty().scalar().shape(), Shape::Integer { .. } | Shape::Float)
        && context.module().bit_size(load.ty()) <= 16
        && !load.users().all(is_hidden)
}
