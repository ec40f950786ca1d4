//! Makes a callee that returns a pointer into its argument return the distance instead.
//!
//! The caller adds that to its own pointer. So no address leaves the callee, and the object can
//! cross the call like any other.

use super::crossing::{self, Crossing, Form, Site};
use super::job::Job;
use super::variant::{self, Wrapper};
use crate::llvm::{
    Builder, DeadInstructions, Function, Opcode, PassContext, Value, Weak, backward_slice,
};
use crate::promote::analysis;
use crate::promote::object::Object;
use crate::promote::prepare::dry_run::Hopeless;
use crate::shield;
use anyhow::Result;

pub fn shorten(job: &mut Job, context: &mut PassContext, hopeless: &Hopeless) -> Result<()> {
    let (objects, hopeless) =
        (analysis::survey_across_calls(context)?.objects, hopeless.allocas(context));
    let is_candidate = |it: &&Object| {
        !hopeless.contains(&it.members[0].alloca) && crossing::may_cross(context, it)
    };
    let mut crossings: Vec<(Crossing, u32)> = Vec::new();
    for argument in objects.iter().filter(is_candidate).flat_map(|object| &object.arguments) {
        let callee = argument.call.callee().expect("a direct call");
        let site = Site { call: Weak::new(argument.call), allocas: Vec::new() };
        match crossings.iter_mut().find(|(it, _)| it.callee(context) == callee) {
            Some((known, operand)) if *operand == argument.operand => known.sites.push(site),
            None if returns_into(callee, argument.operand) => {
                crossings.push((
                    Crossing { form: Form::default(), sites: vec![site] },
                    argument.operand,
                ));
            }
            _ => {}
        }
    }
    for (crossing, operand) in &crossings {
        let word = context.module().int(32);
        let (added, wrapper) = Wrapper::new(context, crossing, &[], Some(word));
        let start = added.get(context).parameters().nth(*operand as usize).expect("a parameter");
        let body =
            wrapper.close(|Wrapper { builder, .. }, result| {
                Some(builder.sub(
                    builder.pointer_to_int(result?, word),
                    builder.pointer_to_int(start, word),
                ))
            });
        let finish = |job: &mut Job, variant: &mut PassContext| {
            let is_inlined = body.inline(variant, &mut job.fuel);
            shield::raise_all(variant);
            Ok(is_inlined)
        };
        let Some(number) = job.complete(context, added, finish)? else { continue };
        let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
        for site in &crossing.sites {
            let (old, new) =
                (site.call.get(context).expect("a call"), job.variants[number].get(context));
            builder.before(old);
            let distance = variant::call(context, &builder, (&crossing.form, site), new, &[]);
            dead.replace(old, builder.address(old.operand(*operand), distance));
        }
        drop(builder);
        context.erase(dead);
    }
    Ok(())
}

/// Whether every result is that parameter, moved by some offset.
fn returns_into(callee: Function, operand: u32) -> bool {
    let parameter = callee.parameters().nth(operand as usize).expect("a parameter");
    let is_pointer = |value: Value| value.ty().pointer_space().is_some();
    let derives = |value: Value| {
        use Opcode::*;
        value.is_instruction() && is_pointer(value) && matches!(value.opcode(), Gep | Phi | Select)
    };
    let results =
        callee.instructions().filter(|it| it.opcode() == Opcode::Return).flat_map(Value::operands);
    // A wrapper would not pass on that its parameter is a copy.
    callee.result_type() == Some(parameter.ty())
        && (0..callee.parameters().count() as u32).all(|n| !callee.parameter_has(n, "byval"))
        && backward_slice(results, derives)
            .into_iter()
            .all(|it| !is_pointer(it) || derives(it) || it == parameter)
}
