//! The vector ALU's integer opcodes, without `v_`. Where the two manuals differ, both names appear.

use super::function::{Function, Lane, low_bits, one, sign_extend, three, two};

pub fn lookup(name: &str) -> Option<Function> {
    bitwise(name).or_else(|| arithmetic(name)).or_else(|| narrow(name))
}

fn bitwise(name: &str) -> Option<Function> {
    Some(match name {
        "mov_b32" | "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" => one(|a: u32| a),
        "mov_b64" => one(|a: u64| a),
        "cndmask_b32" => three(|a: u32, b: u32, flag: bool| if flag { b } else { a }),
        "not_b32" => one(|a: u32| !a),
        "and_b32" => two(|a: u32, b: u32| a & b),
        "or_b32" => two(|a: u32, b: u32| a | b),
        "xor_b32" => two(|a: u32, b: u32| a ^ b),
        "xnor_b32" => two(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => three(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => three(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => three(|a: u32, b: u32, c: u32| a & b | c),
        "lshlrev_b32" => two(|by: u32, a: u32| a.wrapping_shl(by)),
        "lshrrev_b32" => two(|by: u32, a: u32| a.wrapping_shr(by)),
        "ashrrev_i32" => two(|by: u32, a: i32| a.wrapping_shr(by)),
        "lshlrev_b64" => two(|by: u32, a: u64| a.wrapping_shl(by)),
        "lshrrev_b64" => two(|by: u32, a: u64| a.wrapping_shr(by)),
        "ashrrev_i64" => two(|by: u32, a: i64| a.wrapping_shr(by)),
        "lshl_or_b32" => three(|a: u32, by: u32, c: u32| a.wrapping_shl(by) | c),
        "bfe_u32" => three(|a: u32, at: u32, n: u32| a.wrapping_shr(at) & low_bits(n & 31) as u32),
        "bfe_i32" => {
            three(|a: i32, at: u32, n: u32| sign_extend(a.wrapping_shr(at) as u64, n & 31) as u32)
        }
        "bfi_b32" => three(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "bfm_b32" => two(|n: u32, at: u32| (low_bits(n & 31) as u32).wrapping_shl(at)),
        "bfrev_b32" => one(u32::reverse_bits),
        "alignbit_b32" => three(|a: u32, b: u32, by: u32| (join(a, b) >> (by & 31)) as u32),
        "alignbyte_b32" => three(|a: u32, b: u32, by: u32| (join(a, b) >> (8 * (by & 3))) as u32),
        "perm_b32" => three(permute_bytes),
        "bcnt_u32_b32" => two(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        "ffbh_u32" | "clz_i32_u32" => one(|a: u32| if a == 0 { !0 } else { a.leading_zeros() }),
        "ffbl_b32" | "ctz_i32_b32" => one(|a: u32| if a == 0 { !0 } else { a.trailing_zeros() }),
        "ffbh_i32" | "cls_i32" => one(leading_signs),
        "mbcnt_lo_u32_b32" => three(|mask: u32, b: u32, Lane(lane)| {
            (mask & low_bits(lane) as u32).count_ones().wrapping_add(b)
        }),
        "mbcnt_hi_u32_b32" => three(|mask: u32, b: u32, Lane(lane)| {
            (mask & (low_bits(lane) >> 32) as u32).count_ones().wrapping_add(b)
        }),
        _ => return None,
    })
}

fn arithmetic(name: &str) -> Option<Function> {
    Some(match name {
        "add_u32" | "add_nc_u32" | "add_i32" | "add_nc_i32" => two(u32::wrapping_add),
        "sub_u32" | "sub_nc_u32" | "sub_i32" | "sub_nc_i32" => two(u32::wrapping_sub),
        "subrev_u32" | "subrev_nc_u32" => two(|a: u32, b: u32| b.wrapping_sub(a)),
        "add_co_u32" => two(u32::overflowing_add),
        "sub_co_u32" => two(u32::overflowing_sub),
        "subrev_co_u32" => two(|a: u32, b: u32| b.overflowing_sub(a)),
        "addc_co_u32" | "add_co_ci_u32" => three(add_with_carry),
        "subb_co_u32" | "sub_co_ci_u32" => three(subtract_with_borrow),
        "subbrev_co_u32" | "subrev_co_ci_u32" => three(|a, b, c| subtract_with_borrow(b, a, c)),
        "add3_u32" => three(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => three(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "sad_u32" => three(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        "add_lshl_u32" => three(|a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by)),
        "lshl_add_u32" => three(|a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c)),
        "lshl_add_u64" => three(|a: u64, by: u32, c: u64| (a << (by & 7)).wrapping_add(c)),
        "mul_lo_u32" => two(u32::wrapping_mul),
        "mul_hi_u32" => two(high_product),
        "mul_hi_i32" => two(signed_high_product),
        "mul_u32_u24" => two(|a, b| product_u24(a, b) as u32),
        "mul_i32_i24" => two(|a, b| product_i24(a, b) as u32),
        "mul_hi_u32_u24" => two(|a, b| (product_u24(a, b) >> 32) as u32),
        "mul_hi_i32_i24" => two(|a, b| (product_i24(a, b) >> 32) as u32),
        "mad_u32_u24" => three(|a, b, c: u32| c.wrapping_add(product_u24(a, b) as u32)),
        "mad_i32_i24" => three(|a, b, c: u32| c.wrapping_add(product_i24(a, b) as u32)),
        "mad_u64_u32" => {
            three(|a: u32, b: u32, c: u64| c.overflowing_add(u64::from(a) * u64::from(b)))
        }
        "mad_i64_i32" => three(|a: i32, b: i32, c: i64| {
            let sum = i128::from(a) * i128::from(b) + i128::from(c);
            (sum as i64, sum >> 64 & 1 == 1)
        }),
        "dot4_u32_u8" => three(|a: u32, b: u32, c: u32| {
            let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
            c.wrapping_add(pairs.map(|(a, b)| u32::from(a) * u32::from(b)).sum())
        }),
        "min_u32" => two(u32::min),
        "max_u32" => two(u32::max),
        "min_i32" => two(i32::min),
        "max_i32" => two(i32::max),
        "min3_u32" => three(|a: u32, b, c| a.min(b).min(c)),
        "max3_u32" => three(|a: u32, b, c| a.max(b).max(c)),
        "min3_i32" => three(|a: i32, b, c| a.min(b).min(c)),
        "max3_i32" => three(|a: i32, b, c| a.max(b).max(c)),
        "med3_u32" => three(median::<u32>),
        "med3_i32" => three(median::<i32>),
        "minmax_u32" => three(|a: u32, b, c| a.min(b).max(c)),
        "maxmin_u32" => three(|a: u32, b, c| a.max(b).min(c)),
        "minmax_i32" => three(|a: i32, b, c| a.min(b).max(c)),
        "maxmin_i32" => three(|a: i32, b, c| a.max(b).min(c)),
        _ => return None,
    })
}

fn narrow(name: &str) -> Option<Function> {
    Some(match name {
        "mov_b16" => one(|a: u16| a),
        "cndmask_b16" => three(|a: u16, b: u16, flag: bool| if flag { b } else { a }),
        "not_b16" => one(|a: u16| !a),
        "and_b16" => two(|a: u16, b: u16| a & b),
        "or_b16" => two(|a: u16, b: u16| a | b),
        "xor_b16" => two(|a: u16, b: u16| a ^ b),
        "lshlrev_b16" => two(|by: u16, a: u16| a << (by & 15)),
        "lshrrev_b16" => two(|by: u16, a: u16| a >> (by & 15)),
        "ashrrev_i16" => two(|by: u16, a: i16| a >> (by & 15)),
        "add_u16" | "add_nc_u16" | "add_i16" | "add_nc_i16" => two(u16::wrapping_add),
        "sub_u16" | "sub_nc_u16" | "sub_i16" | "sub_nc_i16" => two(u16::wrapping_sub),
        "subrev_u16" => two(|a: u16, b: u16| b.wrapping_sub(a)),
        "mul_lo_u16" => two(u16::wrapping_mul),
        "mad_u16" | "mad_i16" | "mad_legacy_u16" | "mad_legacy_i16" => {
            three(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c))
        }
        "mad_u32_u16" => three(|a: u16, b: u16, c: u32| c.wrapping_add(a as u32 * b as u32)),
        "mad_i32_i16" => three(|a: i16, b: i16, c: i32| c.wrapping_add(a as i32 * b as i32)),
        "min_u16" => two(u16::min),
        "max_u16" => two(u16::max),
        "min_i16" => two(i16::min),
        "max_i16" => two(i16::max),
        "min3_u16" => three(|a: u16, b, c| a.min(b).min(c)),
        "max3_u16" => three(|a: u16, b, c| a.max(b).max(c)),
        "min3_i16" => three(|a: i16, b, c| a.min(b).min(c)),
        "max3_i16" => three(|a: i16, b, c| a.max(b).max(c)),
        "med3_u16" => three(median::<u16>),
        "med3_i16" => three(median::<i16>),
        "cvt_u32_u16" => one(|a: u16| u32::from(a)),
        "cvt_i32_i16" => one(|a: i16| i32::from(a)),
        _ => return None,
    })
}

/// With the `clamp` modifier.
pub fn saturating(name: &str) -> Option<Function> {
    Some(match name {
        "add_u32" | "add_nc_u32" => two(u32::saturating_add),
        "sub_u32" | "sub_nc_u32" => two(u32::saturating_sub),
        "add_i32" | "add_nc_i32" => two(i32::saturating_add),
        "sub_i32" | "sub_nc_i32" => two(i32::saturating_sub),
        "add_u16" | "add_nc_u16" => two(u16::saturating_add),
        "sub_u16" | "sub_nc_u16" => two(u16::saturating_sub),
        "add_i16" | "add_nc_i16" => two(i16::saturating_add),
        "sub_i16" | "sub_nc_i16" => two(i16::saturating_sub),
        _ => return None,
    })
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    c.clamp(a.min(b), a.max(b))
}

fn product_u24(a: u32, b: u32) -> u64 {
    u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)
}

fn product_i24(a: i32, b: i32) -> i64 {
    i64::from(a << 8 >> 8) * i64::from(b << 8 >> 8)
}

pub fn high_product(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 32) as u32
}

pub fn signed_high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

pub fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = u64::from(a) + u64::from(b) + u64::from(carry);
    (sum as u32, sum >> 32 != 0)
}

pub fn subtract_with_borrow(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    let difference = i64::from(a) - i64::from(b) - i64::from(borrow);
    (difference as u32, difference < 0)
}

pub fn leading_signs(a: i32) -> u32 {
    if a == a >> 31 { !0 } else { (a ^ a >> 31).leading_zeros() }
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(high, low).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        index @ 0..8 => bytes[index],
        word @ 8..12 => (bytes[2 * (word - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}
