//! Indirect addressing counts registers, but GlobalISel gives it the index of a 64-bit element as it
//! is. Only a uniform vector at a uniform index stays that wide until instructions are selected.
//!
//! So such a vector is indexed by its dwords.

use super::indexing;
use crate::llvm::{Builder, Change, DeadInstructions, PassContext, Type, Value, options};

pub fn index_dwords(context: &mut PassContext) -> Change {
    if !options::is_global_isel_on() {
        return Change::None;
    }
    let module = context.module();
    let mut accesses = indexing::indirect_accesses(context);
    accesses.retain(|&(access, index)| {
        let element = access.operand(0).ty().scalar();
        let bits = module.bit_size(element);
        bits.is_multiple_of(64)
            && !module.is_non_integral(element)
            && !context.is_divergent_use(access, index)
    });
    if accesses.is_empty() {
        return Change::None;
    }
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    for (access, index) in accesses {
        builder.before(access);
        dead.replace(access, by_dwords(&builder, access, access.operand(index)));
    }
    drop(builder);
    context.erase(dead);
    Change::Instructions
}

fn by_dwords<'ir>(builder: &Builder<'ir>, access: Value<'ir>, index: Value<'ir>) -> Value<'ir> {
    let vector = to_dwords(builder, access.operand(0));
    let count = (builder.module.bit_size(access.operand(0).ty().scalar()) / 32) as u32;
    let first = builder.scale(builder.resize(index, 32, false), count.into());
    let places = (0..count.into()).map(|n| (builder.word(n), builder.offset(first, n)));
    let dwords = if access.is_extract_element() {
        places.fold(builder.module.int(32).vector(count).poison(), |element, (n, at)| {
            builder.insert_element(element, builder.extract_element(vector, at), n)
        })
    } else {
        let element = to_dwords(builder, access.operand(1));
        places.fold(vector, |vector, (n, at)| {
            builder.insert_element(vector, builder.extract_element(element, n), at)
        })
    };
    match access.ty().scalar().pointer_space() {
        None => builder.bitcast(dwords, access.ty()),
        Some(_) => {
            let numbers = builder.bitcast(dwords, as_integers(builder, access.ty()));
            builder.int_to_pointer(numbers, access.ty())
        }
    }
}

fn to_dwords<'ir>(builder: &Builder<'ir>, value: Value<'ir>) -> Value<'ir> {
    let numbers = match value.ty().scalar().pointer_space() {
        None => value,
        Some(_) => builder.pointer_to_int(value, as_integers(builder, value.ty())),
    };
    let count = builder.module.bit_size(value.ty()) / 32;
    builder.bitcast(numbers, builder.module.int(32).vector(count as u32))
}

fn as_integers(builder: &Builder, pointers: Type) -> Type {
    let integer = builder.module.int(builder.module.bit_size(pointers.scalar()) as u32);
    pointers.vector_length().map_or(integer, |length| integer.vector(length))
}
