//! Why a result is refused, and the limits of size.

use std::ops::RangeInclusive;

use mutation_models::{ModelError, RateError};
use seqalign_core::{AlignError, Alphabet, Cancelled, Sequence};

/// The most letters in one sequence.
pub const MAX_LENGTH: usize = 1 << 24;

/// The most pairs of positions that are swept: two sequences of a million, or longer ones masked.
pub const MAX_CELLS: u64 = 1_000_000_000_000;

/// Why this crate gives no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum PpvError {
    #[error("{name} is {}, but must be from {} to {}", short(*.value), short(*.low), short(*.high))]
    OutOfRange { name: &'static str, value: f64, low: f64, high: f64 },
    #[error("the insertion rate lambda ({lambda}) must be below the deletion rate mu ({mu})")]
    EndlessGrowth { lambda: f64, mu: f64 },
    #[error("TKF91 needs a reversible model")]
    NotReversible,
    #[error("the model is for {expected} sequences, but a sequence is {found}")]
    WrongAlphabet { expected: Alphabet, found: Alphabet },
    #[error("there are no default odds for {0} sequences")]
    NoDefault(Alphabet),
    #[error("only DNA has two strands, but the sequences are {0}")]
    NotDna(Alphabet),
    #[error("a sequence has {0} letters, which is past the limit of {MAX_LENGTH}")]
    TooLong(usize),
    #[error("there are more than {limit} {what}, which is the limit: {advice}")]
    TooLarge { what: &'static str, limit: u64, advice: &'static str },
    #[error("a picture needs a letter in each sequence")]
    EmptySequence,
    #[error("a pair names sequence {index}, but there are only {count}, counted from 0")]
    NoSuchSequence { index: usize, count: usize },
    #[error("the tree does not fit: {0}")]
    Tree(String),
    #[error("the sum is not positive: the band is too narrow, or sequences at no distance differ")]
    Impossible,
    #[error(transparent)]
    Leaves(#[from] phylo::LeafError),
    #[error(transparent)]
    Rates(#[from] RateError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Align(#[from] AlignError),
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for PpvError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

fn short(number: f64) -> String {
    let is_moderate = number == 0.0 || (1e-4..1e7).contains(&number.abs());
    if is_moderate { number.to_string() } else { format!("{number:e}") }
}

pub(crate) type Result<T> = std::result::Result<T, PpvError>;

pub(crate) fn check_range(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<f64> {
    let (low, high) = (*range.start(), *range.end());
    range.contains(&value).then_some(value).ok_or(PpvError::OutOfRange { name, value, low, high })
}

pub(crate) fn check_size(
    what: &'static str,
    count: u64,
    limit: u64,
    advice: &'static str,
) -> Result<()> {
    (count <= limit).then_some(()).ok_or(PpvError::TooLarge { what, limit, advice })
}

pub(crate) fn check_sequence(expected: &Alphabet, sequence: &Sequence) -> Result<()> {
    match sequence.alphabet() {
        found if found != expected => {
            Err(PpvError::WrongAlphabet { expected: expected.clone(), found: found.clone() })
        }
        _ if sequence.len() > MAX_LENGTH => Err(PpvError::TooLong(sequence.len())),
        _ => Ok(()),
    }
}

/// The number of cells of a pair, all of which are to be swept.
pub(crate) fn check_pair(expected: &Alphabet, a: &Sequence, b: &Sequence) -> Result<u64> {
    check_sequence(expected, a)?;
    check_sequence(expected, b)?;
    let cells = a.len() as u64 * b.len() as u64;
    check_size("pairs of positions", cells, MAX_CELLS, "compare shorter stretches").map(|()| cells)
}

pub(crate) fn pick<A: AsRef<Sequence>>(sequences: &[A], index: usize) -> Result<&Sequence> {
    let missing = PpvError::NoSuchSequence { index, count: sequences.len() };
    sequences.get(index).map(AsRef::as_ref).ok_or(missing)
}
