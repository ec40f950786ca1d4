//! The few constants that a size can be, as in `for (int size = 64; size <= 512; size *= 2)`.
//!
//! An integer is computed from *variables*: phis, selects, parameters and loads. Each variable takes
//! its value from one of several origins, which are such integers again. All start with no value,
//! and gain those of their origins until none changes. A value counts at a use only if the branches
//! on the way let it pass, which is what ends a loop.

use super::callers;
use super::fold::{self, Derived, Point};
use super::found::Found;
use crate::llvm::{Linkage, Opcode, Shape, Value, backward_slice};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A loop from 32 to 1,024 in steps of 32 has half as many. They also limit the work.
const MOST_VALUES: usize = 64;
const MOST_VARIABLES: usize = 64;
const MOST_COMBINATIONS: usize = 256;

/// All that the arguments of a call can be, and perhaps more.
pub fn of<'ir>(call: Value<'ir>, arguments: [Value<'ir>; 2]) -> Option<Found> {
    let mut solver = Solver::default();
    loop {
        let values = solver.evaluate(arguments, Point::at(call))?;
        if !solver.grow()? {
            return Some(Found { values, is_range: solver.has_paired });
        }
    }
}

type Origin<'ir> = (Value<'ir>, Point<'ir>);

struct Variable<'ir> {
    value: Value<'ir>,
    origins: Vec<Origin<'ir>>,
    derived: Derived<'ir>,
    numbers: BTreeSet<u64>,
}

/// Its methods give `None` as soon as any variable is not known, as the result depends on them all.
#[derive(Default)]
struct Solver<'ir> {
    variables: Vec<Variable<'ir>>,
    reached: FxHashMap<(Value<'ir>, u64, Point<'ir>), bool>,
    /// Each value of one variable was paired with each of another, though not all go together.
    has_paired: bool,
}

impl<'ir> Solver<'ir> {
    /// Whether a variable has gained a value, or a new one was met.
    fn grow(&mut self) -> Option<bool> {
        let (count, mut has_grown) = (self.variables.len(), false);
        for at in 0..count {
            for (origin, point) in self.variables[at].origins.clone() {
                let found = self.evaluate([origin], point)?;
                let numbers = &mut self.variables[at].numbers;
                found.into_iter().for_each(|[number]| has_grown |= numbers.insert(number));
                (numbers.len() <= MOST_VALUES).then_some(())?;
            }
        }
        Some(has_grown || self.variables.len() > count)
    }

    /// With the values that the variables have so far.
    fn evaluate<const N: usize>(
        &mut self,
        integers: [Value<'ir>; N],
        point: Point<'ir>,
    ) -> Option<BTreeSet<[u64; N]>> {
        let is_step = |it: Value| fold::is_foldable(it) && it.opcode() != Opcode::Select;
        let inputs = backward_slice(integers, is_step).into_iter();
        let variables: Vec<Value> =
            inputs.filter(|&it| !it.is_constant() && !is_step(it)).collect();
        let passing = variables.iter().map(|&variable| self.passing(variable, point));
        let passing: Vec<Vec<u64>> = passing.collect::<Option<_>>()?;
        self.has_paired |= passing.iter().filter(|numbers| numbers.len() > 1).count() > 1;
        let count = passing.iter().map(Vec::len).fold(1, usize::saturating_mul);
        (count <= MOST_COMBINATIONS).then_some(())?;

        let derived = Derived::from(&variables, point);
        let combination = |mut rest: usize| {
            let known =
                derived.given(variables.iter().zip(&passing).map(|(&variable, numbers)| {
                    let number = numbers[rest % numbers.len()];
                    rest /= numbers.len();
                    (variable, number)
                }));
            let numbers: Option<Vec<u64>> = integers.iter().map(|&it| known.number(it)).collect();
            numbers?.try_into().ok()
        };
        (0..count).map(combination).collect()
    }

    /// The values with which a variable can get to `point`.
    fn passing(&mut self, value: Value<'ir>, point: Point<'ir>) -> Option<Vec<u64>> {
        if !self.variables.iter().any(|it| it.value == value) {
            value.ty().integer_bits().filter(|&bits| bits <= 64)?;
            (self.variables.len() < MOST_VARIABLES).then_some(())?;
            let (origins, derived) = (origins(value, point)?, Derived::from(&[value], point));
            self.variables.push(Variable { value, origins, derived, numbers: BTreeSet::new() });
        }
        let variable = self.variables.iter().find(|it| it.value == value)?;
        let passes = |&number: &u64| {
            let reaches = || variable.derived.given([(value, number)]).reaches(value, point);
            *self.reached.entry((value, number, point)).or_insert_with(reaches)
        };
        Some(variable.numbers.iter().copied().filter(passes).collect())
    }
}

fn origins<'ir>(variable: Value<'ir>, used: Point<'ir>) -> Option<Vec<Origin<'ir>>> {
    if variable.is_parameter() {
        let function = used.block.function();
        let position = function.parameters().position(|it| it == variable)? as u32;
        let argument = |call: Value<'ir>| {
            let argument = (position < call.argument_count()).then(|| call.operand(position));
            Some((argument.filter(|it| it.ty() == variable.ty())?, Point::at(call)))
        };
        return callers::all(function)?.into_iter().map(argument).collect();
    }
    let here = Point::at(variable);
    match variable.opcode() {
        Opcode::Phi => {
            let edges = variable.incoming_blocks();
            let edges = edges.map(|block| Point { block, edge_to: Some(here.block) });
            Some(variable.operands().zip(edges).collect())
        }
        Opcode::Select => Some(variable.operands().skip(1).map(|arm| (arm, here)).collect()),
        Opcode::Load if variable.is_simple_access() => {
            table_entries(variable).or_else(|| stored_values(variable))
        }
        _ => None,
    }
}

/// For a load from a constant array of integers.
fn table_entries(load: Value<'_>) -> Option<Vec<Origin<'_>>> {
    let [table] = callers::bases(load.operand(0))[..] else { return None };
    let Shape::Array { element, length } =
        table.is_read_only().then(|| table.global_type())?.shape()
    else {
        return None;
    };
    let module = load.block().function().module();
    let bytes = module.alloc_size(element) as u32;
    let is_entry = element == load.ty() && load.alignment().min(table.alignment()) >= bytes;
    (is_entry && length <= MOST_VALUES as u64).then_some(())?;
    let entry = |at| Some((module.read_through(table, element, at * bytes)?, Point::at(load)));
    (0..length as u32).map(entry).collect()
}

/// For a load from a global variable that only this module can write, and only by its name.
fn stored_values<'ir>(load: Value<'ir>) -> Option<Vec<Origin<'ir>>> {
    let global = load.operand(0);
    (global.is_global_variable() && global.linkage() == Linkage::Local).then_some(())?;
    let write = |user: Value<'ir>| {
        (user.opcode() == Opcode::Store && user.is_instruction())
            .then(|| (user.operand(0), Point::at(user)))
    };
    let writes = global.users().filter(|user| user.opcode() != Opcode::Load).map(write);
    let first = Some((global.operands().next()?, Point::at(load)));
    // A store of its address fails here too.
    writes.chain([first]).map(|origin| origin.filter(|it| it.0.ty() == load.ty())).collect()
}
