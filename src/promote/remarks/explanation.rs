//! A reason, and what would help.

use crate::llvm::{Remark, Value};
use wavelift_plan::Pin;

/// A remark's name, and its text.
pub struct Explanation {
    pub name: &'static str,
    pub why: String,
    pub help: String,
    /// The pin that is the reason.
    pub pin: Option<Pin>,
}

pub fn explanation(
    name: &'static str,
    why: impl Into<String>,
    help: impl Into<String>,
) -> Explanation {
    Explanation { name, why: why.into(), help: help.into(), pin: None }
}

pub fn with_reason(remark: Remark, explanation: &Explanation, at: Option<Value>) -> Remark {
    let remark = remark.text(": ").field("Reason", &explanation.why);
    let remark = match explanation.pin {
        Some(pin) => remark.text(" (wavelift-home=").field("Home", pin.name()).text(")"),
        None => remark,
    };
    let remark = match at.and_then(Value::location) {
        Some(location) => remark.text(" (at ").field("Use", location).text(")"),
        None => remark,
    };
    if explanation.help.is_empty() {
        remark
    } else {
        remark.text("; ").field("Help", &explanation.help)
    }
}

pub fn callee_name(call: Value) -> String {
    match call.callee() {
        Some(callee) => format!("'{}'", callee.short_name()),
        None if call.is_inline_assembly() => "inline assembly".into(),
        None => "a function pointer".into(),
    }
}
