//! The sizes that pass the checks before a launch, as in `assert(width == 64 || width == 128)`.
//!
//! LLVM has rewritten such checks in many ways. So each possible size is tried: it is put in the
//! place of the variable, and the branches that then fold show whether the launch can be reached.

use crate::llvm::{Block, Opcode, Value, forward_slice};
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_model::launches::Shape;

/// With more, the checks only give a range, of which the program may use any part.
const MOST_SIZES: usize = 16;

/// The values that the two arguments of a launch can have, if one variable gives them.
pub fn allowed<'ir>(launch: Value<'ir>, arguments: [Value<'ir>; 2]) -> Option<Vec<[u64; 2]>> {
    let variable = source(arguments.into_iter().find(|it| !it.is_constant())?);
    let function = launch.block().function();
    let start = if variable.is_instruction() { variable.block() } else { function.entry() };
    // Any other 64 bits may be two fields of a struct, of which only the first would be tried.
    let is_number = variable.is_instruction()
        && (variable.is_multiplication() || variable.is_signed_division().is_some());
    let widest = if is_number { 64 } else { 32 };
    variable.ty().integer_bits().filter(|bits| (16..=widest).contains(bits))?;
    let folds = |it: Value| {
        it.is_cast()
            || it.is_binary_operator()
            || matches!(it.opcode(), Opcode::ICmp | Opcode::Select)
    };
    let derived = forward_slice([variable], |user| user.is_instruction() && folds(user));
    let blocks = function.reverse_post_order().into_iter();
    let derived: Vec<Value> = blocks
        .flat_map(Block::instructions)
        .filter(|it| *it != variable && derived.contains(it))
        .collect();

    let mut found = Vec::new();
    for size in 1..=Shape::MOST_LANES.0 {
        let mut known = FxHashMap::from_iter([(variable, variable.ty().constant(size.into()))]);
        for &instruction in &derived {
            let operands: Vec<_> =
                instruction.operands().map(|it| *known.get(&it).unwrap_or(&it)).collect();
            let result =
                instruction.simplified_with(&operands).filter(|it| it.as_unsigned().is_some());
            known.extend(result.map(|result| (instruction, result)));
        }
        let number = |value: Value<'ir>| known.get(&value).unwrap_or(&value).as_unsigned();
        if reaches(start, launch.block(), number) {
            found.push([number(arguments[0])?, number(arguments[1])?]);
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

fn reaches<'ir>(
    from: Block<'ir>,
    to: Block<'ir>,
    number: impl Fn(Value<'ir>) -> Option<u64>,
) -> bool {
    let (mut pending, mut seen) = (vec![from], FxHashSet::default());
    while let Some(block) = pending.pop().filter(|_| !seen.contains(&to)) {
        if seen.insert(block) {
            match block.terminator().destination(&number) {
                Some(only) => pending.push(only),
                None => pending.extend(block.successors()),
            }
        }
    }
    seen.contains(&to)
}
