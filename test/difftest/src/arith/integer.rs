//! Integer operations on defined operands of at most 64 bits.

use std::cmp::Ordering;

use super::Flags;
use crate::value::{low_bits, sign_extend};

/// The outcomes of a comparison for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub signed: bool,
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Predicate {
    pub const EQUAL: Self = Self { signed: false, less: false, equal: true, greater: false };
    pub const UNEQUAL: Self = Self { signed: false, less: true, equal: false, greater: true };

    #[inline]
    pub const fn holds(self, ordering: Ordering) -> bool {
        ordering.is_lt() & self.less
            | ordering.is_eq() & self.equal
            | ordering.is_gt() & self.greater
    }

    pub const fn is_equality(self) -> bool {
        self.less == self.greater
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    Nand,
    Compare(Predicate),
    Trunc(u32),
    ZExt,
    SExt(u32),
    UMin,
    UMax,
    SMin,
    SMax,
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SwapBytes,
    ReverseBits,
    FunnelLeft,
    FunnelRight,
    UAddSat,
    USubSat,
    SAddSat,
    SSubSat,
    UMulHigh,
    SMulHigh,
    UMulOverflows,
    SMulOverflows,
    IncrementWrap,
    DecrementWrap,
    SubIfNoBorrow,
    /// `v_perm_b32`.
    PermuteBytes,
    /// `v_alignbyte_b32`.
    AlignBytes,
    /// `v_bfe_u32`.
    UBitField,
    /// `v_bfe_i32`.
    SBitField,
}

/// `None` is poison. A division that is undefined behaviour has been refused before.
#[inline(always)]
pub fn evaluate(op: IntOp, width: u32, flags: Flags, [a, b, c]: [u64; 3]) -> Option<u64> {
    use IntOp::*;
    let mask = low_bits(width);
    let signed = |bits: u64| sign_extend(bits, width);
    let (sa, sb) = (signed(a), signed(b));
    let fits_unsigned = |exact: Option<u64>| exact.is_some_and(|exact| exact <= mask);
    let fits_signed = |exact: Option<i64>| exact.is_some_and(|exact| signed(exact as u64) == exact);
    let wrapping = |result: u64, unsigned: Option<u64>, signed: Option<i64>| {
        let broken = flags.no_unsigned_wrap && !fits_unsigned(unsigned)
            || flags.no_signed_wrap && !fits_signed(signed);
        (!broken).then_some(result)
    };
    let strictly = |result: u64, kept: bool| (kept || !flags.strict).then_some(result);
    let saturate = |exact: i64| exact.clamp(!(mask >> 1) as i64, (mask >> 1) as i64) as u64;
    let joined = || u128::from(a) << width | u128::from(b);
    let result = match op {
        Add => wrapping(a.wrapping_add(b), a.checked_add(b), sa.checked_add(sb))?,
        Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), sa.checked_sub(sb))?,
        Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), sa.checked_mul(sb))?,
        UDiv => strictly(a.checked_div(b)?, a % b == 0)?,
        SDiv => strictly(sa.checked_div(sb)? as u64, sa % sb == 0)?,
        URem => a.checked_rem(b)?,
        SRem => sa.checked_rem(sb)? as u64,
        Shl | LShr | AShr if b >= u64::from(width) => return None,
        Shl => {
            let result = a << b & mask;
            let signed_kept = signed(result) >> b == sa;
            wrapping(result, (result >> b == a).then_some(0), signed_kept.then_some(0))?
        }
        LShr => strictly(a >> b, a >> b << b == a)?,
        AShr => strictly((sa >> b) as u64, a >> b << b == a)?,
        And => a & b,
        Or => strictly(a | b, a & b == 0)?,
        Xor => a ^ b,
        Nand => !(a & b),
        Compare(predicate) => {
            let ordering = if predicate.signed { sa.cmp(&sb) } else { a.cmp(&b) };
            strictly(predicate.holds(ordering).into(), (sa < 0) == (sb < 0))?
        }
        Trunc(to) => {
            let result = a & low_bits(to);
            let signed_kept = sign_extend(result, to) == sa;
            wrapping(result, (result == a).then_some(0), signed_kept.then_some(0))?
        }
        ZExt => strictly(a, sa >= 0)?,
        SExt(to) => return Some(sa as u64 & low_bits(to)),
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => sa.min(sb) as u64,
        SMax => sa.max(sb) as u64,
        Abs => strictly(sa.unsigned_abs(), a != mask ^ mask >> 1)?,
        CountOnes => a.count_ones().into(),
        LeadingZeros => strictly((a.leading_zeros() - (64 - width)).into(), a != 0)?,
        TrailingZeros => strictly(a.trailing_zeros().min(width).into(), a != 0)?,
        SwapBytes => a.swap_bytes() >> (64 - width),
        ReverseBits => a.reverse_bits() >> (64 - width),
        FunnelLeft => (joined() << (c % u64::from(width)) >> width) as u64,
        FunnelRight => (joined() >> (c % u64::from(width))) as u64,
        UAddSat => a.saturating_add(b).min(mask),
        USubSat => a.saturating_sub(b),
        SAddSat => saturate(sa.saturating_add(sb)),
        SSubSat => saturate(sa.saturating_sub(sb)),
        UMulHigh => ((u128::from(a) * u128::from(b)) >> width) as u64,
        SMulHigh => ((i128::from(sa) * i128::from(sb)) >> width) as u64,
        UMulOverflows => (!fits_unsigned(a.checked_mul(b))).into(),
        SMulOverflows => (!fits_signed(sa.checked_mul(sb))).into(),
        IncrementWrap if a >= b => 0,
        IncrementWrap => a + 1,
        DecrementWrap if a == 0 || a > b => b,
        DecrementWrap => a - 1,
        SubIfNoBorrow => a.checked_sub(b).unwrap_or(a),
        PermuteBytes => permute_bytes(joined() as u64, c),
        AlignBytes => (joined() >> (8 * (c & 3))) as u64,
        UBitField | SBitField => {
            let (offset, length) = (b % u64::from(width), c as u32 % width);
            match (op, length) {
                (_, 0) => 0,
                (UBitField, _) => a >> offset & low_bits(length),
                _ => sign_extend((sa >> offset) as u64, length) as u64,
            }
        }
    };
    Some(result & mask)
}

fn permute_bytes(source: u64, selectors: u64) -> u64 {
    let byte = |selector: u8| match selector {
        0..=7 => (source >> (8 * selector)) as u8,
        8..=11 => 0xff * (source >> (16 * (selector - 8) + 15) & 1) as u8,
        12 => 0,
        _ => 0xff,
    };
    u32::from_le_bytes((selectors as u32).to_le_bytes().map(byte)).into()
}
