//! The eigenbasis of a reversible rate matrix.

use nalgebra::{DMatrix, DVector};

use super::functions::product;

/// A reversible rate matrix as `vectors * diag(values) * inverse`, all real.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    values: DVector<f64>,
    vectors: DMatrix<f64>,
    inverse: DMatrix<f64>,
}

impl Spectrum {
    /// `None` unless the flow between any two states is the same both ways.
    pub(super) fn of(rates: &DMatrix<f64>, frequencies: &[f64]) -> Option<Self> {
        let states = frequencies.len();
        let roots: Vec<_> = frequencies.iter().map(|frequency| frequency.sqrt()).collect();
        let balanced = DMatrix::from_fn(states, states, |i, j| roots[i] * rates[(i, j)] / roots[j]);
        if (&balanced - balanced.transpose()).amax() > 1e-12 * balanced.amax() {
            return None;
        }
        let eigen = balanced.try_symmetric_eigen(f64::EPSILON, 10_000)?;
        let basis = eigen.eigenvectors;
        // The stationary eigenvalue must be exact, or long distances would leak probability.
        let mut values = eigen.eigenvalues.map(|value| value.min(0.0));
        let stationary = values.imax();
        values[stationary] = 0.0;
        Some(Self {
            values,
            vectors: DMatrix::from_fn(states, states, |i, k| basis[(i, k)] / roots[i]),
            inverse: DMatrix::from_fn(states, states, |k, j| basis[(j, k)] * roots[j]),
        })
    }

    /// The eigenvalues, in no order. One is zero and the others are negative.
    pub fn values(&self) -> &[f64] {
        self.values.as_slice()
    }

    /// The right eigenvectors, as columns.
    pub fn vectors(&self) -> &DMatrix<f64> {
        &self.vectors
    }

    /// The left eigenvectors, as rows.
    pub fn inverse(&self) -> &DMatrix<f64> {
        &self.inverse
    }

    /// The probabilities whose eigenvalues are `1 + change(value)`.
    ///
    /// Leaving out the 1 keeps the precision at short distances.
    pub(super) fn probabilities(&self, change: impl Fn(f64) -> f64) -> DMatrix<f64> {
        let mut scaled = self.vectors.clone();
        for (mut column, &value) in scaled.column_iter_mut().zip(&self.values) {
            column *= change(value);
        }
        let mut sum = product(&scaled, &self.inverse);
        (0..sum.nrows()).for_each(|state| sum[(state, state)] += 1.0);
        sum.apply(|chance| *chance = chance.max(0.0));
        sum
    }
}
