//! Finds the kernels that wait for other work-groups.
//!
//! All the groups of such a kernel must be resident at once. The runtime refuses a cooperative launch
//! that does not fit, and a barrier of the program's own would never open.

use super::assembly;
use super::call_graph::{CallGraph, calls_of};
use super::order::Order;
use crate::llvm::{Function, Opcode, Value, backward_slice, space};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::CStr;

/// Where the hidden arguments have the address of the grid's barrier, from code object version 5.
const GRID_SYNC_OFFSET: i64 = 88;

/// The scopes of the fences that reach other work-groups.
const WIDE_SCOPES: [&CStr; 4] = [c"", c"one-as", c"agent", c"agent-one-as"];

pub fn waits_for_grid(graph: &CallGraph) -> bool {
    let functions = || graph.callees.iter().chain([&graph.function]).copied();
    let instructions = || functions().flat_map(Function::instructions);
    instructions().any(joins_barrier) || repeats_one_of(graph, instructions().filter(|&i| polls(i)))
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

/// Whether one of these is in a cycle, itself or through the calls that lead to it.
fn repeats_one_of<'ir>(graph: &CallGraph<'ir>, polls: impl Iterator<Item = Value<'ir>>) -> bool {
    let mut pending: Vec<Value> = polls.collect();
    let mut orders = FxHashMap::default();
    while let Some(poll) = pending.pop() {
        let function = poll.block().function();
        let order = orders.entry(function).or_insert_with(|| {
            let is_reached = |caller| caller == graph.function || graph.callees.contains(&caller);
            pending.extend(calls_of(function).filter(|call| is_reached(call.block().function())));
            Order::of(function)
        });
        let covers = |at| order.cycles().iter().any(|it| (it.first..=it.last).contains(&at));
        if order.position(poll).is_some_and(covers) {
            return true;
        }
    }
    false
}

/// Whether it may be there to see what other groups have written.
fn polls(instruction: Value) -> bool {
    let only_looks = match (instruction.opcode(), instruction.operand_count()) {
        (Opcode::Load, _) => !instruction.is_simple_access() && !starts_update(instruction),
        (Opcode::Atomic, 2) => instruction.operand(1).as_unsigned() == Some(0),
        (Opcode::Atomic, _) => guesses(instruction).iter().all(|&it| !reads_same(it, instruction)),
        (Opcode::Call, _) => return assembly::reads_global_memory(instruction),
        _ => return WIDE_SCOPES.iter().any(|scope| instruction.is_fence_in(scope)),
    };
    only_looks
        && matches!(instruction.operand(0).ty().pointer_space(), Some(space::GLOBAL | space::FLAT))
}

/// A loop that updates a word by compare-and-swap reads its first guess so, and waits for nobody.
fn starts_update(load: Value) -> bool {
    let is_swap = |user: &Value| user.opcode() == Opcode::Atomic && user.operand_count() == 3;
    load.operand(0).users().filter(is_swap).any(|swap| guesses(swap).contains(&load))
}

/// The sources of the value that a compare-and-swap expects.
fn guesses(swap: Value<'_>) -> FxHashSet<Value<'_>> {
    let passes = |it: Value| it.is_cast() || matches!(it.opcode(), Opcode::Phi | Opcode::Regroup);
    backward_slice([swap.operand(1)], passes)
}

fn reads_same(value: Value, swap: Value) -> bool {
    matches!(value.opcode(), Opcode::Load | Opcode::Atomic) && value.operand(0) == swap.operand(0)
}
