//! Clustal and Stockholm: blocks of lines, each with a name and a piece of its row.

use std::collections::HashMap;
use std::io::{self, Write};

use super::{Lines, Place, ReadError, SequenceFile};
use crate::{MultipleAlignment, Name};

const LINE_COLUMNS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Clustal,
    Stockholm,
}

impl Dialect {
    /// The dialect that a file's first line announces. Other programs put their own name on Clustal files.
    pub(super) fn announced_by(line: &[u8]) -> Option<Self> {
        let line = String::from_utf8_lossy(&line[..line.len().min(80)]).to_ascii_uppercase();
        if line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("STOCKHOLM")) {
            return Some(Self::Stockholm);
        }
        (line.starts_with("CLUSTAL") || line.contains("MULTIPLE SEQUENCE ALIGNMENT"))
            .then_some(Self::Clustal)
    }
}

/// Reads what follows the first line.
pub(super) fn read_rest(
    lines: &mut Lines,
    file: &mut SequenceFile,
    dialect: Dialect,
) -> Result<(), ReadError> {
    // For each name: its record, and the block and line in which it was last seen.
    let mut records: HashMap<Name, (usize, usize, u64)> = HashMap::new();
    let (mut block, mut ended) = (0, false);
    while let Some((line, text)) = lines.next_line()? {
        let content = text.trim_ascii();
        let marks =
            dialect == Dialect::Clustal && content.iter().all(|byte| b" \t*:.".contains(byte));
        if content.is_empty() || marks {
            block += 1;
        } else if ended
            || (dialect == Dialect::Stockholm && Dialect::announced_by(content) == Some(dialect))
        {
            return Err(ReadError::SecondAlignment { line });
        } else if dialect == Dialect::Stockholm && (content == b"//" || content[0] == b'#') {
            ended = content == b"//";
        } else {
            let name = content.split(u8::is_ascii_whitespace).next().unwrap_or_default();
            let (index, last_block, last_line) = *records.entry(name.into()).or_insert_with(|| {
                file.begin(Place::Line(line), name);
                (file.entries.len() - 1, usize::MAX, line)
            });
            if last_block == block {
                let (place, first) = (Place::Line(line), Place::Line(last_line));
                return Err(ReadError::RepeatedName { place, name: name.into(), first });
            }
            records.insert(name.into(), (index, block, line));

            let start = text.len() - text.trim_ascii_start().len() + name.len();
            let letters = text[start..].trim_ascii_end();
            let letters =
                if dialect == Dialect::Clustal { without_count(letters) } else { letters };
            file.extend_record(index, Place::Line(line), start, letters)?;
        }
    }
    if dialect == Dialect::Stockholm && !ended {
        return Err(ReadError::NoStockholmEnd);
    }
    file.check_rectangular()
}

/// Clustal lines may end in the number of letters so far.
fn without_count(text: &[u8]) -> &[u8] {
    let rest =
        &text[..text.len() - text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count()];
    let is_count =
        rest.last().is_some_and(u8::is_ascii_whitespace) && !rest.trim_ascii().is_empty();
    if is_count { rest } else { text }
}

/// `labels` are the rows' names, padded to one width.
pub(super) fn write_clustal(
    output: &mut impl Write,
    alignment: &MultipleAlignment,
    labels: &[Vec<u8>],
) -> io::Result<()> {
    writeln!(output, "CLUSTAL multiple sequence alignment")?;
    writeln!(output)?;
    let rows = alignment.rows();
    for start in (0..alignment.columns().max(1)).step_by(LINE_COLUMNS) {
        let columns = start..alignment.columns().min(start + LINE_COLUMNS);
        writeln!(output)?;
        for (row, label) in rows.iter().zip(labels) {
            output.write_all(label)?;
            writeln!(output, "{}", &row.as_str()[columns.clone()])?;
        }
        let conserved = |column: usize| {
            let first = rows[0].cells()[column];
            first.letter().is_some() && rows.iter().all(|row| row.cells()[column] == first)
        };
        let marks: String =
            columns.map(|column| if conserved(column) { '*' } else { ' ' }).collect();
        writeln!(
            output,
            "{}{marks}",
            " ".repeat(String::from_utf8_lossy(&labels[0]).chars().count())
        )?;
    }
    Ok(())
}

pub(super) fn write_stockholm(
    output: &mut impl Write,
    alignment: &MultipleAlignment,
    labels: &[Vec<u8>],
) -> io::Result<()> {
    writeln!(output, "# STOCKHOLM 1.0")?;
    for (row, label) in alignment.rows().iter().zip(labels) {
        output.write_all(label)?;
        writeln!(output, "{}", row.as_str())?;
    }
    writeln!(output, "//")
}
