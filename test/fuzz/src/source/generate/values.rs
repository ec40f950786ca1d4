//! Expressions. Each is a `uint` unless it says otherwise, and needs no brackets around it.

use super::Generator;
use super::objects::Place;
use super::types::{Class, Scalar, Type};

impl Generator<'_> {
    pub(super) fn literal(&mut self, scalar: Scalar) -> String {
        let sign_bit = 1u64 << (8 * scalar.bytes - 1);
        match (scalar.class, self.rng.u32(..10)) {
            (Class::Float, _) => format!("{}.0f", self.rng.u32(..100)),
            (_, 0..6) => self.rng.u32(..12).to_string(),
            (Class::Signed, 6..8) => format!("-{}", self.rng.u64(1..sign_bit)),
            (Class::Signed, _) => self.rng.u64(..sign_bit).to_string(),
            (Class::Unsigned, _) => format!("{:#x}", self.rng.u64(..=sign_bit - 1 + sign_bit)),
        }
    }

    /// `value` as a `scalar`.
    pub(super) fn converted(&mut self, scalar: Scalar, value: &str) -> String {
        let name = scalar.name();
        match scalar.class {
            Class::Float => format!("({name})({value} & 63)"),
            _ if scalar.bytes == 8 && self.chance(60) => {
                format!("({name})({value} * 0x100000003ul)")
            }
            _ => format!("({name}){value}"),
        }
    }

    /// What a leaf holds or points to, as an integer of its own width and sign.
    pub(super) fn number(&mut self, Place { text, ty, is_raw }: &Place) -> String {
        match *ty {
            Type::Pointer(_) => format!("{text}[{}]", self.index(2)),
            Type::Scalar(Scalar { class: Class::Float, bytes }) if *is_raw => {
                format!("BITS({}, {text})", Scalar::unsigned(bytes).name())
            }
            Type::Scalar(Scalar { class: Class::Float, .. }) => format!("(int){text}"),
            _ => text.clone(),
        }
    }

    /// The same in all lanes, but not known to the compiler.
    pub(super) fn uniform(&mut self) -> String {
        let counter = self.counters.last().cloned();
        match (self.rng.u32(..10), counter) {
            (0..5, Some(counter)) => counter,
            (0..3, None) => "n".to_owned(),
            (5, _) => format!("(n >> {})", self.rng.u32(1..24)),
            (6, _) => format!("(uint)((float)(n & 255) * {}.0f)", self.rng.u32(2..6)),
            _ => format!("in[{}]", self.rng.u32(..16)),
        }
    }

    pub(super) fn divergent(&mut self) -> String {
        match (self.rng.u32(..10), self.counters.last()) {
            (0..3, Some(counter)) => format!("(x + {counter})"),
            (0, None) => "x".to_owned(),
            (1..5, _) => "s".to_owned(),
            (5, _) => format!("(s >> {})", self.rng.u32(1..28)),
            _ => format!("in[x * 16 + {}]", self.rng.u32(1..16)),
        }
    }

    /// A constant that the compiler finds out late, some only in the back end.
    pub(super) fn late_constant(&mut self) -> String {
        let flat_axis = ["x", "y", "z"].into_iter().zip(self.shape).find(|axis| axis.1 == 1);
        match (self.rng.u32(..10), flat_axis) {
            (0..5, Some((axis, _))) => format!("(uint)__builtin_amdgcn_readfirstlane(ID({axis}))"),
            (5, Some((axis, _))) => format!("ID({axis})"),
            (0..2 | 6, _) => "(uint)__builtin_amdgcn_readfirstlane(ID(x) >> 8)".to_owned(),
            (7, _) => "(__builtin_amdgcn_wavefrontsize() / 32)".to_owned(),
            (8, _) => "(__builtin_amdgcn_mbcnt_lo(0, 1))".to_owned(),
            _ => format!("(uint)__builtin_amdgcn_readfirstlane({})", self.rng.u32(..8)),
        }
    }

    /// A value that is read from no private object.
    pub(super) fn operand(&mut self) -> String {
        match self.rng.u32(..10) {
            0..2 => format!("{}u", self.rng.u32(..100)),
            2..4 => self.uniform(),
            _ => self.divergent(),
        }
    }

    pub(super) fn value(&mut self) -> String {
        match self.rng.u32(..10) {
            0..6 => self.operand(),
            6..8 => self.loaded(),
            _ => {
                let (left, right) = (self.loaded(), self.operand());
                format!("({left} {} {right})", self.pick(&["+", "-", "^", "*", "&", "|"]))
            }
        }
    }

    pub(super) fn loaded(&mut self) -> String {
        match self.place(|_, part| part.ty.is_leaf()) {
            Some(leaf) => format!("(uint){}", self.number(&leaf)),
            None => self.operand(),
        }
    }

    /// A number below `length`.
    pub(super) fn index(&mut self, length: u32) -> String {
        let source = match self.rng.u32(..100) {
            _ if length == 1 => return "0".to_owned(),
            0..18 => return self.rng.u32(..length).to_string(),
            18..48 => self.uniform(),
            48..56 => self.late_constant(),
            56..75 if self.favours_indexed_registers => self.late_constant(),
            _ if self.favours_indexed_registers => self.uniform(),
            56..60 => self.loaded(),
            _ => self.divergent(),
        };
        match self.rng.u32(..10) {
            0 => format!("__builtin_elementwise_min({source} & 15, {}u)", length - 1),
            1 => format!("{} - ({source} & {})", length - 1, (1 << length.ilog2()) - 1),
            2..5 => format!("{source} & {}", (1 << length.ilog2()) - 1),
            _ => format!("{source} % {length}"),
        }
    }

    /// A condition, and whether lanes may disagree on it.
    pub(super) fn condition(&mut self) -> (String, bool) {
        let (value, is_divergent) = match self.rng.u32(..10) {
            0..4 => (self.uniform(), false),
            4..6 => (self.loaded(), true),
            _ => (self.divergent(), true),
        };
        let test = self.pick(&["({} & 1)", "({} & 6)", "({} & 7) < 3", "({} & 3) == 1"]);
        (test.replace("{}", &value), is_divergent)
    }

    /// Folds a leaf into the result, by way of an operation that the back end may merge with the read.
    pub(super) fn consume(&mut self, leaf: &Place) {
        let (number, shift) = (self.number(leaf), self.pick(&[1, 3, 8, 16, 16, 24, 24, 31]));
        let line = match self.rng.u32(..20) {
            0..4 => format!("s = s * 31 + (uint){number};"),
            4..6 => format!("s ^= (uint){number} << {shift};"),
            6 => format!("s += (uint){number} >> {shift};"),
            7 => format!("s += (int){number} >> {shift};"),
            8 => format!("s += ({}){number};", self.pick(&["schar", "uchar", "short", "ushort"])),
            9..11 => format!("w += (ulong){number} * 1000003;"),
            11 => format!("w += (long)(int){number} * 1000003;"),
            12 => format!("w ^= (ulong){number} << {};", shift + 16),
            13 => format!("s += BITS(uint, (float){number} + 3);"),
            14 => format!("s += {number} > {} ? n : 5;", self.rng.u32(..12)),
            15..17 => format!("out[x * 16 + {}] = (uint){number} << {shift};", self.rng.u32(2..8)),
            _ => format!("out[x * 16 + {}] = {number};", self.rng.u32(2..8)),
        };
        self.line(line);
    }
}
