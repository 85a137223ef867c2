//! Why an alignment is refused.

use crate::Alphabet;

/// The most sites in one sequence: more than any human chromosome has.
pub const MAX_LENGTH: usize = 1 << 28;

/// The greatest product of a pair's lengths: two sequences of 31 million.
pub const MAX_CELLS: u64 = 1_000_000_000_000_000;

/// Why an aligner gives no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum AlignError {
    #[error("the scores are for {expected} sequences, but a sequence is {found}")]
    WrongAlphabet { expected: Alphabet, found: Alphabet },
    #[error("the scores are for {expected} sequences, but a letter is from another alphabet")]
    ForeignLetter { expected: Alphabet },
    #[error("only DNA has two strands, but a sequence is {found}")]
    NotDna { found: Alphabet },
    #[error("a score is NaN or positive infinity")]
    NotANumber,
    #[error(
        "sequences of {a_length} and {b_length} sites are past the limit: {MAX_LENGTH} sites each, \
         and {MAX_CELLS:e} for the product of the two"
    )]
    TooLong { a_length: usize, b_length: usize },
    #[error(
        "with {a_length} and {b_length} sites the score might not fit its type: \
         scale down the scores and gap costs"
    )]
    ScoreRange { a_length: usize, b_length: usize },
    #[error("cancelled")]
    Cancelled,
}
