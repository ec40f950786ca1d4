//! Floating-point operations. They are done in `f64` and rounded once more, which for the basic
//! operations is the correctly rounded result in each narrower format. Approximations such as
//! `rsq` and `sin` are computed accurately: both sides of a comparison get the same bits, but not
//! the hardware's.

use std::cmp::Ordering;

use crate::value::{Value, low_bits, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

impl Format {
    pub const fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    const fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    pub const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    const fn infinity(self) -> u64 {
        (self.sign() - 1) & !low_bits(self.fraction_bits())
    }

    const fn quiet_nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    const fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign() > self.infinity()
    }

    const fn is_quiet_nan(self, bits: u64) -> bool {
        bits & self.quiet_nan() == self.quiet_nan()
    }

    /// The exponent of the smallest normal number.
    const fn least_exponent(self) -> i32 {
        1 - (self.infinity() >> (self.fraction_bits() + 1)) as i32
    }

    #[inline]
    fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Double => f64::from_bits(bits),
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::BFloat => f32::from_bits((bits as u32) << 16).into(),
            Self::Half => {
                let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                let magnitude = match exponent {
                    0 => libm::ldexp(fraction, -24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => libm::ldexp(fraction + 1024.0, exponent - 25),
                };
                if bits & self.sign() == 0 { magnitude } else { -magnitude }
            }
        }
    }

    /// Rounds to nearest, ties to even.
    #[inline]
    pub fn encode(self, number: f64) -> u64 {
        match self {
            _ if number.is_nan() => self.quiet_nan(),
            Self::Double => number.to_bits(),
            Self::Single => (number as f32).to_bits().into(),
            Self::Half | Self::BFloat => {
                let exponent = libm::ilogb(number).clamp(self.least_exponent(), 1024);
                let units = libm::ldexp(number.abs(), self.fraction_bits() as i32 - exponent);
                // The leading one of a normal number adds the last 1 to the biased exponent.
                let field = ((exponent - self.least_exponent()) as u64) << self.fraction_bits();
                let magnitude = field.saturating_add(units.round_ties_even() as u64);
                magnitude.min(self.infinity())
                    | (self.sign() * u64::from(number.is_sign_negative()))
            }
        }
    }

    /// The bit that `llvm.is.fpclass` gives this number's class.
    fn class(self, bits: u64) -> u32 {
        let magnitude = bits & !self.sign();
        let distance_from_zero = match magnitude {
            _ if self.is_nan(bits) => return self.is_quiet_nan(bits).into(),
            0 => 0,
            _ if magnitude >> self.fraction_bits() == 0 => 1,
            _ if magnitude < self.infinity() => 2,
            _ => 3,
        };
        if bits == magnitude { 6 + distance_from_zero } else { 5 - distance_from_zero }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// The lesser or the greater operand; the other operand if one is a NaN, or else a NaN.
    Extreme {
        keep: Ordering,
        ignores_nan: bool,
    },
    Median,
    Fract,
    /// `v_trig_preop_f64`.
    TwoOverPi,
    /// By an integer of this width.
    Scale(u32),
    /// `frexp`'s, as an integer of this width.
    Exponent(u32),
    /// LLVM's predicate, whose bits stand for equal, greater, less and unordered.
    Compare(u8),
    Class,
    Convert(Format),
    ToInt {
        width: u32,
        signed: bool,
        saturates: bool,
    },
    FromInt {
        width: u32,
        signed: bool,
    },
}

impl FloatOp {
    /// How many of the leading operands are floating-point numbers.
    const fn float_operands(self) -> usize {
        match self {
            Self::FromInt { .. } => 0,
            Self::Add | Self::Sub | Self::Mul | Self::Div => 2,
            Self::Binary(_) | Self::Extreme { .. } | Self::Compare(_) => 2,
            Self::Fma | Self::Median => 3,
            _ => 1,
        }
    }

    /// The result's format, or else its width as an integer.
    const fn result(self, format: Format) -> Result<Format, u32> {
        match self {
            Self::Compare(_) | Self::Class => Err(1),
            Self::Exponent(width) | Self::ToInt { width, .. } => Err(width),
            Self::Convert(to) => Ok(to),
            _ => Ok(format),
        }
    }

    /// Forgets the bits of a result that LLVM leaves open: the sign and payload of a NaN, and
    /// whether a signalling NaN is noticed at all.
    #[inline]
    pub fn loosen(self, format: Format, operands: [u64; 3], result: Value) -> Value {
        let Ok(to) = self.result(format) else { return result };
        let signals = |&bits: &u64| format.is_nan(bits) && !format.is_quiet_nan(bits);
        if result.unknown != 0 {
            result
        } else if operands[..self.float_operands()].iter().any(signals) {
            Value::undef(to.width())
        } else if to.is_nan(result.bits) {
            Value::partly(to.quiet_nan(), low_bits(to.width()) & !to.quiet_nan())
        } else {
            result
        }
    }
}

