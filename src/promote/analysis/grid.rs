//! Finds the kernels that wait for other work-groups.
//!
//! All the groups of such a kernel must be resident at once. The runtime refuses a cooperative launch
//! that does not fit, and a barrier of the program's own would never open.

use super::call_graph::CallGraph;
use super::order::Order;
use crate::llvm::{Function, Opcode, Value, forward_slice, space};

/// Where the hidden arguments have the address of the grid's barrier, from code object version 5.
const GRID_SYNC_OFFSET: i64 = 88;

pub fn waits_for_grid(graph: &CallGraph) -> bool {
    let mut functions = graph.callees.iter().chain([&graph.function]);
    functions.any(|&function| function.instructions().any(joins_barrier) || spins(function))
}

fn joins_barrier(call: Value) -> bool {
    match call.intrinsic() {
        Some("amdgcn.implicitarg.ptr") => reads_barrier_address(call),
        Some(name) => name.starts_with("amdgcn.ds.gws."),
        // The device libraries may be linked later.
        None => call.callee().is_some_and(|callee| {
            ["__ockl_grid_sync", "__ockl_multi_grid_sync"].contains(&callee.name().as_str())
        }),
    }
}

fn reads_barrier_address(arguments: Value) -> bool {
    let mut pending = vec![(arguments, 0)];
    while let Some((pointer, offset)) = pending.pop() {
        for user in pointer.users() {
            let step = (user.opcode() == Opcode::Gep).then(|| user.gep_offset()).flatten();
            match (user.opcode(), step) {
                (Opcode::Load, _) if offset == GRID_SYNC_OFFSET => return true,
                (Opcode::AddrSpaceCast, _) => pending.push((user, offset)),
                (_, Some(step)) => pending.push((user, step.constant.saturating_add(offset))),
                _ => {}
            }
        }
    }
    false
}

/// Whether a branch in a loop depends on a poll of memory that other groups can write.
fn spins(function: Function) -> bool {
    let polls: Vec<Value> = function.instructions().filter(|&i| polls(i)).collect();
    if polls.is_empty() {
        return false;
    }
    let order = Order::of(function);
    let is_in_cycle = |branch: Value| {
        let covers = |at| order.cycles().iter().any(|it| (it.first..=it.last).contains(&at));
        order.position(branch).is_some_and(covers)
    };
    let seen = forward_slice(polls, |user| !matches!(user.opcode(), Opcode::Load | Opcode::Atomic));
    seen.into_iter().any(|user| user.opcode() == Opcode::Branch && is_in_cycle(user))
}

/// An atomic operation polls if it changes nothing: it adds 0, or swaps a value for itself.
fn polls(access: Value) -> bool {
    let only_reads = match (access.opcode(), access.operand_count()) {
        (Opcode::Load, _) => !access.is_simple_access() && !starts_swaps(access),
        (Opcode::Atomic, 2) => access.operand(1).as_unsigned() == Some(0),
        (Opcode::Atomic, _) => access.operand(1) == access.operand(2),
        _ => false,
    };
    only_reads
        && matches!(access.operand(0).ty().pointer_space(), Some(space::GLOBAL | space::FLAT))
}

/// A loop of compare-and-swap reads its first guess so, and waits for nobody.
fn starts_swaps(load: Value) -> bool {
    let guesses = forward_slice([load], |user| user.opcode() == Opcode::Phi || user.is_cast());
    guesses.into_iter().flat_map(Value::users).any(|user| user.opcode() == Opcode::Atomic)
}
