//! Takes apart the vectors and structs that hold addresses, since the model has one offset for each
//! value.

use crate::llvm::{
    Builder, DeadInstructions, IntPredicate, Module, Opcode, PassContext, Shape, Type, Value, Weak,
};
use crate::promote::analysis::Order;
use crate::promote::object::limits;
use rustc_hash::{FxHashMap, FxHashSet};

/// The type and the offset of each element or field. `None` if there are too many, or bits.
fn parts(module: Module, ty: Type) -> Option<Vec<(Type, u32)>> {
    let most = u64::from(limits::POINTER_ELEMENTS);
    if !ty.has_fixed_size() || module.store_size(ty) > limits::VALUE_BYTES.into() {
        return None;
    }
    let repeated = |element: Type, length: u64, stride: u64| {
        (length <= most).then(|| (0..length).map(|n| (element, (n * stride) as u32)).collect())
    };
    match ty.shape() {
        Shape::Vector { element, length } => {
            repeated(element, length.into(), module.store_size(element))
        }
        Shape::Array { element, length } => repeated(element, length, module.alloc_size(element)),
        Shape::Struct { fields } if fields.len() as u64 <= most => {
            Some((0..).zip(fields).map(|(n, f)| (f, module.field_offset(ty, n) as u32)).collect())
        }
        _ => None,
    }
}

/// Whether each part of the result follows from parts of the operands.
fn is_partwise(module: Module, instruction: Value) -> bool {
    use Opcode::*;
    parts(module, instruction.ty()).is_some()
        && match instruction.opcode() {
            Gep | Select | Phi | Freeze | ICmp | AddrSpaceCast | PtrToInt | IntToPtr => true,
            Trunc | ZExt | SExt | Add | Sub | And | Or | Xor => true,
            Regroup => !takes_a_part(instruction),
            _ => false,
        }
}

fn takes_a_part(instruction: Value) -> bool {
    instruction.is_extract_element()
        || instruction.operand_count() == 1 && !instruction.field_path().is_empty()
}

/// Whether a load or a store may become one for each part.
fn is_separable(module: Module, access: Value, ty: Type) -> bool {
    let is_bytes = ty.is_aggregate() || module.bit_size(ty.scalar()).is_multiple_of(8);
    access.is_simple_access() && parts(module, ty).is_some() && is_bytes
}

/// Those of `seeds` that make a compound, all that it flows into, and the instructions that take
/// its parts or store it. In program order.
fn reached<'ir>(module: Module, order: &Order<'ir>, mut seeds: Vec<Value<'ir>>) -> Vec<Value<'ir>> {
    let is_loaded = |i: Value| i.opcode() == Opcode::Load && is_separable(module, i, i.ty());
    seeds.retain(|&seed| is_partwise(module, seed) || is_loaded(seed));
    let mut found = FxHashSet::default();
    while let Some(instruction) = seeds.pop() {
        // What comes of a comparison or a difference is most likely a plain number.
        let is_end = matches!(instruction.opcode(), Opcode::ICmp | Opcode::Sub);
        if found.insert(instruction) && !is_end {
            for user in instruction.users() {
                let is_stored = user.opcode() == Opcode::Store
                    && is_separable(module, user, user.operand(0).ty());
                if is_partwise(module, user) {
                    seeds.push(user);
                } else if is_stored || takes_a_part(user) {
                    found.insert(user);
                }
            }
        }
    }
    order.instructions.iter().copied().filter(|i| found.contains(i)).collect()
}

/// The old instructions and the new. `None`, with nothing changed, if there are none, or if a phi
/// also takes a compound of unknown origin, or may stand before a landing pad.
pub fn take_apart<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    seeds: Vec<Value<'ir>>,
) -> Option<(DeadInstructions, Vec<Weak>)> {
    let instructions = reached(context.module(), order, seeds);
    let members: FxHashSet<Value> = instructions.iter().copied().collect();
    let phis = || instructions.iter().copied().filter(|i| i.opcode() == Opcode::Phi);
    let is_known =
        |source: Value| members.contains(&source) && !takes_a_part(source) || source.is_constant();
    if members.is_empty()
        || !phis().flat_map(Value::operands).all(is_known)
        || context.function().has_personality()
    {
        return None;
    }
    let mut split =
        Split { builder: Builder::new(context.function()), parts: FxHashMap::default() };
    let mut dead = DeadInstructions::default();
    for &instruction in &instructions {
        split.builder.before(instruction);
        if instruction.opcode() == Opcode::Store {
            split.store(instruction);
            dead.erase(instruction);
        } else if takes_a_part(instruction) {
            dead.replace(instruction, split.taken(instruction));
        } else {
            dead.replace(instruction, split.replacement(instruction));
        }
    }
    for phi in phis() {
        // Several edges from one block must bring the same value.
        let mut values: FxHashMap<_, Vec<Value>> = FxHashMap::default();
        let scalars = &split.parts[&phi];
        for (source, from) in phi.operands().zip(phi.incoming_blocks()) {
            split.builder.before(from.terminator());
            let parts = || (0..scalars.len() as u32).map(|n| split.part(source, n)).collect();
            for (scalar, &part) in scalars.iter().zip(&*values.entry(from).or_insert_with(parts)) {
                scalar.add_incoming(part, from);
            }
        }
    }
    Some((dead, split.builder.finish()))
}

