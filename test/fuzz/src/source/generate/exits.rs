//! Loops that lanes leave at different times and by different ways, and uses of what they leave.
//!
//! Each value here is the same in all lanes that are still in its loop, and differs once they are
//! out. Wave calls come only where all the ways have met, as LLVM may move any other such point.

use super::Generator;
use super::marks::Fitting;

/// They set `found`, `at` and `count`. `$trips` is uniform; `$hit` and `$stop` test `at`, the first
/// always and the second sometimes by lane.
const SEARCHES: [&str; 10] = [
    "$for (; at < $trips; at++) {
       if ($hit) { found = 1; break; }
     }",
    "$for (; at < $trips; at++) {
       if ($stop) { found = 2; break; }
       count += 3;
       if ($hit) { found = 1; break; }
     }",
    "$for (; at < $trips; at++) {
       if ($stop) continue;
       count++;
       if ($hit) { found = n; break; }
     }",
    "do {
       count += n;
       found ^= 1;
     } while (++at < $trips && !($hit));",
    "$for (;; at++) {
       if ($hit) { found = 1; goto $label; }
       if (at >= $trips) break;
     }
     count = 7;
     $label:;",
    // Out of two loops at once.
    "$for (; count < $trips; count++) {
       $for (uint j = 0; j < $trips; j++, at++) {
         if ($hit) { found = 1; goto $label; }
         if ($stop) break;
       }
     }
     $label:;",
    "$for (; count < $trips && !found; count++) {
       $for (uint j = 0; j < $trips; j++, at++) {
         if ($hit) { found = j + 1; break; }
       }
     }",
    // On with the outer loop.
    "$for (uint i = 0; i < $trips; i++) {
       $for (uint j = 0; j < $trips; j++, at++) {
         if ($hit) goto $label;
       }
       count++;
       if ($stop) { found = 1; break; }
       $label:;
     }",
    // The only way out of the nest.
    "$for (;; count++) {
       $for (uint j = 0; j < $trips; j++, at++) {
         if (at == (in[x * 16 + 5] & 7)) goto $label;
       }
     }
     $label:;",
    "$for (; at < $trips; at++) {
       switch ((in[x * 16 + at] ^ n) & 7) {
       case 0: found = 1; goto $label;
       case 1: found = 2; goto $label;
       case 2: continue;
       }
       count++;
     }
     $label:;",
];

const RETURNING_SEARCH: &str = "$for (uint at = 0; at < $trips; at++) { \
    if ($hit) return $result; if ($stop) return 2; } return 0;";

/// The lanes that return take no part in what follows.
const ENDING_SEARCH: &str = "\
    $for (; at < $trips; at++) {
       if ((in[x * 16 + at] & 7) == 5) { out[x * 16] = at; return; }
       if ($hit) { found = 1; break; }
     }";

impl Generator<'_> {
    pub(super) fn search(&mut self) -> Option<()> {
        self.search_and_use(false);
        Some(())
    }

    /// Only if nothing follows, `may_return`.
    pub(super) fn search_and_use(&mut self, may_return: bool) {
        let was_divergent = self.is_divergent;
        self.lines("{\nuint found = 0, at = 0, count = 0;");
        let text = match self.rng.u32(..10) {
            0 => {
                let body = self.fit_search(RETURNING_SEARCH);
                let helper = self.helper("uint", "BUFFER const uint *in, uint x, uint n", &body);
                format!("found = {helper}(in, x, n);\nat = count = found;")
            }
            1 if may_return => {
                self.is_divergent = true;
                self.fit_search(ENDING_SEARCH)
            }
            _ => {
                let search = self.pick(&SEARCHES);
                self.fit_search(search)
            }
        };
        self.lines(&text);
        self.use_result();
        self.lines("}");
        self.is_divergent = was_divergent;
    }

    fn use_result(&mut self) {
        let values = ["found", "found", "found", "at", "at", "count", "count", "(at + found)"];
        let value = self.pick(&values);
        match self.rng.u32(..10) {
            0..5 => {
                let call = self.across_lanes(value);
                self.line(format!("s = s * 5 + (uint)({call});"));
            }
            // The search's exit leads straight to the head of this loop.
            5..7 => {
                let (call, trips) = (self.across_lanes(&format!("({value} + t)")), self.trips());
                self.lines(&format!(
                    "uint t = 0;\n_Pragma(\"nounroll\") do {{\n\
                     s = s * 5 + (uint)({call});\n}} while (++t < {trips});"
                ));
            }
            _ => {
                let (ty, length) =
                    (self.pick(&["uint", "uint", "ulong", "ushort"]), self.rng.u32(3..20));
                let first = self.pick(&["in[j]", "in[x + j]"]);
                let [to, from] =
                    [value, self.pick(&values)].map(|index| format!("{index} % {length}"));
                self.lines(&format!(
                    "{ty} v[{length}];\nfor (uint j = 0; j < {length}; j++) v[j] = {first};\n\
                     v[{to}] += n;\ns += (uint)v[{from}] ^ (uint)v[n % {length}];"
                ));
            }
        }
    }

    fn trips(&mut self) -> &'static str {
        self.pick(&["in[0] % 3 + 1", "(n & 3) + 1", "(in[2] & 1) + 2", "3"])
    }

    fn fit_search(&mut self, text: &str) -> String {
        let by_lane = ["in[x * 16 + at] & 1", "(in[x * 16 + at] & 3) == 1", "at == (x & 3)"];
        let stops = ["(in[at] & 3) == 2", "at == (n >> 8 & 3)", "(in[x + at] & 6) == 2"];
        let marks = [
            ("$label", self.local_name("leave")),
            ("$hit", self.pick(&by_lane).to_owned()),
            ("$stop", self.pick(&stops).to_owned()),
            ("$trips", self.trips().to_owned()),
            ("$result", self.pick(&["1", "at"]).to_owned()),
        ];
        let pragmas = self.pick(&[[0, 0], [0, 0], [0, 100]]);
        self.fit(text, &Fitting { marks: marks.into(), pragmas })
    }
}
