//! The limit of a size that is chosen at run time, as in `min(count, 256)`.
//!
//! The limit holds for the launches that succeed. A negative `int` is far too large as a size, so
//! its launch fails whatever the kernel's bound.

use crate::llvm::{Bounds, ModuleContext, Opcode, Value, backward_slice};
use wavelift_model::launches::Shape;

/// The most that each half of 64 bits can be, if that is known. Only a half of all zeros has 0.
type Halves = [Option<u32>; 2];

/// Multiplies a number into both halves.
const BOTH_HALVES: u64 = (1 << 32) + 1;

pub fn largest(context: &ModuleContext, launch: Value, [xy, z]: [Value; 2]) -> Option<Shape> {
    let bounds = |value| context.bounds(value, launch);
    let [x, y] = match by_bounds(bounds(xy)) {
        [Some(x), Some(y)] if x <= Shape::MOST_LANES.0 => [x, y],
        _ => {
            let is_or = |it: Value| it.is_instruction() && it.opcode() == Opcode::Or;
            let parts = backward_slice([xy], is_or).into_iter().filter(|&it| !is_or(it));
            let [x, y] = parts.map(|part| of_part(part, &bounds)).reduce(joined)?;
            [x?, y?]
        }
    };
    Shape::new([x, y, low_half(z, &bounds)?]).ok()
}

fn by_bounds(Bounds { low, high }: Bounds) -> Halves {
    match low >> 32 == high >> 32 {
        true => [Some(high as u32), Some((high >> 32) as u32)],
        false => [None, None],
    }
}

/// Of an operand of the `or` that puts x and y together.
fn of_part<'ir>(part: Value<'ir>, bounds: &impl Fn(Value<'ir>) -> Bounds) -> Halves {
    match part.is_instruction().then(|| part.constant_factor()).flatten() {
        Some(0x1_0000_0000) => [Some(0), low_half(part.operand(0), bounds)],
        Some(BOTH_HALVES) if widened(part.operand(0)).is_some() => {
            [low_half(part.operand(0), bounds); 2]
        }
        _ if widened(part).is_some() => [low_half(part, bounds), Some(0)],
        _ => by_bounds(bounds(part)),
    }
}

fn joined(first: Halves, second: Halves) -> Halves {
    [0, 1].map(|half| match (first[half], second[half]) {
        (Some(0), other) | (other, Some(0)) => other,
        _ => None,
    })
}

/// The integer whose low 32 bits this has, with zeros above.
fn widened(value: Value<'_>) -> Option<Value<'_>> {
    let is_widened = match value.opcode() {
        _ if !value.is_instruction() => false,
        Opcode::ZExt => value.operand(0).ty().integer_bits() == Some(32),
        Opcode::And => value.operand(1).as_unsigned() == Some(u32::MAX.into()),
        _ => false,
    };
    is_widened.then(|| value.operand(0))
}

fn low_half<'ir>(value: Value<'ir>, bounds: &impl Fn(Value<'ir>) -> Bounds) -> Option<u32> {
    let limit = |it| {
        let Bounds { low, high } = bounds(it);
        // The low half of a number far below zero can be any size.
        u32::try_from(high).ok().filter(|&high| high > 0 && low >= i32::MIN.into())
    };
    [Some(value), widened(value)].into_iter().flatten().filter_map(limit).min()
}
