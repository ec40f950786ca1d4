//! The switch that turns the stock promotion passes off for one function.
//!
//! The target feature `-promote-alloca` does that, but users set it too, to mean "leave this
//! function alone". So a function that we switch off also gets a mark, which outlives the compile
//! in bitcode as the feature does.
//!
//! An LLVM without the feature warns of it, so there a function gets only the mark.

use crate::llvm::{Feature, Function, PassContext};

const MARK: &str = "wavelift-claimed";
const FEATURES: &str = "target-features";
const OFF: &str = "-promote-alloca";

/// The mark's value on a function that had no features of its own.
const NO_FEATURES: &str = "no-features";

/// Its value on a function that we have changed, which keeps the mark for good.
const PROMOTED: &str = "promoted";

/// A function's attribute replaces the target machine's features; it does not add to them.
fn features(context: &PassContext, function: Function) -> String {
    function.attribute(FEATURES).unwrap_or_else(|| context.default_features())
}

fn stock_is_off(features: &str) -> bool {
    features.rsplit(',').find(|feature| feature.ends_with("promote-alloca")) == Some(OFF)
}

pub fn has_switch(context: &PassContext) -> bool {
    context.machine().is_some_and(|machine| machine.knows(Feature::PromoteAlloca))
}

pub fn is_users(context: &PassContext, function: Function) -> bool {
    function.attribute(MARK).is_none() && stock_is_off(&features(context, function))
}

/// False, with nothing changed, if they are off already.
pub fn disable_upstream(context: &PassContext, function: Function) -> bool {
    let features = features(context, function);
    let has_switch = has_switch(context);
    if stock_is_off(&features) || !has_switch && function.attribute(MARK).is_some() {
        return false;
    }
    function.set_attribute(MARK, function.attribute(FEATURES).map_or(NO_FEATURES, |_| ""));
    if has_switch {
        let separator = if features.is_empty() { "" } else { "," };
        function.set_attribute(FEATURES, &format!("{features}{separator}{OFF}"));
    }
    true
}

/// So that later tools can tell that the function is not stock LLVM's work.
pub fn note_promotion(function: Function) {
    if function.attribute(MARK).is_some() {
        function.set_attribute(MARK, PROMOTED);
    }
}

/// False, with nothing changed, unless we switched them off and then promoted nothing.
pub fn restore_upstream(context: &PassContext) -> bool {
    let function = context.function();
    let Some(mark) = function.attribute(MARK).filter(|mark| mark != PROMOTED) else { return false };
    let features = features(context, function);
    let others: Vec<&str> = features.split(',').filter(|&feature| feature != OFF).collect();
    match mark != NO_FEATURES {
        true => function.set_attribute(FEATURES, &others.join(",")),
        false => function.remove_attribute(FEATURES),
    }
    function.remove_attribute(MARK);
    true
}

/// Does `work` with the stock passes on, unless the user has switched them off.
pub fn with_upstream<T>(context: &mut PassContext, work: impl FnOnce(&mut PassContext) -> T) -> T {
    let saved = [MARK, FEATURES].map(|key| (key, context.function().attribute(key)));
    if context.function().attribute(MARK).is_some_and(|mark| mark == PROMOTED) {
        context.function().set_attribute(MARK, "");
    }
    restore_upstream(context);
    let result = work(context);
    for (key, value) in saved {
        value.inspect(|value| context.function().set_attribute(key, value));
    }
    result
}
