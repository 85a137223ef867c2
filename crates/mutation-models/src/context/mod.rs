//! Substitution in DNA at rates that depend on the neighbouring bases.
//!
//! A base is a number from 0 to 3, in the order A, C, G, T. A pair is `4 * left + right`.

mod rates;
mod table;
mod text;

pub use rates::ContextRates;
use seqalign_core::io::TextError;
pub use table::ContextTable;

/// A number for each pair of bases that becomes each other. Rows are "from", in the order AA, AC, …, TT.
pub type PairMatrix = [[f64; 16]; 16];

/// Why there are no context rates.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum ContextRateError {
    #[error("the rate from {from} to {to} is {rate}, but must be from 0 to 1e9")]
    Rate { from: String, to: String, rate: f64 },
    #[error("the rate from {from} to {to} must be 0, since only one base changes at a time")]
    DoubleChange { from: String, to: String },
    #[error("some pairs can never become others, so there are no stationary frequencies")]
    Reducible,
    #[error("the frequency of {pair} is {}, but must be positive and finite", crate::Compact(*.value))]
    Frequency { pair: String, value: f64 },
    #[error("line {line}: expected {expected}, found {found:?}")]
    Syntax { line: u64, expected: &'static str, found: String },
    #[error("line {line}: the rates from {from} do not sum to 0; is the matrix transposed?")]
    Sum { line: u64, from: String },
    #[error("the table has no row for {0}")]
    MissingRow(String),
    #[error(transparent)]
    Text(#[from] TextError),
}

fn pair_name(pair: usize) -> String {
    [pair / 4, pair % 4].map(|base| char::from(b"ACGT"[base])).iter().collect()
}

/// A pair of bases, from 0 for AA to 15 for TT, as the other strand reads it.
#[doc(hidden)]
pub fn opposite_pair(pair: usize) -> usize {
    15 - (4 * (pair % 4) + pair / 4 % 4)
}
