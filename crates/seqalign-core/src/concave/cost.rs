//! Gap costs that grow ever more slowly with length.

use crate::{AlignError, GapCost, Score};

/// The cost of a gap by its length.
///
/// It must be concave from a cost of zero at length zero: no position of a gap may cost less than
/// nothing, or more than the one before. Aligners check that for the lengths that they need.
pub trait ConcaveCost<T>: Sync {
    /// The cost of a gap of `length` positions, which is at least 1.
    fn cost(&self, length: usize) -> T;
}

impl<T, F: Fn(usize) -> T + Sync> ConcaveCost<T> for F {
    fn cost(&self, length: usize) -> T {
        self(length)
    }
}

/// A gap of k positions costs `first + each * (k - 1) + log * ln k`.
///
/// With `each` zero this is the logarithmic cost that a Zipf law of gap lengths implies.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LogAffine {
    /// The cost of a gap of one position.
    pub first: f64,
    /// The weight of the length.
    pub each: f64,
    /// The weight of the length's natural logarithm.
    pub log: f64,
}

impl ConcaveCost<f64> for LogAffine {
    fn cost(&self, length: usize) -> f64 {
        self.first + self.each * (length as f64 - 1.0) + self.log * (length as f64).ln()
    }
}

/// The costs of all lengths from zero to `longest`, checked.
pub(super) fn tabulate<T: Score>(
    gaps: &impl ConcaveCost<T>,
    longest: usize,
) -> Result<Vec<T>, AlignError> {
    let mut costs = vec![T::default()];
    let mut previous_step = None;
    for length in 1..=longest {
        let cost = gaps.cost(length);
        // The range of an affine cost leaves room for the sums that follow.
        GapCost::<T>::linear(cost).map_err(|_| AlignError::NotConcave { length })?;
        let step = cost - costs[length - 1];
        let rounding = 4.0 * <T::Number as crate::kernel::Number>::ROUNDING * cost.to_f64();
        let excess = previous_step.map_or(0.0, |previous: T| (step - previous).to_f64());
        if step.to_f64() < -rounding || excess > rounding {
            return Err(AlignError::NotConcave { length });
        }
        previous_step = Some(step);
        costs.push(cost);
    }
    Ok(costs)
}
