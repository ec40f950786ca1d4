//! Makes words, conditions, indices and values of any type, and folds values into the checksum.

use super::IDENTITY_LENGTH;
use super::builder::{Generator, Index, Value};
use super::memory::{Byte, Pointer};
use super::types::{Content, Type};

/// Longer vectors are made and observed whole, not word by word.
const SHORT_VECTOR: u32 = 4;

impl Generator {
    pub fn wants_uniform(&mut self) -> bool {
        self.chance(self.style.uniform_percent)
    }

    /// An `i32`. One that need not be uniform still may be.
    pub fn word(&mut self, uniform: bool) -> Value {
        let word = self
            .pick_recent(|scope| scope.words.iter().filter(|w| w.uniform == uniform).collect())
            .expect("every function starts with both kinds of word");
        if self.chance(40) {
            return word;
        }
        // The shift brings fresh bits down, so that two indices from one word differ.
        let mixed = value!(self, "mul i32 {}, {}", word.name, self.rng.i32(..) | 1);
        Value { name: value!(self, "lshr i32 {mixed}, {}", self.rng.u32(4..16)), ..word }
    }

    pub fn any_word(&mut self) -> Value {
        let uniform = self.wants_uniform();
        self.word(uniform)
    }

    pub fn condition(&mut self) -> Value {
        if self.chance(25)
            && let Some(condition) = self.pick_recent(|scope| scope.conditions.iter().collect())
        {
            return condition;
        }
        let word = self.any_word();
        let bits = value!(self, "and i32 {}, {}", word.name, self.pick(&[1, 2, 3, 4, 24]));
        let name = value!(self, "icmp {} i32 {bits}, 0", self.pick(&["eq", "ne", "ne"]));
        let condition = Value { name, ..word };
        self.body.scope.conditions.push(condition.clone());
        condition
    }

    /// An index whose bound is at most `count`.
    pub fn index(&mut self, count: u32) -> Index {
        let useful = |index: &&Index| index.bound <= count && 4 * index.bound >= count;
        if self.chance(50)
            && let Some(index) = self.pick_recent(|s| s.indices.iter().filter(useful).collect())
        {
            return index;
        }
        let word = self.any_word();
        self.bounded(&word.name, count)
    }

    /// Brings `word` below `count`, in one of the ways that a range analysis must get right.
    pub fn bounded(&mut self, word: &str, count: u32) -> Index {
        let (last, loose_mask) = (count - 1, (count + 1).next_power_of_two() - 1);
        let mut bound = count;
        let name = match self.below(10) {
            0..=2 => {
                bound = 1 << count.ilog2();
                value!(self, "and i32 {word}, {}", bound - 1)
            }
            3 => {
                let loose = value!(self, "and i32 {word}, {loose_mask}");
                value!(self, "call i32 @llvm.umin(i32 {loose}, i32 {last})")
            }
            4 => {
                let loose = value!(self, "and i32 {word}, {loose_mask}");
                let signed = value!(self, "sub nsw i32 {loose}, {}", count / 4);
                let low = value!(self, "call i32 @llvm.smax(i32 {signed}, i32 0)");
                value!(self, "call i32 @llvm.smin(i32 {low}, i32 {last})")
            }
            5 => {
                let loose = value!(self, "and i32 {word}, {loose_mask}");
                let fits = value!(self, "icmp ult i32 {loose}, {count}");
                value!(self, "select i1 {fits}, i32 {loose}, i32 {}", self.below(count))
            }
            6 | 7 if count <= IDENTITY_LENGTH => self.hidden_remainder(word, count),
            _ => value!(self, "urem i32 {word}, {count}"),
        };
        Index { name, bound }
    }

    /// `word % count`, read back from a table whose contents the compiler may not assume.
    fn hidden_remainder(&mut self, word: &str, count: u32) -> String {
        let slot = value!(self, "urem i32 {word}, {count}");
        let entry = value!(self, "getelementptr i32, ptr addrspace(1) @identity, i32 {slot}");
        let range = if self.chance(15) {
            format!(", !range !{{i32 0, i32 {count}}}")
        } else {
            String::new()
        };
        let index = value!(self, "load i32, ptr addrspace(1) {entry}{range}");
        if self.chance(15) {
            let fits = value!(self, "icmp ult i32 {index}, {count}");
            emit!(self, "call void @llvm.assume(i1 {fits})");
        }
        index
    }

