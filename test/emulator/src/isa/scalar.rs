//! The scalar ALU's opcodes.

use super::function::{Function, Type, comparison, low_bits, one, sign_extend, three, two};
use super::integer::{
    add_with_carry, high_product, leading_signs, signed_high_product, subtract_with_borrow,
};
use super::syntax::{EXEC, Place, Statement};
use crate::Processor;

pub struct Scalar {
    pub function: Function,
    pub sources: Vec<Place>,
    pub destination: Place,
    /// Where EXEC is saved before it changes.
    pub saved_exec: Option<Place>,
    /// Whether M0 is added to the number of the source, and to that of the destination.
    pub is_relative: [bool; 2],
}

pub fn decode(statement: &Statement, processor: Processor) -> Option<Scalar> {
    let name = statement.opcode.strip_prefix("s_")?;
    if let Some((stem, width)) = name.split_once("_saveexec_") {
        let [saved, source] = statement.operands[..] else { return None };
        let function = lookup(&format!("{stem}_{width}"), processor)?;
        let exec = Place::sgprs(EXEC, function.result?.bits() as usize / 32);
        let sources = vec![source.place_as(function.result?), exec];
        let (saved_exec, is_relative) = (Some(saved.place()), [false; 2]);
        return Some(Scalar { function, sources, destination: exec, saved_exec, is_relative });
    }
    let function = lookup(name, processor)?;
    let mut operands = statement.operands.iter();
    let destination =
        if function.result.is_some() { operands.next()?.place() } else { Place::Null };
    let source = |&ty: &Type| match ty {
        Type::Flag => Some(Place::Scc),
        _ => match operands.next() {
            Some(operand) => Some(operand.place_as(ty)),
            None => function.accumulates.then_some(destination),
        },
    };
    let mut sources: Vec<_> = function.arguments.iter().map(source).collect::<Option<_>>()?;
    if let [_, Place::Constant(bits)] = &mut sources[..]
        && name.starts_with("cmpk_")
        && name.ends_with("_i32")
    {
        *bits = sign_extend(*bits, 16);
    }
    let is_relative = ["movrels_", "movreld_"].map(|prefix| name.starts_with(prefix));
    Some(Scalar { function, sources, destination, saved_exec: None, is_relative })
}

fn lookup(name: &str, processor: Processor) -> Option<Function> {
    if let Some(("cmp" | "cmpk", rest)) = name.split_once('_') {
        return comparison(rest);
    }
    let logical = match name.rsplit_once('_')? {
        (stem, "b32") => {
            logic(stem).map(|f| two(move |a: u32, b: u32| f(a.into(), b.into()) as u32))
        }
        (stem, "b64") => logic(stem).map(two),
        _ => None,
    };
    logical.or_else(|| tested(name)).map(Function::testing).or_else(|| other(name, processor))
}

fn logic(stem: &str) -> Option<fn(u64, u64) -> u64> {
    Some(match stem {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "andn1" | "and_not0" => |a, b| !a & b,
        "orn1" | "or_not0" => |a, b| !a | b,
        "andn2" | "and_not1" => |a, b| a & !b,
        "orn2" | "or_not1" => |a, b| a | !b,
        _ => return None,
    })
}

/// Those that set SCC if their result is not zero.
fn tested(name: &str) -> Option<Function> {
    let width = |field: u32| (field >> 16 & 0x7f).min(64);
    Some(match name {
        "not_b32" => one(|a: u32| !a),
        "not_b64" => one(|a: u64| !a),
        "lshl_b32" => two(u32::wrapping_shl),
        "lshl_b64" => two(u64::wrapping_shl),
        "lshr_b32" => two(u32::wrapping_shr),
        "lshr_b64" => two(u64::wrapping_shr),
        "ashr_i32" => two(i32::wrapping_shr),
        "ashr_i64" => two(i64::wrapping_shr),
        "bfe_u32" => two(move |a: u32, f: u32| a.wrapping_shr(f) & low_bits(width(f)) as u32),
        "bfe_u64" => two(move |a: u64, f: u32| a.wrapping_shr(f) & low_bits(width(f))),
        "bfe_i32" => two(move |a: i32, f| sign_extend(a.wrapping_shr(f) as u64, width(f)) as u32),
        "bfe_i64" => two(move |a: i64, f| sign_extend(a.wrapping_shr(f) as u64, width(f))),
        "bcnt0_i32_b32" => one(u32::count_zeros),
        "bcnt0_i32_b64" => one(u64::count_zeros),
        "bcnt1_i32_b32" => one(u32::count_ones),
        "bcnt1_i32_b64" => one(u64::count_ones),
        "abs_i32" => one(i32::wrapping_abs),
        "absdiff_i32" => two(|a: i32, b: i32| a.wrapping_sub(b).wrapping_abs()),
        _ => return None,
    })
}

