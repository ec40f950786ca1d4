//! LLVM may split an address into a step in scratch or LDS, a cast, and a step of the flat pointer.
//! If the first step leads below address 0, the second carries into the aperture, and the access
//! goes astray. Promotion decides which object lies at 0.
//!
//! With both steps before the cast, they wrap together.

use crate::llvm::{Builder, DeadInstructions, Opcode, PassContext, Value, forward_slice, space};
use rustc_hash::FxHashMap;

pub fn cast_last(context: &mut PassContext) {
    let function = context.function();
    let is_step = |value: Value| value.opcode() == Opcode::Gep && value.gep_offset().is_some();
    let casts = function.instructions().filter(|&i| may_cast_below_zero(i));
    let chains = forward_slice(casts, is_step);
    if !chains.iter().any(|&value| is_step(value)) {
        return;
    }
    let builder = Builder::new(function);
    let mut dead = DeadInstructions::default();
    // For each flat pointer: the cast that it comes from, and its address before that.
    let mut narrow: FxHashMap<Value, (Value, Value)> = FxHashMap::default();
    let blocks = function.reverse_post_order().into_iter();
    for flat in blocks.flat_map(|block| block.instructions()).filter(|i| chains.contains(i)) {
        if !is_step(flat) {
            narrow.insert(flat, (flat, flat.operand(0)));
            continue;
        }
        builder.before(flat);
        let ((cast, base), step) = (narrow[&flat.operand(0)], flat.gep_offset().expect("a step"));
        let terms = step
            .terms
            .iter()
            .map(|&(index, scale)| builder.scale(builder.resize(index, 32, true), scale));
        let offset = terms.fold(builder.word(step.constant), |sum, term| builder.add(term, sum));
        let address = builder.address(base, offset);
        narrow.insert(flat, (cast, address));
        dead.replace(flat, builder.cast_like(cast, address));
    }
    drop(builder);
    let orphans = context.erase(dead);
    context.erase_if_dead(&orphans);
}

fn may_cast_below_zero(cast: Value) -> bool {
    let may_leave_object = |step: Value| {
        step.is_instruction()
            && step.opcode() == Opcode::Gep
            && step.gep_offset().is_some_and(|step| !step.in_bounds && !step.no_unsigned_wrap)
    };
    cast.opcode() == Opcode::AddrSpaceCast
        && matches!(cast.operand(0).ty().pointer_space(), Some(space::PRIVATE | space::LDS))
        && may_leave_object(cast.operand(0))
}
