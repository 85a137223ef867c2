//! Which fields of a line are the two names and the score.

use std::mem::take;

use seqalign_core::{Decimal, DecimalError};

use super::RowError;
use super::fields::{Dialect, Field};

const COLUMNS: [&str; 3] = ["a", "b", "score"];

pub(super) struct Row<'l> {
    pub(super) names: [Field<'l>; 2],
    pub(super) score: Decimal,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    dialect: Dialect,
    width: usize,
    /// The places of [`COLUMNS`].
    places: [usize; 3],
}

impl Layout {
    /// The layout that `line` declares, if it is a header that names the columns.
    pub(super) fn of_header(line: &[u8]) -> Result<Option<Self>, RowError> {
        for dialect in Dialect::ALL {
            let Ok(fields) = dialect.split(line) else { continue };
            let places = COLUMNS.map(|column| fields.iter().position(|f| is_heading(f, column)));
            let [Some(a), Some(b), Some(score)] = places else { continue };
            let count = |column| fields.iter().filter(|field| is_heading(field, column)).count();
            return match COLUMNS.into_iter().find(|column| count(column) > 1) {
                Some(column) => Err(RowError::RepeatedColumn(column)),
                None => Ok(Some(Self { dialect, width: fields.len(), places: [a, b, score] })),
            };
        }
        Ok(None)
    }

    /// The layout in which `line` is two names and a score, if there is one.
    pub(super) fn of_row(line: &[u8]) -> Option<Self> {
        Self::of_three_fields(line).find(|layout| matches!(layout.read(line), Ok(Some(_))))
    }

    /// Why `line`, which is neither a header nor a row, cannot start a table.
    pub(super) fn diagnose(line: &[u8]) -> RowError {
        let cause = Self::of_three_fields(line).find_map(|layout| layout.read(line).err());
        cause.unwrap_or(RowError::UnknownLayout)
    }

    fn of_three_fields(line: &[u8]) -> impl Iterator<Item = Self> {
        let fits = |dialect: &Dialect| dialect.split(line).is_ok_and(|fields| fields.len() == 3);
        Dialect::ALL.into_iter().filter(fits).map(|dialect| Self {
            dialect,
            width: 3,
            places: [0, 1, 2],
        })
    }

    /// Accepts `line` as a header in the user's own words, such as `query target bits`.
    pub(super) fn check_free_header(self, line: &[u8]) -> Result<(), RowError> {
        let fields = self.dialect.split(line)?;
        let [_, _, heading] = &fields[..] else { return Err(RowError::UnknownLayout) };
        let heading = String::from_utf8_lossy(heading).to_lowercase();
        let heading = heading.trim_matches('"');
        let missing_values = ["na", "n/a", "nan", "inf", "infinity", "null", "none"];
        if heading.starts_with("dist") {
            Err(RowError::Distances)
        } else if heading.starts_with(char::is_alphabetic) && !missing_values.contains(&heading) {
            Ok(())
        } else {
            Err(Self::diagnose(line))
        }
    }

    /// The row on `line`, or `None` if it is blank or the header again, as in joined files.
    pub(super) fn read(self, line: &[u8]) -> Result<Option<Row<'_>>, RowError> {
        let mut fields = self.dialect.split(line)?;
        let found = fields.len();
        if found == 0 {
            return Ok(None);
        }
        if found > self.width || self.places.iter().any(|&place| place >= found) {
            let separator = self.dialect.separator.in_words();
            return Err(RowError::FieldCount { expected: self.width, found, separator });
        }
        let [a, b, score] = self.places.map(|place| take(&mut fields[place]));
        if [&a, &b, &score].iter().zip(COLUMNS).all(|(field, column)| is_heading(field, column)) {
            return Ok(None);
        }
        if a.is_empty() || b.is_empty() {
            return Err(RowError::EmptyName);
        }
        Ok(Some(Row { names: [a, b], score: parse_score(&score).map_err(RowError::BadScore)? }))
    }
}

fn is_heading(field: &[u8], column: &str) -> bool {
    let uncommented = field.strip_prefix(b"#").unwrap_or(field);
    uncommented.trim_ascii().eq_ignore_ascii_case(column.as_bytes())
}

fn parse_score(field: &[u8]) -> Result<Decimal, DecimalError> {
    let text = String::from_utf8_lossy(field);
    text.parse().or_else(|error| match text.split_once(',') {
        // A decimal comma, unless it could as well mark thousands.
        Some((whole, fraction)) if fraction.len() != 3 => {
            format!("{whole}.{fraction}").parse().map_err(|_| error)
        }
        _ => Err(error),
    })
}
