//! Follows the arrays that were withheld from stock's early pass. They would have been vectors, so
//! they must not stay in scratch.
//!
//! A tag on the alloca survives inlining, but SROA does not give it to the pieces. So the function
//! also records how many bytes are tagged, and its other allocas get another tag. An alloca with
//! neither is new, and is taken for a piece if that many bytes are missing.

use crate::llvm::{Builder, Change, Function, Opcode, PassContext, Value};

const WITHHELD: &str = "wavelift.withheld";
const OTHER: &str = "wavelift.other";
const BYTES: &str = "wavelift-withheld-bytes";

pub fn is_withheld(alloca: Value) -> bool {
    alloca.has_tag(WITHHELD)
}

pub fn allocas(function: Function<'_>) -> impl Iterator<Item = Value<'_>> {
    all_allocas(function).filter(|&alloca| is_withheld(alloca))
}

/// Adds these to the arrays that inlining has brought.
pub fn record(context: &PassContext, new: &[Value]) -> Change {
    let builder = Builder::new(context.function());
    new.iter().for_each(|&alloca| builder.tag(alloca, WITHHELD));
    count(context.function())
}

/// Tags the pieces that have appeared since the last call.
pub fn track(context: &PassContext) -> Change {
    let function = context.function();
    let Some(before) = function.attribute(BYTES).and_then(|it| it.parse::<u64>().ok()) else {
        return Change::None;
    };
    let mut missing = before.saturating_sub(allocas(function).map(bytes).sum());
    let mut pieces = Vec::new();
    for alloca in all_allocas(function).filter(|&it| !is_withheld(it) && !it.has_tag(OTHER)) {
        if let Some(left) = missing.checked_sub(bytes(alloca)) {
            pieces.push(alloca);
            missing = left;
        }
    }
    record(context, &pieces);
    Change::Instructions
}

/// At the end of a pipeline.
pub fn stop_tracking(context: &PassContext) -> Change {
    let change = track(context);
    context.function().remove_attribute(BYTES);
    change
}

fn count(function: Function) -> Change {
    let total: u64 = allocas(function).map(bytes).sum();
    if total == 0 {
        function.remove_attribute(BYTES);
        return Change::None;
    }
    function.set_attribute(BYTES, &total.to_string());
    let builder = Builder::new(function);
    all_allocas(function).filter(|&it| !is_withheld(it)).for_each(|it| builder.tag(it, OTHER));
    Change::Instructions
}

fn all_allocas(function: Function<'_>) -> impl Iterator<Item = Value<'_>> {
    function.entry().instructions().filter(|i| i.opcode() == Opcode::Alloca)
}

fn bytes(alloca: Value) -> u64 {
    alloca.static_alloca_size().unwrap_or(u32::MAX.into())
}
