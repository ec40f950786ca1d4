//! Finds every call of a function, also through pointers that are kept in memory.
//!
//! A value *leads to* the function if it may be its address, or point to memory that holds a value
//! which does. The calls are all known if each use of each such value is understood.

use crate::llvm::{Function, Linkage, Opcode, Value, backward_slice};
use rustc_hash::FxHashSet;

const ALLOCATORS: [&str; 4] = ["malloc", "calloc", "_Znwm", "_Znam"];
const DEALLOCATORS: [&str; 5] = ["free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm"];

/// Some of them may call another function instead. `None` if there may be more.
pub fn all(function: Function<'_>) -> Option<Vec<Value<'_>>> {
    let (mut pending, mut leads) = (vec![function.value()], FxHashSet::default());
    let mut calls = Vec::new();
    while let Some(lead) = pending.pop() {
        if lead.is_global() && lead.linkage() != Linkage::Local {
            return None;
        }
        if !leads.insert(lead) {
            continue;
        }
        for user in lead.users() {
            match user.opcode() {
                _ if user.is_constant() && user.as_function().is_none() => pending.push(user),
                Opcode::Gep | Opcode::Phi | Opcode::Select | Opcode::Load => pending.push(user),
                Opcode::ICmp => {}
                Opcode::Store if user.operand(0) != lead => {}
                Opcode::Store => {
                    let objects = bases(user.operand(1));
                    objects.iter().all(|&it| is_object(it)).then(|| pending.extend(objects))?;
                }
                _ if !user.is_any_call() => return None,
                _ if calls_library(user, &DEALLOCATORS) => {}
                _ if matches!(user.intrinsic(), Some("lifetime.start" | "lifetime.end")) => {}
                _ if user.operands().take(user.argument_count() as usize).any(|it| it == lead) => {
                    return None;
                }
                _ => calls.push(user),
            }
        }
    }
    Some(calls)
}

/// The pointers from which an address is computed.
pub fn bases(address: Value<'_>) -> Vec<Value<'_>> {
    let is_step = |it: Value| {
        it.is_instruction() && matches!(it.opcode(), Opcode::Gep | Opcode::Phi | Opcode::Select)
    };
    let is_pointer = |it: Value| it.ty().pointer_space().is_some();
    let slice = backward_slice([address], |it| is_pointer(it) && is_step(it));
    slice.into_iter().filter(|&it| is_pointer(it) && !is_step(it)).collect()
}

/// Every pointer into it comes from this value.
fn is_object(pointer: Value) -> bool {
    pointer.is_global_variable()
        || pointer.opcode() == Opcode::Alloca
        || calls_library(pointer, &ALLOCATORS)
}

fn calls_library(call: Value, names: &[&str]) -> bool {
    call.callee().is_some_and(|it| it.is_declaration() && names.contains(&it.name().as_str()))
}
