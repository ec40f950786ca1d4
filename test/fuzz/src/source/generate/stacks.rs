//! Short scopes with an array of records: a stack that outgrows its head, or a choice of fields.

use super::Generator;

const FIELDS: [&str; 6] = ["uint", "uint", "uint", "ulong", "ushort", "uchar"];

impl Generator<'_> {
    /// Each step pops once and pushes up to three times, so some lanes end and others go deep.
    pub(super) fn deep_stack(&mut self) -> Option<()> {
        let (steps, ty) = (self.rng.u32(10..40), self.item_name("type"));
        let length = 2 * steps + self.pick(&[12, 60, 500]);
        let (first, second) = (self.pick(&FIELDS), self.pick(&FIELDS));
        let (field, pushed, popped) = match self.chance(40) {
            true => (format!(" {second} b;"), " v[d].b = j;", " ^ v[d].b"),
            false => (String::new(), "", ""),
        };
        self.items.push(format!("typedef struct {{ {first} a;{field} }} {ty};"));
        let pushes: String = [28, 24, 20]
            .map(|shift| {
                let odds = self.rng.u32(2..12);
                format!("if ((r >> {shift} & 15) > {odds}) {{ v[d].a = r;{pushed} d++; }} ")
            })
            .concat();
        let (more, seed) = (self.uniform(), self.divergent());
        let rest = match self.rng.u32(..3) {
            0 => "for (j = 0; j < d; j++) s = s * 31 + v[j].a;",
            1 => "if (d) s += v[r % d].a;",
            _ => "",
        };
        self.line(format!(
            "{{ {ty} v[{length}]; uint d = 0, j = 0, r = {seed}; v[d].a = x;{pushed} d++; \
             _Pragma(\"nounroll\") for (uint end = {steps} + ({more} & 3); j < end && d; j++) {{ \
             d--; r = r * 1664525 + 1013904223 + (uint)(v[d].a{popped}); s ^= r; {pushes}}} {rest} }}"
        ));
        Some(())
    }

    /// One address that may be either of two fields, of records that would not fit as one array.
    pub(super) fn choice_of_fields(&mut self) -> Option<()> {
        let (ty, count) = (self.pick(&FIELDS), self.rng.u32(2..7));
        let [before, between] = [(); 2].map(|()| self.rng.u32(1..90));
        let [first, second, third] = [(); 3].map(|()| self.index(count));
        let [(one, _), (other, _)] = [(); 2].map(|()| self.condition());
        let chosen = match self.rng.u32(..3) {
            0 => format!("{one} ? &v[i].a : &v[{second}].c"),
            1 => format!("{one} ? &v[i].b : {other} ? &v[i].a : &v[i].c"),
            _ => format!("{one} ? &v[i].a : &v[i].b"),
        };
        self.line(format!(
            "{{ struct {{ {ty} p[{before}], a, b, q[{between}], c; }} v[{count}]; uint i = {first}; \
             for (uint j = 0; j < {count}; j++) v[j].a = s + j, v[j].b = x * j, v[j].c = j; \
             *({chosen}) += x + 1; i = {third}; s += v[i].a + 3 * v[i].b + 5 * v[i].c; }}"
        ));
        Some(())
    }
}
