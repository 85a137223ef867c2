//! Why a sequence file is refused.

use std::fmt;

use super::TextError;
use crate::{Alphabet, MAX_LENGTH, Name, RowsError};

/// Where something is in a file, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// A line.
    Line(u64),
    /// A member of a JSON object.
    Member(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Member(number) => write!(f, "member {number}"),
        }
    }
}

/// Why a sequence file is refused. Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum ReadError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("found no records")]
    NoRecords,
    #[error("line {line}: expected {expected}, found {found:?}")]
    NoHeader { line: u64, expected: &'static str, found: String },
    #[error(
        "{place}, column {column}: {character:?} in record {record:?} is not a sequence letter"
    )]
    NotALetter { place: Place, column: usize, record: Name, character: char },
    #[error(
        "{place}, column {column}: {character:?} in record {record:?} is not a {alphabet} letter"
    )]
    ForeignLetter { place: Place, column: usize, record: Name, character: char, alphabet: Alphabet },
    #[error("{place}: record {record:?} is longer than the limit of {MAX_LENGTH} letters")]
    TooLong { place: Place, record: Name },
    #[error("line {line}: FASTQ record {record:?} is truncated: it has no '+' line")]
    NoQualities { line: u64, record: Name },
    #[error(
        "line {line}: FASTQ record {record:?} is truncated or damaged: \
         it has {letters} letters and {qualities} quality values"
    )]
    QualityLength { line: u64, record: Name, letters: usize, qualities: usize },
    #[error("not a JSON object of name to sequence: {0}")]
    Json(String),
    #[error("the Stockholm file is truncated: it has no '//' line")]
    NoStockholmEnd,
    #[error(
        "line {line}: more follows the end of the alignment; a file must hold one and nothing else"
    )]
    SecondAlignment { line: u64 },
    #[error("the PHYLIP heading promises {expected} rows, but there are {found}")]
    PhylipRows { expected: usize, found: usize },
    #[error(
        "line {line}: the PHYLIP heading promises {expected} columns, but {record:?} has {found}"
    )]
    PhylipColumns { line: u64, record: Name, expected: usize, found: usize },
    #[error("the PHYLIP file reads as interleaved and as sequential: add I or S to its first line")]
    AmbiguousPhylip,
    #[error(transparent)]
    Rows(#[from] RowsError),
    #[error("{place}: the record has no name")]
    MissingName { place: Place },
    #[error("{place}: the name {name:?} was already used on {first}")]
    RepeatedName { place: Place, name: Name, first: Place },
}

impl ReadError {
    pub(super) fn no_header(line: u64, expected: &'static str, text: &[u8]) -> Self {
        let found = String::from_utf8_lossy(&text[..text.len().min(40)]).into();
        Self::NoHeader { line, expected, found }
    }
}
