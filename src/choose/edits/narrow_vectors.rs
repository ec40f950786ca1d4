//! Indexes a short vector of bytes or halves by selects.
//!
//! The back end takes such a vector through scratch for two writes in a row at uniform indices. Stock
//! LLVM's early pass leaves one where a loop is not unrolled after all. Making it an object again does not
//! serve: a select between two of its versions cuts it into several, each packed and unpacked whole.

use crate::choose::recipe::{Job, Recipe};
use crate::choose::trials::Trials;
use crate::llvm::{Builder, Change, DeadInstructions, IntPredicate, PassContext, Value};
use crate::promote::remarks::Reporter;
use anyhow::Result;
use wavelift_model::Bytes;
use wavelift_plan::limits;

pub fn propose(trials: &mut Trials) -> Result<Vec<Recipe>> {
    let applies = !writes(trials.context).is_empty();
    Ok(Vec::from_iter(applies.then(|| Recipe { selects_for_vectors: true, ..trials.leanest() })))
}

pub fn apply(context: &mut PassContext, job: &mut Job) -> Result<Change> {
    let writes = if job.recipe.selects_for_vectors { writes(context) } else { Vec::new() };
    if writes.is_empty() {
        return Ok(Change::None);
    }
    let (builder, mut dead) = (Builder::new(context.function()), DeadInstructions::default());
    for write in writes {
        builder.before(write);
        dead.replace(write, by_selects(&builder, write));
    }
    drop(builder);
    Reporter::new(context, &job.config).changed_vector(
        "Registers",
        "stays in registers",
        "selects index it, where LLVM would go through scratch",
    );
    context.erase(dead);
    Ok(Change::Instructions)
}

fn writes(context: &PassContext) -> Vec<Value<'_>> {
    context.function().instructions().filter(|&i| needs_stack(context, i)).collect()
}

fn is_indexed_write(value: Value) -> bool {
    value.element_index() == Some(2) && !value.operand(2).is_constant()
}

fn needs_stack(context: &PassContext, write: Value) -> bool {
    let (module, ty) = (context.module(), write.ty());
    let is_narrow = || {
        let bytes = module.store_size(ty);
        bytes <= limits::SMALL_PARTITION.bytes().0.into()
            && [8, 16].contains(&module.bit_size(ty.scalar()))
            && limits::goes_through_stack(Bytes(bytes as u32), Bytes(1))
    };
    is_indexed_write(write)
        && write.users().chain([write.operand(0)]).any(is_indexed_write)
        && ty.has_fixed_size()
        && is_narrow()
        && !context.is_divergent_use(write, 2)
}

fn by_selects<'ir>(builder: &Builder<'ir>, write: Value<'ir>) -> Value<'ir> {
    let (vector, index) = (write.operand(0), builder.resize(write.operand(2), 32, false));
    (0..vector.ty().vector_length().expect("a vector")).fold(vector, |result, number| {
        let number = builder.word(number.into());
        let is_here = builder.compare(IntPredicate::EQ, index, number);
        let new =
            builder.select(is_here, write.operand(1), builder.extract_element(vector, number));
        // On gfx8, the back end would take minutes to look through a chain of such writes.
        builder.insert_element(result, builder.freeze(new), number)
    })
}
