//! Makes an opcode's meaning out of a Rust closure, whose types say how its operands are read.
//!
//! A `bool` is SCC to a scalar instruction, and a lane's bit of a mask to a vector one.

use std::convert::identity;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
    Flag,
    /// The lane's own number, which no operand names.
    Lane,
}

pub type Arguments = [u64; 4];
/// Gives the result and the flag.
type Body = dyn Fn(&Arguments) -> (u64, bool);

pub struct Function {
    pub arguments: Vec<Type>,
    pub result: Option<Type>,
    pub gives_flag: bool,
    /// The destination is also the last argument.
    pub accumulates: bool,
    pub apply: Box<Body>,
}

pub struct Lane(pub u32);

pub const fn low_bits(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

pub const fn sign_extend(bits: u64, width: u32) -> u64 {
    if width == 0 { 0 } else { ((bits << (64 - width)) as i64 >> (64 - width)) as u64 }
}

impl Type {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) => bits,
            Self::Flag | Self::Lane => 64,
        }
    }
}

pub trait Argument {
    const TYPE: Type;
    fn read(bits: u64) -> Self;
}

pub trait Output {
    const RESULT: Option<Type>;
    const GIVES_FLAG: bool;
    fn write(self) -> (u64, bool);
}

macro_rules! numbers {
    ($($rust:ty: $ty:expr, $read:expr, $write:expr;)*) => {$(
        impl Argument for $rust {
            const TYPE: Type = $ty;
            fn read(bits: u64) -> Self {
                $read(bits as _)
            }
        }

        impl Output for $rust {
            const RESULT: Option<Type> = Some($ty);
            const GIVES_FLAG: bool = false;
            fn write(self) -> (u64, bool) {
                ($write(self).into(), false)
            }
        }
    )*};
}

numbers! {
    u16: Type::Unsigned(16), identity::<u16>, identity::<u16>;
    u32: Type::Unsigned(32), identity::<u32>, identity::<u32>;
    u64: Type::Unsigned(64), identity::<u64>, identity::<u64>;
    i16: Type::Signed(16), u16::cast_signed, i16::cast_unsigned;
    i32: Type::Signed(32), u32::cast_signed, i32::cast_unsigned;
    i64: Type::Signed(64), u64::cast_signed, i64::cast_unsigned;
    f16: Type::Float(16), f16::from_bits, f16::to_bits;
    f32: Type::Float(32), f32::from_bits, f32::to_bits;
    f64: Type::Float(64), f64::from_bits, f64::to_bits;
}

impl Argument for bool {
    const TYPE: Type = Type::Flag;
    fn read(bits: u64) -> Self {
        bits != 0
    }
}

impl Argument for Lane {
    const TYPE: Type = Type::Lane;
    fn read(bits: u64) -> Self {
        Self(bits as u32)
    }
}

impl Output for bool {
    const RESULT: Option<Type> = None;
    const GIVES_FLAG: bool = true;
    fn write(self) -> (u64, bool) {
        (0, self)
    }
}

impl<T: Output> Output for (T, bool) {
    const RESULT: Option<Type> = T::RESULT;
    const GIVES_FLAG: bool = true;
    fn write(self) -> (u64, bool) {
        (self.0.write().0, self.1)
    }
}

macro_rules! constructors {
    ($($name:ident($($argument:ident $index:literal),*);)*) => {$(
        pub fn $name<$($argument: Argument,)* R: Output>(
            body: impl Fn($($argument),*) -> R + 'static,
        ) -> Function {
            Function {
                arguments: vec![$($argument::TYPE),*],
                result: R::RESULT,
                gives_flag: R::GIVES_FLAG,
                accumulates: false,
                apply: Box::new(move |bits| body($($argument::read(bits[$index])),*).write()),
            }
        }
    )*};
}

constructors! {
    one(A 0);
    two(A 0, B 1);
    three(A 0, B 1, C 2);
    four(A 0, B 1, C 2, D 3);
}

impl Function {
    pub fn accumulating(self) -> Self {
        Self { accumulates: true, ..self }
    }

    /// The flag says whether the result is not zero.
    pub fn testing(self) -> Self {
        let apply = self.apply;
        let apply = Box::new(move |bits: &Arguments| {
            let (value, _) = apply(bits);
            (value, value != 0)
        });
        Self { gives_flag: true, apply, ..self }
    }
}

/// A comparison such as `lt_i32` or `nge_f16`.
pub fn comparison(name: &str) -> Option<Function> {
    fn by<T: Argument + PartialOrd>(outcomes: u8) -> Function {
        two(move |a: T, b: T| {
            outcomes >> a.partial_cmp(&b).map_or(3, |order| order as i8 + 1) & 1 == 1
        })
    }
    // A position here is a set of outcomes. From bit 0: less, equal, greater and unordered.
    const PREDICATES: [&str; 16] = [
        "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq",
        "nlt", "t",
    ];
    let (predicate, ty) = name.split_once('_')?;
    let predicate = match predicate {
        "ne" => "lg",
        "tru" => "t",
        other => other,
    };
    let outcomes = PREDICATES.iter().position(|&own| own == predicate)? as u8;
    let by = match ty {
        "u16" => by::<u16>,
        "u32" => by::<u32>,
        "u64" => by::<u64>,
        "i16" => by::<i16>,
        "i32" => by::<i32>,
        "i64" => by::<i64>,
        "f16" => by::<f16>,
        "f32" => by::<f32>,
        "f64" => by::<f64>,
        _ => return None,
    };
    Some(by(outcomes))
}
