//! Alignments of any number of sequences.

use std::collections::HashSet;

use crate::alphabet::is_rna;
use crate::sequence::first_character;
use crate::{Alphabet, Letter, Name, Record};

/// What one row of a [`MultipleAlignment`] holds in one column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// `-` or `.`: the sequence has no site here.
    pub const GAP: Self = Self(126);
    /// `?`: nothing is known.
    pub const MISSING: Self = Self(127);

    /// The letter, if there is one.
    #[inline]
    pub fn letter(self) -> Option<Letter> {
        (self < Self::GAP).then_some(Letter(self.0))
    }

    /// A number below 128, for tables. For a letter it is [`Letter::index`].
    #[inline]
    pub fn code(self) -> u8 {
        self.0
    }
}

/// One row of a [`MultipleAlignment`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    name: Name,
    header: Name,
    text: String,
    cells: Vec<Cell>,
}

impl Row {
    /// What identifies the row.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The whole header, which FASTA output keeps.
    pub fn header(&self) -> &Name {
        &self.header
    }

    /// The row as it was given, with `-` for every gap.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The row's cells, one for each column.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// One or more rows of equal length, in one alphabet, under different names.
///
/// ```
/// use seqalign_core::{Alphabet, Cell, MultipleAlignment};
///
/// let alignment = MultipleAlignment::new(&Alphabet::dna(), [("cat", "AC.Gu"), ("dog", "ACTG?")])?;
/// assert_eq!((alignment.rows().len(), alignment.columns()), (2, 5));
/// assert_eq!(alignment.rows()[0].as_str(), "AC-Gu");
/// assert_eq!(alignment.rows()[1].cells()[4], Cell::MISSING);
/// # Ok::<(), seqalign_core::RowsError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Stored", try_from = "Stored")
)]
pub struct MultipleAlignment {
    alphabet: Alphabet,
    rows: Vec<Row>,
}

/// Why some rows are not an alignment.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum RowsError {
    #[error("an alignment needs at least one row")]
    NoRows,
    #[error("a row has no name")]
    MissingName,
    #[error("two rows are named {0:?}")]
    RepeatedName(Name),
    #[error(
        "not an alignment: {first:?} has {first_length} columns, but {other:?} has {other_length}"
    )]
    UnequalLengths { first: Name, first_length: usize, other: Name, other_length: usize },
    #[error("{character:?} in column {column} of row {row:?} is not a {alphabet} letter")]
    ForeignLetter { row: Name, column: usize, character: char, alphabet: Alphabet },
}

impl MultipleAlignment {
    /// Checks rows of name and text. A row with no text at all becomes all gaps.
    pub fn new(
        alphabet: &Alphabet,
        rows: impl IntoIterator<Item = (impl Into<Name>, impl AsRef<[u8]>)>,
    ) -> Result<Self, RowsError> {
        let rows = rows.into_iter().map(|(name, text)| (name.into(), text));
        Self::from_headers(alphabet, rows.map(|(name, text)| (name.clone(), name, text)))
    }

    /// As [`new`](Self::new), for rows of name, whole header and text.
    pub fn from_headers(
        alphabet: &Alphabet,
        rows: impl IntoIterator<Item = (Name, Name, impl AsRef<[u8]>)>,
    ) -> Result<Self, RowsError> {
        const INVALID: Cell = Cell(u8::MAX);
        let cell_of: [Cell; 256] = std::array::from_fn(|byte| match alphabet.letter(byte as u8) {
            Some(letter) => Cell(letter.0),
            None if is_gap(byte as u8) => Cell::GAP,
            None if byte as u8 == b'?' => Cell::MISSING,
            None => INVALID,
        });
        let mut checked = Vec::new();
        for (name, header, text) in rows {
            let text = text.as_ref();
            let cells: Vec<_> = text.iter().map(|&byte| cell_of[usize::from(byte)]).collect();
            if let Some(index) = cells.iter().position(|&cell| cell == INVALID) {
                let (character, alphabet) = (first_character(&text[index..]), alphabet.clone());
                return Err(RowsError::ForeignLetter {
                    row: name,
                    column: index + 1,
                    character,
                    alphabet,
                });
            }
            checked.push(Row {
                name,
                header,
                text: String::from_utf8_lossy(text).replace('.', "-"),
                cells,
            });
        }
        check_names(&checked)?;
        even_out(&mut checked)?;
        Ok(Self { alphabet: alphabet.clone(), rows: checked })
    }

