//! Why a multiple alignment is refused.

use phylo::{LeafError, NameMismatch};
use ppv::PpvError;
use seqalign_core::{AlignError, Alphabet, Cancelled, Name, RowsError};

/// The most sequences in one alignment.
pub const MAX_SEQUENCES: usize = 1_000_000;
/// The most letters in one sequence.
pub const MAX_SEQUENCE_LENGTH: usize = 10_000_000;
/// The most cells, rows times columns, in one alignment. Each takes two bytes.
pub const MAX_ALIGNMENT_CELLS: u64 = 4_000_000_000;
/// The most cells in one table of dynamic programming, which is what is left between anchors.
pub const MAX_MERGE_CELLS: u64 = 100_000_000_000;
/// The most letters, in all, that [`MsaMode::Accurate`](crate::MsaMode::Accurate) takes.
pub const MAX_ACCURATE_LETTERS: usize = 20_000_000;
/// The greatest product of all letters and those of the longest sequence, in that mode.
pub const MAX_ACCURATE_CELLS: u64 = 200_000_000_000;
/// The most sequences whose guide tree is made from all their distances, at 8 bytes a pair.
pub const MAX_MATRIX_SEQUENCES: usize = 30_000;

/// Why there is no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum MsaError {
    #[error(transparent)]
    Rows(#[from] RowsError),
    #[error("{name:?} is {found}, but {expected} is expected")]
    WrongAlphabet { name: Name, expected: Alphabet, found: Alphabet },
    #[error("{first:?} matches the others only as its reverse complement ({count} such in all)")]
    OtherStrand { first: Name, count: usize },
    #[error("only DNA, RNA and protein can be aligned, not {0}")]
    CustomAlphabet(Alphabet),
    #[error("the matrix must score equal letters above different ones, on average")]
    FlatMatrix,
    #[error(
        "a gap's first position costs over 100 times what a match gains over a mismatch, or too much to hold"
    )]
    ExtremeCosts,
    #[error("{0} sequences are more than the limit of {MAX_SEQUENCES}")]
    TooManySequences(usize),
    #[error(
        "{0} sequences are more than the {MAX_MATRIX_SEQUENCES} that this kind of guide tree can \
         take: use the default"
    )]
    TooManyForMatrix(usize),
    #[error("{name:?} has {length} letters, more than the limit of {MAX_SEQUENCE_LENGTH}")]
    TooLong { name: Name, length: usize },
    #[error(
        "{letters} letters, with {longest} in one sequence, are too many for the accurate mode \
         ({MAX_ACCURATE_LETTERS} letters, and {MAX_ACCURATE_CELLS} for the product): use the fast mode"
    )]
    TooLargeForAccurate { letters: usize, longest: usize },
    #[error(
        "{rows} rows of {columns} or more columns are past the limit of {MAX_ALIGNMENT_CELLS} cells"
    )]
    TooLarge { rows: usize, columns: usize },
    #[error(
        "stretches of {a} and {b} columns have nothing in common to anchor on, and their product \
         is past the limit of {MAX_MERGE_CELLS}"
    )]
    Unanchored { a: usize, b: usize },
    #[error(transparent)]
    Leaves(#[from] LeafError),
    #[error(transparent)]
    Names(#[from] NameMismatch),
    #[error("the trade must be a finite number, zero or more")]
    Trade,
    #[error("row {split} cannot start the second side of an alignment of {rows} rows")]
    Split { split: usize, rows: usize },
    #[error("the reference's row {0:?} is missing from the alignment")]
    MissingRow(Name),
    #[error("{0:?} has other letters in the reference than in the alignment")]
    OtherLetters(Name),
    #[error("the reference has no column with two or more upper-case letters")]
    NoCoreColumns,
    #[error(transparent)]
    Align(AlignError),
    #[error(transparent)]
    Posteriors(PpvError),
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for MsaError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<PpvError> for MsaError {
    fn from(error: PpvError) -> Self {
        if error == PpvError::Cancelled { Self::Cancelled } else { Self::Posteriors(error) }
    }
}

impl From<AlignError> for MsaError {
    fn from(error: AlignError) -> Self {
        if error == AlignError::Cancelled { Self::Cancelled } else { Self::Align(error) }
    }
}
