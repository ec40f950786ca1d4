//! Where an instruction finds a value, and how it reads the bits.

use crate::expression::integer;

// SGPRs keep their numbers, and the other scalar registers follow them.
pub const VCC: usize = 106;
const TRAP_TEMPORARIES: usize = 108;
pub const M0: usize = 124;
pub const EXEC: usize = 126;
pub const SCC: usize = 128;
/// Takes what is written to a register that is not modelled.
const SINK: usize = 130;
pub const SCALARS: usize = 160;

/// The AGPRs follow the VGPRs.
const AGPRS: usize = 256;
pub const VECTORS: usize = 512;

/// The high dwords of flat addresses in LDS and in scratch.
pub const SHARED_APERTURE: u64 = 0x1000_0000;
pub const PRIVATE_APERTURE: u64 = 0x2000_0000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Scalar(usize),
    Vector(usize),
    /// Each lane's bit of a scalar register, or of a pair.
    Mask(usize),
    Constant(u64),
    /// The lane's own number.
    Lane,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    pub dwords: usize,
    pub ty: Type,
    /// The value starts at this bit of its register.
    pub shift: u32,
    pub is_absolute: bool,
    pub is_negated: bool,
    /// M0 is added to the register's number.
    pub is_relative: bool,
}

impl Type {
    pub const DWORD: Type = Type::unsigned(32);

    pub const fn unsigned(bits: u32) -> Type {
        Type { kind: Kind::Unsigned, bits }
    }

    /// A word of a mnemonic, such as `i32`.
    pub fn parse(word: &str) -> Option<Type> {
        let (letter, bits) = word.split_at_checked(1)?;
        let kind = match letter {
            "b" | "u" => Kind::Unsigned,
            "i" => Kind::Signed,
            "f" if matches!(bits, "16" | "32" | "64") => Kind::Float,
            _ => return None,
        };
        Some(Type { kind, bits: bits.parse().ok().filter(|bits| (1..=64).contains(bits))? })
    }
}

impl Operand {
    pub const ZERO: Operand = Operand::at(Place::Constant(0), 1);

    pub const fn at(place: Place, dwords: usize) -> Operand {
        let ty = Type::unsigned(if dwords > 1 { 64 } else { 32 });
        let (is_absolute, is_negated, is_relative) = (false, false, false);
        Operand { place, dwords, ty, shift: 0, is_absolute, is_negated, is_relative }
    }

    /// Anything else than a register or a number, such as `off`, reads as zero.
    pub fn parse(text: &str, ty: Type) -> Operand {
        if let Some(bits) = number(text, ty) {
            return Operand { ty, ..Operand::at(Place::Constant(bits), 1) };
        }
        let inner = text.trim_start_matches('-').trim_start_matches("sext(");
        let bare = inner.trim_matches(['|', ')']);
        let (name, half) = bare.split_once('.').unwrap_or((bare, ""));
        let (place, dwords) = register(name).unwrap_or((Place::Constant(0), 1));
        let ty = match (dwords, ty.bits) {
            (1, 64) if !matches!(place, Place::Constant(_)) => Type::DWORD,
            (2.., _) => Type { bits: 64, ..ty },
            _ => ty,
        };
        Operand {
            ty,
            shift: if half == "h" { 16 } else { 0 },
            is_absolute: inner.starts_with('|'),
            is_negated: text.starts_with('-'),
            ..Operand::at(place, dwords)
        }
    }

    /// As wide as its registers.
    pub fn plain(text: &str) -> Operand {
        Operand::parse(text, Type::DWORD)
    }

    /// The same scalar registers, as a bit for each lane.
    pub fn mask(self) -> Operand {
        match self.place {
            Place::Scalar(first) => Operand { place: Place::Mask(first), ..self },
            Place::Constant(bits) => Operand::at(Place::Constant(bits & 1), 1),
            _ => self,
        }
    }

    /// One of the registers of a tuple.
    pub fn dword(self, at: usize) -> Operand {
        let place = match self.place {
            Place::Scalar(first) => Place::Scalar(first + at),
            Place::Vector(first) => Place::Vector(first + at),
            _ if at > 0 => Place::Constant(0),
            other => other,
        };
        Operand { place, dwords: 1, ty: Type { bits: self.ty.bits.min(32), ..self.ty }, ..self }
    }

