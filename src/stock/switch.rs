//! Switches stock promotion off for one function, which is then *claimed*.
//!
//! The attribute `wavelift-claimed` records that. Up to LLVM 22, the target feature `-promote-alloca`
//! then stops both passes, also in a later process that has no plugin. Users set that feature too, to
//! opt a function out, and only the attribute tells the two apart.
//!
//! A later LLVM has no such feature. There the pass manager is told to skip the early pass, and at the
//! end of the pipeline each alloca is *sealed* with a use that stock promotion does not accept.

use crate::llvm::{
    Builder, Change, DeadInstructions, Feature, Function, Opcode, PassContext, Value, options,
};

const CLAIMED: &str = "wavelift-claimed";
const FEATURES: &str = "target-features";
const OFF: &str = "-promote-alloca";

/// The attribute's value on a function that had no features of its own.
const NO_FEATURES: &str = "no-features";

/// Its value on a function that we have changed, which stays claimed for good.
const PROMOTED: &str = "promoted";

const SEAL: &str = "wavelift.sealed";

/// Stock's wave folds have no switch for one function. They also run inside code generation, so this
/// cannot wait for a pipeline: a compile of optimised bitcode may build none.
pub fn disable_wave_folds() {
    options::WAVE_COMBINE.force(false);
}

/// Whether the pass manager is to keep the pass of this class off the function.
pub fn skips(pass: &str, function: Function) -> bool {
    pass.starts_with("AMDGPUPromoteAlloca") && function.attribute(CLAIMED).is_some()
}

/// A function's attribute replaces the target machine's features; it does not add to them.
fn features(context: &PassContext, function: Function) -> String {
    function.attribute(FEATURES).unwrap_or_else(|| context.default_features())
}

fn has_feature(context: &PassContext) -> bool {
    context.machine().is_some_and(|machine| machine.knows(Feature::PromoteAlloca))
}

/// Whether the user has switched promotion off.
pub fn is_opted_out(context: &PassContext, function: Function) -> bool {
    let features = features(context, function);
    function.attribute(CLAIMED).is_none()
        && features.rsplit(',').find(|feature| feature.ends_with("promote-alloca")) == Some(OFF)
}

/// False, with nothing changed, if it is claimed already or opted out.
pub fn claim(context: &PassContext, function: Function) -> bool {
    if function.attribute(CLAIMED).is_some() || is_opted_out(context, function) {
        return false;
    }
    function.set_attribute(CLAIMED, function.attribute(FEATURES).map_or(NO_FEATURES, |_| ""));
    if has_feature(context) {
        let features = features(context, function);
        let separator = if features.is_empty() { "" } else { "," };
        function.set_attribute(FEATURES, &format!("{features}{separator}{OFF}"));
    }
    true
}

/// So that later tools can tell that the function is not stock LLVM's work.
pub fn note_promotion(function: Function) {
    if function.attribute(CLAIMED).is_some() {
        function.set_attribute(CLAIMED, PROMOTED);
    }
}

pub fn can_release(function: Function) -> bool {
    function.attribute(CLAIMED).is_some_and(|value| value != PROMOTED)
}

/// Leaves no trace of the claim.
pub fn release(context: &PassContext) {
    let function = context.function();
    let Some(value) = function.attribute(CLAIMED) else { return };
    let features = features(context, function);
    let others: Vec<&str> = features.split(',').filter(|&feature| feature != OFF).collect();
    match value != NO_FEATURES {
        true => function.set_attribute(FEATURES, &others.join(",")),
        false => function.remove_attribute(FEATURES),
    }
    function.remove_attribute(CLAIMED);
}

/// Does `work` with the stock passes on, unless the user has switched them off.
pub fn released<T>(context: &mut PassContext, work: impl FnOnce(&mut PassContext) -> T) -> T {
    let saved = [CLAIMED, FEATURES].map(|key| (key, context.function().attribute(key)));
    release(context);
    let result = work(context);
    for (key, value) in saved {
        value.inspect(|value| context.function().set_attribute(key, value));
    }
    result
}

/// Makes a claim hold in the code generator, and in a link without the plugin.
pub fn seal(context: &PassContext, function: Function) -> Change {
    let is_open = |i: &Value| i.opcode() == Opcode::Alloca && !i.users().any(is_seal);
    let open: Vec<Value> = function.entry().instructions().filter(is_open).collect();
    if open.is_empty() || has_feature(context) || function.attribute(CLAIMED).is_none() {
        return Change::None;
    }
    let builder = Builder::new(function);
    builder.before(function.entry().terminator());
    builder.tag(builder.keep_alive(&open), SEAL);
    Change::Instructions
}

/// Undoes an earlier pipeline's seal, which would also hinder LLVM's other passes and ours.
pub fn unseal(context: &mut PassContext) -> Change {
    let allocas =
        context.function().entry().instructions().filter(|i| i.opcode() == Opcode::Alloca);
    let seals: Vec<Value> = allocas.flat_map(Value::users).filter(|&user| is_seal(user)).collect();
    if seals.is_empty() {
        return Change::None;
    }
    let mut dead = DeadInstructions::default();
    seals.into_iter().for_each(|seal| dead.erase(seal));
    context.erase(dead);
    Change::Instructions
}

fn is_seal(user: Value) -> bool {
    user.intrinsic() == Some("donothing") && user.has_tag(SEAL)
}