    /// A literal of a plain type.
    pub fn constant(&mut self, ty: &Type) -> String {
        let mut list = |members: Vec<&Type>| {
            let typed = members.into_iter().map(|m| format!("{m} {}", self.constant(m)));
            typed.collect::<Vec<_>>().join(", ")
        };
        match ty {
            Type::Vector(count, element) => format!("<{}>", list(vec![element; *count as usize])),
            Type::Array(count, element) => format!("[{}]", list(vec![element; *count as usize])),
            Type::Struct { fields, packed: true } => {
                format!("<{{ {} }}>", list(fields.iter().collect()))
            }
            Type::Struct { fields, .. } => format!("{{ {} }}", list(fields.iter().collect())),
            Type::Float(..) => format!("{}.0", self.rng.i8(..)),
            _ => (self.rng.i64(..) >> 64u32.saturating_sub(ty.bits())).to_string(),
        }
    }

    /// A fully defined value.
    pub fn make(&mut self, ty: &Type) -> String {
        match ty {
            _ if ty.is_plain() && self.chance(10) => self.constant(ty),
            Type::Array(..) | Type::Struct { .. } => {
                ty.leaves().iter().fold("poison".into(), |whole, leaf| {
                    let part = self.make(&leaf.ty);
                    value!(self, "insertvalue {ty} {whole}, {} {part}{}", leaf.ty, leaf.path)
                })
            }
            Type::Vector(count, element) if !element.is_plain() => {
                self.build_vector(*count, element)
            }
            Type::Cell(cell) => match &cell.content {
                Content::Odd { bits } => self.make_bits(&Type::Int(*bits)),
                Content::Link { bits, bound } => {
                    let index = self.index(*bound);
                    self.resize(&index.name, 32, *bits)
                }
                Content::Pointer { space, columns, null } => {
                    let (object, column) = self.pick(columns);
                    let element = self.column_pointer(object, &column);
                    let pointer = self.cast(&element, *space);
                    let Some(null) = null else { return pointer.name };
                    value!(self, "select i1 {}, {pointer}, {space} {null}", self.condition().name)
                }
            },
            _ => self.make_bits(ty),
        }
    }

    fn build_vector(&mut self, count: u32, element: &Type) -> String {
        (0..count).fold("poison".into(), |whole, i| {
            let part = self.make(element);
            value!(self, "insertelement <{count} x {element}> {whole}, {element} {part}, i32 {i}")
        })
    }

    fn make_bits(&mut self, ty: &Type) -> String {
        let (bits, count) = (ty.bits(), ty.bits().div_ceil(32));
        let words = Type::vector(count, Type::Int(32));
        let word = self.any_word().name;
        let integer = if count == 1 {
            value!(self, "mul i32 {word}, {}", self.rng.i32(..) | 1)
        } else {
            let one = value!(self, "insertelement {words} poison, i32 {word}, i32 0");
            let all = value!(
                self,
                "shufflevector {words} {one}, {words} poison, {words} zeroinitializer"
            );
            let varied = value!(self, "mul {words} {all}, {}", self.constant(&words));
            if bits == 32 * count {
                return value!(self, "bitcast {words} {varied} to {ty}");
            }
            value!(self, "bitcast {words} {varied} to i{}", 32 * count)
        };
        let exact = self.resize(&integer, 32 * count, bits);
        if matches!(ty, Type::Int(_)) {
            exact
        } else {
            value!(self, "bitcast i{bits} {exact} to {ty}")
        }
    }

    /// Adds an `i32` to the checksum.
    pub fn mix(&mut self, word: &str) {
        let scaled = value!(self, "mul i32 {}, 16777619", self.body.sum);
        self.body.sum = value!(self, "add i32 {scaled}, {word}");
    }

