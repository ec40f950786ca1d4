//! Integers of the form `stride × index + constant`, in 32-bit arithmetic.
//!
//! Keeping the three apart lets a byte offset become a slot's number without a division, and lets
//! neighbouring accesses share all but a constant.

use crate::llvm::{Builder, IntPredicate, Value};
use num_integer::gcd;

#[derive(Clone, Copy)]
pub struct Linear<'ir> {
    /// An `i32`. Without one the stride is 0.
    index: Option<Value<'ir>>,
    /// What the index was shifted out of.
    whole: Option<Whole<'ir>>,
    pub stride: i64,
    pub constant: i64,
}

/// `value + addend` is the index, shifted left.
#[derive(Clone, Copy)]
pub struct Whole<'ir> {
    pub value: Value<'ir>,
    pub addend: i64,
    pub shift: u32,
}

impl<'ir> Linear<'ir> {
    pub fn constant(constant: i64) -> Linear<'ir> {
        Linear { index: None, whole: None, stride: 0, constant }
    }

    pub fn new(index: Value<'ir>, stride: i64, constant: i64) -> Linear<'ir> {
        Linear { index: (stride != 0).then_some(index), whole: None, stride, constant }
    }

    pub fn of(value: Value<'ir>) -> Linear<'ir> {
        Linear::new(value, 1, 0)
    }

    pub fn taken_from(self, whole: Whole<'ir>) -> Linear<'ir> {
        Linear { whole: Some(whole), ..self }
    }

    /// The same in its low 32 bits, without a shift to the right that the stride would only undo.
    pub fn simplified(self) -> Linear<'ir> {
        match self.whole.filter(|whole| self.stride % (1 << whole.shift) == 0) {
            Some(Whole { value, addend, shift }) => {
                Linear::new(value, 1, addend).times(self.stride >> shift).shifted(self.constant)
            }
            None => self,
        }
    }

    pub fn shifted(self, by: i64) -> Linear<'ir> {
        Linear { constant: self.constant.wrapping_add(by), ..self }
    }

    /// The result is right in its low 32 bits only, and is not fit for [`Self::over`].
    pub fn times(self, by: i64) -> Linear<'ir> {
        let stride = self.stride.wrapping_mul(by);
        let index = self.index.filter(|_| stride != 0);
        Linear { index, stride, constant: self.constant.wrapping_mul(by), ..self }
    }

    /// For a divisor of both the stride and the constant.
    pub fn over(self, divisor: i64) -> Linear<'ir> {
        Linear { stride: self.stride / divisor, constant: self.constant / divisor, ..self }
    }

    pub fn plus(self, builder: &Builder<'ir>, other: Linear<'ir>) -> Linear<'ir> {
        if self.index.is_none() {
            return other.shifted(self.constant);
        }
        if other.index.is_none() {
            return self.shifted(other.constant);
        }
        let stride = gcd(self.stride, other.stride);
        let [left, right] = [self, other].map(|term| term.over(stride).variable_part(builder));
        Linear::new(builder.add(left, right), stride, self.constant + other.constant)
    }

    pub fn variable_part(self, builder: &Builder<'ir>) -> Value<'ir> {
        self.index.map_or(builder.word(0), |index| builder.scale(index, self.stride))
    }

    /// `base` plus the variable part. As a GEP's stride, the multiplication stays with its addition,
    /// and the two become one instruction.
    pub fn index_from(self, builder: &Builder<'ir>, base: Value<'ir>) -> Value<'ir> {
        self.index.map_or(base, |index| builder.indexed(base, index, self.stride as u32))
    }

    pub fn value(self, builder: &Builder<'ir>) -> Value<'ir> {
        builder.offset(self.variable_part(builder), self.constant)
    }

    pub fn equals(self, builder: &Builder<'ir>, number: i64) -> Value<'ir> {
        let rest = builder.word(number.wrapping_sub(self.constant));
        builder.compare(IntPredicate::EQ, self.variable_part(builder), rest)
    }

    /// False for a negative value too.
    pub fn is_below(self, builder: &Builder<'ir>, end: u32) -> Value<'ir> {
        builder.compare(IntPredicate::ULT, self.value(builder), builder.word(end.into()))
    }

    /// The value if it is from 0 to `count - 1`, and otherwise some number that is.
    pub fn clamped(self, builder: &Builder<'ir>, count: u32) -> Value<'ir> {
        let last = i64::from(count) - 1;
        match count {
            1 => builder.word(0),
            _ if count.is_power_of_two() => {
                builder.mask(Linear { constant: self.constant & last, ..self }.value(builder), last)
            }
            _ => builder.umin(self.value(builder), last),
        }
    }
}
