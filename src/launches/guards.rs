//! The sizes that pass the checks before a launch, as in `assert(width == 64 || width == 128)`.
//!
//! LLVM has rewritten such checks in many ways. So each possible size is tried: it is put in the
//! place of the variable, and the branches that then fold show whether the launch can be reached.

use super::fold::{Derived, Point};
use crate::llvm::{Opcode, Value};
use std::collections::BTreeSet;
use wavelift_model::launches::Shape;

/// With more, the checks only give a range, of which the program may use any part.
const MOST_SIZES: usize = 16;

/// The values that the two arguments of a launch can have, if one variable gives them.
pub fn allowed<'ir>(launch: Value<'ir>, arguments: [Value<'ir>; 2]) -> Option<BTreeSet<[u64; 2]>> {
    let variable = source(arguments.into_iter().find(|it| !it.is_constant())?);
    // Any other 64 bits may be two fields of a struct, of which only the first would be tried.
    let is_number = variable.is_instruction()
        && (variable.is_multiplication() || variable.is_signed_division().is_some());
    let widest = if is_number { 64 } else { 32 };
    variable.ty().integer_bits().filter(|bits| (16..=widest).contains(bits))?;
    let point = Point::at(launch);
    let derived = Derived::from(&[variable], point);
    let mut found = BTreeSet::new();
    for size in 1..=Shape::MOST_LANES.0 {
        let known = derived.given([(variable, size.into())]);
        if known.reaches(variable, point) {
            found.insert([known.number(arguments[0])?, known.number(arguments[1])?]);
        }
        if found.len() > MOST_SIZES {
            return None;
        }
    }
    Some(found).filter(|found| !found.is_empty())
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
