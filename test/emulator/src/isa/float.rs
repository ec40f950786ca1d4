//! The vector ALU's floating-point opcodes, without `v_`.
//!
//! Reciprocals, roots, logarithms and the like are the host's, and so are at least as exact as
//! the hardware's. Which NaN an operation gives is not modelled. The scaling in `v_div_scale` and
//! `v_div_fmas` departs from the manual, whose two steps do not cancel.

use half::f16;
use wavelift_difftest::two_over_pi_segment;

use super::function::{Argument, Function, Output, four, one, three, two};

/// A double holds any sum, product, quotient or root of narrower floats closely enough for a
/// second rounding to be harmless.
trait Float: Argument + Output + Copy + Into<f64> + 'static {
    const MANTISSA_BITS: i32;
    const BIAS: i32;
    fn round(value: f64) -> Self;
    fn fma(a: Self, b: Self, c: Self) -> Self;
}

impl Float for f16 {
    const MANTISSA_BITS: i32 = 10;
    const BIAS: i32 = 15;
    fn round(value: f64) -> Self {
        Self::from_f64_const(value)
    }
    fn fma(a: Self, b: Self, c: Self) -> Self {
        Float::round(f64::mul_add(a.into(), b.into(), c.into()))
    }
}

impl Float for f32 {
    const MANTISSA_BITS: i32 = 23;
    const BIAS: i32 = 127;
    fn round(value: f64) -> Self {
        value as Self
    }
    fn fma(a: Self, b: Self, c: Self) -> Self {
        a.mul_add(b, c)
    }
}

impl Float for f64 {
    const MANTISSA_BITS: i32 = 52;
    const BIAS: i32 = 1023;
    fn round(value: f64) -> Self {
        value
    }
    fn fma(a: Self, b: Self, c: Self) -> Self {
        a.mul_add(b, c)
    }
}

pub fn lookup(name: &str) -> Option<Function> {
    conversion(name).or_else(|| match name.rsplit_once('_')? {
        (stem, "f16") => arithmetic::<f16>(stem),
        (stem, "f32") => arithmetic::<f32>(stem),
        (stem, "f64") => arithmetic::<f64>(stem),
        _ => None,
    })
}

fn arithmetic<T: Float>(stem: &str) -> Option<Function> {
    let unary = |f: fn(f64) -> f64| one(move |a: T| T::round(f(a.into())));
    let binary = |f: fn(f64, f64) -> f64| two(move |a: T, b: T| T::round(f(a.into(), b.into())));
    let ternary = |f: fn(f64, f64, f64) -> f64| {
        three(move |a: T, b: T, c: T| T::round(f(a.into(), b.into(), c.into())))
    };
    Some(match stem {
        "add" => binary(|a, b| a + b),
        "sub" => binary(|a, b| a - b),
        "subrev" => binary(|a, b| b - a),
        "mul" => binary(|a, b| a * b),
        "fma" | "fmaak" | "fmamk" => three(T::fma),
        "fmac" => three(T::fma).accumulating(),
        "min" => binary(min),
        "max" => binary(max),
        "min3" => ternary(|a, b, c| min(min(a, b), c)),
        "max3" => ternary(|a, b, c| max(max(a, b), c)),
        "minmax" => ternary(|a, b, c| max(min(a, b), c)),
        "maxmin" => ternary(|a, b, c| min(max(a, b), c)),
        "med3" => ternary(|a, b, c| match [a, b, c].iter().any(|x| x.is_nan()) {
            true => min(min(a, b), c),
            false => max(min(a, b), min(max(a, b), c)),
        }),
        "floor" => unary(f64::floor),
        "ceil" => unary(f64::ceil),
        "trunc" => unary(f64::trunc),
        "rndne" => unary(f64::round_ties_even),
        "fract" => one(|a: T| {
            let (a, below_one) = (a.into(), 1.0 - libm::ldexp(1.0, -T::MANTISSA_BITS - 1));
            T::round((a - a.floor()).clamp(0.0, below_one))
        }),
        "rcp" | "rcp_iflag" => unary(f64::recip),
        "sqrt" => unary(f64::sqrt),
        "rsq" => unary(|a| a.sqrt().recip()),
        "exp" => unary(f64::exp2),
        "log" => unary(f64::log2),
        "sin" => unary(|turns| (turns * std::f64::consts::TAU).sin()),
        "cos" => unary(|turns| (turns * std::f64::consts::TAU).cos()),
        "ldexp" if T::TYPE.bits() == 16 => two(|a: T, by: i16| scale(a, by.into())),
        "ldexp" => two(scale::<T>),
        "frexp_mant" => unary(|a| libm::frexp(a).0),
        "frexp_exp_i32" => one(|a: T| libm::frexp(a.into()).1),
        "class" => two(|a: T, classes: u32| classes >> class(a) & 1 == 1),
        "div_scale" => three(divide_scale::<T>),
        "div_fmas" => four(divide_fma::<T>),
        "div_fixup" => ternary(divide_fix_up),
        _ => return None,
    })
}

