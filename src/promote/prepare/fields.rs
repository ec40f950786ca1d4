//! Splits an access to one of two fields, as in `*(left ? &nodes[i].a : &nodes[i].b)`, into a branch.
//!
//! The analysis knows its offsets by one stride, which divides both the record's size and the fields'
//! distance. So that one access would tie many more fields into one long partition.

use crate::llvm::{Builder, DeadInstructions, Opcode, PassContext, Value, Weak};
use crate::promote::object::{Access, Extent, Object, Origin, limits};

/// An address that depends on a condition.
struct Choice<'ir> {
    access: Value<'ir>,
    condition: Value<'ir>,
    /// The value that the condition decides, and what it is if that holds, and if not.
    chosen: Value<'ir>,
    arms: [Value<'ir>; 2],
    /// The GEPs and casts that lead from it to the access, last first.
    path: Vec<Value<'ir>>,
}

/// A cheap test of a private address.
pub fn may_choose(address: Value) -> bool {
    match address.opcode() {
        Opcode::Select => true,
        Opcode::Gep => address.operands().skip(1).any(|index| two_numbers(index).is_some()),
        _ => false,
    }
}

pub fn applies_to(object: &Object) -> bool {
    !choices(object).is_empty()
}

/// The old instructions and the new, if there is any such access.
pub fn split<'a, 'ir: 'a>(
    context: &'ir PassContext,
    objects: impl Iterator<Item = &'a Object<'ir>>,
) -> Option<(DeadInstructions, Vec<Weak>)> {
    let choices: Vec<Choice> = objects.flat_map(choices).collect();
    choices.first()?;
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    for choice in &choices {
        builder.before(choice.access);
        let [first, second] = choice.arms.map(|arm| {
            let builder = &builder;
            move || choice.access_by(builder, arm)
        });
        match builder.either(choice.condition, [("field", &first), ("field", &second)]) {
            Some(loaded) => dead.replace(choice.access, loaded),
            None => dead.erase(choice.access),
        }
    }
    Some((dead, builder.finish()))
}

fn choices<'ir>(object: &Object<'ir>) -> Vec<Choice<'ir>> {
    let scales = object.nodes.iter().flat_map(|node| match &node.origin {
        Origin::Step(step) => &step.terms[..],
        _ => &[],
    });
    let Some(record) = scales.map(|term| term.scale).max() else { return Vec::new() };
    let choice = |access: &Access<'ir>| choice_of(object, access, record);
    let is_plain = |access: &&Access| {
        matches!(access.extent, Extent::Typed(_)) && access.instruction.is_simple_access()
    };
    let choices: Vec<Choice> = object.accesses.iter().filter(is_plain).filter_map(choice).collect();
    if choices.len() <= limits::SPLIT_CHOICES { choices } else { Vec::new() }
}

/// Walks up from an access for as long as its pointer may lie in several fields of a `record`.
fn choice_of<'ir>(object: &Object<'ir>, access: &Access<'ir>, record: i64) -> Option<Choice<'ir>> {
    let (access, mut node, mut path) = (access.instruction, &object.nodes[access.node], Vec::new());
    while node.facts.offsets.stride % record != 0 && path.len() < limits::STEPS_FROM_A_CHOICE {
        let pointer = node.pointer;
        match pointer.opcode() {
            Opcode::Select => {
                let (condition, arms) = (pointer.operand(0), [1, 2].map(|n| pointer.operand(n)));
                return Some(Choice { access, condition, chosen: pointer, arms, path });
            }
            Opcode::Gep | Opcode::AddrSpaceCast => path.push(pointer),
            _ => return None,
        }
        if let Some((chosen, condition, arms)) = pointer.operands().skip(1).find_map(two_numbers) {
            return Some(Choice { access, condition, chosen, arms, path });
        }
        node = &object.nodes[node.origin.sources()[0]];
    }
    None
}

/// The index, its condition, and its two values.
fn two_numbers(index: Value) -> Option<(Value, Value, [Value; 2])> {
    index.ty().integer_bits()?;
    let arms = match index.opcode() {
        Opcode::Select => [1, 2].map(|arm| index.operand(arm)),
        Opcode::ZExt => [1, 0].map(|number| index.ty().constant(number)),
        Opcode::SExt => [-1, 0].map(|number| index.ty().constant(number)),
        _ => return None,
    };
    let condition = index.operand(0);
    (condition.ty().integer_bits() == Some(1) && arms.iter().all(|arm| arm.is_constant()))
        .then_some((index, condition, arms))
}

impl<'ir> Choice<'ir> {
    /// Repeats the access with one arm in the place of the chosen value.
    fn access_by(&self, builder: &Builder<'ir>, arm: Value<'ir>) -> Option<Value<'ir>> {
        let (mut old, mut new) = (self.chosen, arm);
        for &step in self.path.iter().rev() {
            let operands: Vec<Value> =
                step.operands().map(|operand| if operand == old { new } else { operand }).collect();
            new = match step.opcode() {
                Opcode::Gep => builder.gep_like(step, &operands),
                _ => builder.cast_pointer(new, step.ty()),
            };
            old = step;
        }
        let loaded = builder.access_like(self.access, new)?;
        // Or else the clean-up after inlining would merge the two loads again.
        Some(builder.freeze(loaded))
    }
}
