//! What the opcodes of both ALUs compute.
//!
//! Operands arrive widened to 64 bits by their types, and results are cut to theirs, so one line
//! serves every width. Only branches and addresses depend on the results, so floats need not round
//! as the hardware's do, and lanes keep their own values where they would swap them.

use std::f64::consts::TAU;

use crate::operand::{Kind, Type};

/// A value for each lane. A float is a double.
pub type Row = [u64; 64];

/// From three sources and a parameter of the instruction.
pub type Function = fn(&[Row; 3], u64, &mut [u64]);

macro_rules! integers {
    (|$a:pat_param, $b:pat_param, $c:pat_param, $k:pat_param| $body:expr) => {
        |[a, b, c], $k, results| {
            for (((result, &$a), &$b), &$c) in results.iter_mut().zip(a).zip(b).zip(c) {
                *result = $body;
            }
        }
    };
    (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
        integers!(|$a, $b, $c, _| $body)
    };
    (|$a:pat_param, $b:pat_param| $body:expr) => {
        integers!(|$a, $b, _, _| $body)
    };
    (|$a:pat_param| $body:expr) => {
        integers!(|$a, _, _, _| $body)
    };
}

macro_rules! floats {
    (|$($source:ident),*| $body:expr) => {
        integers!(|$($source),*| {
            $(let $source = f64::from_bits($source);)*
            f64::to_bits($body)
        })
    };
}

pub const MOVE: Function = integers!(|a| a);

/// An opcode that is not known keeps what matters most: equal sources give equal results.
pub const UNKNOWN: Function = integers!(|a, b, c| a.wrapping_add(b).wrapping_add(c));

/// `name` is a mnemonic without its unit, types and encoding. The parameter is the source's width,
/// or the table of `bitop3`.
pub fn lookup(name: &str, result: Type, source: Type) -> Option<Function> {
    Some(match (name, result.kind == Kind::Float, source.kind == Kind::Float) {
        ("cvt" | "cvt_flr" | "cvt_floor", false, true) => {
            integers!(|a| f64::from_bits(a) as i64 as u64)
        }
        ("cvt", true, false) => integers!(|a| (a as i64 as f64).to_bits()),
        (
            "cvt" | "sext" | "mov" | "movk" | "div_scale" | "movrels" | "movreld" | "movrelsd",
            ..,
        ) => MOVE,
        ("accvgpr_read" | "accvgpr_write" | "accvgpr_mov" | "permlane16" | "permlanex16", ..) => {
            MOVE
        }
        ("cselect", ..) => integers!(|a, b, flag| b ^ (a ^ b) & flag.wrapping_neg()),
        (_, _, true) => float(name)?,
        _ => arithmetic(name).or_else(|| bitwise(name, source))?,
    })
}

