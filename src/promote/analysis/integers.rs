//! Checks that no address outlives the arithmetic on it.
//!
//! A promoted object gets a made-up address. That is as good as any other that the allocator might
//! have chosen, provided that it never meets a real address. So the base address must cancel out,
//! as in `p - q`, or become a pointer of the same web again, before the integer goes anywhere else.

use super::groups::Groups;
use super::order::Order;
use crate::llvm::{Opcode, PassContext, Value, space};
use crate::promote::object::offsets::APERTURE_SHIFT;
use crate::promote::object::{Reason, Refusal};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Masks below this test or set an alignment.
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

/// Where addresses go as integers. Each entry starts with a pointer of its object.
#[derive(Default)]
pub struct Flow<'ir> {
    /// The uses through which an address gets away.
    pub leaks: Vec<(Value<'ir>, Refusal<'ir>)>,
    /// The `inttoptr`s that give a pointer into the object.
    pub returns: Vec<(Value<'ir>, Value<'ir>)>,
    /// The instructions that look at the low bits of an address.
    pub masks: Vec<(Value<'ir>, Value<'ir>)>,
}

pub fn follow<'ir>(
    context: &'ir PassContext,
    order: &Order<'ir>,
    conversions: impl IntoIterator<Item = Value<'ir>>,
    groups: &mut Groups<'ir>,
) -> Flow<'ir> {
    let mut addresses: FxHashMap<Value, (Value, Multiples)> = FxHashMap::default();
    let mut pending: BTreeSet<u32> = BTreeSet::new();
    let (mut flow, mut phis) = (Flow::default(), Vec::new());
    for conversion in conversions {
        let pointer = conversion.operand(0);
        let is_wide_flat = pointer.ty().pointer_space() == Some(space::FLAT)
            && conversion.ty().integer_bits() > Some(32);
        addresses
            .insert(conversion, (pointer, Multiples { base: 1, aperture: is_wide_flat.into() }));
        pending.extend(conversion.users().filter_map(|user| order.position(user)));
    }
    // In program order, so that the operands of all but a phi are known.
    while let Some(position) = pending.pop_first() {
        let user = order.instructions[position as usize];
        if addresses.contains_key(&user) {
            continue;
        }
        let known: Vec<(Value, Multiples)> =
            user.operands().filter_map(|operand| addresses.get(&operand).copied()).collect();
        let (pointer, first) = known[0];
        let multiples_in = |operand: u32| {
            addresses.get(&user.operand(operand)).map_or_else(Multiples::default, |found| found.1)
        };
        let multiples = match user.opcode() {
            Opcode::IntToPtr if is_pointer_again(context, user, first) => {
                flow.returns.push((pointer, user));
                continue;
            }
            // Assumed for now. One that an address reaches only from behind has been seen as a number.
            Opcode::Phi
                if user.operands().any(|from| is_earlier(&addresses, order, from, user)) =>
            {
                phis.push(user);
                Some(first)
            }
            _ => combine(context, user, multiples_in),
        };
        let Some(multiples) = multiples else {
            flow.leaks.extend(known.iter().map(|&(p, _)| (p, Reason::AddressAsInteger.at(user))));
            continue;
        };
        groups.join(pointer, known[known.len() - 1].0);
        if matches!(user.opcode(), Opcode::And | Opcode::Or | Opcode::Xor) {
            flow.masks.push((pointer, user));
        }
        // clang subtracts a private address from a flat one, and then drops the aperture's bits.
        let has_cancelled = multiples.base == 0
            && (multiples.aperture == 0 || context.demanded_width(user) <= APERTURE_SHIFT);
        if !has_cancelled || user.opcode() == Opcode::Phi {
            addresses.insert(user, (pointer, multiples));
            pending.extend(user.users().filter_map(|user| order.position(user)));
        }
    }
    for phi in phis {
        let (pointer, assumed) = addresses[&phi];
        for source in phi.operands().filter(|source| !source.is_undef()) {
            let found = addresses.get(&source);
            found.inspect(|&&(other, _)| groups.join(pointer, other));
            if found.is_none_or(|&(_, multiples)| multiples != assumed) {
                flow.leaks.push((pointer, Reason::AddressAsInteger.at(phi)));
            }
        }
    }
    flow
}

fn is_earlier<T>(among: &FxHashMap<Value, T>, order: &Order, value: Value, than: Value) -> bool {
    among.contains_key(&value) && order.position(value) < order.position(than)
}

/// Whether an `inttoptr` is given one whole address of its kind.
fn is_pointer_again(context: &PassContext, cast: Value, multiples: Multiples) -> bool {
    multiples.base == 1
        && match (cast.ty().pointer_space(), cast.operand(0).ty().integer_bits()) {
            (Some(space::PRIVATE), Some(32 | 64)) => true,
            (Some(space::FLAT), Some(64)) if multiples.aperture == 1 => true,
            // A private address without its aperture. A larger number may have a global one in it.
            (Some(space::FLAT), Some(64)) => {
                multiples.aperture == 0 && context.is_below_power_of_two(cast.operand(0), 33)
            }
            _ => false,
        }
}

/// What `user` computes from its operands, or `None` if that is not linear in the address.
fn combine(
    context: &PassContext,
    user: Value,
    operand: impl Fn(u32) -> Multiples,
) -> Option<Multiples> {
    let none = Multiples::default();
    let bits = user.ty().integer_bits()?;
    let constant = || user.operand(1).as_signed();
    let is_small = |number: u32| {
        let bounds = context.bounds(user.operand(number), user);
        operand(number) == none && bounds.low >= 0 && bounds.high < ALIGNMENT_MASKS
    };
    match user.opcode() {
        Opcode::Add => operand(0).plus(1, operand(1)),
        Opcode::Sub => operand(0).plus(-1, operand(1)),
        Opcode::Xor if constant() == Some(-1) => none.plus(-1, operand(0)),
        // A change of the low bits alone adds an offset.
        Opcode::Or | Opcode::Xor if is_small(1) => Some(operand(0)),
        Opcode::Or | Opcode::Xor if is_small(0) => Some(operand(1)),
        Opcode::Trunc if bits <= 32 => Some(Multiples { aperture: 0, ..operand(0) }),
        Opcode::Trunc => Some(operand(0)),
        // Some bits of an address, once extended, would no longer cancel against all of it.
        Opcode::ZExt | Opcode::SExt => Some(operand(0))
            .filter(|_| matches!(user.operand(0).ty().integer_bits(), Some(32 | 64))),
        Opcode::And => match constant()? {
            0..ALIGNMENT_MASKS => Some(none),
            mask if (-ALIGNMENT_MASKS..0).contains(&mask) => Some(operand(0)),
            mask if ((1 << 32) - ALIGNMENT_MASKS..1 << 32).contains(&mask) => {
                Some(Multiples { aperture: 0, ..operand(0) })
            }
            _ => None,
        },
        Opcode::Select if operand(0) == none && operand(1) == operand(2) => Some(operand(1)),
        Opcode::Freeze => Some(operand(0)),
        Opcode::ICmp if operand(0) == operand(1) || constant() == Some(0) => Some(none),
        _ => None,
    }
}
