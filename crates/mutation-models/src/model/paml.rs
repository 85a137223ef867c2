//! Amino-acid models in PAML's format.

use std::io::Read;

use seqalign_core::io::{Lines, TextError};

use super::family::Family;
use super::spec::Frequencies;
use super::{ModelError, ModelSpec};
use crate::matrix::changes;

const STATES: usize = 20;
const PAIRS: usize = STATES * (STATES - 1) / 2;

/// Why a file is no model in PAML's format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum PamlError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("line {line}: expected a number that is not negative, found {found:?}")]
    NotANumber { line: u64, found: String },
    #[error("expected 190 exchangeabilities and 20 frequencies, but found only {0} numbers")]
    TooShort(usize),
    #[error(transparent)]
    Model(#[from] ModelError),
}

pub(super) struct Table {
    /// The upper triangle, row by row.
    pub(super) exchangeabilities: Vec<f64>,
    pub(super) frequencies: Vec<f64>,
}

impl Table {
    pub(super) fn read(source: impl Read) -> Result<Self, PamlError> {
        let mut lines = Lines::new(source)?;
        let mut numbers = Vec::new();
        while let missing @ 1.. = PAIRS + STATES - numbers.len() {
            let (line, text) = lines.next_line()?.ok_or(PamlError::TooShort(numbers.len()))?;
            for word in String::from_utf8_lossy(text).split_whitespace().take(missing) {
                let number = word.parse().ok().filter(|number| (0.0..f64::MAX).contains(number));
                let found = || word.chars().take(40).collect();
                numbers.push(number.ok_or_else(|| PamlError::NotANumber { line, found: found() })?);
            }
        }
        let upper = changes(STATES).filter(|(a, b)| a < b);
        Ok(Self {
            exchangeabilities: upper.map(|(a, b)| numbers[b * (b - 1) / 2 + a]).collect(),
            frequencies: numbers.split_off(PAIRS),
        })
    }
}

impl ModelSpec {
    /// Reads a lower triangle of 190 exchangeabilities, then 20 frequencies, in the order
    /// `ARNDCQEGHILKMFPSTWYV`. What follows is comment.
    ///
    /// Add `+F`, `+G` or `+I` by [`with_suffixes`](Self::with_suffixes). The model is written as
    /// `GTR20{...}+F{...}`, and so needs the file no more.
    pub fn read_paml(source: impl Read) -> Result<Self, PamlError> {
        let Table { exchangeabilities, frequencies } = Table::read(source)?;
        let spec = Self::plain(Family::Gtr20, Some(exchangeabilities));
        Ok(Self { frequencies: Frequencies::Given(frequencies), ..spec }.checked()?)
    }
}
