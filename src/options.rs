//! What the user asked of promotion in one function: flags, pass parameters and attributes.

use crate::annotation;
use crate::llvm::Function;
use crate::llvm::options::{self as flags, Number};
use crate::pipeline::Pass;
use crate::target::NUM_VGPR;
use anyhow::{Result, bail};
use std::ffi::CStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    NoScratch,
}

impl Goal {
    pub fn name(self) -> &'static str {
        match self {
            Goal::Speed => "speed",
            Goal::NoScratch => "no-scratch",
        }
    }

    pub fn parse(value: &str, source: &str) -> Result<Goal> {
        match [Goal::Speed, Goal::NoScratch].into_iter().find(|goal| goal.name() == value) {
            Some(goal) => Ok(goal),
            None => bail!("invalid value '{value}' for {source}: expected 'speed' or 'no-scratch'"),
        }
    }
}

/// A limit is `None` unless the user set it: stock LLVM's defaults do not bind us.
#[derive(Clone, Debug)]
pub struct Options {
    /// The name under which remarks appear.
    pub pass: &'static CStr,
    pub goal: Goal,
    pub trial_codegen: bool,
    pub registers: bool,
    pub lds: bool,
    /// Constant tables and inlining, which the registers-only pass leaves out.
    pub beyond_registers: bool,
    pub register_bytes: Option<u32>,
    pub registers_per_array: Option<u32>,
    pub register_ratio: Option<u32>,
    pub loop_weight: Option<u32>,
}

impl Options {
    pub fn read(function: Function, pass: Pass, parameters: &str) -> Result<Options> {
        let beyond_registers = pass == Pass::Promote;
        // The target reads this one, where it cannot fail.
        if let Some(count) = function.attribute(NUM_VGPR) {
            at_least(0, &count, &attribute_of(function, NUM_VGPR))?;
        }
        Ok(Options {
            pass: pass.name(),
            goal: goal(function, parameters)?,
            trial_codegen: flags::TRIAL_CODEGEN.is_on(),
            registers: !flags::NO_VECTOR.is_on(),
            lds: beyond_registers && !flags::NO_LDS.is_on(),
            beyond_registers,
            // Zero is the stock flag's way to say "no limit".
            register_bytes: flags::VECTOR_LIMIT.given().filter(|&bytes| bytes > 0),
            registers_per_array: number(function, &flags::MAX_REGS, 0)?,
            register_ratio: number(function, &flags::VGPR_RATIO, 1)?,
            loop_weight: flags::LOOP_WEIGHT.given(),
        })
    }
}

/// The narrowest setting wins: the function's, then the pass's, then the flag.
fn goal(function: Function, parameters: &str) -> Result<Goal> {
    let mut goal = Goal::Speed;
    if let Some(value) = flags::GOAL.given() {
        goal = Goal::parse(&value, &format!("-{}", flags::GOAL.name()))?;
    }
    for parameter in parameters.split(';').filter(|parameter| !parameter.is_empty()) {
        let Some(value) = parameter.strip_prefix("goal=") else {
            bail!(
                "invalid pass parameter '{parameter}': expected 'goal=speed' or 'goal=no-scratch'"
            );
        };
        goal = Goal::parse(value, "the pass parameter goal")?;
    }
    match function.attribute(annotation::GOAL) {
        Some(value) => Goal::parse(&value, &attribute_of(function, annotation::GOAL)),
        None => Ok(annotation::goal_of(function)?.unwrap_or(goal)),
    }
}

fn attribute_of(function: Function, key: &str) -> String {
    format!("the attribute \"{key}\" of function '{}'", function.name())
}

/// A stock setting that is both a flag and an attribute. As in stock LLVM, the flag wins.
fn number(function: Function, flag: &Number, least: u32) -> Result<Option<u32>> {
    let (value, source) = match (flag.given(), function.attribute(flag.name())) {
        (Some(value), _) => (value.to_string(), format!("-{}", flag.name())),
        (None, Some(value)) => (value, attribute_of(function, flag.name())),
        (None, None) => return Ok(None),
    };
    at_least(least, &value, &source).map(Some)
}

fn at_least(least: u32, value: &str, source: &str) -> Result<u32> {
    match flags::parse_number(value) {
        Some(number) if number >= least => Ok(number),
        _ => bail!(
            "invalid value '{value}' for {source}: expected a whole number from {least} to {}",
            u32::MAX
        ),
    }
}
