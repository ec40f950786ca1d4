//! Slots whose contents are constant: immediates, or a table in constant memory.

use super::place::Place;
use super::registers;
use crate::llvm::{Builder, Function, Value, space};
use wavelift_plan::Lowering;

pub struct Constants<'ir> {
    words: Vec<Value<'ir>>,
    table: Option<Value<'ir>>,
}

impl<'ir> Constants<'ir> {
    pub fn immediates(builder: &Builder<'ir>, words: &[u32]) -> Constants<'ir> {
        Constants {
            words: words.iter().map(|&word| builder.word(word.into())).collect(),
            table: None,
        }
    }

    pub fn table(builder: &Builder<'ir>, function: Function<'ir>, words: &[u32]) -> Constants<'ir> {
        let Constants { words, .. } = Constants::immediates(builder, words);
        let contents = builder.module.constant_array(builder.module.int(32), &words);
        let name = format!("{}.wavelift.table", function.name());
        let table = builder.module.add_global(&name, contents, space::CONSTANT, 4, true);
        Constants { words, table: Some(table) }
    }

    pub fn load(&self, builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let pick = place.whole(0);
        if let Lowering::Immediates(selection) = *place.lowering {
            let choices = pick.choices().map(|slot| self.words[slot]).collect();
            return place.extract(builder, registers::choose(builder, &pick, selection, choices));
        }
        let table = self.table.expect("a table to load from");
        let distance = builder.add(pick.slot().times(4).value(builder), place.byte);
        // Unsigned, so that the back end can add it to a scalar base in the load.
        let address = builder.address(table, builder.resize(distance, 64, false));
        builder.load(builder.module.int(8 * place.bytes), address, place.alignment, false)
    }
}
