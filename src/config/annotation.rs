//! The `annotate` attributes with which source code sets a goal or pins a variable.

use super::goal::{self, KEY as GOAL};
use crate::llvm::{Opcode, PassContext, Value};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use wavelift_model::Goal;
use wavelift_plan::Pin;

const HOME: &str = "wavelift-home";

fn uncast(pointer: Value) -> Value {
    if pointer.opcode() == Opcode::AddrSpaceCast { pointer.operand(0) } else { pointer }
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
pub fn goal_of(context: &PassContext) -> Result<Option<Goal>> {
    let function = context.function();
    let Some(table) = context.module().global_variable("llvm.global.annotations") else {
        return Ok(None);
    };
    let is_faulty = |global: Value| global == table && check_pins_on_globals(table).is_err();
    if context.has_global_variable("faulty annotations", is_faulty) {
        check_pins_on_globals(table)?;
    }
    let place = || format!("in function '{}'", function.source_name());
    let mut goals = Vec::new();
    for entry in entries_for(function.value(), table) {
        let annotation = entry.operand(1).as_string().unwrap_or_default();
        if let Some(value) = setting(&annotation, GOAL).with_context(place)? {
            let goal = goal::parse(value, "the annotation wavelift-goal").with_context(place)?;
            goals.push((entry, goal));
        }
    }
    if goals.len() > 1 {
        // The last in the table wins.
        goals.sort_by_cached_key(|&(entry, _)| entries(table).position(|other| other == entry));
    }
    Ok(goals.pop().map(|(_, goal)| goal))
}

fn is_entry(record: &Value) -> bool {
    record.is_constant() && record.operand_count() >= 4
}

fn entries<'ir>(table: Value<'ir>) -> impl Iterator<Item = Value<'ir>> {
    table.operands().flat_map(Value::operands).filter(is_entry)
}

/// Found from the global's uses, as the table may have an entry for every function.
fn entries_for<'ir>(global: Value<'ir>, table: Value<'ir>) -> impl Iterator<Item = Value<'ir>> {
    let casts = global.users().filter(move |&user| user.is_constant() && uncast(user) == global);
    let records = global.users().chain(casts.flat_map(Value::users)).filter(is_entry);
    records.filter(move |record| {
        uncast(record.operand(0)) == global
            && record.users().any(|list| table.operands().eq([list]))
    })
}

/// clang may make a constant global of a pinned local, which then needs no home.
fn check_pins_on_globals(table: Value) -> Result<()> {
    for entry in entries(table).filter(|entry| uncast(entry.operand(0)).is_global_variable()) {
        let pin = parse_pin(entry).with_context(|| place_of(entry))?;
        ensure!(
            pin.is_none() || uncast(entry.operand(0)).is_read_only(),
            "{}: a global variable cannot be pinned",
            place_of(entry)
        );
    }
    Ok(())
}

/// As an attribute, the goal stays with the function through cloning and linking.
pub fn copy_goal_to_attribute(context: &PassContext) -> Result<()> {
    let function = context.function();
    let set = |goal: Goal| function.set_attribute(GOAL, goal.name());
    if function.attribute(GOAL).is_none() {
        // Even after an error, so that no later pass reports it again.
        goal_of(context).inspect_err(|_| set(Goal::Speed))?.into_iter().for_each(set);
    }
    Ok(())
}

/// The home that a call of `llvm.var.annotation` or `llvm.ptr.annotation` asks for.
pub fn pin_of(call: Value) -> Result<Option<Pin>> {
    let pin = parse_pin(call).with_context(|| place_of(call))?;
    ensure!(
        pin.is_none() || call.intrinsic() == Some("var.annotation"),
        "{}: a field cannot be pinned; pin the variable that holds it",
        place_of(call)
    );
    Ok(pin)
}

/// A call and an entry of the table have the same operands: target, text, file and line.
fn place_of(record: Value) -> String {
    let file = record.operand(2).as_string().unwrap_or_default();
    format!("at {file}:{}", record.operand(3).as_unsigned().unwrap_or(0))
}

/// The pins on one variable.
pub fn pins_on(alloca: Value) -> BTreeSet<Pin> {
    let mut pins = BTreeSet::new();
    // Inlining can make a pinned variable a field of another.
    let mut pointers = vec![alloca];
    while let Some(pointer) = pointers.pop() {
        for user in pointer.users() {
            if matches!(user.opcode(), Opcode::AddrSpaceCast | Opcode::Gep) {
                pointers.push(user);
            } else if user.intrinsic() == Some("var.annotation") {
                pins.extend(pin_of(user).ok().flatten());
            }
        }
    }
    pins
}

fn parse_pin(record: Value) -> Result<Option<Pin>> {
    let annotation = record.operand(1).as_string().unwrap_or_default();
    let Some(value) = setting(&annotation, HOME)? else { return Ok(None) };
    match Pin::ALL.into_iter().find(|pin| pin.name() == value) {
        None => bail!(
            "invalid value '{value}' for the annotation {HOME}: \
             expected 'registers', 'lds', 'constant' or 'scratch'"
        ),
        pin => Ok(pin),
    }
}
