//! FASTA.

use std::io::{self, Write};

use super::{Lines, Place, ReadError, SequenceFile};
use crate::Name;

const LINE_LETTERS: usize = 60;

/// Reads what follows the first header.
pub(super) fn read_rest(lines: &mut Lines, file: &mut SequenceFile) -> Result<(), ReadError> {
    while let Some((line, text)) = lines.next_line()? {
        match text.trim_ascii_start() {
            [b';', ..] => {}
            [b'>', header @ ..] => file.begin(Place::Line(line), header),
            _ => file.extend(Place::Line(line), text)?,
        }
    }
    Ok(())
}

/// Writes one record, 60 letters to a line. A line end within `header` becomes a space.
pub fn write_fasta(mut output: impl Write, header: &Name, letters: &str) -> io::Result<()> {
    let one_line = header
        .as_bytes()
        .iter()
        .map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte });
    output.write_all(&[b'>'].into_iter().chain(one_line).chain([b'\n']).collect::<Vec<_>>())?;
    for line in letters.as_bytes().chunks(LINE_LETTERS) {
        output.write_all(line)?;
        output.write_all(b"\n")?;
    }
    Ok(())
}
