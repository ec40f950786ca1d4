//! Short scopes with the records that C++ makes: one that points into itself, a stack beside its
//! fields, and a pointer that is private only in some lanes.

use super::Generator;
use super::types::{Pointer, Space};

const ROLLED: &str = "_Pragma(\"nounroll\")";

impl Generator<'_> {
    pub(super) fn record_statement(&mut self) -> Option<()> {
        let kinds = [Self::points_into_itself, Self::stack_beside_fields, Self::private_or_foreign];
        self.pick(&kinds)(self)
    }

    /// Its members come in any order, as an index that cannot be negative reaches only later ones.
    fn shuffled_record(&mut self, mut members: Vec<String>) -> String {
        self.rng.shuffle(&mut members);
        let ty = self.item_name("type");
        self.items.push(format!("typedef struct {{ {} }} {ty};", members.join(" ")));
        ty
    }

    /// Four `uint`s, of which the first two may be used, in any memory that a plain pointer reaches.
    fn elsewhere(&mut self) -> String {
        self.address(Pointer { space: Space::Generic, is_const: false }, false)
    }

    /// A cursor into the record's own buffer. Some steps change it in ways that are hard to see.
    fn points_into_itself(&mut self) -> Option<()> {
        let (element, length) =
            (self.pick(&["uint", "uint", "uchar", "ulong"]), self.pick(&[8, 12, 40]));
        let pointers = format!("{element} *p[2];");
        let ty = self.shuffled_record(vec![
            format!("{element} b[{length}];"),
            pointers,
            "uint d;".into(),
        ]);
        let (trips, (condition, _), index) = (self.divergent(), self.condition(), self.index(2));
        let hazard = match self.rng.u32(..14) {
            0 => format!("v.p[{index}] = v.b + 1;"),
            1 => format!("s += *v.p[{index}];"),
            2 => format!("{{ {ty} c = v; s += *c.p[0]; }}"),
            3 => format!(
                "{{ {element} *q = v.b + 2; {ROLLED} for (uint j = 0; j < sizeof q + (n == 0); j++) \
                 ((uchar *)v.p)[j] = ((uchar *)&q)[j]; }}"
            ),
            4 => format!(
                "{{ {element} *q; {ROLLED} for (uint j = 0; j < sizeof q + (n == 0); j++) \
                 ((uchar *)&q)[j] = ((uchar *)v.p)[j]; *q += 3; }}"
            ),
            5 | 6 if element == "uint" => format!(
                "if ({condition}) {{ v.p[0] = {}; v.d = 0; *v.p[0] = x; break; }}",
                self.elsewhere()
            ),
            7 => format!("if ({condition}) v.p[1] = 0;"),
            8 => format!("if ({condition}) v.p[0] = v.b + 1;"),
            9 if element == "uint" => {
                format!("if ({condition}) v.p[1] = {};", self.private_target())
            }
            _ => String::new(),
        };
        let push = self.pick(&[
            "v.p[0][v.d++] = e;",
            "__builtin_memcpy(&v.p[0][v.d++], &e, sizeof e);",
            "*v.p[0]++ = e;",
            "if (v.p[0] != v.p[1]) *v.p[0]++ = e;",
        ]);
        let result =
            self.pick(&["v.p[0][v.d / 2]", "*v.p[0]", "(v.p[0] == v.b)", "(v.p[1] ? *v.p[1] : 1)"]);
        let last = self.index(length);
        self.line(format!(
            "{{ {ty} v = {{0}}; v.p[0] = v.b; v.p[1] = v.b + 2; \
             {ROLLED} for (uint i = 0, end = {trips} & 3; i < end; i++) {{ \
             {element} e = s + i; {push} {hazard} }} s = s * 31 + {result} + v.b[{last}] + v.d; }}"
        ));
        Some(())
    }

    /// The top is a field too, and some lanes take it past the array's ends, into the neighbours.
    fn stack_beside_fields(&mut self) -> Option<()> {
        let (length, ty) = (self.pick(&[9, 14, 40, 70]), self.item_name("type"));
        self.items
            .push(format!("typedef struct {{ uint low, slots[{length}], a, b; int top; }} {ty};"));
        let (seed, odds) = (self.divergent(), self.rng.u32(1..8));
        self.line(format!(
            "{{ {ty} v = {{0}}; uint *p = (uint *)&v + 1, r = {seed}; \
             {ROLLED} for (uint j = 0; j < {length} + 9 + (n & 1); j++) {{ r = r * 1664525 + 1013904223; \
             v.a += j, v.low ^= v.b; if (r >> 28 > {odds}) {{ if (v.top < {length} + 2) p[v.top++] = r; }} \
             else if (v.top >= 0) s = s * 31 + p[--v.top]; }} s += v.low + 3 * v.a + 5 * v.b + v.top; }}"
        ));
        Some(())
    }

    fn private_or_foreign(&mut self) -> Option<()> {
        let (first, second) = (self.elsewhere(), self.elsewhere());
        let [(one, _), (other, _)] = [(); 2].map(|()| self.condition());
        let (index, last) = (self.index(2), self.index(4));
        let action = match self.rng.u32(..7) {
            0 => format!("p[{index}] += s;"),
            1 => "__builtin_memmove(p, q, 8);".to_owned(),
            2 => format!("{ROLLED} for (uint *e = p + 1 + (x & 1); p != e; p++) s = s * 3 + *p;"),
            3 => "s += (p == q) + 2 * (p != v) + *q;".to_owned(),
            4 => format!(
                "{ROLLED} for (uint j = 0; j <= (x & 3); j++) {{ uint *t = p; *p += q[1]; p = q; q = t; }}"
            ),
            5 => "if (x & 2) p = 0; s += p ? p[1] : 7;".to_owned(),
            _ => format!("s += p[{index}];"),
        };
        self.line(format!(
            "{{ uint v[4] = {{s, x, n, 5}}, *f = {first}, *g = {second}; f[0] = x, f[1] = 1, g[0] = s, g[1] = 2; \
             uint *p = {one} ? f : v, *q = {other} ? v + (x & 2) : g; {action} s += v[{last}] + f[1]; }}"
        ));
        Some(())
    }
}
