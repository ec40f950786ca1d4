//! Pointers into each address space, and pointers into private rows.

use super::Generator;
use super::objects::Place;
use super::types::{Class, Pointer, Scalar, Space, Type};
use crate::source::build::Language;

/// The arrays that stored pointers lead into. Each is declared on first use, with 4 `uint`s for
/// each work-item.
#[derive(Default)]
pub struct Targets {
    private: Vec<String>,
    tile: Option<String>,
    table: Option<String>,
    variable: Option<String>,
}

impl Generator<'_> {
    pub(super) fn pointer_type(&mut self) -> Pointer {
        use Space::*;
        let space = self.pick(&[Private, Private, Local, Global, Constant, Generic, Generic]);
        Pointer { space, is_const: space == Constant || self.chance(30) }
    }

    /// A value for a pointer; if it can be, and `is_constant` asks, one that is known at link time.
    pub(super) fn address(&mut self, pointer: Pointer, is_constant: bool) -> String {
        // Before OpenCL 2.0, a pointer is private unless it says otherwise.
        let is_old = self.build.language == Language::Cl12;
        let space = match pointer.space {
            Space::Generic if is_old => Space::Private,
            Space::Generic => {
                self.pick(&[Space::Private, Space::Private, Space::Local, Space::Global])
            }
            space => space,
        };
        let start = match space {
            Space::Constant => self.table(),
            Space::Global if pointer.is_const && !is_old && self.chance(60) => self.variable(),
            Space::Global if pointer.is_const => "in + x * 16".to_owned(),
            Space::Global => "out + x * 16 + 4".to_owned(),
            Space::Local => self.tile() + " + x * 4",
            Space::Private | Space::Generic => self.private_target(),
        };
        let offset = if is_constant || self.chance(70) {
            self.rng.u32(..3).to_string()
        } else {
            self.index(3)
        };
        format!("({})({start} + ({offset}))", pointer.name())
    }

    fn four_literals(&mut self) -> String {
        format!("{{{}}}", [(); 4].map(|()| self.literal(Scalar::UINT)).join(", "))
    }

    fn program_array(&mut self, qualifier: &str) -> String {
        let (name, list) = (self.item_name(&qualifier.to_lowercase()), self.four_literals());
        self.items.push(format!("{qualifier} uint {name}[4] = {list};"));
        name
    }

    fn table(&mut self) -> String {
        let name = self.targets.table.take().unwrap_or_else(|| self.program_array("TABLE"));
        self.targets.table.insert(name).clone()
    }

    fn variable(&mut self) -> String {
        let name = self.targets.variable.take().unwrap_or_else(|| self.program_array("VARIABLE"));
        self.targets.variable.insert(name).clone()
    }

    fn tile(&mut self) -> String {
        let name = self.targets.tile.take().unwrap_or_else(|| {
            let name = self.local_name("tile");
            self.entry.push(format!("SHARED uint {name}[{}];", 4 * self.work_items()));
            self.entry.push(format!("for (int j = 0; j < 4; j++) {name}[x * 4 + j] = s + j;"));
            name
        });
        self.targets.tile.insert(name).clone()
    }

    pub(super) fn private_target(&mut self) -> String {
        if self.targets.private.is_empty() || self.targets.private.len() < 3 && self.chance(35) {
            let name = self.local_name("cell");
            let list =
                if self.chance(50) { self.four_literals() } else { "{s, x, n, 7}".to_owned() };
            self.entry.push(format!("uint {name}[4] = {list};"));
            self.targets.private.push(name);
        }
        self.pick(&self.targets.private.clone())
    }

    /// Every work-item reads what the first one has in LDS.
    pub(super) fn barrier(&mut self) -> Option<()> {
        (!self.is_divergent).then_some(())?;
        let wait = "__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"workgroup\"); __builtin_amdgcn_s_barrier(); \
                    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"workgroup\");";
        let tile = self.tile();
        self.line(format!("{wait} s += {tile}[x & 3]; {wait}"));
        Some(())
    }

    pub(super) fn write_through_pointer(&mut self) -> Option<()> {
        let pointer = self.place(|_, part| matches!(part.ty, Type::Pointer(p) if !p.is_const))?;
        let (index, value) = (self.index(2), self.value());
        self.line(format!("{}[{index}] += {value};", pointer.text));
        Some(())
    }

    /// Takes an address apart in a union, and puts it together in another.
    pub(super) fn address_as_words(&mut self) -> Option<()> {
        let space = self.pick(&[
            Space::Constant,
            Space::Constant,
            Space::Global,
            Space::Generic,
            Space::Local,
        ]);
        let pointer = Pointer { space, is_const: true };
        let (ty, address) = (self.item_name("type"), self.address(pointer, true));
        let word = self.pick(&["uint", "uint", "ushort"]);
        let members = format!("{0}p; {word} w[sizeof({0}) / sizeof({word})];", pointer.name());
        self.items.push(format!("typedef union {{ {members} }} {ty};"));
        let (from, index) = (self.local_name("a"), self.divergent());
        let words = format!("(sizeof({ty}) / sizeof({word}))");
        let declaration = match self.chance(50) {
            true => format!("{ty} {from} = {{{address}}};"),
            false => format!("{ty} {from}; {from}.p = {address};"),
        };
        self.line(declaration);
        if self.chance(60) {
            // An address differs from one build to the next, so this is compiled but not run.
            let word = format!("{from}.w[{index} % {words}]");
            let use_of_word =
                self.pick(&["BITS(uint, (float){} + 3)", "(ulong){} * 1000003 >> 16", "{} >> 3"]);
            self.line(format!("if (n == 0) s += {};", use_of_word.replace("{}", &word)));
        } else {
            let (to, at) = (self.local_name("a"), format!("(j + {index} % 4) % {words}"));
            self.line(format!("{ty} {to};"));
            self.line(format!("for (uint j = 0; j < {words}; j++) {to}.w[{at}] = {from}.w[{at}];"));
            self.line(format!("s += {to}.p[1];"));
        }
        Some(())
    }

    /// An array of integers that a typed pointer may lead into.
    pub(super) fn row(&mut self, element: Option<Scalar>) -> Option<(String, Scalar, u32)> {
        let Place { text, ty, .. } = self.place(|_, part| {
            let suits = |(own, _): (Scalar, u32)| {
                own.class != Class::Float && element.is_none_or(|e| e == own)
            };
            part.is_addressable && part.ty.as_row().is_some_and(suits)
        })?;
        ty.as_row().map(|(element, length)| (text, element, length))
    }

    pub(super) fn row_pointer(&mut self, element: Scalar) -> String {
        format!("{}{} *", self.pick(&["", "PRIVATE "]), element.name())
    }

    pub(super) fn choose_row(&mut self) -> Option<()> {
        let (first, element, length) = self.row(None)?;
        let (second, _, other_length) = self.row(Some(element))?;
        let (ty, (condition, _)) = (self.row_pointer(element), self.condition());
        let (p, skip) = (self.local_name("p"), self.rng.u32(..other_length));
        self.line(format!("{ty}{p} = ({ty})({condition} ? {first} + 0 : {second} + {skip});"));
        let (index, value) = (self.index(length.min(other_length - skip)), self.value());
        self.line(format!("{p}[{index}] ^= {value};"));
        Some(())
    }

    pub(super) fn walk_row(&mut self) -> Option<()> {
        let (row, element, length) = self.row(None)?;
        let (ty, end) = (self.row_pointer(element), self.index(length + 1));
        let step = self.pick(&["s = s * 31 + (uint)*p", "*p ^= s", "*p ^= p - start"]);
        let q = ty.trim_end_matches('*');
        self.line(format!(
            "for ({q}*start = ({ty}){row}, *p = start, *end = p + ({end}); p != end; p++) {step};"
        ));
        Some(())
    }

    /// Reaches an element through arithmetic on the row's address.
    pub(super) fn row_by_number(&mut self) -> Option<()> {
        let (row, element, length) = self.row(None)?;
        let (ty, size) = (self.row_pointer(element), element.bytes);
        let (index, value) = (self.index(length), self.operand());
        let start = format!("(ulong)({ty}){row}");
        let line = match self.rng.u32(..4) {
            0 => format!(
                "for (ulong a = {start}, end = a + ({index}) * {size}; a != end; a += {size}) \
                 *({ty})a ^= {value};"
            ),
            1 => format!(
                "*({ty})(({start} + ({index}) * {size} + {size} - 1) & -{size}ul) ^= {value};"
            ),
            _ => format!("*({ty})({start} + ({index}) * {size}) ^= {value};"),
        };
        self.line(line);
        Some(())
    }
}
