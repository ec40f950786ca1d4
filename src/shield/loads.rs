//! Before LLVM 22.1, the back end narrows a load of a vector to the one element that is read, and
//! forgets that the address was divergent. All lanes then get the first lane's element.
//!
//! It does not narrow a load through a `freeze`.

use crate::llvm::{Builder, Change, Opcode, PassContext, Value, forward_slice, space};

pub fn keep_whole(context: &mut PassContext) -> Change {
    let instructions = || context.function().instructions();
    // Later passes merge the pieces of a vector into one load.
    let only_moves_bits = |user: Value| matches!(user.opcode(), Opcode::BitCast | Opcode::Regroup);
    let loaded = forward_slice(instructions().filter(|&i| may_become_scalar(i)), only_moves_bits);
    let is_at_risk = |read: &Value| {
        read.is_extract_element()
            && !read.operand(1).is_constant()
            && loaded.contains(&read.operand(0))
            && !has_indexed_write(read.operand(0))
            && context.is_divergent(*read)
    };
    let reads: Vec<Value> = instructions().filter(is_at_risk).collect();
    if reads.is_empty() {
        return Change::None;
    }
    let builder = Builder::new(context.function());
    for read in reads {
        builder.before(read);
        let vector = read.operand(0);
        vector.replace_in(read, builder.freeze(vector));
    }
    Change::Instructions
}

/// Scalar loads reach neither LDS nor scratch.
fn may_become_scalar(load: Value) -> bool {
    load.opcode() == Opcode::Load
        && ![space::LDS, space::PRIVATE].map(Some).contains(&load.operand(0).ty().pointer_space())
}

/// Such a vector is no longer what memory holds.
fn has_indexed_write(vector: Value) -> bool {
    !vector.is_extract_element()
        && vector.element_index().is_some_and(|index| !vector.operand(index).is_constant())
}
