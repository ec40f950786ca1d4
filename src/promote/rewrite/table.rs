//! Slots whose contents are constant: immediates, or a table in constant memory.

use super::place::Place;
use super::registers;
use crate::llvm::{Builder, Function, Value, space};
use wavelift_plan::Lowering;

pub struct Constants<'ir> {
    /// Dwords, or pointers.
    slots: Vec<Value<'ir>>,
    table: Option<Value<'ir>>,
}

impl<'ir> Constants<'ir> {
    pub fn immediates(slots: &[Value<'ir>]) -> Constants<'ir> {
        Constants { slots: slots.to_vec(), table: None }
    }

    pub fn table(function: Function<'ir>, slots: &[Value<'ir>]) -> Constants<'ir> {
        let (module, ty) = (function.module(), slots[0].ty());
        let contents = module.constant_array(ty, slots);
        let name = format!("{}.wavelift.table", function.name());
        let table =
            module.add_global(&name, contents, space::CONSTANT, module.store_size(ty) as u32, true);
        Constants { slots: slots.to_vec(), table: Some(table) }
    }

    pub fn load(&self, builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let (pick, slot) = (place.whole(0), self.slots[0].ty());
        let slot_bytes = builder.module.store_size(slot) as u32;
        let is_whole = place.bytes == slot_bytes;
        if let Lowering::Immediates(selection) = *place.lowering {
            let choices = pick.choices().map(|slot| self.slots[slot]).collect();
            let chosen = registers::choose(builder, &pick, selection, choices);
            return if is_whole { chosen } else { place.extract(builder, chosen) };
        }
        let table = self.table.expect("a table to load from");
        let distance = builder.add(pick.slot().times(slot_bytes.into()).value(builder), place.byte);
        // Unsigned, so that the back end can add it to a scalar base in the load.
        let address = builder.address(table, builder.resize(distance, 64, false));
        let ty = if is_whole { slot } else { builder.module.int(8 * place.bytes) };
        builder.load(ty, address, place.alignment, false)
    }
}