fn arithmetic(name: &str) -> Option<Function> {
    let function: Function = match name {
        "add" | "addk" => integers!(|a, b| a.wrapping_add(b)),
        "addc" | "add_ci" | "add3" => integers!(|a, b, c| a.wrapping_add(b).wrapping_add(c)),
        "sub" => integers!(|a, b| a.wrapping_sub(b)),
        "subb" | "sub_ci" => integers!(|a, b, c| a.wrapping_sub(b).wrapping_sub(c)),
        "mul" | "mulk" | "mul_lo" => integers!(|a, b| a.wrapping_mul(b)),
        "mul_hi" => integers!(|a, b| a.wrapping_mul(b) >> 32),
        "mad" => integers!(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        "xad" => integers!(|a, b, c| (a ^ b).wrapping_add(c)),
        "sad" => integers!(|a, b, c| a.abs_diff(b).wrapping_add(c)),
        "abs" => integers!(|a| (a as i64).unsigned_abs()),
        "lshl_add" => integers!(|a, by, c| (a << (by & 31)).wrapping_add(c)),
        "add_lshl" => integers!(|a, b, by| a.wrapping_add(b) << (by & 31)),
        "lshl1_add" => integers!(|a, b| (a << 1).wrapping_add(b)),
        "lshl2_add" => integers!(|a, b| (a << 2).wrapping_add(b)),
        "lshl3_add" => integers!(|a, b| (a << 3).wrapping_add(b)),
        "lshl4_add" => integers!(|a, b| (a << 4).wrapping_add(b)),
        "min" => integers!(|a, b| least(a, b)),
        "max" => integers!(|a, b| most(a, b)),
        "min3" => integers!(|a, b, c| least(least(a, b), c)),
        "max3" => integers!(|a, b, c| most(most(a, b), c)),
        "minmax" => integers!(|a, b, c| most(least(a, b), c)),
        "maxmin" => integers!(|a, b, c| least(most(a, b), c)),
        "med3" => integers!(|a, b, c| most(least(a, b), least(most(a, b), c))),
        _ => return None,
    };
    Some(function)
}

fn bitwise(name: &str, source: Type) -> Option<Function> {
    let function: Function = match name {
        "not" => integers!(|a| !a),
        "and" => integers!(|a, b| a & b),
        "or" => integers!(|a, b| a | b),
        "xor" => integers!(|a, b| a ^ b),
        "nand" => integers!(|a, b| !(a & b)),
        "nor" => integers!(|a, b| !(a | b)),
        "xnor" => integers!(|a, b| !(a ^ b)),
        "andn2" | "and_not1" => integers!(|a, b| a & !b),
        "orn2" | "or_not1" => integers!(|a, b| a | !b),
        "or3" => integers!(|a, b, c| a | b | c),
        "xor3" => integers!(|a, b, c| a ^ b ^ c),
        "and_or" => integers!(|a, b, c| a & b | c),
        "bfi" => integers!(|mask, a, b| choose(mask, a, b)),
        "bitop3" | "bitop2" => integers!(|a, b, c, table| {
            let by_c = |at: u32| {
                choose(c, (table >> (at + 1) & 1).wrapping_neg(), (table >> at & 1).wrapping_neg())
            };
            choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)))
        }),
        "lshl" => integers!(|a, by, _, width| a << (by & (width - 1))),
        "lshr" => integers!(|a, by, _, width| a >> (by & (width - 1))),
        "ashr" => integers!(|a, by, _, width| (a as i64 >> (by & (width - 1))) as u64),
        "lshl_or" => integers!(|a, by, c| a << (by & 31) | c),
        "alignbit" => integers!(|a, b, by| (a << 32 | b) >> (by & 31)),
        "alignbyte" => integers!(|a, b, by| (a << 32 | b) >> (8 * (by & 3))),
        "bfe" if source.kind == Kind::Signed => integers!(|a, at, bits, width| {
            let (field, sign) =
                (a >> (at & (width - 1)) & ones(bits), ones(bits) ^ ones(bits) >> 1);
            (field ^ sign).wrapping_sub(sign)
        }),
        "bfe" => integers!(|a, at, bits, width| a >> (at & (width - 1)) & ones(bits)),
        "bfm" => integers!(|bits, at, _, width| ones(bits & (width - 1)) << (at & (width - 1))),
        "bitcmp0" => integers!(|a, at, _, width| !a >> (at & (width - 1)) & 1),
        "bitcmp1" => integers!(|a, at, _, width| a >> (at & (width - 1)) & 1),
        "bitset0" => integers!(|a, at, _, width| a & !(1 << (at & (width - 1)))),
        "bitset1" => integers!(|a, at, _, width| a | 1 << (at & (width - 1))),
        "pack" | "pack_ll" => integers!(|a, b| a & 0xffff | b << 16),
        "pack_lh" => integers!(|a, b| a & 0xffff | b & !0xffff),
        "pack_hl" => integers!(|a, b| a >> 16 | b << 16),
        "pack_hh" => integers!(|a, b| a >> 16 | b & !0xffff),
        "perm" => integers!(|a, b, selectors| permute(a << 32 | b, selectors as u32)),
        "brev" | "bfrev" => integers!(|a, _, _, width| a.reverse_bits() >> (64 - width)),
        "bcnt1" => integers!(|a| a.count_ones().into()),
        "bcnt" => integers!(|a, b| b.wrapping_add(a.count_ones().into())),
        "mbcnt_lo" => integers!(|a, b, lane| b.wrapping_add((a & ones(lane)).count_ones().into())),
        "mbcnt_hi" => {
            integers!(|a, b, lane| b.wrapping_add((a << 32 & ones(lane)).count_ones().into()))
        }
        "ff1" | "ffbl" | "ctz" => {
            integers!(|a| if a == 0 { !0 } else { a.trailing_zeros().into() })
        }
        "flbit" | "ffbh" | "clz" | "cls" => integers!(|a, _, _, width| {
            let differing = if width < 64 { a ^ (a as i64 >> 63) as u64 } else { a };
            differing.checked_ilog2().map_or(!0, |top| (width - 1).wrapping_sub(top.into()))
        }),
        _ => return None,
    };
    Some(function)
}

