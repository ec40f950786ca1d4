//! Gives a fixed place in the frame to an alloca that is made at run time, if its size has a bound.
//!
//! One place serves all its instances if none is used after the next is made. That holds outside
//! cycles. Inside, it holds if the alloca dominates all that carries its address, for then each
//! such value is computed anew between the alloca and any use.

use super::listener::Listener;
use crate::llvm::{Block, DeadInstructions, Opcode, PassContext, Value, forward_slice};
use crate::promote::analysis::Order;
use crate::promote::object::limits;
use wavelift_plan::Span;

/// What it has made needless, if it has moved any of `allocas`.
pub fn hoist<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    allocas: impl Iterator<Item = Value<'ir>>,
    listener: &dyn Listener,
) -> Option<DeadInstructions> {
    let repeats = |alloca: Value| {
        let here = Span::at(order.position(alloca).expect("a reachable alloca"));
        order.closed(here) != here
    };
    let movable: Vec<(Value, u32)> = (allocas.filter(|a| a.static_alloca_size().is_none()))
        .filter_map(|alloca| Some((alloca, most_bytes(context, alloca)?)))
        .filter(|&(alloca, _)| !repeats(alloca) || ends_with_its_trip(context, alloca))
        .collect();
    movable.first()?;
    let function = context.function();
    for &(alloca, bytes) in &movable {
        listener.hoisted(context, alloca, bytes);
    }
    for (alloca, bytes) in movable {
        let next = alloca.next_instruction().expect("a terminator");
        alloca.resize_alloca(bytes);
        let first = function.entry().instructions().next().expect("a terminator");
        if first != alloca {
            alloca.move_before(first);
        }
        // Each instance starts undefined, not with the poison that the last one may have left.
        if repeats(alloca) && !alloca.users().any(|u| u.intrinsic() == Some("lifetime.start")) {
            alloca.start_lifetime_before(next);
        }
    }
    let mut dead = DeadInstructions::default();
    let is_dynamic = |i: Value| i.opcode() == Opcode::Alloca && i.static_alloca_size().is_none();
    if !function.instructions().any(is_dynamic) {
        let is_restore = |call: &Value| call.intrinsic() == Some("stackrestore");
        function.instructions().filter(is_restore).for_each(|call| dead.erase(call));
    }
    Some(dead)
}

fn most_bytes(context: &PassContext, alloca: Value) -> Option<u32> {
    let ty = Some(alloca.allocated_type()).filter(|ty| ty.has_fixed_size())?;
    // The count is unsigned. `swifterror` is only for a lone pointer.
    let count = context.bounds(alloca.operand(0), alloca);
    let most = u64::try_from(count.high).ok().filter(|_| count.low >= 0)?;
    let bytes = most.checked_mul(context.module().alloc_size(ty))?;
    let is_lone_pointer = most == 1 && ty.pointer_space().is_some();
    (bytes <= limits::OBJECT_BYTES.into() && !is_lone_pointer).then_some(bytes as u32)
}

fn ends_with_its_trip(context: &PassContext, alloca: Value) -> bool {
    let carries = |user: Value| !matches!(user.opcode(), Opcode::Load | Opcode::ICmp);
    let carriers = forward_slice([alloca], carries);
    let is_below = |block: Block| {
        std::iter::successors(context.dominator(block), |&above| context.dominator(above))
            .any(|above| above == alloca.block())
    };
    carriers.iter().all(|&user| match user.opcode() {
        Opcode::Phi => is_below(user.block()),
        Opcode::Store => !carriers.contains(&user.operand(0)),
        Opcode::Atomic | Opcode::BranchingCall => false,
        Opcode::Call => user.intrinsic().is_some_and(|name| {
            name.starts_with("mem") || name.starts_with("lifetime.") || name == "var.annotation"
        }),
        _ => true,
    })
}