fn other(name: &str, processor: Processor) -> Option<Function> {
    // The manuals differ on which of two equal operands `s_max` chooses.
    let first_wins_tie = processor == Processor::Gfx942;
    let pack = |low: u32, high: u32| {
        two(move |a: u32, b: u32| a >> low & 0xffff | (b >> high & 0xffff) << 16)
    };
    let shift_and_add = |by: u32| {
        two(move |a: u32, b: u32| {
            let sum = (u64::from(a) << by) + u64::from(b);
            (sum as u32, sum >> 32 != 0)
        })
    };
    Some(match name {
        "mov_b32" | "movrels_b32" | "movreld_b32" => one(|a: u32| a),
        "mov_b64" | "movrels_b64" | "movreld_b64" => one(|a: u64| a),
        "movk_i32" | "sext_i32_i16" => one(|a: u32| a as i16 as i32),
        "sext_i32_i8" => one(|a: u32| a as i8 as i32),
        "cselect_b32" => three(|a: u32, b: u32, scc: bool| if scc { a } else { b }),
        "cselect_b64" => three(|a: u64, b: u64, scc: bool| if scc { a } else { b }),
        "cmov_b32" => three(|a: u32, scc: bool, old: u32| if scc { a } else { old }).accumulating(),
        "add_u32" => two(u32::overflowing_add),
        "sub_u32" => two(u32::overflowing_sub),
        "add_i32" => two(i32::overflowing_add),
        "sub_i32" => two(i32::overflowing_sub),
        "addc_u32" => three(add_with_carry),
        "subb_u32" => three(subtract_with_borrow),
        "addk_i32" => two(|k: i16, old: i32| old.overflowing_add(k.into())).accumulating(),
        "mulk_i32" => two(|k: i16, old: i32| old.wrapping_mul(k.into())).accumulating(),
        "mul_i32" => two(u32::wrapping_mul),
        "mul_hi_u32" => two(high_product),
        "mul_hi_i32" => two(signed_high_product),
        "lshl1_add_u32" => shift_and_add(1),
        "lshl2_add_u32" => shift_and_add(2),
        "lshl3_add_u32" => shift_and_add(3),
        "lshl4_add_u32" => shift_and_add(4),
        "min_u32" => two(|a: u32, b: u32| (a.min(b), a < b)),
        "min_i32" => two(|a: i32, b: i32| (a.min(b), a < b)),
        "max_u32" => two(move |a: u32, b: u32| (a.max(b), a > b || a == b && first_wins_tie)),
        "max_i32" => two(move |a: i32, b: i32| (a.max(b), a > b || a == b && first_wins_tie)),
        "bfm_b32" => two(|n: u32, at: u32| (low_bits(n & 31) as u32).wrapping_shl(at)),
        "bfm_b64" => two(|n: u32, at: u32| low_bits(n & 63).wrapping_shl(at)),
        "brev_b32" => one(u32::reverse_bits),
        "brev_b64" => one(u64::reverse_bits),
        "ff1_i32_b32" | "ctz_i32_b32" => one(|a: u32| if a == 0 { !0 } else { a.trailing_zeros() }),
        "ff1_i32_b64" | "ctz_i32_b64" => one(|a: u64| if a == 0 { !0 } else { a.trailing_zeros() }),
        "flbit_i32_b32" | "clz_i32_u32" => {
            one(|a: u32| if a == 0 { !0 } else { a.leading_zeros() })
        }
        "flbit_i32_b64" | "clz_i32_u64" => {
            one(|a: u64| if a == 0 { !0 } else { a.leading_zeros() })
        }
        "flbit_i32" | "cls_i32" => one(leading_signs),
        "bitcmp0_b32" => two(|a: u32, at: u32| a.wrapping_shr(at) & 1 == 0),
        "bitcmp1_b32" => two(|a: u32, at: u32| a.wrapping_shr(at) & 1 == 1),
        "bitcmp0_b64" => two(|a: u64, at: u32| a.wrapping_shr(at) & 1 == 0),
        "bitcmp1_b64" => two(|a: u64, at: u32| a.wrapping_shr(at) & 1 == 1),
        "bitset0_b32" => two(|at: u32, old: u32| old & !(1 << (at & 31))).accumulating(),
        "bitset1_b32" => two(|at: u32, old: u32| old | 1 << (at & 31)).accumulating(),
        "bitset0_b64" => two(|at: u32, old: u64| old & !(1 << (at & 63))).accumulating(),
        "bitset1_b64" => two(|at: u32, old: u64| old | 1 << (at & 63)).accumulating(),
        "pack_ll_b32_b16" => pack(0, 0),
        "pack_lh_b32_b16" => pack(0, 16),
        "pack_hl_b32_b16" => pack(16, 0),
        "pack_hh_b32_b16" => pack(16, 16),
        _ => return None,
    })
}
