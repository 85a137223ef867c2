//! FASTQ. Quality values are counted, to notice truncation, and then dropped.

use super::{Lines, Place, ReadError, SequenceFile};

/// Reads what follows the first header, which is on `header_line`.
pub(super) fn read_rest(
    lines: &mut Lines,
    file: &mut SequenceFile,
    header_line: u64,
) -> Result<(), ReadError> {
    read_body(lines, file, header_line)?;
    while let Some((line, text)) = lines.next_line()? {
        match text.trim_ascii() {
            [] | [b';', ..] => {}
            [b'@', header @ ..] => {
                file.begin(Place::Line(line), header);
                read_body(lines, file, line)?;
            }
            text => return Err(ReadError::no_header(line, "a header that starts with '@'", text)),
        }
    }
    Ok(())
}

fn read_body(
    lines: &mut Lines,
    file: &mut SequenceFile,
    header_line: u64,
) -> Result<(), ReadError> {
    loop {
        match lines.next_line()? {
            Some((_, text)) if text.trim_ascii_start().starts_with(b"+") => break,
            Some((line, text)) if !text.starts_with(b"@") => {
                file.extend(Place::Line(line), text)?
            }
            _ => {
                return Err(ReadError::NoQualities {
                    line: header_line,
                    record: file.current().name.clone(),
                });
            }
        }
    }

    // Quality lines may start with any character, so only their count says where they end.
    let (letters, mut qualities) = (file.current().text.len(), 0);
    while qualities < letters
        && let Some((_, text)) = lines.next_line()?
    {
        qualities += text.iter().filter(|byte| !byte.is_ascii_whitespace()).count();
    }
    if qualities != letters {
        let record = file.current().name.clone();
        return Err(ReadError::QualityLength { line: header_line, record, letters, qualities });
    }
    Ok(())
}
