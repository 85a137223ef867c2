//! What can be wrong with a table of scores.

use seqalign_core::io::TextError;
use seqalign_core::{Decimal, DecimalError, Name};

use super::ScoreTable;

/// Why a [`ScoreTable`] could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The source is not readable text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// One line is at fault.
    #[error("line {line}: {cause}")]
    Row {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: RowError,
    },
    /// The table is empty, or only a header.
    #[error("the table has no rows of scores")]
    NoRows,
    /// Two names have no score.
    #[error(
        "no score for {a:?} (first on line {line_a}) and {b:?} (first on line {line_b}): \
         every pair needs one, and the table lacks {missing}"
    )]
    MissingPair {
        /// The earlier name of the first such pair.
        a: Name,
        /// The later name.
        b: Name,
        /// The line where `a` first appears.
        line_a: u64,
        /// The line where `b` first appears.
        line_b: u64,
        /// How many pairs have no score.
        missing: u64,
    },
    /// The matrix for this many names could not be allocated.
    #[error("not enough memory for the scores of {0} names")]
    OutOfMemory(usize),
}

/// What is wrong with one line of a [`ScoreTable`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RowError {
    /// The table does not start with a header or with a row of three fields.
    #[error("expected a header with the columns a, b and score, or two names and a score")]
    UnknownLayout,
    /// The header calls the values distances.
    #[error("the table holds distances, but scores must be higher for closer pairs")]
    Distances,
    /// The header has more than one column of this name.
    #[error("the header has more than one column {0:?}")]
    RepeatedColumn(&'static str),
    /// The row has too few or too many fields.
    #[error("expected {expected} fields separated by {separator}, but found {found}")]
    FieldCount {
        /// The number of columns in the table.
        expected: usize,
        /// The number of fields in the row.
        found: usize,
        /// The table's separator, in words.
        separator: &'static str,
    },
    /// A quoted field is not closed, or has text after its closing quote.
    #[error("a field that starts with a quote must end with one")]
    BadQuote,
    /// One of the two names is empty.
    #[error("a name is empty")]
    EmptyName,
    /// The score is not a [`Decimal`].
    #[error("the score {0}")]
    BadScore(DecimalError),
    /// The pair had another score on an earlier line.
    #[error("{a:?} and {b:?} score {score} here, but {earlier} on an earlier line")]
    Conflict {
        /// The first name on this line.
        a: Name,
        /// The second name.
        b: Name,
        /// The score on this line.
        score: Decimal,
        /// The score given before.
        earlier: Decimal,
    },
    /// The row brings the names beyond [`ScoreTable::MAX_NAMES`].
    #[error("more names than the limit of {}", ScoreTable::MAX_NAMES)]
    TooManyNames,
}

impl RowError {
    pub(super) fn at(self, line: u64) -> TableError {
        TableError::Row { line, cause: self }
    }
}