struct Split<'ir> {
    builder: Builder<'ir>,
    parts: FxHashMap<Value<'ir>, Vec<Value<'ir>>>,
}

impl<'ir> Split<'ir> {
    /// A scalar operand stands for all parts.
    fn part(&self, value: Value<'ir>, number: u32) -> Value<'ir> {
        let builder = &self.builder;
        match (self.parts.get(&value), value.ty().vector_length()) {
            (Some(parts), _) => parts[number as usize],
            (None, Some(_)) => builder.extract_element(value, builder.word(number.into())),
            (None, None) if value.ty().is_aggregate() => builder.extract_field(value, number),
            (None, None) => value,
        }
    }

    fn layout(&self, ty: Type) -> Vec<(Type, u32)> {
        parts(self.builder.module, ty).expect("a compound")
    }

    /// The compound is put together again, for any user that needs it whole.
    fn replacement(&mut self, instruction: Value<'ir>) -> Value<'ir> {
        let (builder, ty) = (&self.builder, instruction.ty());
        let layout = (0..).zip(self.layout(ty));
        let parts: Vec<Value> =
            layout.map(|(n, part)| self.compute(instruction, n, part)).collect();
        if instruction.opcode() == Opcode::Phi {
            let mut rest = instruction.block().instructions();
            builder.before(rest.find(|i| i.opcode() != Opcode::Phi).expect("a terminator"));
        }
        let whole =
            (0..).zip(&parts).fold(ty.poison(), |whole, (n, &part)| match ty.is_aggregate() {
                true => builder.insert_field(whole, part, n),
                false => builder.insert_element(whole, part, builder.word(n.into())),
            });
        self.parts.insert(instruction, parts);
        whole
    }

    fn compute(&self, instruction: Value<'ir>, number: u32, (ty, at): (Type, u32)) -> Value<'ir> {
        let builder = &self.builder;
        let operand = |operand: u32| self.part(instruction.operand(operand), number);
        match instruction.opcode() {
            Opcode::Phi => builder.phi(ty),
            Opcode::Select => builder.select(operand(0), operand(1), operand(2)),
            Opcode::Freeze => builder.freeze(operand(0)),
            Opcode::ICmp if operand(0).ty().pointer_space().is_some() => {
                builder.compare_pointers(instruction.predicate(), operand(0), operand(1))
            }
            Opcode::ICmp => builder.compare(instruction.predicate(), operand(0), operand(1)),
            Opcode::Gep => {
                let operands: Vec<Value> = (0..instruction.operand_count()).map(operand).collect();
                builder.gep_like(instruction, &operands)
            }
            Opcode::Load => {
                let (address, alignment) = builder.address_within(instruction, at);
                builder.load(ty, address, alignment, false)
            }
            Opcode::Regroup => self.regrouped(instruction, number, ty),
            _ if instruction.is_cast() => builder.cast_like(instruction, operand(0)),
            _ => builder.binary_like(instruction, operand(0), operand(1)),
        }
    }

    fn regrouped(&self, instruction: Value<'ir>, number: u32, ty: Type) -> Value<'ir> {
        let (builder, new) = (&self.builder, instruction.operand(1));
        let old = || self.part(instruction.operand(0), number);
        let index = instruction.element_index().map(|operand| instruction.operand(operand));
        match (&instruction.field_path()[..], index) {
            ([field, ..], _) if *field != number => old(),
            ([_, inner @ ..], _) => {
                let mut outer = Vec::new();
                for depth in 0..inner.len() {
                    let above =
                        outer.last().map(|&above| builder.extract_field(above, inner[depth - 1]));
                    outer.push(above.unwrap_or_else(old));
                }
                let levels = outer.into_iter().zip(inner).rev();
                levels.fold(new, |value, (into, &field)| builder.insert_field(into, value, field))
            }
            ([], Some(index))
                if !index.is_constant() || instruction.element_source(0).is_none() =>
            {
                builder.select(self.is_element(index, number), new, old())
            }
            ([], _) => (instruction.element_source(number))
                .map_or(ty.poison(), |(from, at)| self.part(from, at)),
        }
    }

    /// An index out of range gives poison, for which any answer will do.
    fn is_element(&self, index: Value<'ir>, number: u32) -> Value<'ir> {
        let index = self.builder.resize(index, 32, false);
        self.builder.compare(IntPredicate::EQ, index, self.builder.word(number.into()))
    }

    fn taken(&self, instruction: Value<'ir>) -> Value<'ir> {
        let (builder, parts) = (&self.builder, &self.parts[&instruction.operand(0)]);
        if let [field, inner @ ..] = &instruction.field_path()[..] {
            let outer = parts[*field as usize];
            return inner.iter().fold(outer, |value, &field| builder.extract_field(value, field));
        }
        let index = instruction.operand(1);
        if let Some(element) = index.as_unsigned() {
            return parts[element as usize % parts.len()];
        }
        let choose = |other, (n, &part)| builder.select(self.is_element(index, n), part, other);
        (0..).zip(parts).fold(parts[0], choose)
    }

    fn store(&self, store: Value<'ir>) {
        for (number, (_, at)) in (0..).zip(self.layout(store.operand(0).ty())) {
            let (address, alignment) = self.builder.address_within(store, at);
            self.builder.store(self.part(store.operand(0), number), address, alignment, false);
        }
    }
}
