//! Fits one of the textbook's algorithms to a type, a length, a source of data and a place.

use super::Generator;
use super::marks::Fitting;
use super::textbook::{DIGESTS, FILL, ON_ANY, ON_SORTED, SORTS};
use super::types::{Class, Scalar};

/// The share of insertion sorts of a few hashed words. LLVM unrolls those between its two promotions,
/// so that the early one sees an array and the late one does not.
const CLASSIC_PERCENT: u32 = 25;

impl Generator<'_> {
    pub(super) fn algorithm(&mut self) -> Option<()> {
        // In a loop, a long sort would take too long to run.
        let is_outermost = self.depth == 1;
        let is_classic = self.chance(CLASSIC_PERCENT);
        let (element, lengths) = match is_classic {
            true => {
                let class = self.pick(&[Class::Float, Class::Signed, Class::Unsigned]);
                (Scalar { class, bytes: 4 }, 4..=7)
            }
            false => {
                (self.scalar_type(), self.weighted(&[(65, 3..=6), (32, 7..=12), (3, 13..=20)]))
            }
        };
        let length = self.rng.u32(if is_outermost { lengths } else { 3..=6 });
        let is_uniform = !is_classic && self.chance(30);
        let fitting = self.fitting(element, length, is_uniform, is_classic);
        let (work, digest) = match is_classic {
            true => (SORTS[0].to_owned(), self.pick(&DIGESTS[..3])),
            false => (self.steps(), self.pick(&DIGESTS)),
        };
        let [fill, work, digest] = [FILL, &work, digest].map(|text| self.fit(text, &fitting));
        let work = if self.chance(20) { self.in_helper(element, &work) } else { work };

        let array = format!("{} a[{length}];", element.name());
        let body = match self.rng.u32(..if is_outermost { 10 } else { 1 }) {
            0..4 => format!("{array}\n{fill}\n{work}\n{digest}"),
            4..8 => format!("{} {{\n{array}\n{fill}\n{work}\n{digest}\n}}", self.rounds()),
            _ => format!("{array}\n{fill}\n{} {{\n{work}\n{digest}\n}}", self.rounds()),
        };
        let seed = if is_uniform { self.uniform() } else { self.divergent() };
        self.lines(&format!("{{\nuint r = {seed};\n{body}\ns += r;\n}}"));
        Some(())
    }

    fn steps(&mut self) -> String {
        match self.rng.u32(..10) {
            0..2 => self.pick(&SORTS).to_owned(),
            2..4 => format!("{}\n{{\n{}\n}}", self.pick(&SORTS), self.pick(&ON_SORTED)),
            _ => self.pick(&ON_ANY).to_owned(),
        }
    }

    /// The head of a loop around an algorithm.
    fn rounds(&mut self) -> String {
        let trips =
            self.pick(&["(n & 3) + 1", "in[1] % 4", "n % 3 + 1", "2", "(in[x * 16 + 3] & 3)"]);
        format!("for (uint round = 0; round < {trips}; round++)")
    }

    fn in_helper(&mut self, element: Scalar, work: &str) -> String {
        let pointer = self.row_pointer(element);
        let parameters = format!("{pointer}a, uint r, BUFFER const uint *in, uint x, uint n");
        let body = work.lines().map(str::trim).collect::<Vec<_>>().join(" ") + " return r;";
        format!("r = {}(({pointer})a, r, in, x, n);", self.helper("uint", &parameters, &body))
    }

    fn mixer(&mut self, is_long: bool) -> String {
        match self.rng.u32(..4) {
            0..2 if !is_long => "r = r * 1664525 + 1013904223;".to_owned(),
            2 if !is_long => "r ^= r << 13; r ^= r >> 17; r ^= r << 5;".to_owned(),
            _ => format!(
                "_Pragma(\"unroll\") for (int m = 0; m < {}; m++) \
                 r = (r ^ r >> (m + 3)) * (2 * m + 0x9e3779b1u);",
                self.rng.u32(3..=6)
            ),
        }
    }

    fn fitting(
        &mut self,
        element: Scalar,
        length: u32,
        is_uniform: bool,
        is_hashed: bool,
    ) -> Fitting {
        let (mixer, word) = match is_hashed || self.chance(50) {
            true => (self.mixer(is_hashed), "r"),
            false if is_uniform => (String::new(), "in[(r & 15) + i]"),
            false => (String::new(), self.pick(&["in[x * 16 + i]", "in[x + (r & 15) + i]"])),
        };
        let value = match (element.class, element.bytes) {
            // Few values, so that some are equal.
            _ if self.chance(15) => format!("{word} >> 29"),
            // Floats are whole numbers that they hold exactly.
            (Class::Float, 2) => format!("{word} >> 22"),
            (Class::Float, _) => format!("{word} >> 8"),
            (_, 8) => format!("{word} * 0x100000003ul"),
            _ => word.to_owned(),
        };
        let marks = vec![
            ("$draw", format!("{mixer}\n$T v = ($T)({value});")),
            ("$T", element.name().to_owned()),
            ("$N", length.to_string()),
            ("$M", self.pick(&["6", "(int)(n & 7) + 3", "(int)(in[2] % 12)"]).to_owned()),
            ("$<", self.pick(&["<", ">"]).to_owned()),
        ];
        let pragmas = self.weighted(&[(12, [0, 0]), (2, [100, 0]), (1, [0, 100]), (5, [30, 30])]);
        Fitting { marks, pragmas }
    }
}
