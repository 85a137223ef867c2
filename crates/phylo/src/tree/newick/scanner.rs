//! The words of a Newick text, and the place of each.

use std::io::Read;

use seqalign_core::Name;
use seqalign_core::io::Lines;

use super::error::{NewickError, NewickFault, Place};

const LONGEST_EXCERPT: usize = 40;

pub(super) struct Scanner<'a> {
    lines: Lines<'a>,
    /// The current line. It ends in a line feed, so no bare word runs off its end.
    line: Vec<u8>,
    offset: usize,
    place: Place,
    bytes_left: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: impl Read + 'a, most_bytes: usize) -> Result<Self, NewickError> {
        let (lines, place) = (Lines::new(source)?, Place { line: 1, column: 1 });
        Ok(Self { lines, line: Vec::new(), offset: 0, place, bytes_left: most_bytes })
    }

    pub(super) fn place(&self) -> Place {
        self.place
    }

    /// Skips blanks and comments, and shows the byte that follows them.
    pub(super) fn peek(&mut self) -> Result<Option<u8>, NewickError> {
        loop {
            match self.peek_raw()? {
                Some(b'[') => self.skip_comment()?,
                Some(byte) if byte.is_ascii_whitespace() => self.advance(1),
                next => return Ok(next),
            }
        }
    }

    /// Passes the next sign if it is this one, and tells where it stood.
    pub(super) fn take(&mut self, sign: u8) -> Result<Option<Place>, NewickError> {
        let place = (self.peek()? == Some(sign)).then_some(self.place);
        self.advance(usize::from(place.is_some()));
        Ok(place)
    }

    pub(super) fn take_label(&mut self) -> Result<Option<Name>, NewickError> {
        if let Some(opening) = self.take(b'\'')? {
            return self.take_quoted(opening).map(Some);
        }
        let word = self.word();
        let label = (!word.is_empty()).then(|| word.into());
        self.advance(word.len());
        Ok(label)
    }

    pub(super) fn take_length(&mut self) -> Result<Option<f64>, NewickError> {
        if self.take(b':')?.is_none() {
            return Ok(None);
        }
        self.peek()?;
        let word = self.word();
        let number = str::from_utf8(word).ok().and_then(|text| text.parse::<f64>().ok());
        let Some(length) = number.filter(|length| length.is_finite()) else {
            return Err(self.place.error(NewickFault::BadLength(self.excerpt())));
        };
        self.advance(word.len());
        Ok(Some(length))
    }

    /// What is left of the current line.
    pub(super) fn rest(&self) -> &[u8] {
        &self.line[self.offset..]
    }

    /// The next word or sign, for a message.
    pub(super) fn excerpt(&self) -> String {
        let length = self.word().len().clamp(1, LONGEST_EXCERPT);
        Name::from(self.rest().get(..length).unwrap_or_default()).to_string()
    }

    /// An apostrophe within a word is part of it: several programs leave `5'UTR` bare.
    fn word(&self) -> &[u8] {
        let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"()[]:;,".contains(byte);
        self.rest().split(ends_word).next().unwrap_or_default()
    }

    fn take_quoted(&mut self, opening: Place) -> Result<Name, NewickError> {
        let mut label = Vec::new();
        while let Some(byte) = self.take_raw()? {
            if byte == b'\'' {
                if self.peek_raw()? != Some(b'\'') {
                    return Ok(label.into());
                }
                self.advance(1);
            }
            label.push(byte);
        }
        Err(opening.error(NewickFault::Unclosed('\'')))
    }

    fn skip_comment(&mut self) -> Result<(), NewickError> {
        let (opening, mut depth) = (self.place, 0_usize);
        while let Some(byte) = self.take_raw()? {
            match byte {
                b'[' => depth += 1,
                b']' if depth == 1 => return Ok(()),
                b']' => depth -= 1,
                _ => {}
            }
        }
        Err(opening.error(NewickFault::Unclosed('[')))
    }

    fn take_raw(&mut self) -> Result<Option<u8>, NewickError> {
        let byte = self.peek_raw()?;
        self.advance(usize::from(byte.is_some()));
        Ok(byte)
    }

    fn peek_raw(&mut self) -> Result<Option<u8>, NewickError> {
        if self.rest().is_empty()
            && let Some((line, text)) = self.lines.next_line()?
        {
            let bytes_left = self.bytes_left.checked_sub(text.len() + 1);
            self.bytes_left = bytes_left.ok_or(NewickError::TooLarge { line })?;
            text.clone_into(&mut self.line);
            self.line.push(b'\n');
            (self.offset, self.place) = (0, Place { line, column: 1 });
        }
        Ok(self.rest().first().copied())
    }

    fn advance(&mut self, bytes: usize) {
        let starts_character = |byte: &&u8| !(0x80..0xc0).contains(*byte);
        self.place.column += self.rest()[..bytes].iter().filter(starts_character).count() as u64;
        self.offset += bytes;
    }
}
