//! Finds the position up to which each value needs its register.
//!
//! The back end takes short vectors apart, so each of their elements is followed by itself: one that
//! nothing reads needs no register, and one that is only copied shares its source's.

use crate::llvm::{Module, Opcode, Type, Value};
use crate::promote::analysis::Order;
use rustc_hash::FxHashMap;

/// A longer vector stays in one run of registers.
const MOST_ELEMENTS: u32 = 8;

/// A value, and which of its elements. A value that is not taken apart has element 0 only.
pub type Element<'ir> = (Value<'ir>, u32);

pub fn element_count(module: Module, ty: Type) -> u32 {
    let is_split =
        |&elements: &u32| elements <= MOST_ELEMENTS && module.bit_size(ty.scalar()) >= 32;
    ty.vector_length().filter(is_split).unwrap_or(1)
}

/// For each element with a register of its own. `held_until` maps the positions of a definition and
/// a use to the end of the range that they need.
pub fn last_uses<'ir>(
    module: Module<'ir>,
    order: &Order<'ir>,
    held_until: impl Fn(u32, u32) -> u32,
) -> FxHashMap<Element<'ir>, u32> {
    let mut walk = Walk { module, order, held_until, ends: FxHashMap::default() };
    // What a back edge carries is known only once its phi has been passed.
    for _ in 0..if order.cycles().is_empty() { 1 } else { 2 } {
        for (position, &user) in order.instructions.iter().enumerate().rev() {
            walk.visit(user, position as u32);
        }
    }
    walk.ends.retain(|&element, _| shared_with(module, element).is_none());
    walk.ends
}

struct Walk<'a, 'ir, F> {
    module: Module<'ir>,
    order: &'a Order<'ir>,
    held_until: F,
    ends: FxHashMap<Element<'ir>, u32>,
}

impl<'ir, F: Fn(u32, u32) -> u32> Walk<'_, 'ir, F> {
    fn visit(&mut self, user: Value<'ir>, position: u32) {
        let elements = element_count(self.module, user.ty());
        for element in 0..elements {
            let end = self.ends.get(&(user, element)).copied();
            if elements > 1 && end.is_none() {
                continue;
            }
            if let Some(source) = shared_with(self.module, (user, element)) {
                self.note(source, end.unwrap_or(position));
            } else if user.opcode() == Opcode::Phi {
                for (value, from) in user.operands().zip(user.incoming_blocks()) {
                    self.order
                        .span(from)
                        .into_iter()
                        .for_each(|s| self.note((value, element), s.last));
                }
            } else {
                for operand in user.operands() {
                    let own = element_count(self.module, operand.ty());
                    let is_elementwise = own == elements && user.opcode() != Opcode::Regroup;
                    let read = if is_elementwise { element..element + 1 } else { 0..own };
                    read.for_each(|element| self.note((operand, element), position));
                }
            }
        }
    }

    fn note(&mut self, element @ (value, _): Element<'ir>, used: u32) {
        if !value.is_constant() {
            let end = (self.held_until)(self.order.position(value).unwrap_or(0), used);
            self.ends.entry(element).and_modify(|known| *known = end.max(*known)).or_insert(end);
        }
    }
}

/// The element of an operand whose register serves for this one too.
fn shared_with<'ir>(module: Module<'ir>, (value, element): Element<'ir>) -> Option<Element<'ir>> {
    let is_split = |ty: Type| element_count(module, ty) == ty.vector_length().unwrap_or(1);
    let keeps_elements =
        || element_count(module, value.ty()) == element_count(module, value.operand(0).ty());
    match value.opcode() {
        Opcode::BitCast | Opcode::Freeze if keeps_elements() => Some((value.operand(0), element)),
        Opcode::Gep if value.operands().skip(1).all(Value::is_constant) && keeps_elements() => {
            Some((value.operand(0), element))
        }
        Opcode::Regroup if is_split(value.ty()) => {
            value.element_source(element).filter(|(source, _)| is_split(source.ty()))
        }
        _ => None,
    }
}
