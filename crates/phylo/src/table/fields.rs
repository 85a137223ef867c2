//! Splitting a line into fields.

use std::borrow::Cow;

use super::RowError;

pub(super) type Field<'l> = Cow<'l, [u8]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Comma => "commas",
            Self::Blanks => "spaces",
        }
    }

    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Tab => byte == b'\t',
            Self::Semicolon => byte == b';',
            Self::Comma => byte == b',',
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }
}

/// How fields are set apart.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) separator: Separator,
    /// Whether a leading `"` opens a quoted field, rather than being part of a name.
    quoted: bool,
}

impl Dialect {
    /// From the most to the least likely. Raw tabs come first, as any name is safe between them.
    pub(super) const ALL: [Self; 5] = [
        Self { separator: Separator::Tab, quoted: false },
        Self { separator: Separator::Tab, quoted: true },
        Self { separator: Separator::Semicolon, quoted: true },
        Self { separator: Separator::Comma, quoted: true },
        Self { separator: Separator::Blanks, quoted: true },
    ];

    /// The fields without their padding, and without any empty ones at the end.
    pub(super) fn split(self, line: &[u8]) -> Result<Vec<Field<'_>>, RowError> {
        let mut fields = Vec::new();
        let mut rest = line;
        while !rest.is_empty() {
            rest = self.skip_padding(rest);
            let quoted = match rest.strip_prefix(b"\"") {
                Some(inside) if self.quoted => {
                    let (text, after) = unquote(inside)?;
                    rest = after;
                    Some(text)
                }
                _ => None,
            };
            let end = rest.iter().position(|&byte| self.separator.matches(byte));
            let bare = rest[..end.unwrap_or(rest.len())].trim_ascii();
            fields.push(match quoted {
                None => Cow::Borrowed(bare),
                Some(text) if bare.is_empty() => Cow::Owned(text),
                Some(_) => return Err(RowError::BadQuote),
            });
            rest = end.map_or(&[], |end| &rest[end + 1..]);
        }
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(fields)
    }

    fn skip_padding(self, text: &[u8]) -> &[u8] {
        match self.separator {
            Separator::Tab => &text[text.iter().take_while(|&&byte| byte == b' ').count()..],
            _ => text.trim_ascii_start(),
        }
    }
}

/// The text up to the closing quote, with doubled quotes made single, and what follows it.
fn unquote(mut rest: &[u8]) -> Result<(Vec<u8>, &[u8]), RowError> {
    let mut text = Vec::new();
    loop {
        match rest {
            [b'"', b'"', after @ ..] => {
                text.push(b'"');
                rest = after;
            }
            [b'"', after @ ..] => return Ok((text, after)),
            [byte, after @ ..] => {
                text.push(*byte);
                rest = after;
            }
            [] => return Err(RowError::BadQuote),
        }
    }
}
