//! What the user asked of promotion in one function: flags, pass parameters and attributes.

use super::launch::{Launch, NUM_VGPR};
use super::{annotation, goal};
use crate::llvm::options::{self as flags, Number};
use crate::llvm::{Function, PassContext};
use anyhow::{Result, bail};
use std::ffi::CStr;
use wavelift_model::{Bytes, Goal, Registers};

/// The parameter that the default pipelines give their passes.
pub const DEFER: &str = "defer";

/// Which of the two promotion passes runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    AnyHome,
    /// No LDS, no constant tables and no inlining.
    RegistersOnly,
}

impl Scope {
    pub const fn pass_name(self) -> &'static CStr {
        match self {
            Scope::AnyHome => c"wavelift-promote-alloca",
            Scope::RegistersOnly => c"wavelift-promote-alloca-to-vector",
        }
    }
}

/// How recipes are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Without a compile. A pass that is run by name may get IR that is not fit for the back end.
    Forecast,
    Budgeted,
    /// By compiling each one that may gain.
    Exhaustive,
}

/// A limit is `None` unless the user set it: stock LLVM's defaults do not bind us.
#[derive(Clone, Debug)]
pub struct Config {
    pub scope: Scope,
    pub goal: Goal,
    pub launch: Launch,
    /// Stock LLVM's late promotion is still to come, and may have what we cannot improve.
    pub leaves_to_stock: bool,
    /// No pass manager is walking a call graph, which could not learn of a new function.
    pub may_add_functions: bool,
    pub effort: Effort,
    pub checks_plans: bool,
    pub allows_registers: bool,
    pub allows_lds: bool,
    pub register_limit: Option<Bytes>,
    pub registers_per_array: Option<Registers>,
    pub register_ratio: Option<u32>,
    pub loop_weight: Option<u32>,
}

impl Config {
    pub fn read(context: &PassContext, scope: Scope, parameters: &str) -> Result<Config> {
        let function = context.function();
        // The launch reads this one, where it cannot fail.
        if let Some(count) = function.attribute(NUM_VGPR) {
            at_least(0, &count, &attribute_of(function, NUM_VGPR))?;
        }
        let is_in_default_pipeline = parameters.split(';').any(|parameter| parameter == DEFER);
        Ok(Config {
            scope,
            launch: Launch::of(context)?,
            goal: goal(context, parameters)?,
            leaves_to_stock: is_in_default_pipeline,
            may_add_functions: is_in_default_pipeline || !context.has_call_graph(),
            effort: match is_in_default_pipeline {
                _ if flags::TRIAL_CODEGEN.is_on() || flags::LIST_RECIPES.is_on() => {
                    Effort::Exhaustive
                }
                true => Effort::Budgeted,
                false => Effort::Forecast,
            },
            checks_plans: flags::CHECK_PLANS.is_on(),
            allows_registers: !flags::NO_VECTOR.is_on(),
            allows_lds: scope == Scope::AnyHome && !flags::NO_LDS.is_on(),
            // Zero is the stock flag's way to say "no limit".
            register_limit: flags::VECTOR_LIMIT.given().filter(|&bytes| bytes > 0).map(Bytes),
            registers_per_array: number(function, &flags::MAX_REGS, 0)?.map(Registers),
            register_ratio: number(function, &flags::VGPR_RATIO, 1)?,
            loop_weight: flags::LOOP_WEIGHT.given(),
        })
    }

    pub fn has_a_home(&self) -> bool {
        self.allows_registers || self.allows_lds
    }

    pub fn has_register_limits(&self) -> bool {
        let is_limited = self.register_limit.is_some() || self.register_ratio.is_some();
        is_limited || self.registers_per_array.is_some() || !self.allows_registers
    }

    pub fn without_register_limits(self) -> Config {
        let (register_limit, registers_per_array, register_ratio) = (None, None, None);
        Config {
            allows_registers: true,
            register_limit,
            registers_per_array,
            register_ratio,
            ..self
        }
    }
}

/// The narrowest setting wins: the function's, then the pass's, then the flag.
fn goal(context: &PassContext, parameters: &str) -> Result<Goal> {
    let function = context.function();
    let mut goal = Goal::Speed;
    if let Some(value) = flags::GOAL.given() {
        goal = goal::parse(&value, &format!("-{}", flags::GOAL.name()))?;
    }
    for parameter in parameters.split(';').filter(|parameter| !["", DEFER].contains(parameter)) {
        let Some(value) = parameter.strip_prefix("goal=") else {
            bail!(
                "invalid pass parameter '{parameter}': expected 'goal=speed' or 'goal=no-scratch'"
            );
        };
        goal = goal::parse(value, "the pass parameter goal")?;
    }
    match function.attribute(goal::KEY) {
        Some(value) => goal::parse(&value, &attribute_of(function, goal::KEY)),
        None => Ok(annotation::goal_of(context)?.unwrap_or(goal)),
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
