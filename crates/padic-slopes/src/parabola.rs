//! The parabola below a Newton polygon.

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};

use crate::Exact;

/// A proved lower bound W(n) on the polygon: the sum of the first n terms of an arithmetic
/// progression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Parabola {
    /// W(1).
    pub first: Rational64,
    /// The step of the progression. It is 12/(p + 1) for U, and rho - sigma for a CORG.
    pub growth: Rational64,
}

impl Parabola {
    /// W(n) = first · n + growth · n(n - 1)/2.
    pub fn height(&self, n: usize) -> BigRational {
        let n = BigInt::from(n);
        let pairs = &n * (&n - 1) / 2;
        self.first.to_rational() * n + self.growth.to_rational() * BigRational::from(pairs)
    }
}
