//! A reason, and what would help.

use crate::llvm::{Remark, Value};

/// A remark's name, and its text.
pub struct Explanation {
    pub name: &'static str,
    why: String,
    help: String,
}

pub fn explanation(
    name: &'static str,
    why: impl Into<String>,
    help: impl Into<String>,
) -> Explanation {
    Explanation { name, why: why.into(), help: help.into() }
}

pub fn with_reason(remark: Remark, explanation: &Explanation, at: Option<Value>) -> Remark {
    let remark = remark.text(": ").field("Reason", &explanation.why);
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
        Some(callee) => format!("'{}'", callee.source_name()),
        None if call.is_inline_assembly() => "inline assembly".into(),
        None => "a function pointer".into(),
    }
}
