//! The eigenbasis of a reversible rate matrix.

use nalgebra::{DMatrix, DVector};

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
        let states = self.values.len();
        let mut sum = DMatrix::<f64>::identity(states, states);
        // A plain product rounds alike on every CPU, which nalgebra's tuned one does not.
        let columns = sum.as_mut_slice().chunks_exact_mut(states);
        for (column, weights) in columns.zip(self.inverse.as_slice().chunks_exact(states)) {
            for (vector, weight) in scaled.as_slice().chunks_exact(states).zip(weights) {
                column.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += weight * entry);
            }
            column.iter_mut().for_each(|chance| *chance = chance.max(0.0));
        }
        sum
    }
}
