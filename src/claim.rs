//! Switches the stock promotion passes off for one function.
//!
//! The target feature `-promote-alloca` does that, but users set it too, to mean "leave this
//! function alone". So a function that we switch off also gets a mark, which outlives the compile
//! in bitcode as the feature does.

use crate::annotation;
use crate::llvm::{Change, Function, Host, Opcode};
use crate::options::Goal;
use anyhow::Result;

const MARK: &str = "wavelift-claimed";
const FEATURES: &str = "target-features";
const OFF: &str = "-promote-alloca";

/// The mark's value on a function that had no features of its own.
const NO_FEATURES: &str = "no-features";

/// A function's attribute replaces the target machine's features; it does not add to them.
fn features(host: &Host, function: Function) -> String {
    function.attribute(FEATURES).unwrap_or_else(|| host.default_features())
}

fn stock_is_off(features: &str) -> bool {
    features.rsplit(',').find(|feature| feature.ends_with("promote-alloca")) == Some(OFF)
}

pub fn user_opted_out(host: &Host, function: Function) -> bool {
    function.attribute(MARK).is_none() && stock_is_off(&features(host, function))
}

/// Does nothing to a function for which they are off already.
pub fn switch_off_stock(host: &Host, function: Function) -> Change {
    let features = features(host, function);
    if stock_is_off(&features) {
        return Change::None;
    }
    let separator = if features.is_empty() { "" } else { "," };
    function.set_attribute(MARK, function.attribute(FEATURES).map_or(NO_FEATURES, |_| ""));
    function.set_attribute(FEATURES, &format!("{features}{separator}{OFF}"));
    Change::Instructions
}

/// Hands a function back if stock LLVM would find nothing in it, so that it bears no trace of us.
pub fn release(host: &Host) -> Change {
    let function = host.function();
    let Some(had_features) = function.attribute(MARK).map(|mark| mark != NO_FEATURES) else {
        return Change::None;
    };
    if function.instructions().any(|instruction| instruction.opcode() == Opcode::Alloca) {
        return Change::None;
    }
    let features = features(host, function);
    let others: Vec<&str> = features.split(',').filter(|&feature| feature != OFF).collect();
    match had_features {
        true => function.set_attribute(FEATURES, &others.join(",")),
        false => function.remove_attribute(FEATURES),
    }
    function.remove_attribute(MARK);
    Change::Instructions
}

pub fn run(host: &Host) -> Result<Change> {
    let function = host.function();
    let change = switch_off_stock(host, function);
    // As an attribute, the goal stays with the function through cloning and linking.
    if change != Change::None && function.attribute(annotation::GOAL).is_none() {
        let set = |goal: Goal| function.set_attribute(annotation::GOAL, goal.name());
        // Even after an error, so that no later pass reports it again.
        if let Some(goal) = annotation::goal_of(function).inspect_err(|_| set(Goal::Speed))? {
            set(goal);
        }
    }
    Ok(change)
}
