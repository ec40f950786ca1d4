//! Fills in the marks, such as `$N`, of a text.

use super::Generator;

pub struct Fitting {
    /// Each mark and what it stands for, which may hold later marks.
    pub marks: Vec<(&'static str, String)>,
    /// The percentages of `$for` loops that ask to be unrolled, and not to be.
    pub pragmas: [u32; 2],
}

impl Generator<'_> {
    pub(super) fn fit(&mut self, text: &str, Fitting { marks, pragmas }: &Fitting) -> String {
        let mut text =
            marks.iter().fold(text.to_owned(), |text, (mark, with)| text.replace(mark, with));
        while text.contains("$for") {
            let head = match self.rng.u32(..100) {
                draw if draw < pragmas[0] => "_Pragma(\"unroll\") for",
                draw if draw < pragmas[0] + pragmas[1] => "_Pragma(\"nounroll\") for",
                _ => "for",
            };
            text = text.replacen("$for", head, 1);
        }
        text
    }
}
