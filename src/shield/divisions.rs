//! The back end divides numbers of up to 24 bits as floats, and corrects only a quotient that is too
//! small. With a dividend above 2^22, rounding can make it too large.
//!
//! Mixed with a hidden 0, the dividend has 32 bits, and gets the exact expansion.

use super::dwords;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Value};

const FLOAT_BITS: u32 = 24;
/// Without the sign.
const SAFE_BITS: u32 = 22;

pub fn widen_dividends(context: &mut PassContext) -> Change {
    let function = context.function();
    let divisions: Vec<(Value, bool)> = (function.instructions())
        .filter_map(|i| Some((i, i.is_signed_division()?)))
        .filter(|&(division, is_signed)| is_at_risk(context, division, is_signed))
        .collect();
    if divisions.is_empty() {
        return Change::None;
    }
    let (builder, mut dead) = (Builder::new(function), DeadInstructions::default());
    for (division, is_signed) in divisions {
        builder.before(division);
        let zero = builder.opaque(builder.word(0), 's');
        let (divisors, mut elements) = (division.operand(1), 0..);
        let bits = builder.module.bit_size(division.ty().scalar()) as u32;
        let widen = |value| builder.resize(value, 32, is_signed);
        let exact = dwords::map_elements(&builder, division.operand(0), |dividend| {
            let divisor = match divisors.ty().vector_length().and(elements.next()) {
                Some(n) => builder.extract_element(divisors, builder.word(n)),
                None => divisors,
            };
            let hidden = builder.xor(widen(dividend), zero);
            builder.resize(builder.binary_like(division, hidden, widen(divisor)), bits, is_signed)
        });
        dead.replace(division, exact);
    }
    drop(builder);
    context.erase(dead);
    Change::Instructions
}

fn is_at_risk(context: &PassContext, division: Value, is_signed: bool) -> bool {
    let fits = |value: Value, bits: u32| {
        let bounds = context.bounds(value, division);
        let is_bounded = bounds.high < 1 << bits && bounds.low >= -(i64::from(is_signed) << bits);
        match is_signed {
            true => is_bounded || context.signed_width(value) <= bits + 1,
            false => is_bounded || context.is_below_power_of_two(value, bits),
        }
    };
    let (dividend, divisor) = (division.operand(0), division.operand(1));
    // A constant divisor of a dword becomes a multiplication.
    let is_multiplied = divisor.is_constant() && divisor.ty().scalar().integer_bits() <= Some(32);
    let most = FLOAT_BITS - u32::from(is_signed);
    division.ty().has_fixed_size()
        && !is_multiplied
        && fits(divisor, most)
        && fits(dividend, most)
        && !fits(dividend, SAFE_BITS)
}