/// Rust's casts saturate and take NaN to 0, as the hardware does.
fn conversion(name: &str) -> Option<Function> {
    Some(match name {
        "cvt_f32_u32" => one(|a: u32| a as f32),
        "cvt_f32_i32" => one(|a: i32| a as f32),
        "cvt_u32_f32" => one(|a: f32| a as u32),
        "cvt_i32_f32" => one(|a: f32| a as i32),
        "cvt_f64_u32" => one(|a: u32| f64::from(a)),
        "cvt_f64_i32" => one(|a: i32| f64::from(a)),
        "cvt_u32_f64" => one(|a: f64| a as u32),
        "cvt_i32_f64" => one(|a: f64| a as i32),
        "cvt_f32_f64" => one(|a: f64| a as f32),
        "cvt_f64_f32" => one(|a: f32| f64::from(a)),
        "cvt_f16_f32" => one(f16::from_f32),
        "cvt_f32_f16" => one(f16::to_f32),
        "cvt_f16_u16" => one(|a: u16| f16::from_f32(a.into())),
        "cvt_f16_i16" => one(|a: i16| f16::from_f32(a.into())),
        "cvt_u16_f16" => one(|a: f16| a.to_f32() as u16),
        "cvt_i16_f16" => one(|a: f16| a.to_f32() as i16),
        "cvt_flr_i32_f32" | "cvt_floor_i32_f32" => one(|a: f32| a.floor() as i32),
        "cvt_f32_ubyte0" | "cvt_f32_ubyte1" | "cvt_f32_ubyte2" | "cvt_f32_ubyte3" => {
            let index = usize::from(name.bytes().last()? - b'0');
            one(move |a: u32| f32::from(a.to_le_bytes()[index]))
        }
        "trig_preop_f64" => {
            two(|a: f64, segment: u32| two_over_pi_segment(a.to_bits(), segment.into()))
        }
        "pack_b32_f16" => two(|a: f16, b: f16| a.to_bits() as u32 | (b.to_bits() as u32) << 16),
        "fma_mix_f32" => three(f32::mul_add),
        "fma_mixlo_f16" | "fma_mixhi_f16" => three(|a, b, c| f16::from_f32(f32::mul_add(a, b, c))),
        _ => return None,
    })
}

/// Applies the output modifiers to a result that is `bits` wide.
pub fn finish(value: u64, bits: u32, factor: f64, clamps: bool) -> u64 {
    fn finish<T: Float>(value: u64, factor: f64, clamps: bool) -> u64 {
        let value = T::read(value).into() * factor;
        T::round(if clamps { min(max(value, 0.0), 1.0) } else { value }).write().0
    }
    match bits {
        16 => finish::<f16>(value, factor, clamps),
        32 => finish::<f32>(value, factor, clamps),
        _ => finish::<f64>(value, factor, clamps),
    }
}

/// A NaN gives way to a number, and -0 is less than +0.
fn min(a: f64, b: f64) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_lt() { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

fn scale<T: Float>(a: T, by: i32) -> T {
    T::round(libm::ldexp(a.into(), by))
}

/// The biased exponent.
fn exponent<T: Float>(a: T) -> i32 {
    (a.write().0 >> T::MANTISSA_BITS) as i32 & (2 * T::BIAS + 1)
}

fn is_denormal<T: Float>(a: f64) -> bool {
    a.abs() < libm::ldexp(1.0, 1 - T::BIAS)
}

/// The bit of `v_cmp_class`'s mask that stands for this value.
fn class<T: Float>(a: T) -> u32 {
    let value: f64 = a.into();
    let magnitude = match value.abs() {
        _ if value.is_nan() => return (a.write().0 >> (T::MANTISSA_BITS - 1)) as u32 & 1,
        0.0 => 0,
        f64::INFINITY => 3,
        _ if is_denormal::<T>(value) => 1,
        _ => 2,
    };
    if value.is_sign_negative() { 5 - magnitude } else { 6 + magnitude }
}

/// How far `v_div_scale` moves an exponent.
fn division_shift<T: Float>() -> i32 {
    2 * T::TYPE.bits() as i32
}

/// Scales one side of a division away from the denormals. The flag says that only one side moves.
fn divide_scale<T: Float>(a: T, denominator: T, numerator: T) -> (T, bool) {
    let (value, d, n): (f64, f64, f64) = (a.into(), denominator.into(), numerator.into());
    let (up, down) = (scale(a, division_shift::<T>()), scale(a, -division_shift::<T>()));
    let only = |side: f64, moved: T| (if value == side { moved } else { a }, true);
    if d == 0.0 || n == 0.0 {
        return (T::round(f64::NAN), false);
    }
    if exponent(numerator) - exponent(denominator) >= (T::BIAS + 1) * 3 / 4 {
        return only(d, up);
    }
    match (is_denormal::<T>(d), is_denormal::<T>(d.recip()), is_denormal::<T>(n / d)) {
        (true, ..) => (up, false),
        (_, true, true) => only(d, down),
        (_, true, false) => (down, false),
        (_, false, true) => only(n, up),
        _ if exponent(numerator) <= T::MANTISSA_BITS + 1 => (up, false),
        _ => (a, false),
    }
}

/// The manual's pseudocode scales by 2^32, which would not undo `v_div_scale`. This undoes it, and
/// to suit, `divide_scale` moves a huge denominator down where the manual moves it up.
fn divide_fma<T: Float>(a: T, b: T, c: T, was_scaled: bool) -> T {
    if !was_scaled {
        return T::fma(a, b, c);
    }
    let by = if exponent(c) > T::BIAS { division_shift::<T>() } else { -division_shift::<T>() };
    T::round(libm::ldexp(f64::mul_add(a.into(), b.into(), c.into()), by))
}

/// Gives a quotient its sign, and the answers for zeros, infinities and NaNs.
fn divide_fix_up(quotient: f64, denominator: f64, numerator: f64) -> f64 {
    let exact = numerator / denominator;
    let is_ordinary = [quotient, denominator, numerator].iter().all(|x| x.is_finite() && *x != 0.0);
    if is_ordinary { quotient.copysign(exact) } else { exact }
}
