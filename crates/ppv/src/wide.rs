//! Numbers of any magnitude, cheaper to add than logarithms.

use std::f64::consts::LN_2;
use std::iter::Sum;
use std::ops::{Add, Div, Mul};

pub(crate) const MANTISSA_BITS: u32 = 52;
pub(crate) const BIAS: i64 = 1023;

/// `mantissa * 2^exponent`. The mantissa is zero, or of a size from 1 to 2.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wide {
    pub(crate) mantissa: f64,
    pub(crate) exponent: i64,
}

/// Zero below the normal numbers, and infinite above them.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + BIAS).clamp(0, 2 * BIAS + 1) as u64) << MANTISSA_BITS)
}

#[inline(always)]
pub(crate) fn exponent_of(value: f64) -> i64 {
    (value.abs().to_bits() >> MANTISSA_BITS) as i64 - BIAS
}

impl Wide {
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: i64::MIN / 8 };

    #[inline(always)]
    pub(crate) fn new(value: f64, exponent: i64) -> Self {
        let own = exponent_of(value);
        if own == -BIAS {
            return Self::ZERO;
        }
        Self { mantissa: value * power_of_two(-own), exponent: exponent + own }
    }

    /// The number in units of `2^exponent`.
    #[inline(always)]
    pub(crate) fn in_units_of(self, exponent: i64) -> f64 {
        self.mantissa * power_of_two(self.exponent - exponent)
    }

    pub(crate) fn ln(self) -> f64 {
        self.mantissa.ln() + self.exponent as f64 * LN_2
    }
}

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.in_units_of(exponent) + other.in_units_of(exponent), exponent)
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Mul<f64> for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.mantissa * factor, self.exponent)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

/// `start`, `start * ratio`, and so on.
pub(crate) fn geometric(start: Wide, ratio: f64) -> impl Iterator<Item = Wide> {
    std::iter::successors(Some(start), move |&term| Some(term * ratio))
}
