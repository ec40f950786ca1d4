//! Splits a line of the disassembler's into an opcode, operands and modifiers.

use half::f16;

use super::function::Type;

/// Special scalar registers are numbered after the SGPRs.
pub const VCC: usize = 106;
pub const M0: usize = 124;
pub const EXEC: usize = 126;
pub const SCALAR_REGISTERS: usize = 128;

/// The upper halves of the flat addresses of LDS and of scratch.
pub const SHARED_APERTURE: u64 = 0x1_0000;
pub const PRIVATE_APERTURE: u64 = 0x2_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Sgpr(Registers),
    Vgpr(Registers),
    Agpr(Registers),
    Scc,
    Constant(u64),
    /// `null` or `off`: it reads as zero, and drops what is written.
    Null,
}

/// The bits of a constant depend on the type that it is read as.
#[derive(Clone, Copy)]
enum Term {
    Place(Place),
    Inline(i64),
    Literal(u64),
    Float(f64),
}

#[derive(Clone, Copy)]
pub struct Operand {
    term: Term,
    pub is_negated: bool,
    pub is_absolute: bool,
    pub is_sign_extended: bool,
    /// Whether it names the high or the low half of a VGPR, if either.
    pub is_high: Option<bool>,
}

pub struct Statement<'a> {
    pub opcode: &'a str,
    pub operands: Vec<Operand>,
    /// Those that nobody has taken yet.
    pub modifiers: Vec<&'a str>,
}

impl Place {
    pub const fn sgprs(first: usize, count: usize) -> Self {
        Self::Sgpr(Registers { first, count })
    }

    pub fn dwords(self) -> usize {
        match self {
            Self::Sgpr(own) | Self::Vgpr(own) | Self::Agpr(own) => own.count,
            _ => 0,
        }
    }

    /// Some of a range of registers. A constant stands for each of its parts.
    pub fn part(self, skip: usize, count: usize) -> Self {
        let part = |own: Registers| Registers { first: own.first + skip, count };
        match self {
            Self::Sgpr(own) => Self::Sgpr(part(own)),
            Self::Vgpr(own) => Self::Vgpr(part(own)),
            Self::Agpr(own) => Self::Agpr(part(own)),
            other => other,
        }
    }
}

impl Operand {
    pub const fn plain(place: Place) -> Self {
        Self::of(Term::Place(place))
    }

    const fn of(term: Term) -> Self {
        Self { term, is_negated: false, is_absolute: false, is_sign_extended: false, is_high: None }
    }

    pub fn place(self) -> Place {
        self.place_as(Type::Unsigned(32))
    }

    pub fn place_as(self, ty: Type) -> Place {
        Place::Constant(match (self.term, ty) {
            (Term::Place(place), _) => return place,
            (Term::Inline(value), _) => value as u64,
            (Term::Literal(bits @ ..=0xffff_ffff), Type::Float(64)) => bits << 32,
            (Term::Literal(bits @ ..=0xffff_ffff), Type::Signed(64)) => bits as i32 as u64,
            (Term::Literal(bits), _) => bits,
            (Term::Float(value), Type::Float(16)) => f16::from_f64(value).to_bits().into(),
            (Term::Float(value), _) if ty.bits() == 64 => value.to_bits(),
            (Term::Float(value), _) => (value as f32).to_bits().into(),
        })
    }

