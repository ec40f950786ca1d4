//! Integer operations on operands with undef bits. A bit of the result is defined only if it is
//! the same for every choice of those bits, and the result is poison if any choice may make it so.

use super::integer::evaluate;
use super::{Flags, IntOp};
use crate::value::{Value, low_bits};

pub fn select([condition, a, b]: [Value; 3]) -> Value {
    match condition.defined() {
        Some(0) => b,
        Some(_) => a,
        None if condition.is_poison() || a.is_poison() || b.is_poison() => Value::POISON,
        None => Value::partly(a.bits, a.unknown | b.unknown | a.bits ^ b.bits),
    }
}

/// No operand is poison.
pub fn integer(op: IntOp, width: u32, flags: Flags, [a, b, c]: [Value; 3]) -> Value {
    use IntOp::*;
    // Each promise is hardest to keep at an extreme, and an ordering is decided there.
    let at_extremes = |flags: Flags| {
        extremes(a, width).into_iter().flat_map(move |x| {
            extremes(b, width).map(|y| evaluate(op, width, flags, [x, y, c.bits]))
        })
    };
    let may_be_poison = match op {
        UDiv | SDiv => flags.strict,
        Shl | LShr | AShr => at_extremes(flags).any(|result| result.is_none()),
        _ => flags != Flags::NONE && at_extremes(flags).any(|result| result.is_none()),
    };
    if may_be_poison {
        return Value::POISON;
    }
    // For operations in which setting an operand's bit never clears a bit of the result.
    let monotonic = || {
        let at = |pick: fn(Value) -> u64| evaluate(op, width, Flags::NONE, [a, b, c].map(pick));
        match (at(|value| value.bits), at(Value::largest)) {
            (Some(low), Some(high)) => Value::partly(low, low ^ high),
            _ => Value::POISON,
        }
    };
    let at_most = |bound: u64| Value::undef(64 - bound.leading_zeros());
    match op {
        And | Or | Trunc(_) | ZExt | SExt(_) | SwapBytes | ReverseBits => monotonic(),
        Shl | LShr | AShr if b.unknown == 0 => monotonic(),
        FunnelLeft | FunnelRight | PermuteBytes | AlignBytes if c.unknown == 0 => monotonic(),
        UBitField | SBitField if b.unknown | c.unknown == 0 => monotonic(),
        UDiv | URem if b.unknown == 0 && b.bits.is_power_of_two() => monotonic(),
        Xor => Value::partly(a.bits ^ b.bits, a.unknown | b.unknown),
        Add => add(a, b).loaded(width),
        Sub => {
            let complement = Value::partly(!b.bits, b.unknown);
            add(add(a, complement), Value::known(1)).loaded(width)
        }
        Mul => multiply(a, b, width).loaded(width),
        Compare(predicate) if predicate.is_equality() => {
            let differ = (a.bits ^ b.bits) & !(a.unknown | b.unknown) != 0;
            if differ { Value::known(predicate.less.into()) } else { Value::undef(1) }
        }
        Compare(_) => {
            let first = evaluate(op, width, Flags::NONE, [a.bits, b.bits, 0]);
            let decided = at_extremes(Flags::NONE).all(|result| result == first);
            if decided { first.into() } else { Value::undef(1) }
        }
        UMulOverflows | SMulOverflows => Value::undef(1),
        UMin => at_most(a.largest().min(b.largest())),
        UDiv | LShr => at_most(a.largest()),
        URem => at_most(b.largest().saturating_sub(1)),
        CountOnes | LeadingZeros | TrailingZeros => at_most(width.into()),
        _ => Value::undef(width),
    }
}

/// The least and the greatest that a value may be, unsigned and signed.
fn extremes(value: Value, width: u32) -> [u64; 4] {
    let open_sign = value.unknown & !low_bits(width - 1);
    [value.bits, value.largest(), value.bits | open_sign, value.largest() & !open_sign]
}

/// A carry is in doubt wherever the least and the greatest sum differ.
fn add(a: Value, b: Value) -> Value {
    let least = a.bits.wrapping_add(b.bits);
    let greatest = a.largest().wrapping_add(b.largest());
    Value::partly(least, least ^ greatest | a.unknown | b.unknown)
}

fn multiply(a: Value, b: Value, width: u32) -> Value {
    (0..width).filter(|bit| b.largest() >> bit & 1 == 1).fold(Value::known(0), |sum, bit| {
        let unknown = if b.unknown >> bit & 1 == 1 { a.largest() } else { a.unknown };
        add(sum, Value::partly(a.bits << bit, unknown << bit))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::Predicate;

    const WIDTH: u32 = 3;

    fn choices(value: Value) -> impl Iterator<Item = u64> + Clone {
        (0..1 << WIDTH).filter(move |bits| bits & !value.unknown == value.bits)
    }

    #[test]
    fn every_choice_of_the_undef_bits_gives_a_result_that_is_allowed_for() {
        use IntOp::*;
        let values: Vec<Value> = (0..64)
            .map(|n| Value { bits: n & 7, unknown: n >> 3 })
            .filter(|value| !value.is_poison())
            .collect();
        let less = |signed| Compare(Predicate { signed, less: true, equal: false, greater: false });
        let unequal = Compare(Predicate::UNEQUAL);
        let ops = [Add, Sub, Mul, Shl, LShr, AShr, And, Or, Xor, UMin, Trunc(2), SExt(5), Abs];
        for op in ops.into_iter().chain([less(true), less(false), unequal, LeadingZeros]) {
            for n in 0..8 {
                let flags = Flags {
                    no_unsigned_wrap: n & 1 != 0,
                    no_signed_wrap: n & 2 != 0,
                    strict: n & 4 != 0,
                };
                let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
                for (a, b) in pairs.filter(|(a, b)| a.unknown | b.unknown != 0) {
                    let claim = integer(op, WIDTH, flags, [a, b, Value::known(0)]);
                    for (x, y) in choices(a).flat_map(|x| choices(b).map(move |y| (x, y))) {
                        let result = evaluate(op, WIDTH, flags, [x, y, 0]);
                        let allowed = claim.is_poison()
                            || result.is_some_and(|bits| bits & !claim.unknown == claim.bits);
                        assert!(allowed, "{op:?} {flags:?} {a:?} {b:?}: {claim:?}, {result:?}");
                    }
                }
            }
        }
    }
}
