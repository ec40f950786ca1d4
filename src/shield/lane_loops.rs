//! The back end turns a reduction of a divergent value into a loop over the lanes, but only after it
//! has chosen what to keep in SCC, which that loop overwrites. Scalar selects read SCC.
//!
//! The same loop in the IR leaves it nothing to overlook.

use crate::config;
use crate::llvm::{Builder, Change, DeadInstructions, IntPredicate, PassContext, Value};
use crate::uniformity::Uniformity;

pub fn expand_reductions(context: &mut PassContext) -> Change {
    let function = context.function();
    let is_known = |call: &Value| operation(*call).is_some() && !call.has_operand_bundles();
    let mut calls: Vec<Value> = function.instructions().filter(is_known).collect();
    if !calls.is_empty() {
        let uniformity = Uniformity::of(context);
        calls.retain(|&call| uniformity.may_diverge_at(call, 0));
    }
    if calls.is_empty() {
        return Change::None;
    }
    let lanes = config::wave_size(context).map_or(64, |size| size.0);
    let builder = Builder::new(function);
    let mut dead = DeadInstructions::default();
    for call in calls {
        dead.replace(call, looped(&builder, call, lanes));
    }
    drop(builder);
    context.forget_analyses(Change::ControlFlow);
    context.erase(dead);
    Change::ControlFlow
}

/// Its name, if it is one that we know.
fn operation(call: Value) -> Option<&'static str> {
    const KNOWN: [&str; 13] = [
        "add", "sub", "and", "or", "xor", "min", "max", "umin", "umax", "fadd", "fsub", "fmin",
        "fmax",
    ];
    call.intrinsic()?.strip_prefix("amdgcn.wave.reduce.").filter(|name| KNOWN.contains(name))
}

fn looped<'ir>(builder: &Builder<'ir>, call: Value<'ir>, lanes: u32) -> Value<'ir> {
    let (name, ty) = (operation(call).expect("a reduction"), call.ty());
    let (mask_type, yes) = (builder.module.int(lanes), builder.module.int(1).constant(1));
    let before = call.block();
    let after = call.split_block_before();
    let body = builder.new_block_before(after, "wavelift.reduce");
    let read_first = |mask| {
        let lane = builder.resize(builder.intrinsic("cttz", &[mask_type], &[mask, yes]), 32, false);
        let rest = builder.and(mask, builder.offset(mask, -1));
        let is_last = builder.compare(IntPredicate::EQ, rest, mask_type.zero());
        (builder.intrinsic("amdgcn.readlane", &[ty], &[call.operand(0), lane]), rest, is_last)
    };

    // On the call's source line.
    builder.before(call);
    builder.at_end(before);
    let (first, others, is_alone) =
        read_first(builder.intrinsic("amdgcn.ballot", &[mask_type], &[yes]));
    let start =
        if name.ends_with("sub") { combine(builder, name, ty.zero(), first) } else { first };
    builder.branch(is_alone, after, body);

    builder.at_end(body);
    let (mask, so_far) = (builder.phi(mask_type), builder.phi(ty));
    let (value, rest, is_last) = read_first(mask);
    let total = combine(builder, name, so_far, value);
    builder.branch(is_last, after, body);

    builder.before(call);
    let result = builder.phi(ty);
    for (phi, from_before, from_body) in
        [(mask, others, rest), (so_far, start, total), (result, start, total)]
    {
        phi.add_incoming(from_before, before);
        phi.add_incoming(from_body, body);
    }
    // The vector unit makes some of these, and an "s" operand may wait for the result.
    builder.first_lane(result)
}

fn combine<'ir>(builder: &Builder<'ir>, name: &str, a: Value<'ir>, b: Value<'ir>) -> Value<'ir> {
    let by = |intrinsic| builder.intrinsic(intrinsic, &[a.ty()], &[a, b]);
    match name {
        "add" => builder.add(a, b),
        "sub" => builder.sub(a, b),
        "and" => builder.and(a, b),
        "or" => builder.or(a, b),
        "xor" => builder.xor(a, b),
        "fadd" => builder.float_add(a, b),
        "fsub" => builder.float_sub(a, b),
        "min" => by("smin"),
        "max" => by("smax"),
        "fmin" => by("minnum"),
        "fmax" => by("maxnum"),
        unsigned => by(unsigned),
    }
}
