//! Short scopes with what C++ makes: records that point into themselves or hold a stack, pointers
//! that are private only in some lanes or that a callee returns, flags, flat tables and shuffles.

use super::Generator;
use super::types::{Pointer, Space};

pub(super) const ROLLED: &str = "_Pragma(\"nounroll\")";

impl Generator<'_> {
    pub(super) fn record_statement(&mut self) -> Option<()> {
        let kinds = [
            Self::points_into_itself,
            Self::member_stacks,
            Self::argument_by_value,
            Self::stack_beside_fields,
            Self::private_or_foreign,
            Self::flags,
            Self::columns,
            Self::returned_pointer,
            Self::shuffle,
        ];
        self.pick(&kinds)(self)
    }

    /// Its members come in any order, as an index that cannot be negative reaches only later ones.
    pub(super) fn shuffled_record(&mut self, mut members: Vec<String>) -> String {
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

    fn flags(&mut self) -> Option<()> {
        let (ty, length) =
            (self.pick(&["uchar", "uchar", "ushort", "uint"]), self.rng.u32(70..300));
        let value =
            self.pick(&["1", "r >> 29 & 1", "r >> 28 & 3", "r >> 28", "(v[i] ^ 1) & 1", "r >> 27"]);
        let (first, seed) = (self.rng.u32(..length), self.divergent());
        let (count, stored) =
            (self.rng.u32(..=length - first), self.pick(&["i", "i", "(r >> 4) % 70"]));
        self.line(format!(
            "{{ {ty} v[{length}] = {{0}}; uint r = {seed}; v[{first}] = 1; \
             {ROLLED} for (uint j = 0; j < 40 + (n & 1); j++) {{ r = r * 1664525 + 1013904223; \
             uint i = (r >> 8) % {length}; s = s * 3 + v[i]; v[{stored}] = {value}; s += v[i]; \
             if (j == 30) __builtin_memset(v + {first}, 0, {count} * sizeof *v); }} s += v[{first}]; }}"
        ));
        Some(())
    }

    /// A flat array of records, short enough for stock LLVM to make one vector of it.
    fn columns(&mut self) -> Option<()> {
        let ty = self.pick(&["uint", "uint", "uint", "ushort", "uchar", "ulong"]);
        let (rows, width) = (self.pick(&[4, 5, 8]), self.pick(&[3, 3, 5, 6]));
        let (row, (condition, _)) = (self.index(rows), self.condition());
        let (guard, last) =
            (if self.chance(40) { condition } else { "1".to_owned() }, self.index(rows * width));
        self.line(format!(
            "{{ {ty} v[{rows} * {width}] = {{0}}; {ROLLED} for (uint j = 0; j < 9 + (n & 1); j++) {{ \
             s = s * 1664525 + 1013904223; uint i = (({row}) + (s >> 9)) % {rows} * {width}; {ty} e = v[i + 1]; \
             if ({guard}) v[i] += s, v[i + 2] ^= v[i] >> 1; v[i + 1] = e + j + v[i + 2]; }} s += v[{last}] + v[1]; }}"
        ));
        Some(())
    }

    fn returned_pointer(&mut self) -> Option<()> {
        let (name, length) = (self.item_name("find"), self.pick(&[4, 8, 20, 40]));
        let result =
            self.pick(&["p + i % 3", "p[0] > p[1] ? p : p + 2", "p", "i & 1 ? p + 1 : q", "p - 1"]);
        let helper = format!(
            "HELPER __attribute__((noinline)) uint *{name}(uint *p, uint *q, uint i) {{ p[1] += i; return {result}; }}"
        );
        let helper = match self.build.lto() {
            Some(_) => format!("static {helper}"),
            None => helper,
        };
        self.items.push(helper);
        let (argument, last) = (self.divergent(), self.index(length));
        self.line(format!(
            "{{ uint v[{length}] = {{s, x, n}}; *{name}(v + 1, v, {argument}) ^= 5; s += v[{last}] + v[1]; }}"
        ));
        Some(())
    }

    /// HIP's `__shfl`, in some of the lanes.
    fn shuffle(&mut self) -> Option<()> {
        // RDNA permutes only within 32 lanes.
        let reach = if self.build.processor.starts_with("gfx1") { 32 } else { 64 };
        let width = self.pick(&[reach, reach, 16]);
        let value = self.pick(&["7", "in[3]", "s", "s", "in[x * 16 + 2]"]);
        let (condition, _) = self.condition();
        let guard = if self.chance(60) { condition } else { "1".to_owned() };
        let lane = "__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))";
        let first = match width == 64 && self.chance(30) {
            true => "0".to_owned(),
            false => format!("({lane} & -{width})"),
        };
        // Once the loop is unrolled, its permutes are a run, and some of their lanes are constants.
        let (from, count) =
            (if self.chance(50) { self.operand() } else { "3".to_owned() }, self.pick(&[1, 2, 5]));
        self.line(format!(
            "if ({guard}) for (uint j = 0; j < {count}; j++) \
             s = s * 3 + __builtin_amdgcn_ds_bpermute((({from} + j) % {width} + {first}) << 2, {value});"
        ));
        Some(())
    }
}
