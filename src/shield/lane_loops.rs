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

    // On the call's source line.
    builder.before(call);
    builder.at_end(before);
    let active = builder.intrinsic("amdgcn.ballot", &[mask_type], &[yes]);
    let start = neutral(builder, name, call.operand(0));
    builder.jump(body);

    builder.at_end(body);
    let (mask, so_far) = (builder.phi(mask_type), builder.phi(ty));
    let lane = builder.intrinsic("cttz", &[mask_type], &[mask, yes]);
    let arguments = [call.operand(0), builder.resize(lane, 32, false)];
    let total =
        combine(builder, name, so_far, builder.intrinsic("amdgcn.readlane", &[ty], &arguments));
    let rest = builder.and(mask, builder.not(builder.shl(mask_type.constant(1), lane)));
    builder.branch(builder.compare(IntPredicate::EQ, rest, mask_type.zero()), after, body);
    for (phi, from_before, from_body) in [(mask, active, rest), (so_far, start, total)] {
        phi.add_incoming(from_before, before);
        phi.add_incoming(from_body, body);
    }

    builder.before(call);
    // The vector unit makes some of these, and an "s" operand may wait for the result.
    builder.first_lane(total)
}

/// What the result does not depend on. Where a value may count twice, any lane's will do.
fn neutral<'ir>(builder: &Builder<'ir>, name: &str, value: Value<'ir>) -> Value<'ir> {
    let bits = builder.module.bit_size(value.ty()) as u32;
    match name {
        "add" | "sub" | "xor" | "fsub" => value.ty().zero(),
        "fadd" => {
            builder.bitcast(builder.module.int(bits).constant(i64::MIN >> (64 - bits)), value.ty())
        }
        _ => builder.first_lane(value),
    }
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
