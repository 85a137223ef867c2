//! Checks rows, and gathers them into a matrix.

use std::collections::HashMap;

use seqalign_core::Name;
use seqalign_core::triangle::pair_index;

use super::error::{PhylipError, PhylipRowError};
use super::names::STRICT_WIDTH;
use super::row::Row;
use crate::distance::matrix::first_out_of_range;
use crate::{DistanceMatrix, DistanceMatrixError};

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Square,
    Lower,
    LowerWithDiagonal,
}

impl Layout {
    /// Judges by the first line of the first row, whose first distance is the zero of the diagonal.
    fn of(row: &Row, taxa: usize) -> Self {
        let values = &row.values[..];
        let starts_in_name = row.value_in_name() == Some(0.0);
        match values {
            _ if values.len() >= taxa => Self::Square,
            [] if starts_in_name => Self::LowerWithDiagonal,
            _ if starts_in_name => Self::Square,
            [name @ .., 0.0] if name.len() <= row.spare() && !name.contains(&0.0) => {
                Self::LowerWithDiagonal
            }
            name if name.len() <= row.spare() && !name.contains(&0.0) => Self::Lower,
            _ => Self::Square,
        }
    }
}

/// A bad cell. Its message waits for the name of its column, which may be in a later row.
struct Fault {
    line: u64,
    row: usize,
    column: usize,
    kind: FaultKind,
}

enum FaultKind {
    Word(String),
    Value(f64),
    Missing { expected: usize },
}

pub(super) struct Builder {
    taxa: usize,
    layout: Layout,
    /// The last row begun. It is still open if it has no name in `names`.
    row: Row,
    rows_begun: usize,
    names: Vec<Name>,
    lines: HashMap<Name, u64>,
    all_names_are_strict: bool,
    /// Whether it is like `Sample 1`.
    first_name_is_numbered: bool,
    /// Row by row: the upper triangle of a square, or else the lower.
    cells: Vec<f64>,
    fault: Option<Fault>,
}

impl Builder {
    pub(super) fn new(taxa: usize) -> Self {
        Self {
            taxa,
            layout: Layout::Square,
            row: Row::default(),
            rows_begun: 0,
            names: Vec::new(),
            lines: HashMap::new(),
            all_names_are_strict: true,
            first_name_is_numbered: false,
            cells: Vec::new(),
            fault: None,
        }
    }

