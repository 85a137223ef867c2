//! Where a name ends, and how to write one so that it reads back.

use super::COMMENT;
use super::numbers::{parse, split_word};

/// The columns of a name in strict PHYLIP.
pub(super) const STRICT_WIDTH: usize = 10;

/// The places in a line where its name could end: after the first word, and after each further word
/// up to a decimal fraction or a wide gap.
pub(super) fn possible_ends(line: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (word, rest) = split_word(&line[end..]);
        let next = line.len() - rest.len();
        let gap = &line[end..next - word.len()];
        let is_close = gap == b" " || (next <= STRICT_WIDTH && !gap.contains(&b'\t'));
        let goes_on = end == 0 || (is_close && !is_fraction(word));
        (goes_on && !word.is_empty()).then(|| {
            end = next;
            (end, word)
        })
    })
}

/// Whether a word is a number with a point, or with a comma in its place.
pub(super) fn is_fraction(word: &[u8]) -> bool {
    let is_point = |byte: &u8| b".,".contains(byte);
    let plain = word.iter().all(|byte| byte.is_ascii_digit() || is_point(byte));
    word.iter().filter(|byte| is_point(byte)).count() == 1 && (plain || parse(word).is_some())
}

/// The name in double quotes at the start of a line, and the text after it.
pub(super) fn unquote(line: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (mut name, mut rest) = (Vec::new(), line.strip_prefix(b"\"")?);
    loop {
        if let Some((byte, after)) = escaped_byte(rest) {
            name.push(byte);
            rest = after;
            continue;
        }
        let byte = *rest.split_off_first()?;
        if byte == b'"' {
            return rest.first().is_none_or(u8::is_ascii_whitespace).then_some((name, rest));
        }
        name.push(byte);
    }
}

fn escaped_byte(text: &[u8]) -> Option<(u8, &[u8])> {
    let (hex, rest) = text.strip_prefix(b"\\x")?.split_at_checked(2)?;
    Some((u8::from_str_radix(std::str::from_utf8(hex).ok()?, 16).ok()?, rest))
}

/// Appends a name as it is if it would read back so, and otherwise in quotes.
pub(super) fn write(name: &[u8], line: &mut Vec<u8>) {
    let starts = [b"\"", b" ", COMMENT, "\u{feff}".as_bytes()];
    if possible_ends(name).last().is_some_and(|(end, _)| end == name.len())
        && !starts.iter().any(|start| name.starts_with(start))
        && !name.iter().any(u8::is_ascii_control)
    {
        return line.extend(name);
    }
    line.push(b'"');
    for &byte in name {
        if byte.is_ascii_control() || b"\"\\".contains(&byte) {
            line.extend(format!("\\x{byte:02X}").bytes());
        } else {
            line.push(byte);
        }
    }
    line.push(b'"');
}
