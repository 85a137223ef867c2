//! Probabilities of change over a fixed distance.

use nalgebra::{Complex, DMatrix};
use seqalign_core::Alphabet;

use super::{RateError, RateMatrix, changes, check_rows, functions, square, symbol};

/// The chance that each unambiguous letter (row) becomes each other (column). Rows sum to 1.
///
/// ```
/// use mutation_models::MutationMatrix;
/// use seqalign_core::Alphabet;
///
/// let weather = Alphabet::custom("weather", "SR")?;
/// let day = MutationMatrix::from_rows(&weather, &[[0.9, 0.1], [0.3, 0.7]])?;
/// let two_days = day.rate_matrix()?.at(2.0)?;
/// assert!((two_days.probabilities()[(0, 1)] - 0.16).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct MutationMatrix {
    pub(crate) alphabet: Alphabet,
    pub(crate) probabilities: DMatrix<f64>,
}

impl MutationMatrix {
    /// Rows are "from", in the order of the alphabet. Sums within 0.001 of 1 are scaled to 1.
    pub fn from_rows(alphabet: &Alphabet, rows: &[impl AsRef<[f64]>]) -> Result<Self, RateError> {
        Self::new(alphabet, square(alphabet, rows)?)
    }

    /// As [`from_rows`](Self::from_rows), for a table printed with columns as "from".
    pub fn from_transposed(
        alphabet: &Alphabet,
        rows: &[impl AsRef<[f64]>],
    ) -> Result<Self, RateError> {
        Self::new(alphabet, square(alphabet, rows)?.transpose())
    }

    fn new(alphabet: &Alphabet, matrix: DMatrix<f64>) -> Result<Self, RateError> {
        check_rows(alphabet, &matrix, 1.0)?;
        Ok(Self { alphabet: alphabet.clone(), probabilities: functions::with_unit_rows(matrix) })
    }

    /// The alphabet whose unambiguous letters are the states.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The entries, indexed by `(from, to)`.
    pub fn probabilities(&self) -> &DMatrix<f64> {
        &self.probabilities
    }

    /// The frequencies that the matrix leaves as they are.
    pub fn frequencies(&self) -> Result<Vec<f64>, RateError> {
        functions::stationary(&self.probabilities).ok_or(RateError::Reducible)
    }

    /// The eigenvalues by falling real part. `None` if the iteration does not converge.
    pub fn eigenvalues(&self) -> Option<Vec<Complex<f64>>> {
        functions::eigenvalues(&self.probabilities)
    }

    /// The principal logarithm: the rates that give this matrix at distance 1.
    pub fn rate_matrix(&self) -> Result<RateMatrix, RateError> {
        // Rounding can hide that a matrix is singular.
        let inverse = self.probabilities.clone().lu().try_inverse();
        let rates = (inverse.filter(|inverse| inverse.amax() < 1e14))
            .and_then(|_| functions::logarithm(&self.probabilities))
            .ok_or(RateError::NoLogarithm)?;
        let rounding = 1e-9 * rates.amax();
        if let Some((from, to)) = changes(rates.nrows()).find(|&entry| rates[entry] < -rounding) {
            let rate = rates[(from, to)];
            let [from, to] = [from, to].map(|state| symbol(&self.alphabet, state));
            return Err(RateError::NegativeRate { from, to, rate });
        }
        RateMatrix::from_changes(&self.alphabet, rates.map(|rate| rate.max(0.0)))
    }
}
