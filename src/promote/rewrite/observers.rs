//! Answers comparisons of pointers, and their conversions to integers, from offsets.

use super::linear::Linear;
use super::pointers::{Pointers, Purpose};
use crate::llvm::{Builder, IntPredicate, Value, space};
use crate::promote::object::offsets::{APERTURE_SHIFT, BASE_ADDRESS};
use crate::promote::object::{Object, Observer, Source};
use num_integer::gcd;

/// The instruction, and the value that takes its place.
pub fn answer<'ir>(
    builder: &Builder<'ir>,
    object: &Object<'ir>,
    pointers: &Pointers<'ir>,
    observer: Observer<'ir>,
) -> (Value<'ir>, Value<'ir>) {
    let offset = |source: Source| pointers.offset_of(source, Purpose::Observation);
    let address = |source: Source| match offset(source) {
        Some(offset) => offset.shifted(BASE_ADDRESS).value(builder),
        None => builder.module.int(32).undef(),
    };
    let exact = |source: Source| {
        let facts = object.nodes[source.node()?].facts;
        offset(source).filter(|_| !facts.may_be_null && facts.offsets.stays_near())
    };
    match observer {
        Observer::Integer { instruction, node } => {
            builder.before(instruction);
            let is_flat = instruction.operand(0).ty().pointer_space() == Some(space::FLAT);
            let bits = instruction.ty().integer_bits().expect("an integer");
            let low_half = builder.resize(address(Source::Node(node)), bits, false);
            // With some aperture, or it would equal the private address.
            let aperture = if is_flat && bits > APERTURE_SHIFT { 1 << APERTURE_SHIFT } else { 0 };
            (instruction, builder.offset(low_half, aperture))
        }
        Observer::Compare { instruction, sides: [left, right] } => {
            builder.before(instruction);
            let predicate = instruction.predicate();
            let result = match exact(left).zip(exact(right)) {
                Some((left, right)) => compare_offsets(builder, predicate, left, right),
                None => builder.compare(predicate, address(left), address(right)),
            };
            (instruction, result)
        }
    }
}

/// Compares in the largest unit that both offsets share, which is often their index.
fn compare_offsets<'ir>(
    builder: &Builder<'ir>,
    predicate: IntPredicate,
    left: Linear<'ir>,
    right: Linear<'ir>,
) -> Value<'ir> {
    use IntPredicate::*;
    let unit = gcd(gcd(left.stride, right.stride), left.constant - right.constant).max(1);
    let remainder = left.constant.rem_euclid(unit);
    let [left, right] =
        [left, right].map(|side| side.shifted(-remainder).over(unit).value(builder));
    // A pointer may lie before its object.
    let signed = match predicate {
        ULT => SLT,
        ULE => SLE,
        UGT => SGT,
        UGE => SGE,
        other => other,
    };
    builder.compare(signed, left, right)
}
