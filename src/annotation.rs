//! The `annotate` attributes with which source code sets a goal or pins a variable.

use crate::llvm::{Function, Opcode, Value};
use crate::options::Goal;
use anyhow::{Context, Result, bail, ensure};

/// The key of the annotation, and the name of the function attribute.
pub const GOAL: &str = "wavelift-goal";
const HOME: &str = "wavelift-home";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pin {
    Registers,
    Lds,
    Constant,
    Scratch,
}

impl Pin {
    pub fn name(self) -> &'static str {
        match self {
            Pin::Registers => "registers",
            Pin::Lds => "lds",
            Pin::Constant => "constant",
            Pin::Scratch => "scratch",
        }
    }
}

fn is_ours(annotation: &str) -> bool {
    annotation.trim_start().starts_with("wavelift")
}

fn uncast(pointer: Value) -> Value {
    if pointer.opcode() == Opcode::AddrSpaceCast { pointer.operand(0) } else { pointer }
}

/// The value in `key=value`, or `None` for another tool's annotation.
fn setting<'a>(annotation: &'a str, key: &str) -> Result<Option<&'a str>> {
    if !is_ours(annotation) {
        return Ok(None);
    }
    match annotation.split_once('=') {
        Some((found, value)) if found.trim() == key => Ok(Some(value.trim())),
        _ => bail!(
            "invalid annotation '{annotation}': a function takes '{GOAL}=GOAL', \
             and a variable '{HOME}=HOME'"
        ),
    }
}

/// The goal that clang recorded for a function in `llvm.global.annotations`.
pub fn goal_of(function: Function) -> Result<Option<Goal>> {
    let Some(table) = function.module().global_variable(c"llvm.global.annotations") else {
        return Ok(None);
    };
    let mut goal = None;
    for entry in table.operands().flat_map(Value::operands) {
        let Some(annotation) = entry.operands().nth(1).and_then(Value::as_string) else { continue };
        let target = uncast(entry.operand(0));
        ensure!(
            !target.is_global_variable() || !is_ours(&annotation),
            "invalid annotation '{annotation}' on '{}': only a local variable has a home",
            target.name()
        );
        if target == function.value() {
            let place = || format!("in function '{}'", function.source_name());
            if let Some(value) = setting(&annotation, GOAL).with_context(place)? {
                goal =
                    Some(Goal::parse(value, "the annotation wavelift-goal").with_context(place)?);
            }
        }
    }
    Ok(goal)
}

/// The home that a call of `llvm.var.annotation` or `llvm.ptr.annotation` asks for.
pub fn pin_of(call: Value) -> Result<Option<Pin>> {
    // These operands are there without `-g` too.
    let place = || {
        let file = call.operand(2).as_string().unwrap_or_default();
        format!("at {file}:{}", call.operand(3).as_unsigned().unwrap_or(0))
    };
    parse_pin(call).with_context(place)
}

/// The pins on one variable.
pub fn pins_on(alloca: Value) -> impl Iterator<Item = Pin> {
    let casts = alloca.users().filter(|user| user.opcode() == Opcode::AddrSpaceCast);
    let users = alloca.users().chain(casts.flat_map(Value::users));
    let calls = users.filter(|user| user.intrinsic() == Some("var.annotation"));
    calls.filter_map(|call| parse_pin(call).ok()?)
}

fn parse_pin(call: Value) -> Result<Option<Pin>> {
    let annotation = call.operand(1).as_string().unwrap_or_default();
    ensure!(
        call.intrinsic() == Some("var.annotation") || !is_ours(&annotation),
        "invalid annotation '{annotation}' on a field: pin the variable that holds it"
    );
    let Some(value) = setting(&annotation, HOME)? else { return Ok(None) };
    let pins = [Pin::Registers, Pin::Lds, Pin::Constant, Pin::Scratch];
    match pins.into_iter().find(|pin| pin.name() == value) {
        None => bail!(
            "invalid value '{value}' for the annotation {HOME}: \
             expected 'registers', 'lds', 'constant' or 'scratch'"
        ),
        pin => Ok(pin),
    }
}
