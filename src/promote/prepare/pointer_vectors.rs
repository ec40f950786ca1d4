//! Takes vectors of pointers into an object apart, since the model has one offset for each pointer.

use super::dry_run::{self, Hopeless};
use crate::config::Config;
use crate::llvm::{
    Builder, Change, DeadInstructions, IntPredicate, Opcode, PassContext, Value, Weak,
};
use crate::promote::analysis;
use crate::promote::object::limits;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn take_apart(context: &mut PassContext, config: &Config) -> Result<Change> {
    if !context.function().instructions().any(is_pointer_vector) {
        return Ok(Change::None);
    }
    let all = Hopeless::default();
    if !reached(context, &all)?.is_empty()
        && let Some(hopeless) = dry_run::attempt(context, config, |copy| split(copy, &all))?
        && split(context, &hopeless)?
    {
        return Ok(Change::Instructions);
    }
    Ok(Change::None)
}

/// Whether anything changed. A pointer that leaves one vector may go into another.
fn split(context: &mut PassContext, hopeless: &Hopeless) -> Result<bool> {
    for round in 0..limits::ROUNDS {
        let vectors = reached(context, hopeless)?;
        let Some((dead, built)) = rewrite(context, &vectors) else { return Ok(round > 0) };
        context.erase(dead);
        context.erase_if_dead(built.iter().rev());
    }
    Ok(true)
}

/// Whether each element of the instruction is a pointer that follows from elements of its operands.
fn is_pointer_vector(instruction: Value) -> bool {
    let ty = instruction.ty();
    let Some(elements) =
        ty.vector_length().filter(|&elements| elements <= limits::POINTER_ELEMENTS)
    else {
        return false;
    };
    ty.scalar().pointer_space().is_some()
        && match instruction.opcode() {
            Opcode::Gep | Opcode::Select | Opcode::Phi | Opcode::Freeze => true,
            Opcode::Regroup => {
                (0..elements).any(|element| instruction.element_source(element).is_some())
            }
            _ => false,
        }
}

/// The vectors that refused objects flow into, and the instructions that take scalars or
/// conditions from them, in program order.
fn reached<'ir>(context: &'ir PassContext, hopeless: &Hopeless) -> Result<Vec<Value<'ir>>> {
    let (survey, hopeless) = (analysis::survey(context)?, hopeless.allocas(context));
    let objects = survey.refused.iter().filter(|object| !hopeless.contains(&object.allocas[0]));
    let mut pending: Vec<Value> = objects.flat_map(|o| &o.refusals).map(|r| r.at).collect();
    pending.retain(|&instruction| is_pointer_vector(instruction));
    let mut found = FxHashSet::default();
    while let Some(instruction) = pending.pop() {
        if found.insert(instruction) && is_pointer_vector(instruction) {
            let follows = |&user: &Value| {
                is_pointer_vector(user)
                    || user.is_extract_element()
                    || user.opcode() == Opcode::ICmp
            };
            pending.extend(instruction.users().filter(follows));
        }
    }
    Ok(survey.order.instructions.iter().copied().filter(|i| found.contains(i)).collect())
}

/// The old instructions and the new. `None`, with nothing changed, if there are none, or if a phi
/// also takes a vector of unknown origin, or may stand before a landing pad.
fn rewrite(context: &PassContext, instructions: &[Value]) -> Option<(DeadInstructions, Vec<Weak>)> {
    let members: FxHashSet<Value> = instructions.iter().copied().collect();
    let phis = || instructions.iter().copied().filter(|i| i.opcode() == Opcode::Phi);
    let is_known = |source: Value| members.contains(&source) || source.is_constant();
    if members.is_empty()
        || !phis().flat_map(Value::operands).all(is_known)
        || context.function().has_personality()
    {
        return None;
    }
    let mut split =
        Split { builder: Builder::new(context.function()), elements: FxHashMap::default() };
    let mut dead = DeadInstructions::default();
    for &instruction in instructions {
        dead.replace(instruction, split.replacement(instruction));
    }
    for phi in phis() {
        for (source, from) in phi.operands().zip(phi.incoming_blocks()) {
            split.builder.before(from.terminator());
            for (element, scalar) in (0..).zip(&split.elements[&phi]) {
                scalar.add_incoming(split.element(source, element), from);
            }
        }
    }
    Some((dead, split.builder.finish()))
}

struct Split<'ir> {
    builder: Builder<'ir>,
    elements: FxHashMap<Value<'ir>, Vec<Value<'ir>>>,
}

impl<'ir> Split<'ir> {
    /// A scalar operand stands for all elements.
    fn element(&self, value: Value<'ir>, element: u32) -> Value<'ir> {
        match (self.elements.get(&value), value.ty().vector_length()) {
            (Some(elements), _) => elements[element as usize],
            (None, Some(_)) => {
                self.builder.extract_element(value, self.builder.word(element.into()))
            }
            (None, None) => value,
        }
    }

    /// A vector is put together again, for any user that needs it whole.
    fn replacement(&mut self, instruction: Value<'ir>) -> Value<'ir> {
        let builder = &self.builder;
        builder.before(instruction);
        let Some(count) = instruction.ty().vector_length() else {
            return self.extracted(instruction.operand(0), instruction.operand(1));
        };
        let elements: Vec<Value> =
            (0..count).map(|element| self.scalar(instruction, element)).collect();
        if instruction.opcode() == Opcode::Phi {
            let mut rest = instruction.block().instructions();
            builder.before(rest.find(|i| i.opcode() != Opcode::Phi).expect("a terminator"));
        }
        let whole =
            (0..).zip(&elements).fold(instruction.ty().poison(), |vector, (element, &scalar)| {
                builder.insert_element(vector, scalar, builder.word(element))
            });
        self.elements.insert(instruction, elements);
        whole
    }

    fn scalar(&self, instruction: Value<'ir>, element: u32) -> Value<'ir> {
        let (builder, ty) = (&self.builder, instruction.ty().scalar());
        let operand = |number: u32| self.element(instruction.operand(number), element);
        match instruction.opcode() {
            Opcode::Phi => builder.phi(ty),
            Opcode::Select => builder.select(operand(0), operand(1), operand(2)),
            Opcode::Freeze => builder.freeze(operand(0)),
            Opcode::ICmp => {
                builder.compare_pointers(instruction.predicate(), operand(0), operand(1))
            }
            Opcode::Gep => {
                let operands: Vec<Value> = (0..instruction.operand_count()).map(operand).collect();
                builder.gep_like(instruction, &operands)
            }
            _ => instruction
                .element_source(element)
                .map_or(ty.poison(), |(from, at)| self.element(from, at)),
        }
    }

    /// An index out of range gives poison, for which any element will do.
    fn extracted(&self, vector: Value<'ir>, index: Value<'ir>) -> Value<'ir> {
        let (builder, elements) = (&self.builder, &self.elements[&vector]);
        if let Some(element) = index.as_unsigned() {
            return elements[element as usize % elements.len()];
        }
        let index = builder.resize(index, 32, false);
        (0..).zip(elements).fold(elements[0], |other, (element, &scalar)| {
            builder.select(
                builder.compare(IntPredicate::EQ, index, builder.word(element)),
                scalar,
                other,
            )
        })
    }
}
