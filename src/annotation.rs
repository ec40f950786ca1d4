//! The `annotate` attributes with which source code sets a goal or pins a variable.

use crate::llvm::{Function, Opcode, Value};
use crate::options::Goal;
use anyhow::{Context, Result, bail};

/// The key of the annotation, and the name of the function attribute.
pub const GOAL: &str = "wavelift-goal";
const HOME: &str = "wavelift-home";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The value in `key=value`, or `None` for another tool's annotation.
fn setting<'a>(annotation: &'a str, key: &str) -> Result<Option<&'a str>> {
    if !annotation.trim_start().starts_with("wavelift") {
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
    let names_function = |target: Value| match target.opcode() {
        Opcode::AddrSpaceCast => target.operand(0) == function.value(),
        _ => target == function.value(),
    };
    let mut goal = None;
    for entry in table.operands().flat_map(Value::operands) {
        if entry.operand_count() >= 2
            && names_function(entry.operand(0))
            && let Some(annotation) = entry.operand(1).as_string()
        {
            let place = || format!("in function '{}'", function.source_name());
            if let Some(value) = setting(&annotation, GOAL).with_context(place)? {
                goal =
                    Some(Goal::parse(value, "the annotation wavelift-goal").with_context(place)?);
            }
        }
    }
    Ok(goal)
}

/// The home that a call of `llvm.var.annotation` asks for.
pub fn pin_of(call: Value) -> Result<Option<Pin>> {
    let annotation = call.operand(1).as_string().unwrap_or_default();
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
