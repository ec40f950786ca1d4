//! Replaces an array of small numbers with a new object, whose dwords hold a few bits for each.

use super::pointers::Purpose;
use super::{Rewrite, objects};
use crate::llvm::{Builder, Change, DeadInstructions, Function, Value};
use crate::promote::object::Object;

#[derive(Clone, Copy)]
pub struct Packing {
    pub element_bytes: u32,
    /// For each element.
    pub bits: u32,
}

impl Packing {
    pub fn words(self, bytes: u32) -> u32 {
        self.bit(bytes).div_ceil(32)
    }

    /// Where the element at an offset starts.
    fn bit(self, offset: u32) -> u32 {
        offset / self.element_bytes * self.bits
    }
}

pub fn build<'ir>(function: Function<'ir>, arrays: &[(&'ir Object<'ir>, Packing)]) -> Rewrite {
    let (builder, mut dead) = (Builder::new(function), DeadInstructions::default());
    let word = builder.module.int(32);
    let load = |address| builder.load(word, address, 4, false);
    // What was never written must not spoil its neighbours.
    let replace = |address, old, mask, new: Value<'ir>| {
        let both = builder.or(builder.and(builder.freeze(old), builder.not(mask)), new);
        builder.store(both, address, 4, false);
        both
    };
    for &(object, packing) in arrays {
        let (member, ones) = (&object.members[0], (1 << packing.bits) - 1);
        builder.at_entry();
        let words =
            builder.alloca(word.array(packing.words(member.bytes.end)), &member.alloca.name());
        let pointers = objects::dissolve(&builder, object, [], &mut dead);
        // No later pass would merge the load of a test with that of the set that follows it.
        let mut last = None;
        for access in &object.accesses {
            let old = access.instruction;
            builder.before(old);
            let place = (old.block(), access.node);
            let known = last.take().filter(|&(earlier, _)| earlier == place);
            if let Some(starts) = access.starts.filter(|_| access.is_fixed_clear()) {
                let (start, bytes) = (starts.first as u32, access.extent.bytes(builder.module));
                let (first, mut end) = (packing.bit(start), packing.bit(start + bytes));
                if start + bytes == member.bytes.end && bytes > 0 {
                    end = end.next_multiple_of(32);
                }
                for number in first / 32..end.div_ceil(32) {
                    let below = |bit: u32| (1i64 << bit.saturating_sub(32 * number).min(32)) - 1;
                    let address = builder.address(words, builder.word((4 * number).into()));
                    match (below(end) - below(first)) as i32 {
                        -1 => builder.store(word.zero(), address, 4, false),
                        mask => {
                            _ = replace(
                                address,
                                load(address),
                                builder.word(mask.into()),
                                word.zero(),
                            )
                        }
                    }
                }
                dead.erase(old);
                continue;
            }
            let (_, [address, shift, mut held]) = known.unwrap_or_else(|| {
                let offset = pointers.offset(access.node, Purpose::Access).value(&builder);
                let index =
                    builder.lshr(offset, builder.word(packing.element_bytes.ilog2().into()));
                let bit = builder.scale(index, packing.bits.into());
                let address = builder.indexed(words, builder.lshr(bit, builder.word(5)), 4);
                (place, [address, builder.mask(bit, 31), load(address)])
            });
            if access.writes {
                let value = builder.resize(builder.freeze(old.operand(0)), 32, false);
                let new = builder.shl(builder.mask(value, ones), shift);
                held = replace(address, held, builder.shl(builder.word(ones), shift), new);
                dead.erase(old);
            } else {
                let value = builder.mask(builder.lshr(held, shift), ones);
                dead.replace(old, builder.resize(value, 8 * packing.element_bytes, false));
            }
            last = Some((place, [address, shift, held]));
        }
    }
    let change = if arrays.is_empty() { Change::None } else { Change::Instructions };
    Rewrite { change, dead, variables: Vec::new(), built: builder.finish() }
}
