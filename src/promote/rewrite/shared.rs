//! An object in LDS that a kernel shares with its callees.
//!
//! Each function sees other accesses, and so other partitions. They agree all the same, because
//! dword `n` of the object lies in row `n`.

use super::lds::Rows;
use super::objects::Move;
use super::side::Sides;
use super::storage::Storage;
use super::{Rewrite, accesses, lane};
use crate::config::Launch;
use crate::llvm::{Builder, DeadInstructions, Function, Value, space};
use crate::promote::analysis::Order;
use crate::promote::object::{Object, Partition};

/// Gives a kernel rows for an object of so many bytes. The result is this lane's place in the first.
pub fn allocate<'ir>(kernel: Function<'ir>, launch: &Launch, bytes: u32) -> Value<'ir> {
    let builder = Builder::new(kernel);
    let contents = builder.module.int(32).array(bytes.div_ceil(4) * launch.target.group_size.0);
    let name = format!("{}.wavelift.shared", kernel.name());
    let block = builder.module.add_global(&name, contents.undef(), space::LDS, 4, false);
    kernel.remove_flag("memory");
    builder.indexed(block, lane::number(&builder, kernel, launch.sizes), 4)
}

/// Moves an object, of one alloca and in cells of a dword, to the rows at `address`.
pub fn build<'ir>(
    function: Function<'ir>,
    launch: &Launch,
    order: &Order<'ir>,
    object: &Object<'ir>,
    address: Value<'ir>,
) -> Rewrite {
    let builder = Builder::new(function);
    if address.is_instruction() {
        builder.before(address.next_instruction().expect("a terminator"));
    }
    let row_bytes = 4 * launch.target.group_size.0;
    let storage = |partition: &Partition| {
        let Partition { first_cell, period, .. } = *partition;
        let first =
            builder.address(address, builder.word((first_cell % period * row_bytes).into()));
        let rows = Rows::of_dwords(first, first_cell / period, period * row_bytes);
        Storage::in_rows(&builder, partition, rows)
    };
    let moved = Move::shared(object, object.partitions.iter().map(storage).collect());
    let (mut dead, mut sides) = (DeadInstructions::default(), Sides::default());
    moved.prepare(&builder, &mut sides, &mut dead);
    let change = accesses::rewrite(&builder, &order.instructions, &sides, &mut dead);
    Rewrite { change, dead, variables: Vec::new(), built: builder.finish() }
}