    pub fn constant(self) -> Option<u64> {
        match self.place() {
            Place::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let between = |open: &str, close: char| text.strip_prefix(open)?.strip_suffix(close);
        if let Some(term) = number(text) {
            Some(Self::of(term))
        } else if let Some(inner) = text.strip_prefix('-').or_else(|| between("neg(", ')')) {
            Some(Self { is_negated: true, ..Self::parse(inner)? })
        } else if let Some(inner) = between("|", '|') {
            Some(Self { is_absolute: true, ..Self::parse(inner)? })
        } else if let Some(inner) = between("sext(", ')') {
            Some(Self { is_sign_extended: true, ..Self::parse(inner)? })
        } else if let Some(inner) = between("lit(", ')') {
            Self::parse(inner)
        } else if let Some((inner, half @ ("l" | "h"))) = text.split_once('.') {
            Some(Self { is_high: Some(half == "h"), ..Self::parse(inner)? })
        } else {
            register(text).map(Self::plain)
        }
    }
}

pub fn integer(text: &str) -> Option<i64> {
    match text.split_once("0x") {
        Some(("", digits)) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        Some(("-", digits)) => i64::from_str_radix(digits, 16).ok().map(|value| -value),
        _ => text.parse().ok(),
    }
}

fn number(text: &str) -> Option<Term> {
    if !text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    match integer(text) {
        Some(bits) if text.starts_with("0x") => Some(Term::Literal(bits as u64)),
        Some(value) => Some(Term::Inline(value)),
        None => text.parse().ok().map(Term::Float),
    }
}

fn register(text: &str) -> Option<Place> {
    Some(match text {
        "vcc" => Place::sgprs(VCC, 2),
        "vcc_lo" => Place::sgprs(VCC, 1),
        "vcc_hi" => Place::sgprs(VCC + 1, 1),
        "exec" => Place::sgprs(EXEC, 2),
        "exec_lo" => Place::sgprs(EXEC, 1),
        "exec_hi" => Place::sgprs(EXEC + 1, 1),
        "m0" => Place::sgprs(M0, 1),
        "null" | "off" => Place::Null,
        "src_scc" => Place::Scc,
        "src_shared_base" => Place::Constant(SHARED_APERTURE << 32),
        "src_private_base" => Place::Constant(PRIVATE_APERTURE << 32),
        _ => {
            let (file, numbers) = text.split_at_checked(1)?;
            let numbers = numbers.trim_matches(['[', ']']);
            let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
            let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
            let registers = Registers { first, count: last.checked_sub(first)? + 1 };
            match file {
                "s" => Place::Sgpr(registers),
                "v" => Place::Vgpr(registers),
                "a" => Place::Agpr(registers),
                _ => return None,
            }
        }
    })
}

impl<'a> Statement<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut depth = 0;
        let is_separator = |c: char| {
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            depth == 0 && matches!(c, ' ' | ',')
        };
        let mut words = text.split(is_separator).filter(|word| !word.is_empty());
        let opcode = words.next().unwrap_or_default();
        let mut statement = Self { opcode, operands: Vec::new(), modifiers: Vec::new() };
        for word in words {
            match Operand::parse(word) {
                Some(operand) => statement.operands.push(operand),
                None => statement.modifiers.push(word),
            }
        }
        statement
    }

    pub fn is_used_up(&self) -> bool {
        self.modifiers.is_empty()
    }

    pub fn places(&self) -> Vec<Place> {
        self.operands.iter().map(|operand| operand.place()).collect()
    }

    /// Takes the first modifier that `read` understands.
    pub fn take<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let mut words = self.modifiers.iter().enumerate();
        let (index, value) = words.find_map(|(index, word)| Some((index, read(word)?)))?;
        self.modifiers.remove(index);
        Some(value)
    }

    pub fn take_flag(&mut self, name: &str) -> bool {
        self.take(|word| (word == name).then_some(())).is_some()
    }

    /// `name:value`.
    pub fn take_text(&mut self, name: &str) -> Option<&'a str> {
        self.take(|word| word.strip_prefix(name)?.strip_prefix(':'))
    }

    pub fn take_number(&mut self, name: &str) -> Option<i64> {
        self.take(|word| integer(word.strip_prefix(name)?.strip_prefix(':')?))
    }

    /// `name:[a,b,c]`.
    pub fn take_list(&mut self, name: &str) -> Option<Vec<usize>> {
        self.take(|word| {
            let items = word.strip_prefix(name)?.strip_prefix(":[")?.strip_suffix(']')?;
            items.split(',').map(|item| item.parse().ok()).collect()
        })
    }

    /// `name(argument)`.
    pub fn take_call(&mut self, name: &str) -> Option<&'a str> {
        self.take(|word| word.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'))
    }
}
