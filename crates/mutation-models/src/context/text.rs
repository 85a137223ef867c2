//! Context rates as a table of text.

use std::fmt;
use std::io::Read;

use seqalign_core::io::GridRows;

use super::{ContextRateError, ContextRates, pair_name};

const HEADER: &str = "a header with each of the 16 pairs from AA to TT, and perhaps freq";
const ROW: &str = "a new pair, and then a number for each column";
/// The place of the frequency in a row, after the rates.
const FREQUENCY: usize = 16;

impl ContextRates {
    /// Reads a table such as [`Display`](fmt::Display) writes: a header, and a row for each "from".
    ///
    /// The rows, and the columns after their names, may be in any order. [`GridRows`] splits the fields.
    /// Without a column `freq` the frequencies are the stationary ones. The diagonal may be left at zero.
    pub fn read(source: impl Read) -> Result<Self, ContextRateError> {
        let (mut grid, mut columns, mut rows) = (GridRows::new(source)?, Vec::new(), [None; 16]);
        while let Some((line, fields)) = grid.next_row()? {
            let refuse = |expected| {
                let found = fields.join(" ").chars().take(40).collect();
                ContextRateError::Syntax { line, expected, found }
            };
            if columns.is_empty() {
                columns = read_header(&fields).ok_or_else(|| refuse(HEADER))?;
                continue;
            }
            let (from, row) = read_row(&fields, &columns)
                .filter(|&(from, _)| rows[from].is_none())
                .ok_or_else(|| refuse(ROW))?;
            if row[from] != 0.0 && row[..16].iter().sum::<f64>().abs() > 1e-2 * row[from].abs() {
                return Err(ContextRateError::Sum { line, from: pair_name(from) });
            }
            rows[from] = Some(row);
        }
        let (mut matrix, mut frequencies) = ([[0.0; 16]; 16], [0.0; 16]);
        for (from, row) in rows.into_iter().enumerate() {
            let [rates @ .., frequency] =
                row.ok_or_else(|| ContextRateError::MissingRow(pair_name(from)))?;
            (matrix[from], frequencies[from]) = (rates, frequency);
        }
        let rates = Self::new(&matrix)?;
        if columns.contains(&FREQUENCY) { rates.with_frequencies(frequencies) } else { Ok(rates) }
    }
}

fn pair_named(name: &str) -> Option<usize> {
    (0..16).find(|&pair| pair_name(pair).eq_ignore_ascii_case(name))
}

/// The place in a row of each column. The column of names may have a heading or none.
fn read_header(fields: &[String]) -> Option<Vec<usize>> {
    let place =
        |field: &str| pair_named(field).or(field.eq_ignore_ascii_case("freq").then_some(FREQUENCY));
    let headings = &fields[usize::from(place(&fields[0]).is_none())..];
    let columns: Vec<_> = headings.iter().map(|field| place(field)).collect::<Option<_>>()?;
    let is_whole = (16..=17).contains(&columns.len())
        && (0..columns.len()).all(|place| columns.contains(&place));
    is_whole.then_some(columns)
}

fn read_row(fields: &[String], columns: &[usize]) -> Option<(usize, [f64; 17])> {
    let mut row = [0.0; 17];
    for (&place, field) in columns.iter().zip(&fields[1..]) {
        row[place] = field.parse().ok()?;
    }
    (fields.len() == columns.len() + 1).then_some((pair_named(&fields[0])?, row))
}

/// A tab-separated table, with the columns `from`, `freq` and one for each pair.
impl fmt::Display for ContextRates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "from\tfreq\t{}", (0..16).map(pair_name).collect::<Vec<_>>().join("\t"))?;
        for (from, (rates, frequency)) in self.matrix().iter().zip(self.frequencies()).enumerate() {
            let rates = rates.map(|rate| rate.to_string()).join("\t");
            writeln!(f, "{}\t{frequency}\t{rates}", pair_name(from))?;
        }
        Ok(())
    }
}
