//! Short scopes with objects of their own: of variable length, holding addresses, or partly too
//! large for any home.

use super::Generator;
use super::calls::NOINLINE;
use super::types::{Pointer, Space};

impl Generator<'_> {
    pub(super) fn variable_length_array(&mut self) -> Option<()> {
        self.build.allows_variable_lengths().then_some(())?;
        let (length, most) = (self.uniform(), self.rng.u32(2..12));
        // LLVM divides a number of exactly 24 bits in floats, and can be one off.
        let [to, from] = [(); 2].map(|()| format!("({} & 4095)", self.operand()));
        self.line(format!(
            "{{ uint m = 1 + {length} % {most}, v[m]; for (uint j = 0; j < m; j++) v[j] = s + j; \
             v[{to} % m] ^= x; s += v[{from} % m]; }}"
        ));
        Some(())
    }

    /// A callee with a frame of its own, and a variable-length array that comes and goes after it.
    pub(super) fn call_with_frames(&mut self) -> Option<()> {
        self.build.allows_variable_lengths().then_some(())?;
        let (cells, most) = (self.rng.u32(2..48), self.rng.u32(2..16));
        let alignment = self.pick(&["", "", "", " __attribute__((aligned(32)))"]);
        let body = format!(
            "uint cells[{cells}]{alignment}; __builtin_memcpy(cells, in, sizeof cells); \
             _Pragma(\"nounroll\") for (uint trip = 0; trip < trips; trip++) {{ uint row[m]; \
             for (uint j = 0; j < m; j++) row[j] = s + j; s += row[(s & 4095) % m]; }} \
             _Pragma(\"nounroll\") for (uint j = 0, at = s & 255; j < {cells}; j++) \
             s = s * 31 + cells[(at + j) % {cells}]; return s;"
        );
        let parameters = "const uint *in, uint s, uint m, uint trips";
        let helper = self.helper_with(NOINLINE, "uint", parameters, &body);
        let (value, length, trips) = (self.loaded(), self.uniform(), self.uniform());
        self.line(format!(
            "s += {helper}(in + x, {value}, 1 + {length} % {most}, 2 + ({trips} & 1));"
        ));
        Some(())
    }

    /// The kernel's own objects decide where such a callee's frame starts.
    pub(super) fn frames_in_callee(&mut self) {
        let bins = self.rng.u32(3..48);
        self.lines(&format!(
            "uint bins[{bins}] = {{0}};\n\
             for (uint i = 0, end = 20 + in[0] % 8; i < end; i++) bins[in[x + i] % {bins}]++;\n\
             s += bins[in[x] % {bins}];"
        ));
        self.call_with_frames().or_else(|| self.algorithm());
    }

    /// Records that hold an address, and are copied or swapped whole.
    pub(super) fn spans(&mut self) -> Option<()> {
        let (ty, space) = (self.item_name("type"), self.pick(&["", "PRIVATE "]));
        let (field, tag, sum) = self.pick(&[
            ("", "", "0"),
            (" uint tag;", ", x + 1", "v[0].tag"),
            (" uchar tag;", ", 9", "v[1].tag"),
        ]);
        self.items.push(format!("typedef struct {{ {space}uint *data;{field} }} {ty};"));
        let list = [(); 3].map(|()| {
            format!("{{({space}uint *){} + {}{tag}}}", self.private_target(), self.rng.u32(..3))
        });
        let [to, from, used] = [(); 3].map(|()| self.index(3));
        let change = match self.chance(60) {
            true => format!("v[{to}] = v[{from}];"),
            false => format!("{ty} t = v[{to}]; v[{to}] = v[{from}]; v[{from}] = t;"),
        };
        let (list, element) = (list.join(", "), self.index(2));
        self.line(format!(
            "{{ {ty} v[3] = {{{list}}}; {change} uint e = ++v[{used}].data[{element}]; s += e + {sum}; }}"
        ));
        Some(())
    }

    /// A table of addresses that are known at link time, set one by one.
    pub(super) fn pointer_table(&mut self) -> Option<()> {
        let pointer =
            Pointer { space: self.pick(&[Space::Constant, Space::Global]), is_const: true };
        let length = self.rng.u32(2..9);
        let entries: String =
            (0..length).map(|n| format!("v[{n}] = {}; ", self.address(pointer, true))).collect();
        let index = self.index(length);
        self.line(format!("{{ {}v[{length}]; {entries}s += v[{index}][1]; }}", pointer.name()));
        Some(())
    }

    /// A buffer too large for registers or LDS, beside fields that are not.
    pub(super) fn hot_and_cold(&mut self) -> Option<()> {
        let (hot, cold) = (self.rng.u32(2..9), self.rng.u32(1030..1200));
        let cell = self.pick(&["uint", "uint", "ulong", "VECTOR(uchar, 4)", "VECTOR(ushort, 2)"]);
        let cold = if cell == "ulong" { cold / 2 } else { cold };
        if self.chance(30) {
            let [bin, to, from] = [hot, cold, cold].map(|length| self.index(length));
            self.line(format!(
                "{{ struct {{ uchar flag; uint cold[{cold}], hot[{hot}]; }} v; __builtin_memset(&v, x, sizeof v); \
                 v.cold[{to}] = v.hot[{bin}]++; s += v.cold[{from}] + v.hot[x % {hot}] + v.flag; }}"
            ));
            return Some(());
        }
        let mut fields = [
            format!("uint hot[{hot}];"),
            format!("struct {{ uint unread; {cell} kept; uint key; }} cold[{}];", cold * 3 / 4),
            "ushort count;".to_owned(),
        ];
        self.rng.shuffle(&mut fields);
        let [first, second] = [(); 2].map(|()| self.index(cold * 3 / 4));
        let [bin, other] = [(); 2].map(|()| self.index(hot));
        let read = if cell.starts_with("VECTOR") { "[1]" } else { "" };
        self.line(format!(
            "{{ struct {{ {} }} v; uint a = {first}, b = {second}; v.count = x; \
             for (uint j = 0; j < {hot}; j++) v.hot[j] = s + j; \
             v.cold[a].unread = s; v.cold[a].kept = ({cell})7; v.cold[a].key = x; v.cold[b] = v.cold[a]; \
             v.cold[b].key += v.hot[{bin}]++; \
             s += v.cold[a].key + v.cold[b].kept{read} + v.hot[{other}] + v.count; }}",
            fields.join(" ")
        ));
        Some(())
    }
}
