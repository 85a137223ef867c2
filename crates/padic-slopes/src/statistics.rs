//! The statistics of Smithline's three conjectures.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::{Exact, Slopes};

/// What the first n slopes s<sub>i</sub> say of Smithline's conjectures. They are figures to watch
/// as n grows, and prove nothing.
///
/// Below, λ is the growth of the [`Parabola`](crate::Parabola), and the excess x<sub>i</sub> is the
/// height of the polygon NP above it.
///
/// | Conjecture | Expected as n grows |
/// | --- | --- |
/// | 1. An upper parabola has the same quadratic term. | `quadratic_term` tends to `expected_quadratic_term`, and `excess_rate` is bounded. |
/// | 2. The gap grows linearly. | `late_excess_rate` stays away from 0 and infinity. |
/// | 3. Slopes are linear, with logarithmic deviation. | [`deviation_per_log`](Self::deviation_per_log) is bounded. |
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Statistics {
    /// n.
    pub count: usize,
    /// NP(n).
    pub height: BigRational,
    /// NP(n)/n².
    pub quadratic_term: BigRational,
    /// λ/2.
    pub expected_quadratic_term: BigRational,
    /// The largest x<sub>i</sub>/i.
    pub excess_rate: BigRational,
    /// The largest x<sub>i</sub>/i for i > n/2.
    pub late_excess_rate: BigRational,
    /// The least s<sub>i</sub> - λi.
    pub least_deviation: BigRational,
    /// The largest s<sub>i</sub> - λi.
    pub greatest_deviation: BigRational,
}

impl Statistics {
    pub(crate) fn of(slopes: &Slopes) -> Option<Self> {
        let (count, height) = (slopes.len(), slopes.heights().last()?);
        let rates: Vec<_> =
            slopes.excesses().zip(1_u64..).map(|(x, i)| x / BigInt::from(i)).collect();
        Some(Self {
            count,
            quadratic_term: &height / BigInt::from(count).pow(2),
            height,
            expected_quadratic_term: slopes.parabola().growth.to_rational() / BigInt::from(2),
            excess_rate: rates.iter().max()?.clone(),
            late_excess_rate: rates[count / 2..].iter().max()?.clone(),
            least_deviation: slopes.deviations().min()?,
            greatest_deviation: slopes.deviations().max()?,
        })
    }

    /// The largest |s<sub>i</sub> - λi| over ln n, for n > 1. Being irrational, it is rounded.
    pub fn deviation_per_log(&self) -> Option<f64> {
        let largest = self.least_deviation.abs().max(self.greatest_deviation.abs()).to_f64()?;
        (self.count > 1).then(|| largest / (self.count as f64).ln())
    }
}
