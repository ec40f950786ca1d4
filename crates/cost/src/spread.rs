//! How the lanes' values of one register differ, as far as an address needs it.

use num_integer::gcd;

/// `stride × lane`, plus something from 0 to `scatter`, plus something that all lanes share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub stride: i64,
    pub scatter: u64,
    /// That something is a multiple of this.
    pub step: u64,
    /// It comes from the lanes' having taken different ways, not from their data.
    pub is_drift: bool,
    /// No lane's value is larger.
    pub most: u64,
    /// The value is in a flat pointer to scratch.
    pub is_private: bool,
}

/// Stands for "no bound".
const ANY: u64 = u32::MAX as u64;

impl Spread {
    pub const UNIFORM: Spread =
        Spread { stride: 0, scatter: 0, step: 0, is_drift: true, most: ANY, is_private: false };
    pub const DIVERGENT: Spread =
        Spread { scatter: ANY, step: 1, is_drift: false, ..Spread::UNIFORM };
    /// What a lane has kept in scratch, and reads back for an address, is most often a count or a link.
    pub const OWN: Spread = Spread { is_drift: true, ..Spread::DIVERGENT };
    /// A wave is taken to lie along x.
    pub const LANE: Spread = Spread { stride: 1, most: 1023, ..Spread::UNIFORM };

    pub fn constant(value: i64) -> Spread {
        Spread { most: u64::try_from(value).unwrap_or(ANY).min(ANY), ..Spread::UNIFORM }
    }

    pub fn is_uniform(self) -> bool {
        (self.stride, self.scatter) == (0, 0)
    }

    /// Any function of the value, whose result is at most `most`.
    pub fn up_to(self, most: u64) -> Spread {
        let most = most.min(ANY);
        match self.is_uniform() {
            true => Spread { most, ..self },
            false => Spread {
                stride: 0,
                scatter: most,
                step: 1,
                is_drift: self.is_drift && self.stride == 0,
                most,
                ..self
            },
        }
    }

    /// After some lanes have taken the value and others have not.
    pub fn drifted(self, most: u64) -> Spread {
        match self.stride {
            0 => Spread { scatter: most, step: self.step.max(1), ..self },
            _ => self,
        }
    }

    /// How many places of `size` bytes the lanes choose from, in a memory of `limit` bytes.
    pub fn choices(self, size: f64, lanes: f64, limit: f64) -> f64 {
        let span = self.scatter as f64 + self.stride.unsigned_abs() as f64 * lanes;
        let step = size.max(gcd(self.step, self.stride.unsigned_abs()) as f64);
        let all = (span / step + 1.0).min(limit / step);
        // Lanes that each move or stay, as at the top of a stack, spread like a random walk.
        if self.is_drift && self.stride == 0 { wavelift_model::timing::drift(all) } else { all }
    }

    pub fn scrambled(self) -> Spread {
        self.up_to(ANY)
    }

    pub fn plus(self, other: Spread) -> Spread {
        Spread {
            stride: self.stride.saturating_add(other.stride),
            scatter: (self.scatter + other.scatter).min(ANY),
            step: gcd(self.step, other.step),
            is_drift: self.is_drift && other.is_drift,
            most: (self.most + other.most).min(ANY),
            is_private: self.is_private || other.is_private,
        }
    }

    pub fn minus(self, other: Spread) -> Spread {
        // A remainder is compiled as the difference of a value and its rounded self, perhaps both scaled.
        let (value, rounded) = if self.step < other.step { (self, other) } else { (other, self) };
        let is_remainder = value.step > 0
            && rounded.step > value.step
            && rounded.step < value.scatter
            && rounded.scatter >= value.scatter / 2
            && (value.stride, rounded.stride) == (0, 0);
        match is_remainder {
            true => Spread { step: value.step, ..value.up_to(rounded.step - value.step) },
            false => self.plus(other.times(-1)),
        }
    }

    pub fn times(self, by: i64) -> Spread {
        let scaled = |bound: u64| bound.saturating_mul(by.unsigned_abs()).min(ANY);
        let most = if by < 0 { ANY } else { scaled(self.most) };
        Spread {
            stride: self.stride.saturating_mul(by),
            scatter: scaled(self.scatter),
            step: scaled(self.step),
            most,
            ..self
        }
    }

    pub fn shifted_right(self, by: u32) -> Spread {
        let lost = if self.stride % (1 << by) == 0 {
            0
        } else {
            self.stride.unsigned_abs().saturating_mul(63)
        };
        let stride = if lost == 0 { self.stride >> by } else { 0 };
        Spread {
            stride,
            scatter: self.scatter.saturating_add(lost).min(ANY) >> by,
            step: if lost == 0 && self.step.is_multiple_of(1 << by) { self.step >> by } else { 1 },
            is_drift: self.is_drift && lost == 0,
            most: self.most >> by,
            ..self
        }
    }

    pub fn masked(self, mask: u64) -> Spread {
        let span = self.stride.unsigned_abs().saturating_mul(63).saturating_add(self.scatter);
        let keeps_lanes = self.stride != 0
            && span <= mask
            && self.stride.trailing_zeros() >= mask.trailing_zeros();
        let most = self.most.min(mask);
        let lowest = mask & mask.wrapping_neg();
        if keeps_lanes {
            Spread { most, ..self }
        } else if span < lowest {
            // Values that lie so close seldom differ in higher bits.
            Spread { most, is_private: self.is_private, ..Spread::UNIFORM }
        } else {
            let step = lowest
                .max(1 << gcd(self.step, self.stride.unsigned_abs()).trailing_zeros().min(31));
            Spread { step, ..self.up_to(most) }
        }
    }

    /// After an exclusive or with a uniform value, which keeps as many lanes apart.
    pub fn flipped(self) -> Spread {
        let step = self.step & self.step.wrapping_neg();
        if self.stride == 0 { Spread { step, most: ANY, ..self } } else { self }
    }

    /// One of two values, the same in all lanes. Bounds that grow are given up, so that loops settle.
    pub fn either(self, other: Spread) -> Spread {
        let is_private = self.is_private || other.is_private;
        let widened = |a: u64, b: u64| {
            if b <= a { a } else { (b + 1).next_power_of_two().saturating_mul(2).min(ANY + 1) - 1 }
        };
        match self.stride == other.stride {
            true => Spread {
                scatter: widened(self.scatter, other.scatter),
                step: gcd(self.step, other.step),
                is_drift: self.is_drift && other.is_drift,
                most: widened(self.most, other.most),
                is_private,
                ..self
            },
            false => Spread { is_private, ..Spread::DIVERGENT },
        }
    }
}
