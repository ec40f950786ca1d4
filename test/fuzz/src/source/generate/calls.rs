//! Helpers that take private objects.

use super::Generator;
use super::types::Type;

pub const NOINLINE: &str = "__attribute__((noinline)) ";

impl Generator<'_> {
    pub(super) fn helper(&mut self, result: &str, parameters: &str, body: &str) -> String {
        let inlining = if self.chance(60) { NOINLINE } else { "" };
        self.helper_with(inlining, result, parameters, body)
    }

    pub(super) fn helper_with(
        &mut self,
        inlining: &str,
        result: &str,
        parameters: &str,
        body: &str,
    ) -> String {
        let name = self.item_name("helper");
        let head = format!("HELPER {inlining}{result} {name}({parameters})");
        self.items.extend(self.build.lto().map(|_| format!("{head};")));
        let definition = self.in_some_file(format!("{head} {{ {body} }}"));
        self.items.push(definition);
        name
    }

    pub(super) fn call_with_row(&mut self) -> Option<()> {
        let (row, element, length) = self.row(None)?;
        let (ty, name) = (self.row_pointer(element), element.name());
        let body = match self.rng.u32(..3) {
            0 => format!("return p[i % {length}];"),
            1 => format!("{name} old = p[i % {length}]; p[i % {length}] = v; return old;"),
            _ => format!(
                "{name} own[3] = {{1, p[0], 3}}; own[i % 3] ^= v; return p[1] = own[v % 3];"
            ),
        };
        let helper = self.helper("uint", &format!("{ty}p, uint i, uint v"), &body);
        let (index, value) = (self.operand(), self.operand());
        let helper = match self.chance(25) {
            true => {
                let body =
                    format!("v += {helper}(p, i, v); return {helper}(p, v, i + (uint)p[0]);");
                self.helper("uint", &format!("{ty}p, uint i, uint v"), &body)
            }
            false => helper,
        };
        for _ in 0..self.pick(&[1, 1, 2]) {
            self.line(format!("s += {helper}(({ty}){row}, {index}, {value});"));
        }
        Some(())
    }

    /// Passes the address of one element, from which the helper may reach its neighbours.
    pub(super) fn call_with_element(&mut self) -> Option<()> {
        let (row, element, length) = self.row(None)?;
        let before = self.rng.u32(..length.min(2));
        let after = self.rng.u32(..(length - before).min(3));
        // One that it only might reach makes it unsafe to move the neighbours with the element.
        let (ty, reach) = (self.row_pointer(element), self.pick(&[0, 0, 2]));
        let body =
            format!("if (never) p[{after} + {reach}] = 1; p[-{before}] ^= v; return p[{after}];");
        let helper = self.helper("uint", &format!("{ty}p, uint v, uint never"), &body);
        let (index, value) = (self.index(length - before - after), self.operand());
        self.line(format!("s += {helper}(({ty}){row} + {before} + ({index}), {value}, (n | 1) * (x | 1) == in[0] * 2);"));
        Some(())
    }

    /// Passes two pointers, which may lead to the same place.
    pub(super) fn call_with_two_rows(&mut self) -> Option<()> {
        let (first, element, length) = self.row(None)?;
        let (second, _, other_length) = self.row(Some(element))?;
        let (ty, span) = (self.row_pointer(element), self.rng.u32(1..=length.min(other_length)));
        let body = match self.rng.u32(..4) {
            0 => format!("p[i % {span}] ^= i; return q[(i >> 8) % {span}];"),
            1 => format!("__builtin_memmove(p, q, (i % {span} + 1) * sizeof *p); return *q;"),
            2 => format!("return (i & 64 ? p : q)[i % {span}] ^= i >> 3;"),
            _ => {
                format!("for ({ty}e = p + i % {span}; e != p; e--) *e ^= q[e - p]; return p == q;")
            }
        };
        let helper = self.helper("uint", &format!("{ty}p, {ty}q, uint i"), &body);
        let [p, q] = [(first, length), (second, other_length)]
            .map(|(row, length)| format!("({ty}){row} + ({})", self.index(length - span + 1)));
        let value = self.operand();
        self.line(format!("s += {helper}({p}, {q}, {value});"));
        Some(())
    }

    /// Passes a record by value to a helper that changes it and returns it.
    pub(super) fn call_with_record(&mut self) -> Option<()> {
        let place =
            self.place(|_, part| part.is_addressable && matches!(part.ty, Type::Record(_)))?;
        let Type::Record(record) = &place.ty else { return None };
        let change = record.fields.iter().enumerate().find_map(|(field, ty)| {
            let (element, length) = ty.as_row()?;
            Some(format!("r.f{field}[i % {length}] = ({})(i >> 26); ", element.name()))
        });
        let (ty, body) = (&record.name, change.unwrap_or_default() + "return r;");
        let (helper, index) = (self.helper(ty, &format!("{ty} r, uint i"), &body), self.operand());
        // The place's indices may read the object, so the result waits in a copy.
        self.line(format!("{{ {ty} r = {helper}({0}, {index}); {0} = r; }}", place.text));
        Some(())
    }
}
