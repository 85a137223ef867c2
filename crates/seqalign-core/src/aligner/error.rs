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
         and {most_cells:e} for the product of the two"
    )]
    TooLong { a_length: usize, b_length: usize, most_cells: u64 },
    #[error(
        "with {a_length} and {b_length} sites the score might not fit its type: \
         scale down the scores and gap costs"
    )]
    ScoreRange { a_length: usize, b_length: usize },
    #[error(
        "the gap cost is not concave at length {length}: each position must cost zero or more, \
         and no more than the one before"
    )]
    NotConcave { length: usize },
    #[error("a gap profile needs one more junction than its {sites} sites, but has {junctions}")]
    JunctionCount { sites: usize, junctions: usize },
    #[error("the gap costs and factors at position {position} must be from 0 to 1e9")]
    GapRange { position: usize },
    #[error("cancelled")]
    Cancelled,
}

impl AlignError {
    pub(crate) fn check_size(
        a_length: usize,
        b_length: usize,
        most_cells: u64,
    ) -> Result<(), Self> {
        let fits =
            a_length.max(b_length) <= MAX_LENGTH && a_length as u64 * b_length as u64 <= most_cells;
        if fits { Ok(()) } else { Err(Self::TooLong { a_length, b_length, most_cells }) }
    }
}
