//! The back end takes a vector of bytes or halves through scratch for two writes in a row at uniform
//! indices. Stock LLVM's early pass leaves such vectors where a loop is not unrolled after all. Where
//! they are all that keeps a function in scratch, `no-scratch` turns those writes into selects.

use super::analysis;
use crate::config::Config;
use crate::llvm::{
    Builder, Change, DeadInstructions, IntPredicate, PassContext, Remark, RemarkKind, Value,
};
use wavelift_model::Bytes;
use wavelift_plan::limits;

pub fn expand(context: &mut PassContext, config: &Config) -> Change {
    let function = context.function();
    let accesses: Vec<Value> =
        function.instructions().filter(|&i| needs_stack(context, i)).collect();
    if accesses.is_empty() || analysis::has_objects(function) {
        return Change::None;
    }
    let (builder, mut dead) = (Builder::new(function), DeadInstructions::default());
    for access in accesses {
        builder.before(access);
        dead.replace(access, by_selects(&builder, access));
    }
    drop(builder);
    let remark = (Remark::new(RemarkKind::Passed, "Registers", None).text("a vector in '"))
        .field("Kernel", function.source_name())
        .text("' stays in registers: ")
        .field("Reason", "selects index it, where LLVM would go through scratch");
    if context.wants_remarks(config.scope.pass_name()) {
        context.emit(config.scope.pass_name(), &remark);
    }
    context.erase(dead);
    Change::Instructions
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
            && !limits::is_indexed_in_place(Bytes(bytes as u32), Bytes(1))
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
