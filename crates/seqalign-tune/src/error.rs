//! Why tuning is refused, and its limits.

use seqalign_core::{AlignError, Alphabet, Cancelled, Decimal, Name};

/// The most letters in one row of a reference.
pub const MAX_LENGTH: usize = 100_000;

/// The greatest product of the lengths of a pair that is to be divided into regions.
pub const MAX_CELLS: usize = 100_000_000;

/// The most pairs that [`References`](crate::References) hold.
pub const MAX_PAIRS: usize = 1_000_000;

/// The greatest magnitude of a parameter, and of what a column adds to a feature.
pub const MAX_VALUE: i32 = 100_000;

/// Why there is no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum TuneError {
    #[error(
        "no two rows share a core column; a reference is an alignment of two or more rows, and \
         if it has upper-case letters only those count"
    )]
    NoPairs,
    #[error("row {name:?} has {length} letters, past the limit of {MAX_LENGTH}; cut it into parts")]
    TooLong { family: usize, name: Name, length: usize },
    #[error(
        "rows {a:?} and {b:?} are too long to divide into regions: the product of their lengths \
         is past {MAX_CELLS:e}; cut them into parts, or use inverse alignment alone"
    )]
    TooManyCells { family: usize, a: Name, b: Name },
    #[error("{0} pairs are past the limit of {MAX_PAIRS}; take a sample")]
    TooManyPairs(u64),
    #[error("expected {expected} letters, but found {found}")]
    WrongAlphabet { expected: Alphabet, found: Alphabet },
    #[error("there is no parameter {0:?}")]
    UnknownParameter(String),
    #[error("two parameters are named {0:?}")]
    RepeatedParameter(String),
    #[error("the range of {name}, {low} to {high}, must run upwards and stay within ±{MAX_VALUE}")]
    Range { name: String, low: Decimal, high: Decimal },
    #[error("the step of {0} must be above 0")]
    Step(String),
    #[error("{0} is beyond ±{MAX_VALUE}; scale the scores down")]
    TooLarge(Decimal),
    #[error("expected {expected} values, one for each parameter, but found {found}")]
    ValueCount { expected: usize, found: usize },
    #[error(
        "{found} parameters are free, but this takes {expected}; hold the others, or free more"
    )]
    FreeCount { expected: &'static str, found: usize },
    #[error(
        "the values or ranges leave no room for gap costs that an aligner takes: none may be \
         negative, and extending a gap must not cost more than its first position"
    )]
    NoGapCosts,
    #[error("the exact numbers grew too long; give the scores and ranges fewer decimal places")]
    TooPrecise,
    #[error("{folds} folds need as many families, and at least 2; there are {families}")]
    Folds { folds: usize, families: usize },
    #[error("{0} must be above 0 and below 1")]
    NotAShare(&'static str),
    #[error("the pull must be from 0 to {MAX_VALUE}")]
    Pull,
    #[error("the accuracy is NaN")]
    NotANumber,
    #[error("the linear program failed: {0}")]
    Solver(String),
    #[error(transparent)]
    Align(AlignError),
    #[error("cancelled")]
    Cancelled,
}

impl From<AlignError> for TuneError {
    fn from(error: AlignError) -> Self {
        match error {
            AlignError::ScoreRange { .. } => Self::TooPrecise,
            other => Self::Align(other),
        }
    }
}

impl From<Cancelled> for TuneError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub(crate) type Result<T, E = TuneError> = std::result::Result<T, E>;

pub(crate) fn check_alphabet(expected: &Alphabet, found: &Alphabet) -> Result<()> {
    if expected != found {
        return Err(TuneError::WrongAlphabet { expected: expected.clone(), found: found.clone() });
    }
    Ok(())
}

pub(crate) fn check_value(value: Decimal) -> Result<()> {
    let limit = Decimal::from(MAX_VALUE);
    (-limit..=limit).contains(&value).then_some(()).ok_or(TuneError::TooLarge(value))
}
