//! Takes vectors of pointers into an object apart, since the model has one offset for each pointer.

use super::analyse::{self, Survey};
use super::limits;
use super::rehearsal::{self, Hopeless};
use crate::llvm::{Builder, Change, Graveyard, Host, IntPredicate, Opcode, Value};
use crate::options::Options;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn take_apart(host: &Host, options: &Options) -> Result<Change> {
    if !host.function().instructions().any(is_pointer_vector) {
        return Ok(Change::None);
    }
    let all = Hopeless::default();
    if !reached(&analyse::survey(host)?, &all).is_empty()
        && let Some(hopeless) = rehearsal::rehearse(host, options, |copy| split(copy, &all))?
        && split(host, &hopeless)?
    {
        return Ok(Change::Instructions);
    }
    Ok(Change::None)
}

/// Whether anything changed. A pointer that leaves one vector may go into another.
fn split(host: &Host, hopeless: &Hopeless) -> Result<bool> {
    for round in 0..limits::ROUNDS {
        let vectors = reached(&analyse::survey(host)?, hopeless);
        if vectors.is_empty() || !rewrite(host, &vectors) {
            return Ok(round > 0);
        }
    }
    Ok(true)
}

/// Whether each lane of the instruction is a pointer that follows from lanes of its operands.
fn is_pointer_vector(instruction: Value) -> bool {
    let ty = instruction.ty();
    let Some(lanes) = ty.vector_length().filter(|&lanes| lanes <= limits::POINTER_LANES) else {
        return false;
    };
    ty.scalar().pointer_space().is_some()
        && match instruction.opcode() {
            Opcode::Gep | Opcode::Select | Opcode::Phi | Opcode::Freeze => true,
            Opcode::Regroup => (0..lanes).any(|lane| instruction.lane_source(lane).is_some()),
            _ => false,
        }
}

/// The vectors that refused objects flow into, and the instructions that take scalars or
/// conditions from them, in program order.
fn reached(survey: &Survey, hopeless: &Hopeless) -> Vec<Value> {
    let hopeless = hopeless.allocas();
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
    survey.order.instructions.iter().copied().filter(|i| found.contains(i)).collect()
}

/// False, with nothing changed, if a phi also takes a vector of unknown origin, or may stand
/// before a landing pad.
fn rewrite(host: &Host, instructions: &[Value]) -> bool {
    let members: FxHashSet<Value> = instructions.iter().copied().collect();
    let phis = || instructions.iter().copied().filter(|i| i.opcode() == Opcode::Phi);
    let is_known = |source: Value| members.contains(&source) || source.is_constant();
    if !phis().flat_map(Value::operands).all(is_known) || host.function().has_personality() {
        return false;
    }
    host.forget_analyses(Change::Instructions);
    let mut split = Split { builder: Builder::new(host.function()), lanes: FxHashMap::default() };
    let mut graveyard = Graveyard::default();
    for &instruction in instructions {
        graveyard.replace(instruction, split.replacement(instruction));
    }
    for phi in phis() {
        for (source, from) in phi.operands().zip(phi.incoming_blocks()) {
            split.builder.before(from.terminator());
            for (lane, scalar) in (0..).zip(&split.lanes[&phi]) {
                scalar.add_incoming(split.lane(source, lane), from);
            }
        }
    }
    graveyard.bury();
    split.builder.finish().iter().rev().for_each(|built| built.delete_if_dead());
    true
}

struct Split {
    builder: Builder,
    lanes: FxHashMap<Value, Vec<Value>>,
}

impl Split {
    /// A scalar operand stands for all lanes.
    fn lane(&self, value: Value, lane: u32) -> Value {
        match (self.lanes.get(&value), value.ty().vector_length()) {
            (Some(lanes), _) => lanes[lane as usize],
            (None, Some(_)) => self.builder.extract_element(value, self.builder.word(lane.into())),
            (None, None) => value,
        }
    }

    /// A vector is put together again, for any user that needs it whole.
    fn replacement(&mut self, instruction: Value) -> Value {
        let builder = &self.builder;
        builder.before(instruction);
        let Some(count) = instruction.ty().vector_length() else {
            return self.extracted(instruction.operand(0), instruction.operand(1));
        };
        let lanes: Vec<Value> = (0..count).map(|lane| self.scalar(instruction, lane)).collect();
        if instruction.opcode() == Opcode::Phi {
            let mut rest = instruction.block().instructions();
            builder.before(rest.find(|i| i.opcode() != Opcode::Phi).expect("a terminator"));
        }
        let whole = (0..).zip(&lanes).fold(instruction.ty().poison(), |vector, (lane, &scalar)| {
            builder.insert_element(vector, scalar, builder.word(lane))
        });
        self.lanes.insert(instruction, lanes);
        whole
    }

    fn scalar(&self, instruction: Value, lane: u32) -> Value {
        let (builder, ty) = (&self.builder, instruction.ty().scalar());
        let operand = |number: u32| self.lane(instruction.operand(number), lane);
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
            _ => {
                instruction.lane_source(lane).map_or(ty.poison(), |(from, at)| self.lane(from, at))
            }
        }
    }

    /// An index out of range gives poison, for which any lane will do.
    fn extracted(&self, vector: Value, index: Value) -> Value {
        let (builder, lanes) = (&self.builder, &self.lanes[&vector]);
        if let Some(lane) = index.as_unsigned() {
            return lanes[lane as usize % lanes.len()];
        }
        let index = builder.resize(index, 32, false);
        (0..).zip(lanes).fold(lanes[0], |other, (lane, &scalar)| {
            builder.select(
                builder.compare(IntPredicate::EQ, index, builder.word(lane)),
                scalar,
                other,
            )
        })
    }
}
