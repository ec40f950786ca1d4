//! Values to assume for what a kernel loads, so that its own code can say how its loops and branches
//! follow from them.

/// Over this many draws, each dword has every remainder modulo 16 once.
pub const DRAWS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inputs {
    /// The draw for what scalar loads read, and the one for what each lane loads.
    pub uniform: u32,
    pub per_lane: u32,
    /// From 1 to 64, as lengths might be. Otherwise any bits, for code that bounds them itself.
    pub are_small: bool,
}

impl Inputs {
    /// Loads are told apart by their offsets, which both sides of a comparison are likely to share.
    pub fn dword(self, offset: u32, per_lane: bool) -> u32 {
        let name = scramble(offset);
        let draw = if per_lane { self.per_lane } else { self.uniform };
        let rank = draw.wrapping_mul(name >> 8 | 1).wrapping_add(name) % DRAWS;
        match self.are_small {
            true => (17 * rank + 63) % 64 + 1,
            false => scramble(name ^ rank) & !(DRAWS - 1) | rank,
        }
    }
}

fn scramble(number: u32) -> u32 {
    let once = (number ^ 0x5bd1).wrapping_mul(0x9e37_79b9);
    (once ^ once >> 15).wrapping_mul(0x9e37_79b9).rotate_left(13)
}
