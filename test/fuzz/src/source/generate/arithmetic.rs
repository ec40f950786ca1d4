//! Plain arithmetic, in the forms that the back end narrows or merges. It needs no private object.

use super::Generator;

/// Around the widths of the narrow multipliers.
const WIDTHS: [u32; 10] = [8, 12, 16, 16, 23, 24, 24, 24, 25, 31];

impl Generator<'_> {
    pub(super) fn arithmetic(&mut self) -> Option<()> {
        let [a, b, c] = [(); 3].map(|()| self.narrowed());
        let factor = match self.chance(50) {
            true => self.pick(&["3u", "255u", "65537u", "1000003u", "0xffffffu"]).to_owned(),
            false => b.clone(),
        };
        let line = match self.rng.u32(..14) {
            0..3 => format!("w += (ulong){a} * {factor} + {c};"),
            3 => format!("w ^= (ulong){a} * {factor};"),
            4..6 => format!("w += (ulong)((long)(int){a} * (int){factor}) + {c};"),
            6 => format!("s += {a} * {factor} + {c};"),
            7 => format!("s ^= (uint)((ulong){a} * {factor} >> {});", self.pick(&[16, 24, 32])),
            8 => format!("s += {a} {} ({factor} | 1);", self.pick(&["/", "%"])),
            9 => format!("s ^= {a} << 8 | {b} << 16 | {c};"),
            10 => format!("s += __builtin_rotateleft32({a}, {b});"),
            11 => {
                format!("s += __builtin_elementwise_min(__builtin_elementwise_max({a}, {b}), {c});")
            }
            12 => format!("w += ((ulong){a} << ({b} & 63)) - {c};"),
            _ => format!("s += ({a} > {b} ? {a} - {b} : {b} - {a}) + {c};"),
        };
        self.line(line);
        Some(())
    }

    /// A value of which the compiler knows some bits.
    fn narrowed(&mut self) -> String {
        let (value, width) = (self.value(), self.pick(&WIDTHS));
        let (mask, rest) = ((1u32 << width) - 1, 32 - width);
        match self.rng.u32(..10) {
            0..4 => format!("({value} & {mask:#x}u)"),
            4 => format!("({value} >> {rest})"),
            5 => format!("({value} >> {} & {mask:#x}u)", self.rng.u32(1..=rest)),
            6 => format!("(uint)((int)({value} << {rest}) >> {rest})"),
            7 => format!("(uint)({}){value}", self.pick(&["schar", "uchar", "short", "ushort"])),
            _ => format!("(uint){value}"),
        }
    }
}