    pub fn observe_flag(&mut self, flag: &str) {
        let word = self.resize(flag, 1, 32);
        self.mix(&word);
    }

    /// Observes a defined integer, float or vector of them.
    pub fn observe_bits(&mut self, name: &str, ty: &Type) {
        let (bits, count) = (ty.bits(), ty.bits().div_ceil(32));
        let words = Type::vector(count, Type::Int(32));
        let vector = if count > 1 && bits == 32 * count {
            value!(self, "bitcast {ty} {name} to {words}")
        } else {
            let integer = self.reinterpret_as_integer(name, ty);
            let padded = self.resize(&integer, bits, 32 * count);
            if count == 1 {
                self.mix(&padded);
                return self.body.scope.words.push(Value { name: padded, uniform: false });
            }
            value!(self, "bitcast i{} {padded} to {words}", 32 * count)
        };
        if count <= SHORT_VECTOR {
            for i in 0..count {
                let word = value!(self, "extractelement {words} {vector}, i32 {i}");
                self.mix(&word);
            }
        } else {
            // Odd weights, so that no bit is lost and the order matters.
            let weights: Vec<_> = (0..count).map(|i| format!("i32 {}", 2 * i + 1)).collect();
            let weighted = value!(self, "mul {words} {vector}, <{}>", weights.join(", "));
            let word = value!(self, "call i32 @llvm.vector.reduce.add({words} {weighted})");
            self.mix(&word);
        }
    }

    fn reinterpret_as_integer(&mut self, name: &str, ty: &Type) -> String {
        match ty {
            Type::Int(_) => name.to_owned(),
            _ => value!(self, "bitcast {ty} {name} to i{}", ty.bits()),
        }
    }

    /// Observes all that is defined in a value that was loaded from `bytes`.
    pub fn observe(&mut self, name: &str, ty: &Type, bytes: &[Byte]) {
        let part = |offset: u32, ty: &Type| &bytes[offset as usize..][..ty.size() as usize];
        match ty {
            Type::Array(..) | Type::Struct { .. } => {
                for leaf in ty.leaves() {
                    let member = value!(self, "extractvalue {ty} {name}{}", leaf.path);
                    self.observe(&member, &leaf.ty, part(leaf.offset, &leaf.ty));
                }
            }
            Type::Cell(cell) if bytes == ty.bytes() => self.observe_cell(name, &cell.content),
            Type::Cell(_) => {}
            _ if ty.is_plain() && bytes == ty.bytes() => self.observe_bits(name, ty),
            Type::Vector(count, element) if element.bits() % 8 == 0 => {
                for i in 0..*count {
                    let member = value!(self, "extractelement {ty} {name}, i32 {i}");
                    self.observe(&member, element, part(i * element.size(), element));
                }
            }
            Type::Int(bits @ ..=64)
                if bytes.iter().all(|b| matches!(b, Byte::Data | Byte::Undef)) =>
            {
                let keep = |mask: u64, &byte| mask << 8 | if byte == Byte::Data { 0xff } else { 0 };
                let masked = value!(self, "and i{bits} {name}, {}", bytes.iter().rfold(0, keep));
                self.observe_bits(&masked, ty);
            }
            _ => {}
        }
    }

    fn observe_cell(&mut self, name: &str, content: &Content) {
        match content {
            Content::Odd { bits } => self.observe_bits(name, &Type::Int(*bits)),
            Content::Link { bits, bound } => {
                let name = self.resize(name, *bits, 32);
                self.mix(&name);
                self.body.scope.indices.push(Index { name, bound: *bound });
            }
            Content::Pointer { space, columns, null } => {
                let choices: Vec<_> =
                    columns.iter().map(|(o, c)| self.column_places(*o, c)).collect();
                let pointer = Pointer { space: *space, ..Pointer::merged(name.into(), &choices) };
                if let Some(null) = null {
                    let present = value!(self, "icmp ne {pointer}, {null}");
                    self.when(&Value { name: present, uniform: false }, |g| g.load_from(&pointer));
                } else {
                    self.load_from(&pointer);
                    self.body.scope.pointers.push(pointer);
                }
            }
        }
    }
}
