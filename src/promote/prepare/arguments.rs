//! Finds the copies of kernel arguments that are only read, and reads the arguments in their place.
//!
//! Nothing can write the arguments, so such a copy equals its source for as long as it lives.

use super::listener::Listener;
use crate::llvm::{Change, Opcode, PassContext, Value, forward_slice, space};
use crate::promote::analysis;
use crate::promote::object::{Argument, Extent, MemoryIntrinsic, Object};
use crate::promote::rewrite::in_place::{self, Original};
use anyhow::Result;
use rustc_hash::FxHashSet;

pub fn run(context: &mut PassContext, listener: &dyn Listener) -> Result<Change> {
    let function = context.function();
    if !function.is_kernel() || !function.instructions().any(|copy| source(copy).is_some()) {
        return Ok(Change::None);
    }
    let objects = analysis::survey_across_calls(context)?.objects;
    let copies: Vec<_> = objects.iter().filter_map(|it| Some((it, original(it)?))).collect();
    copies.iter().for_each(|(it, _)| listener.read_in_place(context, it.members[0].alloca));
    Ok(in_place::build(function, &copies).finish(context))
}

/// The argument that an instruction copies from.
fn source(copy: Value<'_>) -> Option<Original<'_>> {
    MemoryIntrinsic::of(copy).filter(|&kind| kind != MemoryIntrinsic::Fill)?;
    let (mut argument, mut offset) = (copy.operand(1), 0i64);
    while argument.is_instruction() && argument.opcode() == Opcode::Gep {
        let step = argument.gep_offset().filter(|step| step.terms.is_empty() && step.in_bounds)?;
        (argument, offset) = (argument.operand(0), offset.checked_add(step.constant)?);
    }
    let kernel = copy.block().function();
    let number = kernel.parameters().position(|parameter| parameter == argument)?;
    let is_by_value = kernel.parameter_has(number as u32, "byref")
        && argument.ty().pointer_space() == Some(space::CONSTANT);
    let alignment = copy.argument_alignment(1).try_into().ok()?;
    is_by_value.then_some(Original { argument, offset: offset.try_into().ok()?, alignment })
}

/// What an object is a copy of, if one copy fills it and nothing else writes it.
fn original<'ir>(object: &Object<'ir>) -> Option<Original<'ir>> {
    let writes: Vec<_> = object.accesses.iter().filter(|access| access.writes).collect();
    let ([member], [copy], None) = (&object.members[..], &writes[..], object.pin) else {
        return None;
    };
    let original = source(copy.instruction)?;
    let fills_it = copy.extent == Extent::Bytes(member.bytes.end)
        && copy.starts.is_some_and(|starts| starts.count == 1 && starts.first == 0);
    let is_plain = |read: Value| read.is_simple_access() || MemoryIntrinsic::of(read).is_some();
    // A callee may count on the copy's alignment.
    let suits = |it: &Argument| {
        !it.facts.may_be_null && original.alignment >= member.alloca.alignment() && only_reads(it)
    };
    let is_safe = fills_it
        && !object.tests_alignment
        && object.accesses.iter().all(|access| is_plain(access.instruction))
        && object.arguments.iter().all(suits);
    is_safe.then_some(original)
}

/// Whether a call only reads through a flat pointer, and cannot tell what memory that is.
fn only_reads(argument: &Argument) -> bool {
    let (mut pending, mut seen) = (vec![(argument.call, argument.operand)], FxHashSet::default());
    while let Some((call, operand)) = pending.pop() {
        let callee =
            call.callee().filter(|it| !it.is_declaration() && !it.value().is_interposable());
        let parameter = callee.and_then(|callee| callee.parameters().nth(operand as usize));
        let is_flat = |value: &Value| value.ty().pointer_space() == Some(space::FLAT);
        let Some(parameter) = parameter.filter(is_flat) else { return false };
        if !seen.insert(parameter) {
            continue;
        }
        let derives = |user: Value| {
            matches!(user.opcode(), Opcode::Gep | Opcode::Phi | Opcode::Select) && is_flat(&user)
        };
        let pointers = forward_slice([parameter], derives);
        for user in pointers.iter().flat_map(|pointer| pointer.users()) {
            let mut places =
                (0..user.operand_count()).filter(|&n| pointers.contains(&user.operand(n)));
            // Two copies of one argument would now be equal.
            let is_closed =
                || user.operands().filter(is_flat).all(|it| pointers.contains(&it) || it.is_null());
            let is_harmless = match user.opcode() {
                Opcode::ICmp => is_closed(),
                _ if derives(user) => is_closed(),
                // LLVM may have noted there that the pointer is private.
                Opcode::Load => user.is_simple_access() && !user.has_tag("noalias.addrspace"),
                _ if MemoryIntrinsic::of(user).is_some() => {
                    !MemoryIntrinsic::is_volatile(user) && places.all(|place| place == 1)
                }
                Opcode::Call => {
                    pending.extend(places.map(|place| (user, place)));
                    true
                }
                _ => false,
            };
            if !is_harmless {
                return false;
            }
        }
    }
    true
}