fn float(name: &str) -> Option<Function> {
    let function: Function = match name {
        "add" => floats!(|a, b| a + b),
        "sub" => floats!(|a, b| a - b),
        "mul" => floats!(|a, b| a * b),
        "fma" | "fmac" | "fmaak" | "fmamk" | "mad" | "mac" | "madak" | "madmk" | "div_fmas" => {
            floats!(|a, b, c| a * b + c)
        }
        "div_fixup" => floats!(|_quotient, denominator, numerator| numerator / denominator),
        "min" | "minimum" => floats!(|a, b| a.min(b)),
        "max" | "maximum" => floats!(|a, b| a.max(b)),
        "min3" => floats!(|a, b, c| a.min(b).min(c)),
        "max3" => floats!(|a, b, c| a.max(b).max(c)),
        "minmax" => floats!(|a, b, c| a.min(b).max(c)),
        "maxmin" => floats!(|a, b, c| a.max(b).min(c)),
        "med3" => floats!(|a, b, c| a.min(b).max(a.max(b).min(c))),
        "floor" => floats!(|a| a.floor()),
        "ceil" => floats!(|a| a.ceil()),
        "trunc" => floats!(|a| a.trunc()),
        "rndne" => floats!(|a| a.round_ties_even()),
        "fract" => floats!(|a| a - a.floor()),
        "rcp" | "rcp_iflag" => floats!(|a| a.recip()),
        "sqrt" => floats!(|a| a.sqrt()),
        "rsq" => floats!(|a| a.sqrt().recip()),
        "exp" => floats!(|a| a.exp2()),
        "log" => floats!(|a| a.log2()),
        "sin" => floats!(|turns| (turns * TAU).sin()),
        "cos" => floats!(|turns| (turns * TAU).cos()),
        "ldexp" => integers!(|a, by| {
            let power = f64::from_bits((((by as i32).clamp(-1022, 1023) + 1023) as u64) << 52);
            (f64::from_bits(a) * power).to_bits()
        }),
        "frexp_mant" => {
            integers!(|a| if a << 1 == 0 { a } else { a & !(0x7ff << 52) | 1022 << 52 })
        }
        "frexp_exp" => {
            integers!(|a| if a << 1 == 0 { 0 } else { (a >> 52 & 0x7ff).wrapping_sub(1022) })
        }
        _ => return None,
    };
    Some(function)
}

/// With its parameter, which has a bit for each outcome: less, equal, greater and unordered.
pub fn comparison(predicate: &str, source: Type) -> Option<(Function, u64)> {
    const BY_OUTCOMES: [&str; 15] = [
        "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt",
    ];
    let predicate = if predicate == "ne" { "lg" } else { predicate };
    let outcomes = BY_OUTCOMES.iter().position(|&own| own == predicate);
    let function: Function = match source.kind {
        _ if predicate == "class" => {
            return Some((integers!(|a, classes| classes >> class(a) & 1), 0));
        }
        Kind::Float => integers!(|a, b, _, outcomes| {
            let (a, b) = (f64::from_bits(a), f64::from_bits(b));
            let unordered = a.is_nan() | b.is_nan();
            holds(outcomes, a < b, a == b, a > b) | outcomes >> 3 & u64::from(unordered)
        }),
        Kind::Signed => integers!(|a, b, _, outcomes| holds(
            outcomes,
            (a as i64) < b as i64,
            a == b,
            a as i64 > b as i64
        )),
        Kind::Unsigned => integers!(|a, b, _, outcomes| holds(outcomes, a < b, a == b, a > b)),
    };
    Some((function, outcomes? as u64))
}

fn holds(outcomes: u64, less: bool, equal: bool, greater: bool) -> u64 {
    outcomes & u64::from(less)
        | outcomes >> 1 & u64::from(equal)
        | outcomes >> 2 & u64::from(greater)
}

/// The bit of `v_cmp_class`'s mask that stands for a double.
fn class(bits: u64) -> u32 {
    let value = f64::from_bits(bits);
    let magnitude = 2 * u32::from(value != 0.0) + u32::from(value.is_infinite());
    match (value.is_nan(), value.is_sign_negative()) {
        (true, _) => 1,
        (_, true) => 5 - magnitude,
        (_, false) => 6 + magnitude,
    }
}

pub fn ones(count: u64) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

fn least(a: u64, b: u64) -> u64 {
    (a as i64).min(b as i64) as u64
}

fn most(a: u64, b: u64) -> u64 {
    (a as i64).max(b as i64) as u64
}

fn choose(mask: u64, a: u64, b: u64) -> u64 {
    mask & a | !mask & b
}

fn permute(bytes: u64, selectors: u32) -> u64 {
    let byte = |selector: u8| match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        8..12 => (bytes >> (16 * (selector - 8) + 15) & 1).wrapping_neg() as u8,
        12 => 0,
        _ => 0xff,
    };
    u32::from_le_bytes(selectors.to_le_bytes().map(byte)).into()
}
