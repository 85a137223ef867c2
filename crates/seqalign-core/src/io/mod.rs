//! Files of sequences and of alignments, as users save them.
//!
//! ```
//! use seqalign_core::{Alphabet, io};
//!
//! let text = ">first of two\r\nacgu\r\n\r\n>second\r\nAC-GT";
//! let records = io::read_records(text.as_bytes(), &Alphabet::dna())?;
//! assert_eq!(records[0].name.to_string(), "first");
//! assert_eq!(records[0].sequence.letters(), records[1].sequence.letters());
//! # Ok::<(), io::ReadError>(())
//! ```
//!
//! [`SequenceFile`] serves those who must see the letters before they know the alphabet.

mod blocks;
mod error;
mod fasta;
mod fastq;
mod file;
mod grid;
mod guess;
#[cfg(feature = "json")]
mod json;
mod lines;
mod phylip;
mod write;

use std::io::Read;

pub use error::{Place, ReadError};
pub use fasta::write_fasta;
pub use file::SequenceFile;
pub use grid::GridRows;
pub use guess::{Guess, MixedAlphabets, guess_alphabet};
pub use lines::{Lines, TextError};
pub use write::{AlignmentFormat, WriteError, write_alignment};

use crate::{Alphabet, MultipleAlignment, Record};

/// Reads a whole file, as [`SequenceFile::read`] and [`SequenceFile::into_records`] do.
pub fn read_records(source: impl Read, alphabet: &Alphabet) -> Result<Vec<Record>, ReadError> {
    SequenceFile::read(source)?.into_records(alphabet)
}

/// Reads a whole file, as [`SequenceFile::read`] and [`SequenceFile::into_alignment`] do.
pub fn read_alignment(
    source: impl Read,
    alphabet: &Alphabet,
) -> Result<MultipleAlignment, ReadError> {
    SequenceFile::read(source)?.into_alignment(alphabet)
}