    /// The alphabet of the letters.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Whether the rows are nucleotides that are written with `U`, and never with `T`.
    pub fn is_rna(&self) -> bool {
        self.alphabet == Alphabet::dna() && is_rna(self.rows.iter().map(Row::as_str))
    }

    /// The rows in order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The rows' names in order.
    pub fn names(&self) -> Vec<Name> {
        self.rows.iter().map(|row| row.name.clone()).collect()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.rows[0].cells.len()
    }

    /// The alignment of the given columns, which may repeat. `None` if one does not exist.
    pub fn select_columns(&self, columns: &[usize]) -> Option<Self> {
        let select = |row: &Row| Row {
            name: row.name.clone(),
            header: row.header.clone(),
            text: columns.iter().map(|&column| char::from(row.text.as_bytes()[column])).collect(),
            cells: columns.iter().map(|&column| row.cells[column]).collect(),
        };
        (columns.iter().all(|&column| column < self.columns())).then(|| Self {
            alphabet: self.alphabet.clone(),
            rows: self.rows.iter().map(select).collect(),
        })
    }

    /// The sequences without their gaps and missing cells.
    pub fn records(&self) -> Vec<Record> {
        let record = |row: &Row| {
            let letters =
                row.text.bytes().zip(&row.cells).filter(|(_, cell)| cell.letter().is_some());
            let text: Vec<_> = letters.map(|(symbol, _)| symbol).collect();
            let sequence = self.alphabet.encode(text).expect("every letter was checked");
            Record { name: row.name.clone(), header: row.header.clone(), sequence }
        };
        self.rows.iter().map(record).collect()
    }
}

fn check_names(rows: &[Row]) -> Result<(), RowsError> {
    let mut names = HashSet::with_capacity(rows.len());
    match rows.iter().find(|row| row.name.as_bytes().is_empty() || !names.insert(&row.name)) {
        Some(row) if row.name.as_bytes().is_empty() => Err(RowsError::MissingName),
        Some(row) => Err(RowsError::RepeatedName(row.name.clone())),
        None if rows.is_empty() => Err(RowsError::NoRows),
        None => Ok(()),
    }
}

pub(crate) fn is_gap(byte: u8) -> bool {
    matches!(byte, b'-' | b'.')
}

/// Fills the empty rows with gaps, if the others agree on a length.
fn even_out(rows: &mut [Row]) -> Result<(), RowsError> {
    let mut filled = rows.iter().filter(|row| !row.cells.is_empty());
    let Some(first) = filled.next() else { return Ok(()) };
    let columns = first.cells.len();
    if let Some(other) = filled.find(|row| row.cells.len() != columns) {
        let (first, other_length) = (first.name.clone(), other.cells.len());
        return Err(RowsError::UnequalLengths {
            first,
            first_length: columns,
            other: other.name.clone(),
            other_length,
        });
    }
    for row in rows.iter_mut().filter(|row| row.cells.is_empty()) {
        (row.text, row.cells) = ("-".repeat(columns), vec![Cell::GAP; columns]);
    }
    Ok(())
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    alphabet: Alphabet,
    rows: Vec<(Name, Name, String)>,
}

#[cfg(feature = "serde")]
impl From<MultipleAlignment> for Stored {
    fn from(MultipleAlignment { alphabet, rows }: MultipleAlignment) -> Self {
        Self {
            alphabet,
            rows: rows.into_iter().map(|row| (row.name, row.header, row.text)).collect(),
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for MultipleAlignment {
    type Error = RowsError;

    fn try_from(stored: Stored) -> Result<Self, RowsError> {
        Self::from_headers(&stored.alphabet, stored.rows)
    }
}
