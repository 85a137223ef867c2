//! Matrix files: NCBI form, and the same without row labels (`.bla`).

use std::io::Read;

use super::{Matrix, Scoring};
use crate::io::{GridRows, TextError};
use crate::{Alphabet, Decimal, DecimalError, Letter};

/// Why a matrix file is refused. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum MatrixError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("found no line of column letters")]
    Empty,
    #[error("line {line}: expected column letters such as \"A R N D\", found {found:?}")]
    NotLetters { line: u64, found: String },
    #[error("line {line}: {symbol:?} is not a {alphabet} letter")]
    ForeignLetter { line: u64, symbol: char, alphabet: Alphabet },
    #[error("line {line}: the letter {symbol:?} occurs twice")]
    RepeatedLetter { line: u64, symbol: char },
    #[error("line {line}: the row {label:?} is not among the column letters")]
    UnknownRow { line: u64, label: String },
    #[error("line {line}: expected {expected} scores, found {found}")]
    RowLength { line: u64, expected: usize, found: usize },
    #[error("line {line}: more rows than column letters")]
    ExtraRow { line: u64 },
    #[error("the row for {symbol:?} is missing")]
    MissingRow { symbol: char },
    #[error("line {line}: {cause}")]
    Score { line: u64, cause: DecimalError },
}

impl Matrix {
    /// Reads a matrix for DNA or protein; its letters say which.
    ///
    /// A file has `#` comments, a line of column letters, then a row of scores for each letter.
    /// Rows start with their letter (NCBI form), or have no label and follow the order of the
    /// columns (`.bla` form). Cells may be quoted, and are set apart by blanks, commas or semicolons.
    /// With semicolons, a comma is a decimal mark.
    ///
    /// A letter that the file lacks scores as `X` (in DNA, as `N`). If the file lacks that too, the
    /// letter gets the file's lowest score.
    pub fn read(source: impl Read) -> Result<Self, MatrixError> {
        let table = Table::read(source)?;
        let dna = Alphabet::dna();
        let nucleotides = table.symbols.iter().all(|&s| s == b'*' || dna.letter(s).is_some());
        table.into_matrix(&if nucleotides { dna } else { Alphabet::protein() })
    }

    /// Reads a matrix as [`read`](Self::read) does, for a given alphabet.
    pub fn read_for(alphabet: &Alphabet, source: impl Read) -> Result<Self, MatrixError> {
        Table::read(source)?.into_matrix(alphabet)
    }

    /// The matrix in NCBI form, which [`read`](Self::read) reads back equal.
    pub fn to_ncbi(&self) -> String {
        let alphabet = self.alphabet();
        let symbols = || alphabet.symbols().chars().map(String::from);
        let mut lines = vec![[String::new()].into_iter().chain(symbols()).collect::<Vec<_>>()];
        for (a, symbol) in alphabet.letters().zip(symbols()) {
            let scores = alphabet.letters().map(|b| self.score(&a, &b).to_string());
            lines.push([symbol].into_iter().chain(scores).collect());
        }
        let width = 1 + lines.iter().flatten().map(String::len).max().unwrap_or(0);
        let text = |fields: &Vec<String>| {
            let scores: String =
                fields[1..].iter().map(|field| format!("{field:>width$}")).collect();
            format!("{:1}{scores}\n", fields[0])
        };
        lines.iter().map(text).collect()
    }
}

/// A square table of scores under the file's own symbols.
struct Table {
    header_line: u64,
    symbols: Vec<u8>,
    rows: Vec<Vec<Decimal>>,
}

impl Table {
    fn read(source: impl Read) -> Result<Self, MatrixError> {
        let (mut rows, mut table) = (GridRows::new(source)?, None::<Self>);
        while let Some((line, fields)) = rows.next_row()? {
            match &mut table {
                None => table = Some(Self::from_header(line, &fields)?),
                Some(table) => table.add_row(line, &fields)?,
            }
        }
        let table = table.ok_or(MatrixError::Empty)?;
        match table.rows.iter().position(Vec::is_empty) {
            Some(row) => Err(MatrixError::MissingRow { symbol: table.symbols[row].into() }),
            None => Ok(table),
        }
    }

    fn from_header(line: u64, fields: &[String]) -> Result<Self, MatrixError> {
        let mut symbols = Vec::new();
        for field in fields {
            let &[symbol] = field.to_ascii_uppercase().as_bytes() else {
                return Err(MatrixError::NotLetters {
                    line,
                    found: field.chars().take(40).collect(),
                });
            };
            if symbols.contains(&symbol) {
                return Err(MatrixError::RepeatedLetter { line, symbol: symbol.into() });
            }
            symbols.push(symbol);
        }
        Ok(Self { header_line: line, rows: vec![Vec::new(); symbols.len()], symbols })
    }

    fn add_row(&mut self, line: u64, fields: &[String]) -> Result<(), MatrixError> {
        let (label, expected) = (fields[0].as_str(), self.symbols.len());
        let labelled =
            self.symbols.iter().position(|&s| label.as_bytes().eq_ignore_ascii_case(&[s]));
        let is_number = label.parse::<Decimal>().is_ok();
        let (row, scores) = match labelled {
            // Digits can be letters of a custom alphabet.
            Some(row) if !is_number || fields.len() > expected => (row, &fields[1..]),
            None if !is_number && fields.len() > expected => {
                return Err(MatrixError::UnknownRow { line, label: label.into() });
            }
            _ => {
                let next = self.rows.iter().position(Vec::is_empty);
                (next.ok_or(MatrixError::ExtraRow { line })?, fields)
            }
        };
        if !self.rows[row].is_empty() {
            return Err(MatrixError::RepeatedLetter { line, symbol: self.symbols[row].into() });
        }
        if scores.len() != expected {
            return Err(MatrixError::RowLength { line, expected, found: scores.len() });
        }
        let scores: Result<_, _> = scores.iter().map(|score| score.parse()).collect();
        self.rows[row] = scores.map_err(|cause| MatrixError::Score { line, cause })?;
        Ok(())
    }

    fn into_matrix(self, alphabet: &Alphabet) -> Result<Matrix, MatrixError> {
        // Many files have a `*` row whatever their alphabet.
        if let Some(&s) = self.symbols.iter().find(|&&s| s != b'*' && alphabet.letter(s).is_none())
        {
            let (line, alphabet) = (self.header_line, alphabet.clone());
            return Err(MatrixError::ForeignLetter { line, symbol: s.into(), alphabet });
        }
        let place = |letter: Letter| {
            let symbol = alphabet.symbols().as_bytes()[letter.index()];
            let synonym = || self.symbols.iter().position(|&s| alphabet.letter(s) == Some(letter));
            self.symbols.iter().position(|&s| s == symbol).or_else(synonym)
        };
        let unknown = alphabet.unknown().and_then(place);
        let places: Vec<_> = alphabet.letters().map(|letter| place(letter).or(unknown)).collect();
        let lowest = self.rows.iter().flatten().copied().min().unwrap_or_default();
        Ok(Matrix::from_fn(alphabet, |a, b| match (places[a.index()], places[b.index()]) {
            (Some(row), Some(column)) => self.rows[row][column],
            _ => lowest,
        }))
    }
}