#[inline]
pub fn evaluate(op: FloatOp, format: Format, [a, b, c]: [u64; 3]) -> Option<u64> {
    let (x, y) = (format.decode(a), format.decode(b));
    let number = match op {
        FloatOp::Add => x + y,
        FloatOp::Sub => x - y,
        FloatOp::Mul => x * y,
        FloatOp::Div => x / y,
        FloatOp::Fma if format == Format::Single => {
            (x as f32).mul_add(y as f32, f32::from_bits(c as u32)).into()
        }
        FloatOp::Fma => x.mul_add(y, format.decode(c)),
        FloatOp::Unary(function) => function(x),
        FloatOp::Binary(function) => function(x, y),
        FloatOp::Extreme { ignores_nan: false, .. } if x.is_nan() || y.is_nan() => f64::NAN,
        FloatOp::Extreme { keep, .. } => extreme(keep, x, y),
        FloatOp::Median => {
            let (z, least) = (format.decode(c), |x, y| extreme(Ordering::Less, x, y));
            if x.is_nan() || y.is_nan() || z.is_nan() {
                least(least(x, y), z)
            } else {
                extreme(Ordering::Greater, least(x, y), least(extreme(Ordering::Greater, x, y), z))
            }
        }
        FloatOp::Fract if x.is_finite() => {
            return Some(format.encode(x - x.floor()).min(format.encode(1.0) - 1));
        }
        FloatOp::Fract => f64::NAN,
        FloatOp::TwoOverPi => super::trig::two_over_pi_segment(a, b),
        FloatOp::Scale(width) => libm::ldexp(x, sign_extend(b, width).clamp(-9999, 9999) as i32),
        FloatOp::Exponent(width) => return Some(libm::frexp(x).1 as u64 & low_bits(width)),
        FloatOp::Compare(predicate) => {
            let outcome = match x.partial_cmp(&y) {
                Some(Ordering::Equal) => 0,
                Some(Ordering::Greater) => 1,
                Some(Ordering::Less) => 2,
                None => 3,
            };
            return Some((predicate >> outcome & 1).into());
        }
        FloatOp::Class => return Some(b >> format.class(a) & 1),
        FloatOp::Convert(to) => return Some(to.encode(x)),
        FloatOp::ToInt { width, signed, saturates } => {
            let least = if signed { -1 << (width - 1) } else { 0 };
            let clamped = (x as i128).clamp(least, least + i128::from(low_bits(width)));
            let fits = clamped == x as i128 && !x.is_nan();
            return (fits || saturates).then_some(clamped as u64 & low_bits(width));
        }
        FloatOp::FromInt { width, signed } => {
            let integer: i128 = if signed { sign_extend(a, width).into() } else { a.into() };
            // Through `f64` a 64-bit integer would be rounded twice.
            if format == Format::Single { (integer as f32).into() } else { integer as f64 }
        }
    };
    Some(format.encode(number))
}

fn extreme(keep: Ordering, x: f64, y: f64) -> f64 {
    if y.is_nan() || !x.is_nan() && x.total_cmp(&y) == keep { x } else { y }
}

/// No operand is poison. One whose defined bits make it a quiet NaN is as good as defined.
pub fn evaluate_partly(op: FloatOp, format: Format, operands: [Value; 3]) -> Value {
    let is_usable = |(index, operand): (usize, &Value)| {
        operand.unknown == 0 || index < op.float_operands() && format.is_quiet_nan(operand.bits)
    };
    match op {
        _ if operands.iter().enumerate().all(is_usable) => {
            let bits = operands.map(|operand| operand.bits);
            op.loosen(format, bits, evaluate(op, format, bits).into())
        }
        FloatOp::ToInt { saturates: false, .. } => Value::POISON,
        _ => Value::undef(op.result(format).map_or_else(|width| width, Format::width)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_bit_formats_round_trip_and_round_ties_to_even() {
        for format in [Format::Half, Format::BFloat] {
            for bits in (0..1 << 16).filter(|&bits| !format.is_nan(bits)) {
                assert_eq!(format.encode(format.decode(bits)), bits);
            }
            for bits in 0..format.infinity() - 1 {
                let tie = (format.decode(bits) + format.decode(bits + 1)) / 2.0;
                assert_eq!(format.encode(tie), bits + bits % 2);
            }
        }
        assert_eq!(Format::Half.encode(1.0), 0x3c00);
        assert_eq!(Format::Half.encode(65520.0), 0x7c00);
    }
}
