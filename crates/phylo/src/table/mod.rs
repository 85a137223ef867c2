//! Saved tables of `a b score` rows.

mod builder;
mod error;
mod fields;
mod layout;
mod pairs;

use std::io::Read;

use seqalign_core::io::Lines;
use seqalign_core::{Decimal, Name};

use crate::ScoreMatrix;
use builder::Builder;
pub use error::{RowError, TableError};
use layout::Layout;

/// The names and scores of a saved table that has a row `a b score` for every pair.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoreTable {
    names: Vec<Name>,
    matrix: ScoreMatrix<Decimal>,
}

impl ScoreTable {
    /// The most names that a table may have. Their matrix would take 40 GB.
    pub const MAX_NAMES: usize = 100_000;

    /// Reads a table in one pass, in little more memory than the matrix's 8 bytes a pair.
    ///
    /// - Fields are separated by tabs, semicolons, commas or spaces, and may be quoted as by a
    ///   spreadsheet. Between tabs, quotes are part of a name unless the header is quoted too.
    /// - A header finds the columns `a`, `b` and `score` among any others. A table of just those
    ///   three, in that order, needs no header.
    /// - Rows may come in any order and either orientation, and may repeat with the same score.
    ///   A row that pairs a name with itself only introduces the name.
    pub fn read(source: impl Read) -> Result<Self, TableError> {
        let mut lines = Lines::new(source)?;
        let mut builder = Builder::default();
        let layout = read_start(&mut lines, &mut builder)?;
        while let Some((number, line)) = lines.next_line()? {
            read_row(layout, number, line, &mut builder)?;
        }
        builder.finish()
    }

    /// The names, in order of first appearance.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The scores. Item `i` is `names()[i]`.
    pub fn matrix(&self) -> &ScoreMatrix<Decimal> {
        &self.matrix
    }

    /// Gives up the names and the scores.
    pub fn into_parts(self) -> (Vec<Name>, ScoreMatrix<Decimal>) {
        (self.names, self.matrix)
    }
}

/// Reads as far as the header or the first row, either of which shows the layout.
fn read_start(lines: &mut Lines<'_>, builder: &mut Builder) -> Result<Layout, TableError> {
    // Above a header, any text is a title. Above a row, all but one line of headings is an error.
    let mut unexplained: Vec<(u64, Vec<u8>)> = Vec::new();
    while let Some((number, line)) = lines.next_line()? {
        if let Some(layout) = Layout::of_header(line).map_err(|cause| cause.at(number))? {
            return Ok(layout);
        }
        if let Some(layout) = Layout::of_row(line) {
            if let Some((number, line)) = unexplained.first() {
                layout.check_free_header(line).map_err(|cause| cause.at(*number))?;
            }
            if let Some((number, line)) = unexplained.get(1) {
                return Err(Layout::diagnose(line).at(*number));
            }
            read_row(layout, number, line, builder)?;
            return Ok(layout);
        }
        let is_blank = line.iter().all(|byte| b" \t,;".contains(byte));
        if !is_blank && unexplained.len() < 2 {
            unexplained.push((number, line.to_vec()));
        }
    }
    Err(match unexplained.first() {
        Some((number, line)) => Layout::diagnose(line).at(*number),
        None => TableError::NoRows,
    })
}

fn read_row(
    layout: Layout,
    number: u64,
    line: &[u8],
    builder: &mut Builder,
) -> Result<(), TableError> {
    let row = layout.read(line).map_err(|cause| cause.at(number))?;
    row.map_or(Ok(()), |row| builder.add(number, row))
}
