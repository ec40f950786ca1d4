//! Arithmetic on integers of more than 64 bits, which are rare enough to take a slow path.

use num_bigint::{BigInt, BigUint, Sign};

use super::{Flags, IntOp};
use crate::value::Value;

pub const fn supports(op: IntOp) -> bool {
    use IntOp::*;
    matches!(op, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | Compare(_))
        || matches!(op, UMin | UMax | SMin | SMax | Abs | FunnelLeft | FunnelRight)
        || matches!(op, CountOnes | LeadingZeros | TrailingZeros | SwapBytes | ReverseBits)
}

/// The width of each 64-bit limb of an integer, lowest first.
pub fn limb_widths(width: u32) -> impl Iterator<Item = u32> + Clone {
    (0..width.div_ceil(64)).map(move |limb| (width - 64 * limb).min(64))
}

/// The low `width` bits of a number, in two's complement.
pub fn limbs(number: &BigInt, width: u32) -> Vec<u64> {
    let mut digits = wrap(number, width).to_u64_digits().1;
    digits.resize(width.div_ceil(64) as usize, 0);
    digits
}

pub fn evaluate(op: IntOp, width: u32, flags: Flags, operands: &[Vec<Value>]) -> Vec<Value> {
    use IntOp::*;
    let result_width = if matches!(op, Compare(_)) { 1 } else { width };
    let poison = || limb_widths(result_width).map(|_| Value::POISON).collect();
    if operands.iter().flatten().any(|limb| limb.is_poison()) {
        return poison();
    }
    let at = |pick: fn(Value) -> u64| {
        let operand = |index: usize| operands.get(index).map_or(BigInt::ZERO, |x| join(x, pick));
        on_numbers(op, width, flags, [0, 1, 2].map(operand)).map(|n| limbs(&n, result_width))
    };
    let is_defined = |operand: &Vec<Value>| operand.iter().all(|limb| limb.unknown == 0);
    if operands.iter().all(is_defined) {
        let result = at(|limb| limb.bits);
        return result.map_or_else(poison, |bits| bits.into_iter().map(Value::known).collect());
    }
    let (Some(low), Some(high)) = (at(|limb| limb.bits), at(Value::largest)) else {
        return poison();
    };
    let only_moves_bits = match op {
        Shl | LShr | AShr => is_defined(&operands[1]),
        FunnelLeft | FunnelRight => is_defined(&operands[2]),
        _ => matches!(op, SwapBytes | ReverseBits),
    };
    if only_moves_bits {
        low.iter().zip(high).map(|(&low, high)| Value::partly(low, low ^ high)).collect()
    } else if flags == Flags::NONE {
        limb_widths(result_width).map(Value::undef).collect()
    } else {
        poison()
    }
}

fn join(limbs: &[Value], pick: fn(Value) -> u64) -> BigInt {
    let bytes: Vec<u8> = limbs.iter().flat_map(|&limb| pick(limb).to_le_bytes()).collect();
    BigUint::from_bytes_le(&bytes).into()
}

fn wrap(number: &BigInt, width: u32) -> BigInt {
    number & ((BigInt::from(1) << width) - 1)
}

fn on_numbers(op: IntOp, width: u32, flags: Flags, [a, b, c]: [BigInt; 3]) -> Option<BigInt> {
    use IntOp::*;
    let signed = |n: &BigInt| n - (BigInt::from(n.bit((width - 1).into())) << width);
    let (sa, sb) = (signed(&a), signed(&b));
    let wrapping = |unsigned: BigInt, exact: BigInt| {
        let broken = flags.no_unsigned_wrap && wrap(&unsigned, width) != unsigned
            || flags.no_signed_wrap && signed(&wrap(&exact, width)) != exact;
        (!broken).then_some(unsigned)
    };
    let strictly = |result: BigInt, kept: bool| (kept || !flags.strict).then_some(result);
    let shift = || u32::try_from(&b).ok().filter(|&shift| shift < width);
    let rotation = || u32::try_from(&c % width).ok();
    let reversed = |group: u32| {
        (0..width / group).fold(BigInt::ZERO, |n, i| n << group | wrap(&(&a >> (i * group)), group))
    };
    match op {
        Add => wrapping(&a + &b, &sa + &sb),
        Sub => wrapping(&a - &b, &sa - &sb),
        Mul => wrapping(&a * &b, &sa * &sb),
        UDiv | SDiv | URem | SRem if b == BigInt::ZERO => None,
        UDiv => strictly(&a / &b, &a % &b == BigInt::ZERO),
        SDiv => strictly(&sa / &sb, &sa % &sb == BigInt::ZERO),
        URem => Some(&a % &b),
        SRem => Some(&sa % &sb),
        Shl => wrapping(&a << shift()?, &sa << shift()?),
        LShr => strictly(&a >> shift()?, wrap(&a, shift()?) == BigInt::ZERO),
        AShr => strictly(&sa >> shift()?, wrap(&a, shift()?) == BigInt::ZERO),
        Compare(predicate) => {
            let ordering = if predicate.signed { sa.cmp(&sb) } else { a.cmp(&b) };
            let same_sign = (sa.sign() == Sign::Minus) == (sb.sign() == Sign::Minus);
            strictly(predicate.holds(ordering).into(), same_sign)
        }
        UMin => Some(a.min(b)),
        UMax => Some(a.max(b)),
        SMin => Some(sa.min(sb)),
        SMax => Some(sa.max(sb)),
        Abs => strictly(sa.magnitude().clone().into(), sa.bits() < width.into()),
        FunnelLeft => Some((&a << width | &b) << rotation()? >> width),
        FunnelRight => Some((&a << width | &b) >> rotation()?),
        CountOnes => Some(a.magnitude().count_ones().into()),
        LeadingZeros => strictly((u64::from(width) - a.bits()).into(), a.bits() != 0),
        TrailingZeros => strictly(a.trailing_zeros().unwrap_or(width.into()).into(), a.bits() != 0),
        SwapBytes => Some(reversed(8)),
        ReverseBits => Some(reversed(1)),
        _ => unreachable!("lowering asks `supports` first"),
    }
}
