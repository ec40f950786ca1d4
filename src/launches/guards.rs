//! The sizes that pass the checks before a launch, as in `assert(width == 64 || width == 128)`.
//!
//! LLVM has rewritten such checks in many ways. So each possible size is tried: it is put in the
//! place of the variable, and the branches that then fold show whether the launch can be reached.

use super::fold::{Derived, Point};
use super::found::{Found, LARGEST_RANGE};
use crate::llvm::{Opcode, Value};
use std::collections::BTreeSet;
use wavelift_model::launches::Shape;

/// With more, the checks only give a range, of which the program may use any part.
const MOST_SIZES: usize = 16;

/// The values that the two arguments of a launch can have, if one variable gives them.
pub fn allowed<'ir>(launch: Value<'ir>, arguments: [Value<'ir>; 2]) -> Option<Found> {
    let variable = source(arguments.into_iter().find(|it| !it.is_constant())?);
    // Any other 64 bits may be two fields of a struct, of which only the first would be tried.
    let is_number = variable.is_instruction()
        && (variable.is_multiplication() || variable.is_signed_division().is_some());
    let widest = if is_number { 64 } else { 32 };
    let bits = variable.ty().integer_bits().filter(|bits| (16..=widest).contains(bits))?;
    let point = Point::at(launch);
    let derived = Derived::from(&[variable], point);
    // A wider number can pass a limit by being negative, and have any size in its low half.
    let high_halves: &[u32] = if bits > 32 { &[0, 1, u32::MAX] } else { &[0] };
    let (mut values, mut is_open_ended) = (BTreeSet::new(), bits > 32);
    // From the top, as most variables have no check, and that then shows at once.
    for size in (1..=Shape::MOST_LANES.0).rev() {
        let numbers = high_halves.iter().map(|&high| u64::from(high) << 32 | u64::from(size));
        let mut all = numbers.map(|number| derived.given([(variable, number)]));
        if let Some(known) = all.find(|known| known.reaches(variable, point)) {
            is_open_ended |= size > LARGEST_RANGE.0;
            values.insert([known.number(arguments[0])?, known.number(arguments[1])?]);
        }
        if is_open_ended && values.len() > MOST_SIZES {
            return None;
        }
    }
    Some(Found { is_range: values.len() > MOST_SIZES, values })
}

/// Looks through the steps that make a `dim3` of a number. None of them turns a number that is no
/// valid size into one that is, unless it has more than 32 bits.
fn source(mut value: Value<'_>) -> Value<'_> {
    loop {
        let mask = || value.operand(1).as_unsigned();
        let keeps_low_half = match value.opcode() {
            Opcode::ZExt => true,
            Opcode::Trunc => value.ty().integer_bits() >= Some(32),
            Opcode::Or => mask().is_some_and(|bits| bits as u32 == 0),
            Opcode::And => mask() == Some(u32::MAX.into()),
            _ => false,
        };
        if !keeps_low_half {
            return value;
        }
        value = value.operand(0);
    }
}
