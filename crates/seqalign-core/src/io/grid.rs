//! Small tables of labels and numbers, as people type them or spreadsheets save them.

use std::io::Read;

use super::{Lines, TextError};

/// The rows of a table whose cells have no blanks in them, and are never empty.
///
/// Blanks, commas or semicolons part the cells, and `#` starts a comment. If the first row has semicolons,
/// a comma in later ones is a decimal point.
pub struct GridRows<'a> {
    lines: Lines<'a>,
    /// Known from the first row on.
    has_semicolons: Option<bool>,
}

impl<'a> GridRows<'a> {
    /// Starts to read `source`, as [`Lines`] does.
    pub fn new(source: impl Read + 'a) -> Result<Self, TextError> {
        Ok(Self { lines: Lines::new(source)?, has_semicolons: None })
    }

    /// The number of the next line that has cells, and those without their quotes.
    pub fn next_row(&mut self) -> Result<Option<(u64, Vec<String>)>, TextError> {
        while let Some((line, bytes)) = self.lines.next_line()? {
            // Tables copied from print have a true minus sign, or a dash.
            let text = String::from_utf8_lossy(bytes).replace(['\u{2212}', '\u{2013}'], "-");
            let text =
                if self.has_semicolons == Some(true) { text.replace(',', ".") } else { text };
            let cells: Vec<_> = text
                .split(|c: char| c.is_whitespace() || c == ',' || c == ';')
                .map(|cell| {
                    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
                })
                .filter(|cell| !cell.is_empty())
                .take_while(|cell| !cell.trim_start_matches('"').starts_with('#'))
                .map(String::from)
                .collect();
            if !cells.is_empty() {
                let before_comment = text.split('#').next().unwrap_or_default();
                self.has_semicolons.get_or_insert(before_comment.contains(';'));
                return Ok(Some((line, cells)));
            }
        }
        Ok(None)
    }
}
