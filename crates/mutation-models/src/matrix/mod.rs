//! Mutation matrices and rate matrices. Rows are "from" and columns "to" throughout.

mod functions;
mod mutation;
mod rates;
mod spectrum;
#[cfg(feature = "serde")]
mod stored;

pub(crate) use functions::{exponential, product, stationary};
pub use mutation::MutationMatrix;
use nalgebra::DMatrix;
pub use rates::RateMatrix;
use seqalign_core::Alphabet;
pub use spectrum::Spectrum;

/// How far a row's sum may be off, relative to its size. Printed matrices are rounded.
const ROW_SUM_TOLERANCE: f64 = 1e-3;
/// The limit on rates and on distances, which keeps their products finite.
const LARGEST: f64 = 1e100;

/// Why a matrix cannot be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum RateError {
    #[error("expected {states} by {states} entries, one for each pair of unambiguous letters")]
    Shape { states: usize },
    #[error("the entry from {from} to {to} is {}, but must be finite and not negative", crate::Compact(*.value))]
    Entry { from: char, to: char, value: f64 },
    #[error("the entries from {from} sum to {sum}, not {expected}; is the matrix transposed?")]
    Sum { from: char, sum: f64, expected: f64 },
    #[error("some letters can never become others, so there are no stationary frequencies")]
    Reducible,
    #[error("the matrix has no real logarithm: it has an eigenvalue that is zero or negative")]
    NoLogarithm,
    #[error("the logarithm is no rate matrix: its rate from {from} to {to} is {rate}")]
    NegativeRate { from: char, to: char, rate: f64 },
    #[error("the {what} is {}, which is out of range", crate::Compact(*.value))]
    OutOfRange { what: &'static str, value: f64 },
}

pub(crate) fn check_distance(distance: f64) -> Result<f64, RateError> {
    let error = RateError::OutOfRange { what: "distance", value: distance };
    (0.0..=LARGEST).contains(&distance).then_some(distance).ok_or(error)
}

fn symbol(alphabet: &Alphabet, state: usize) -> char {
    alphabet.symbols().as_bytes()[state].into()
}

fn square(alphabet: &Alphabet, rows: &[impl AsRef<[f64]>]) -> Result<DMatrix<f64>, RateError> {
    let states = alphabet.states();
    if rows.len() != states || rows.iter().any(|row| row.as_ref().len() != states) {
        return Err(RateError::Shape { states });
    }
    Ok(DMatrix::from_fn(states, states, |from, to| rows[from].as_ref()[to]))
}

/// Every (from, to) with different states, row by row.
pub(crate) fn changes(states: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..states).flat_map(move |from| (0..states).map(move |to| (from, to))).filter(|(a, b)| a != b)
}

/// Checks that rows sum to `expected`, and that only a diagonal of rates is negative.
fn check_rows(alphabet: &Alphabet, matrix: &DMatrix<f64>, expected: f64) -> Result<(), RateError> {
    for (index, row) in matrix.row_iter().enumerate() {
        let from = symbol(alphabet, index);
        for (to, &value) in row.iter().enumerate() {
            let may_be_negative = to == index && expected == 0.0;
            if !value.is_finite() || value.abs() > LARGEST || (value < 0.0 && !may_be_negative) {
                return Err(RateError::Entry { from, to: symbol(alphabet, to), value });
            }
        }
        if (row.sum() - expected).abs() > ROW_SUM_TOLERANCE * row.abs().sum() {
            return Err(RateError::Sum { from, sum: row.sum(), expected });
        }
    }
    Ok(())
}
