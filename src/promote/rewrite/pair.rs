//! Bytes that move within two scalars, which a 64-bit shift finds.

use super::place::Place;
use super::registers::{read, write};
use crate::llvm::{Builder, Value};

/// The variables of two neighbouring dwords, taken as one integer.
pub struct Pair<'ir>(pub [Value<'ir>; 2]);

impl<'ir> Pair<'ir> {
    fn shift(builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let distance = builder.mask(place.distance.expect("a byte that moves"), 7);
        builder.resize(builder.scale(distance, 8), 64, false)
    }

    pub fn load(&self, builder: &Builder<'ir>, place: &Place<'ir>) -> Value<'ir> {
        let halves =
            (0..).zip(self.0).fold(builder.module.int(32).vector(2).poison(), |all, (n, half)| {
                // The other dword may be poison.
                builder.insert_element(all, builder.freeze(read(builder, half)), builder.word(n))
            });
        let both = builder.bitcast(halves, builder.module.int(64));
        builder.resize(builder.lshr(both, Pair::shift(builder, place)), 8 * place.bytes, false)
    }

    /// With the value in every position, only the mask has to move.
    pub fn store(&self, builder: &Builder, place: &Place, value: Value) {
        let ones = (1 << (8 * place.bytes)) - 1;
        let repeated = builder.scale(builder.resize(value, 32, false), i64::from(u32::MAX) / ones);
        let mask = builder.shl(builder.module.int(64).constant(ones), Pair::shift(builder, place));
        let masks = builder.bitcast(mask, builder.module.int(32).vector(2));
        for (n, half) in (0..).zip(self.0) {
            let mask = builder.extract_element(masks, builder.word(n));
            let kept = builder.and(read(builder, half), builder.not(mask));
            write(builder, half, builder.or(kept, builder.and(repeated, mask)));
        }
    }
}
