//! The table behind `v_trig_preop_f64`, which the device library uses to reduce large angles.

use std::sync::LazyLock;

use num_bigint::BigInt;

/// The hardware holds this many bits of 2/π after the point.
const TABLE_BITS: u64 = 1201;
const SEGMENT_BITS: u64 = 53;

static TWO_OVER_PI: LazyLock<BigInt> = LazyLock::new(|| {
    let precision = TABLE_BITS + 64;
    let arc_cotangent = |x: u32| -> BigInt {
        let first = (BigInt::from(1) << precision) / x;
        let powers = std::iter::successors(Some(first), |power| Some(-(power / (x * x))));
        let terms = powers.take_while(|power| power.bits() > 0).zip((1u32..).step_by(2));
        terms.map(|(power, odd)| power / odd).sum()
    };
    // Machin's formula.
    let pi = 16 * arc_cotangent(5) - 4 * arc_cotangent(239);
    (BigInt::from(2) << (precision + TABLE_BITS)) / pi
});

/// One 53-bit segment of 2/π, counted from the first bits that matter for this angle.
pub fn two_over_pi_segment(angle_bits: u64, segment: u64) -> f64 {
    let exponent = angle_bits >> 52 & 0x7ff;
    let end = (segment % 32 + 1) * SEGMENT_BITS + exponent.saturating_sub(1077);
    let bits = (&*TWO_OVER_PI << end >> TABLE_BITS).iter_u64_digits().next().unwrap_or(0);
    let against_underflow = if exponent >= 1968 { 128 } else { 0 };
    libm::ldexp((bits % (1 << SEGMENT_BITS)) as f64, against_underflow - end as i32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_segments_add_up_to_two_over_pi() {
        let [first, second] = [0, 1].map(|n| super::two_over_pi_segment(1f64.to_bits(), n));
        assert!(second > 0.0 && second < f64::EPSILON / 2.0);
        assert_eq!(first + second, std::f64::consts::FRAC_2_PI);
    }
}
