//! Checks that no address outlives the arithmetic on it.
//!
//! A promoted object gets a made-up address. That is as good as any other that the allocator might
//! have chosen, provided that nothing can turn it back into a pointer or meet a real address. So
//! the base address must cancel out, as in `p - q`, before the integer goes anywhere else.

use super::groups::Groups;
use super::order::Order;
use crate::llvm::{Opcode, PassContext, Value, space};
use crate::promote::object::offsets::APERTURE_SHIFT;
use crate::promote::object::{Reason, Refusal};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Masks below this test an alignment.
const ALIGNMENT_MASKS: i64 = 4096;

/// An integer that is some offset plus multiples of the base address and of the aperture.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Multiples {
    base: i8,
    aperture: i8,
}

impl Multiples {
    fn plus(self, sign: i8, other: Multiples) -> Option<Multiples> {
        Some(Multiples {
            base: self.base.checked_add(other.base.checked_mul(sign)?)?,
            aperture: self.aperture.checked_add(other.aperture.checked_mul(sign)?)?,
        })
    }
}

/// The uses through which an address gets away, each with a pointer of its object.
pub fn leaks<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    conversions: Vec<Value<'ir>>,
    groups: &mut Groups<'ir>,
) -> Vec<(Value<'ir>, Refusal<'ir>)> {
    let mut addresses: FxHashMap<Value, (Value, Multiples)> = FxHashMap::default();
    let mut pending: BTreeSet<u32> = BTreeSet::new();
    let mut leaks = Vec::new();
    for conversion in conversions {
        let pointer = conversion.operand(0);
        let is_wide_flat = pointer.ty().pointer_space() == Some(space::FLAT)
            && conversion.ty().integer_bits() > Some(32);
        addresses
            .insert(conversion, (pointer, Multiples { base: 1, aperture: is_wide_flat.into() }));
        pending.extend(conversion.users().filter_map(|user| order.position(user)));
    }
    // In program order, so that the operands of all but a phi are known. A phi is a leak.
    while let Some(position) = pending.pop_first() {
        let user = order.instructions[position as usize];
        let pointers: Vec<Value> =
            user.operands().filter_map(|operand| Some(addresses.get(&operand)?.0)).collect();
        let multiples_in =
            |operand: u32| addresses.get(&user.operand(operand)).map(|found| found.1);
        let Some(multiples) = combine(user, |operand| multiples_in(operand).unwrap_or_default())
        else {
            leaks.extend(pointers.iter().map(|&p| (p, Reason::AddressAsInteger.at(user))));
            continue;
        };
        groups.join(pointers[0], pointers[pointers.len() - 1]);
        // clang subtracts a private address from a flat one, and then drops the aperture's bits.
        let has_cancelled = multiples.base == 0
            && (multiples.aperture == 0 || context.demanded_width(user) <= APERTURE_SHIFT);
        if !has_cancelled {
            addresses.insert(user, (pointers[0], multiples));
            pending.extend(user.users().filter_map(|user| order.position(user)));
        }
    }
    leaks
}

/// What `user` computes from its operands, or `None` if that is not linear in the address.
fn combine(user: Value, operand: impl Fn(u32) -> Multiples) -> Option<Multiples> {
    let none = Multiples::default();
    let bits = user.ty().integer_bits()?;
    let constant = || user.operand(1).as_signed();
    match user.opcode() {
        Opcode::Add => operand(0).plus(1, operand(1)),
        Opcode::Sub => operand(0).plus(-1, operand(1)),
        Opcode::Xor if constant() == Some(-1) => none.plus(-1, operand(0)),
        Opcode::Trunc if bits <= 32 => Some(Multiples { aperture: 0, ..operand(0) }),
        Opcode::Trunc => Some(operand(0)),
        // Some bits of an address, once extended, would no longer cancel against all of it.
        Opcode::ZExt | Opcode::SExt => Some(operand(0))
            .filter(|_| matches!(user.operand(0).ty().integer_bits(), Some(32 | 64))),
        Opcode::And if (0..ALIGNMENT_MASKS).contains(&constant()?) => Some(none),
        Opcode::ICmp if operand(0) == operand(1) || constant() == Some(0) => Some(none),
        _ => None,
    }
}
