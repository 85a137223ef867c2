//! PHYLIP alignments. A file does not say which of four layouts it has, so each is tried.

use std::io::{self, Write};
use std::ops::Range;

use super::{Lines, Place, ReadError, SequenceFile};
use crate::MultipleAlignment;

/// The width of a name in the strict form.
pub(super) const STRICT_WIDTH: usize = 10;
const LINE_COLUMNS: usize = 60;

/// The first line of a file.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    rows: usize,
    columns: usize,
    /// Whether it is interleaved, if the line says so with PAML's `I` or `S`.
    interleaved: Option<bool>,
}

impl Heading {
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let mut words = std::str::from_utf8(line).ok()?.split_ascii_whitespace();
        let (rows, columns) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let interleaved = match (words.next(), words.next()) {
            (None, _) => None,
            (Some("I" | "i"), None) => Some(true),
            (Some("S" | "s"), None) => Some(false),
            _ => return None,
        };
        Some(Self { rows, columns, interleaved })
    }
}

struct Line {
    number: u64,
    text: Vec<u8>,
}

/// A row as one layout sees it: its name, and the line and column at which each piece starts.
#[derive(PartialEq)]
struct Reading<'a> {
    name: &'a [u8],
    pieces: Vec<(usize, usize)>,
    letters: usize,
}

/// Why a layout does not fit, and how many rows did.
type Misfit = (usize, ReadError);

pub(super) fn read_rest(
    source: &mut Lines,
    file: &mut SequenceFile,
    heading: Heading,
) -> Result<(), ReadError> {
    let mut lines = Vec::new();
    while let Some((number, text)) = source.next_line()? {
        // PAML ends an alignment so, and lets notes follow.
        if text.starts_with(b"// ") || text == b"//" {
            break;
        }
        if !text.trim_ascii().is_empty() {
            lines.push(Line { number, text: text.trim_ascii_end().to_vec() });
        }
    }

    let (mut chosen, mut nearest): (Option<Vec<Reading>>, Option<Misfit>) = (None, None);
    // A strict reading counts only if no relaxed one fits: where both do, blanks follow the names.
    for strict in [false, true] {
        for interleaved in
            [false, true].into_iter().filter(|&way| heading.interleaved != Some(!way))
        {
            match (arrange(&lines, heading, strict, interleaved), &chosen) {
                (Ok(rows), Some(other)) if rows != *other => {
                    return Err(ReadError::AmbiguousPhylip);
                }
                (Ok(rows), _) => chosen = Some(rows),
                (Err(misfit), _) if nearest.as_ref().is_none_or(|best| misfit.0 > best.0) => {
                    nearest = Some(misfit)
                }
                (Err(_), _) => {}
            }
        }
        if chosen.is_some() {
            break;
        }
    }
    let rows = chosen.ok_or_else(|| nearest.map_or(ReadError::NoRecords, |misfit| misfit.1))?;
    for (index, row) in rows.iter().enumerate() {
        file.begin(Place::Line(lines[row.pieces[0].0].number), row.name);
        for &(line, start) in &row.pieces {
            file.extend_record(
                index,
                Place::Line(lines[line].number),
                start,
                &lines[line].text[start..],
            )?;
        }
    }
    file.name_by_headers();
    expand_dots(file);
    Ok(())
}

/// In PHYLIP and PAML files `.` may mean "as in the first row". Such a file gives itself away: its
/// other rows spell out only what differs, where real rows would often agree with the first.
fn expand_dots(file: &mut SequenceFile) {
    let Some((first, others)) = file.entries.split_first_mut() else { return };
    let cells = || others.iter().flat_map(|row| row.text.iter().zip(&first.text));
    let dots = cells().filter(|&(&cell, _)| cell == b'.').count();
    let letters = || cells().filter(|(cell, _)| cell.is_ascii_alphabetic());
    let agreeing = || letters().filter(|(cell, above)| cell.eq_ignore_ascii_case(above)).count();
    if dots >= 10 && !first.text.contains(&b'.') && 50 * agreeing() < letters().count() {
        for (cell, &above) in others.iter_mut().flat_map(|row| row.text.iter_mut().zip(&first.text))
        {
            *cell = if *cell == b'.' { above } else { *cell };
        }
    }
}

fn letters(text: &[u8]) -> usize {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).count()
}

fn name_span(text: &[u8], strict: bool) -> Range<usize> {
    let start = text.len() - text.trim_ascii_start().len();
    let word = text[start..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
    if strict { 0..text.len().min(STRICT_WIDTH) } else { start..start + word }
}

fn arrange(
    lines: &[Line],
    heading: Heading,
    strict: bool,
    interleaved: bool,
) -> Result<Vec<Reading<'_>>, Misfit> {
    let mut rows: Vec<Reading> = Vec::new();
    for (index, Line { number, text }) in lines.iter().enumerate() {
        let goes_on = match interleaved {
            true => (index >= heading.rows).then(|| index.checked_rem(heading.rows)).flatten(),
            false => {
                rows.last().filter(|row| row.letters < heading.columns).map(|_| rows.len() - 1)
            }
        };
        if let Some(row) = goes_on {
            rows[row].pieces.push((index, 0));
            rows[row].letters += letters(text);
        } else if rows.len() < heading.rows {
            let span = name_span(text, strict);
            let letters = letters(&text[span.end..]);
            rows.push(Reading {
                pieces: vec![(index, span.end)],
                name: text[span].trim_ascii(),
                letters,
            });
        } else if rows.iter().all(|row| row.letters == heading.columns) {
            return Err((rows.len(), ReadError::SecondAlignment { line: *number }));
        }
    }

    let fitting = rows.iter().filter(|row| row.letters == heading.columns).count();
    if let Some(row) = rows.iter().find(|row| row.letters != heading.columns) {
        let (line, record) = (lines[row.pieces[0].0].number, row.name.into());
        return Err((
            fitting,
            ReadError::PhylipColumns {
                line,
                record,
                expected: heading.columns,
                found: row.letters,
            },
        ));
    }
    if rows.len() < heading.rows {
        return Err((fitting, ReadError::PhylipRows { expected: heading.rows, found: rows.len() }));
    }
    Ok(rows)
}

/// `labels` are the rows' names, padded to one width.
pub(super) fn write(
    output: &mut impl Write,
    alignment: &MultipleAlignment,
    labels: &[Vec<u8>],
    interleaved: bool,
) -> io::Result<()> {
    let columns = alignment.columns();
    writeln!(output, "{} {columns}", labels.len())?;
    let width = if interleaved { LINE_COLUMNS } else { columns.max(1) };
    for start in (0..columns.max(1)).step_by(width) {
        if start > 0 {
            writeln!(output)?;
        }
        for (row, label) in alignment.rows().iter().zip(labels) {
            output.write_all(if start == 0 { label } else { b"" })?;
            writeln!(output, "{}", &row.as_str()[start..columns.min(start + width)])?;
        }
    }
    Ok(())
}
