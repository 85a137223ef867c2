//! Sequences, checked against their alphabet.

use std::fmt;

use crate::alphabet::{Alphabet, Letter, complement, is_rna};
use crate::name::Name;

/// Letters of one alphabet, with the text they were given in. Made by [`Alphabet::encode`].
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "(Alphabet, String)", try_from = "(Alphabet, String)")
)]
pub struct Sequence {
    alphabet: Alphabet,
    letters: Vec<Letter>,
    text: String,
}

/// A character that is not in the alphabet.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{character:?} at position {} is not a {alphabet} letter", .index + 1)]
#[non_exhaustive]
pub struct SequenceError {
    /// The character; U+FFFD if it is not UTF-8.
    pub character: char,
    /// Its place in the text, from 0.
    pub index: usize,
    /// The alphabet that lacks it.
    pub alphabet: Alphabet,
}

impl Alphabet {
    /// Checks `text` and makes a sequence of it. Either case is accepted; blanks and gaps are not.
    pub fn encode(&self, text: impl AsRef<[u8]>) -> Result<Sequence, SequenceError> {
        let text = text.as_ref();
        const INVALID: Letter = Letter(u8::MAX);
        let letters: Vec<_> =
            text.iter().map(|&byte| self.letter(byte).unwrap_or(INVALID)).collect();
        if let Some(index) = letters.iter().position(|&letter| letter == INVALID) {
            let character = first_character(&text[index..]);
            return Err(SequenceError { character, index, alphabet: self.clone() });
        }
        Ok(Sequence { alphabet: self.clone(), letters, text: String::from_utf8_lossy(text).into() })
    }
}

/// The character that `bytes` start with, for error messages.
pub(crate) fn first_character(bytes: &[u8]) -> char {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4)]);
    head.chars().next().unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Sequence {
    /// The alphabet of the letters.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The letters.
    pub fn letters(&self) -> &[Letter] {
        &self.letters
    }

    /// The letters as they were given, in their case.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The number of letters.
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// Whether there are no letters.
    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// The other strand, or `None` if the alphabet is not DNA. Case is kept, and RNA stays RNA.
    pub fn reverse_complement(&self) -> Option<Self> {
        self.reverse_complement_beside(self)
    }

    /// A sequence with neither `T` nor `U` is taken for RNA if its `partner` is.
    pub(crate) fn reverse_complement_beside(&self, partner: &Self) -> Option<Self> {
        if self.alphabet != Alphabet::dna() {
            return None;
        }
        let shown =
            if self.text.contains(['T', 't', 'U', 'u']) { &self.text } else { &partner.text };
        let rna = is_rna(std::iter::once(shown.as_str()));
        let text: Vec<u8> = self.text.bytes().rev().map(|symbol| complement(symbol, rna)).collect();
        self.alphabet.encode(text).ok()
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({:?})", self.alphabet, self.text)
    }
}

impl AsRef<Sequence> for Sequence {
    fn as_ref(&self) -> &Sequence {
        self
    }
}

#[cfg(feature = "serde")]
impl From<Sequence> for (Alphabet, String) {
    fn from(sequence: Sequence) -> Self {
        (sequence.alphabet, sequence.text)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<(Alphabet, String)> for Sequence {
    type Error = SequenceError;

    fn try_from((alphabet, text): (Alphabet, String)) -> Result<Self, SequenceError> {
        alphabet.encode(text)
    }
}

/// A named sequence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Record {
    /// What identifies the record in tables and trees.
    pub name: Name,
    /// The whole header, which FASTA output keeps.
    pub header: Name,
    /// The letters.
    pub sequence: Sequence,
}

impl Record {
    /// A record whose header is just its name.
    pub fn new(name: impl Into<Name>, sequence: Sequence) -> Self {
        let name = name.into();
        Self { header: name.clone(), name, sequence }
    }
}

impl AsRef<Sequence> for Record {
    fn as_ref(&self) -> &Sequence {
        &self.sequence
    }
}
