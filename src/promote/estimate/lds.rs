//! The LDS that a kernel takes already, and whether it can have more.

use crate::llvm::{Feature, Module, PassContext, Value};
use crate::promote::analysis::CallGraph;
use rustc_hash::FxHashSet;
use wavelift_model::Bytes;

/// Why a function can have no LDS from us.
#[derive(Clone, Copy, Debug)]
pub enum LdsObstacle<'ir> {
    NotAKernel,
    GroupSplit,
    PointerArgument,
    DynamicVariable(Value<'ir>),
    /// It asks where its static LDS ends, or makes up an address in LDS.
    Pool,
    UnknownCallee(Value<'ir>),
    /// The layout of LDS is already fixed, or a sanitizer will move it to other memory.
    AlreadyLaidOut,
}

fn is_lds(value: &Value) -> bool {
    value.is_lds_pointer()
}

fn size(module: Module, variable: Value) -> u64 {
    let ty = variable.global_type();
    if ty.has_fixed_size() { module.alloc_size(ty) } else { 0 }
}

/// Whether the back end has given the module's variables their addresses.
pub fn is_lds_laid_out(context: &PassContext) -> bool {
    let is_placed = |variable: Value| is_lds(&variable) && variable.has_fixed_address();
    context.has_global_variable("placed LDS", is_placed)
}

pub fn obstacle<'ir>(
    context: &'ir PassContext,
    graph: &CallGraph<'ir>,
) -> Option<LdsObstacle<'ir>> {
    let (kernel, module) = (graph.function, graph.function.module());
    if !kernel.is_kernel() {
        return Some(LdsObstacle::NotAKernel);
    }
    if context.has(Feature::GroupSplit) {
        return Some(LdsObstacle::GroupSplit);
    }
    if kernel.parameters().any(|parameter| is_lds(&parameter)) {
        return Some(LdsObstacle::PointerArgument);
    }
    if graph.finds_lds {
        return Some(LdsObstacle::Pool);
    }
    if let Some(call) = graph.unknown_call {
        return Some(LdsObstacle::UnknownCallee(call));
    }
    if kernel.attribute("amdgpu-lds-size").is_some()
        || kernel.has_flag("sanitize_address")
        || is_lds_laid_out(context)
    {
        return Some(LdsObstacle::AlreadyLaidOut);
    }
    let mut own = graph.variables.iter().copied().filter(is_lds);
    own.find(|&v| v.is_declaration() || size(module, v) == 0).map(LdsObstacle::DynamicVariable)
}

/// The bytes of LDS that a kernel takes already. With no obstacle, it takes no more.
pub fn taken(context: &PassContext, graph: &CallGraph) -> Bytes {
    let module = graph.function.module();
    // The back end may pack the variables of all functions that are not kernels into one
    // block, which every kernel that needs any of them allocates whole.
    let mut counted: FxHashSet<Value> = graph.variables.iter().copied().filter(is_lds).collect();
    if graph.callees_use_lds {
        // Inlining brings no variable its first such user.
        let is_shared = |variable: Value| is_lds(&variable) && has_callable_user(variable);
        counted.extend(context.global_variables_where("LDS of callable functions", is_shared));
    }
    // It also aligns each variable for the widest access that fits in it.
    let bytes = |variable: Value| size(module, variable).min(u32::MAX.into());
    let alignment = |&variable: &Value| {
        bytes(variable).clamp(1, 16).next_power_of_two().max(variable.alignment().into())
    };
    let padded = counted.iter().map(|v| bytes(*v).next_multiple_of(alignment(v)));
    // The kernel's own block follows that one, at a multiple of its largest alignment.
    let alignments = || counted.iter().map(alignment);
    let gap = match (alignments().min(), alignments().max()) {
        (Some(least), Some(most)) if graph.callees_use_lds => most.max(16) - least,
        _ => 0,
    };
    u32::try_from(padded.sum::<u64>() + gap).map_or(Bytes::MAX, Bytes)
}

/// Whether a function that is not a kernel names the variable.
fn has_callable_user(variable: Value) -> bool {
    let mut pending = vec![variable];
    let mut seen = FxHashSet::default();
    while let Some(used) = pending.pop() {
        for user in used.users() {
            if !user.is_instruction() {
                pending.extend(seen.insert(user).then_some(user));
            } else if !user.block().function().is_kernel() {
                return true;
            }
        }
    }
    false
}