    pub(super) fn add_line(&mut self, line: u64, text: &[u8]) -> Result<(), PhylipError> {
        if self.rows_begun > 0 {
            if self.row.continue_with(text, self.row_length()) {
                return Ok(());
            }
            self.close_row()?;
        }
        if self.rows_begun == self.taxa {
            return Err(PhylipError::Row { line, cause: PhylipRowError::Extra(self.taxa) });
        }
        self.row.start(line, text);
        if self.rows_begun == 0 {
            self.layout = Layout::of(&self.row, self.taxa);
        }
        self.rows_begun += 1;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<DistanceMatrix, PhylipError> {
        if self.rows_begun > 0 {
            self.close_row()?;
        }
        if let Some(fault) = self.fault.take() {
            return Err(self.describe(fault));
        }
        let taxa = self.taxa;
        if self.names.len() < taxa {
            return Err(PhylipError::MissingRows { taxa, rows: self.names.len() });
        }
        let mut distances = self.cells;
        if self.layout != Layout::Square {
            let lower = std::mem::take(&mut distances);
            distances.try_reserve_exact(lower.len()).map_err(|_| PhylipError::OutOfMemory(taxa))?;
            for a in 0..taxa {
                distances.extend((a + 1..taxa).map(|b| lower[b * (b - 1) / 2 + a]));
            }
        }
        distances.shrink_to_fit();
        Ok(DistanceMatrix { names: self.names, distances })
    }

    fn row_length(&self) -> usize {
        match self.layout {
            Layout::Square => self.taxa,
            Layout::Lower => self.names.len(),
            Layout::LowerWithDiagonal => self.names.len() + 1,
        }
    }

    fn close_row(&mut self) -> Result<(), PhylipError> {
        let (line, expected) = (self.row.line, self.row_length());
        if self.names.is_empty() {
            self.first_name_is_numbered = self.row.values.len() > expected;
        }
        // Without a diagonal, nothing else would show a surplus whole number for what it is.
        let surplus = self.row.values.len().saturating_sub(expected);
        if self.layout == Layout::Lower
            && !self.first_name_is_numbered
            && surplus < self.row.spare()
        {
            self.row.keep_name_short();
        }
        let name = self.row.settle_name(expected, self.all_names_are_strict);
        self.all_names_are_strict &= name.as_bytes().len() <= STRICT_WIDTH;
        self.names.push(name.clone());
        if self.fault.is_none() {
            let found = self.row.values.len();
            let refuse = |cause| Err(PhylipError::Row { line, cause });
            if let Some(first) = self.lines.insert(name.clone(), line) {
                return refuse(PhylipRowError::RepeatedName { name, first });
            }
            if found > expected {
                return refuse(PhylipRowError::Long { name, found, expected });
            }
            self.fault = self.find_fault(expected);
        }
        match self.fault.take_if(|fault| fault.column < self.names.len()) {
            Some(fault) => Err(self.describe(fault)),
            None if self.fault.is_some() => Ok(()),
            None => self.store_row(),
        }
    }

    fn find_fault(&mut self, expected: usize) -> Option<Fault> {
        let values = &self.row.values;
        let (column, kind) = match (self.row.bad_word.take(), first_out_of_range(values)) {
            (Some((column, word)), _) => (column, FaultKind::Word(word)),
            (None, Some(column)) => (column, FaultKind::Value(values[column])),
            _ if values.len() < expected => (values.len(), FaultKind::Missing { expected }),
            _ => return None,
        };
        Some(Fault { line: self.row.line, row: self.names.len() - 1, column, kind })
    }

    fn describe(&self, Fault { line, row, column, kind }: Fault) -> PhylipError {
        let (a, b) = (self.names[row].clone(), self.names.get(column).cloned());
        let cause = match (kind, b) {
            (FaultKind::Word(text), b) => PhylipRowError::NotANumber { a, b, text },
            (FaultKind::Missing { expected }, b) => {
                PhylipRowError::Short { a, b, found: column, expected }
            }
            (FaultKind::Value(value), Some(b)) => {
                DistanceMatrixError::OutOfRange { a, b, value }.into()
            }
            (FaultKind::Value(_), None) => {
                return PhylipError::MissingRows { taxa: self.taxa, rows: self.names.len() };
            }
        };
        PhylipError::Row { line, cause }
    }

    fn store_row(&mut self) -> Result<(), PhylipError> {
        let (b, taxa, names) = (self.names.len() - 1, self.taxa, &self.names);
        let refuse = |cause| Err(PhylipError::Row { line: self.row.line, cause });
        let (earlier, rest) = self.row.values.split_at(b);
        if let Some(&value) = rest.first().filter(|&&value| !differ_by_rounding(value, 0.0)) {
            return refuse(PhylipRowError::Diagonal { name: names[b].clone(), value });
        }
        let mut new = earlier;
        if self.layout == Layout::Square {
            new = &rest[1..];
            for (a, &back) in earlier.iter().enumerate() {
                let cell = &mut self.cells[pair_index(taxa, a, b)];
                if *cell != back {
                    if !differ_by_rounding(*cell, back) {
                        let (a, b) = (names[a].clone(), names[b].clone());
                        return refuse(PhylipRowError::Asymmetric { a, b, forward: *cell, back });
                    }
                    *cell = cell.midpoint(back);
                }
            }
        }
        self.cells.try_reserve(new.len()).map_err(|_| PhylipError::OutOfMemory(taxa))?;
        self.cells.extend_from_slice(new);
        Ok(())
    }
}

/// Whether two numbers agree to six digits, or differ by one in the last of 4 or more decimals.
fn differ_by_rounding(x: f64, y: f64) -> bool {
    let are_neighbours = |decimals| {
        let [x, y] = [x, y].map(|value| value * 10_f64.powi(decimals));
        (x - x.round()).abs() < 1e-6 && ((x - y).abs() - 1.0).abs() < 1e-6
    };
    (x - y).abs() <= 1e-6 * x.max(y) + 1e-12 || (4..12).any(are_neighbours)
}
