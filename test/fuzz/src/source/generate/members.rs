//! Short scopes that index the member arrays of a record: one that points into itself, or the kernel's
//! own argument.

use super::Generator;
use super::records::ROLLED;

impl Generator<'_> {
    /// Nothing that LLVM sees bounds a top, so only the subscripts keep the stacks off the pointers.
    pub(super) fn member_stacks(&mut self) -> Option<()> {
        let element = self.pick(&["uint", "uint", "ulong", "ushort"]);
        let (length, inlining) =
            (self.pick(&[6, 12, 40]), self.pick(&["", "", "__attribute__((always_inline)) "]));
        let mut record = |members: &[&str]| {
            self.shuffled_record(members.iter().map(|member| format!("{member};")).collect())
        };
        let entry = record(&["uint key", "ulong more", "BUFFER const uint *from"]);
        let pile = record(&[&format!("{element} at[{length}]"), "uint top"]);
        let frames = record(&[&format!("{entry} at[3]"), "uint top"]);
        let walker = record(&[
            &format!("{pile} one"),
            &format!("{pile} two"),
            &format!("{frames} frames"),
            &format!("{pile} *pile"),
            &format!("{frames} *outer"),
            "uint grid[3][4]",
        ]);
        let [push, pop, peek] = ["push", "pop", "peek"].map(|stem| self.item_name(stem));
        let helper = format!("{}HELPER {inlining}", self.build.lto().map_or("", |_| "static "));
        self.items.push(format!(
            "{helper}void {push}({pile} *p, uint e) {{ p->at[p->top++] = e; }}\n\
             {helper}uint {pop}({pile} *p) {{ return p->at[--p->top]; }}\n\
             {helper}{element} *{peek}({pile} *p, uint back) {{ return &p->at[p->top - back]; }}"
        ));
        let (condition, _) = self.condition();
        let mut hazard = || match self.rng.u32(..14) {
            0 => format!("{push}(&v.two, r); s += {pop}(&v.two) + *{peek}(&v.two, 1);"),
            1 => format!(
                "if ({condition}) {{ v.pile = &v.two; s += *{peek}(v.pile, 1); v.pile = &v.one; }}"
            ),
            2 => "v.grid[0][(r >> 9) % (12 - (n == 0))] += r;".to_owned(),
            3 => "v.grid[r % 3][r >> 30] += r;".to_owned(),
            4 => format!("s += {peek}(v.pile, 0)[-1];"),
            5 => format!("{{ {pile} c = v.two; s += *{peek}(&c, 1) + {pop}(&c); }}"),
            6 => format!("*{peek}({condition} ? &v.two : v.pile, 1) += 3;"),
            7 => "__builtin_memcpy(&v.two.at[r >> 30], v.one.at, 2 * sizeof *v.one.at);".to_owned(),
            8 => format!(
                "{ROLLED} for (uint j = 0; j < v.pile->top; j++) s = s * 3 + v.pile->at[j];"
            ),
            9 => "v.two.at[v.two.top] = v.one.at[v.one.top - 1];".to_owned(),
            10 => format!(
                "if ({condition}) s += v.one.at[v.one.top - 1]; else s += v.two.at[v.two.top - 1];"
            ),
            _ => String::new(),
        };
        let (first, second) = (hazard(), hazard());
        let (seed, last) = (self.divergent(), self.index(12));
        self.line(format!(
            "{{ {walker} v = {{0}}; uint r = {seed}, d = 0, f = 0; v.pile = &v.one; v.outer = &v.frames; \
             {push}(v.pile, x); {push}(&v.two, n); {ROLLED} for (uint i = 0; i < 14 + (n & 1); i++) {{ \
             r = r * 1664525 + 1013904223; {first} \
             if (r >> 29 > 2 && d < {length} - 1) {push}(v.pile, r), d++; else if (d) s = s * 31 + {pop}(v.pile), d--; \
             if (r & 256 && f < 3) {{ {entry} e; e.key = r, e.more = s, e.from = in + i; v.outer->at[v.outer->top++] = e; f++; }} \
             else if (f) {{ {entry} e = v.outer->at[--v.outer->top]; s += e.key + e.more + *e.from; f--; }} {second} }} \
             uint g = {last}; s += v.one.top + v.one.at[1] + v.two.at[1] + v.two.at[4] + v.grid[g / 4][g % 4]; }}"
        ));
        Some(())
    }

    /// The argument is walked, or lent to a callee. Sometimes it is written, and must be a copy.
    pub(super) fn argument_by_value(&mut self) -> Option<()> {
        self.takes_table = true;
        let (name, index, (condition, _)) =
            (self.item_name("look"), self.index(70), self.condition());
        let action = match self.rng.u32(..7) {
            0 | 1 => {
                let write = self.pick(&["", "", "t->halves[i % 6] += i;"]);
                self.items.push(format!(
                    "{}HELPER __attribute__((noinline)) uint {name}(Table *t, uint i) {{ {write} \
                     return t->words[i] + t->halves[i % 6]; }}",
                    self.build.lto().map_or("", |_| "static ")
                ));
                format!("s += {name}(&table, {index});")
            }
            2 => format!("if ({condition}) table.words[{index}] = s;"),
            3 => format!(
                "{{ uint v[2] = {{s, x}}, *a = v, *b = table.words + 5, *p = {condition} ? a : b; s += p[x & 1]; }}"
            ),
            4 => {
                format!(
                    "{{ uint e; __builtin_memcpy(&e, (uchar *)&table + ({index}), 4); s ^= e; }}"
                )
            }
            _ => String::new(),
        };
        let count = self.operand();
        self.line(format!(
            "{{ {action} {ROLLED} for (uint *p = table.words, *end = p + {count} % 70; p != end; p++) s = s * 3 ^ *p; }}"
        ));
        Some(())
    }
}