    /// Its first register, among the scalar and the vector ones.
    pub fn register(&self) -> Option<usize> {
        match self.place {
            Place::Scalar(first) | Place::Mask(first) => Some(first),
            Place::Vector(first) => Some(SCALARS + first),
            Place::Constant(_) | Place::Lane => None,
        }
    }
}

fn number(text: &str, ty: Type) -> Option<u64> {
    if !text.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let is_double = ty == Type { kind: Kind::Float, bits: 64 };
    Some(match integer(text).map(i64::cast_unsigned) {
        // A double's literal is its high dword.
        Some(bits) if is_double && text.starts_with("0x") && bits >> 32 == 0 => bits << 32,
        Some(bits) => bits,
        None => float_bits(text.parse().ok()?, ty.bits),
    })
}

fn register(name: &str) -> Option<(Place, usize)> {
    let (file, numbers) =
        name.split_at(name.find(|c: char| c == '[' || c.is_ascii_digit()).unwrap_or(0));
    let numbers = numbers.trim_matches(['[', ']']);
    let tuple = |base: usize, size: usize| {
        let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        (first <= last && last < size && last - first < 32)
            .then(|| (base + first, last - first + 1))
    };
    let scalar = |(first, count)| (Place::Scalar(first), count);
    let vector = |(first, count)| (Place::Vector(first), count);
    match (file, name) {
        ("v", _) => tuple(0, AGPRS).map(vector),
        ("s", _) => tuple(0, VCC).map(scalar),
        ("a", _) => tuple(AGPRS, AGPRS).map(vector),
        ("ttmp", _) => tuple(TRAP_TEMPORARIES, 16).map(scalar),
        (_, "vcc") => Some(scalar((VCC, 2))),
        (_, "vcc_lo") => Some(scalar((VCC, 1))),
        (_, "vcc_hi") => Some(scalar((VCC + 1, 1))),
        (_, "exec") => Some(scalar((EXEC, 2))),
        (_, "exec_lo") => Some(scalar((EXEC, 1))),
        (_, "exec_hi") => Some(scalar((EXEC + 1, 1))),
        (_, "m0") => Some(scalar((M0, 1))),
        (_, "scc" | "src_scc") => Some(scalar((SCC, 1))),
        (_, "null") => None,
        (_, "src_shared_base") => Some((Place::Constant(SHARED_APERTURE << 32), 2)),
        (_, "src_private_base") => Some((Place::Constant(PRIVATE_APERTURE << 32), 2)),
        (_, "src_flat_scratch_base_lo") => Some((Place::Constant(PRIVATE_APERTURE << 32), 2)),
        (_, "src_flat_scratch_base_hi") => Some((Place::Constant(PRIVATE_APERTURE), 1)),
        _ => name.starts_with("flat_scratch").then_some(scalar((SINK, 1))),
    }
}

/// The bits of a float of this width. A half is cut, not rounded.
#[inline]
pub fn float_bits(value: f64, width: u32) -> u64 {
    let single = (value as f32).to_bits();
    match width {
        64 => value.to_bits(),
        16 => {
            let magnitude = ((single & 0x7fff_ffff) >> 13).saturating_sub(112 << 10).min(0x7c00);
            u64::from(single >> 16 & 0x8000 | magnitude)
        }
        _ => single.into(),
    }
}

/// Made-up memory has no types, and its small integers would be denormals, which all act as zero.
/// So a denormal stands for a number between 0 and 2 that its bits choose.
#[inline]
pub fn float_value(bits: u64, width: u32) -> f64 {
    let magnitude = bits & !(!0 << (width - 1));
    let (value, least_normal) = match width {
        64 => (f64::from_bits(magnitude), 1 << 52),
        16 if magnitude == 0 => (0.0, 1 << 10),
        16 => (f32::from_bits((magnitude as u32 + (112 << 10)) << 13).into(), 1 << 10),
        _ => (f32::from_bits(magnitude as u32).into(), 1 << 23),
    };
    let chosen = || {
        f64::from(((magnitude ^ magnitude >> 29) as u32).wrapping_mul(0x9e37_79b9) >> 21) / 1024.0
    };
    let value = if (1..least_normal).contains(&magnitude) { chosen() } else { value };
    f64::from_bits(value.to_bits() | (bits >> (width - 1)) << 63)
}
