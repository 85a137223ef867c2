//! Numbered lines from a file as users save it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const MAX_LINE_BYTES: usize = 1 << 30;

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The source failed.
    #[error(transparent)]
    Io(io::Error),
    /// The gzip stream ends early or fails its checksum.
    #[error("the gzip data is truncated or damaged: {0}")]
    Gzip(io::Error),
    /// The data is not text.
    #[error("line {line}: found binary data (a NUL byte) where text was expected")]
    Binary {
        /// The line, from 1.
        line: u64,
    },
    /// A line is longer than 1 GiB.
    #[error("line {line}: longer than the limit of 1 GiB")]
    LineTooLong {
        /// The line, from 1.
        line: u64,
    },
}

/// The lines of a text file: plain or gzipped, UTF-8 or marked UTF-16, with any line ends.
///
/// Every reader of the workspace starts here. Lines are bytes, and need not be UTF-8.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    gzipped: bool,
    line: Vec<u8>,
    number: u64,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    /// Starts to read `source`, which need not be buffered.
    pub fn new(mut source: impl Read + 'a) -> Result<Self, TextError> {
        let mut magic = Vec::new();
        let mut head = source.by_ref().take(GZIP_MAGIC.len() as u64);
        head.read_to_end(&mut magic).map_err(TextError::Io)?;
        let gzipped = magic == GZIP_MAGIC;
        let bytes = io::Cursor::new(magic).chain(source);
        let bytes: Box<dyn Read> =
            if gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
        let text: Box<dyn Read> = Box::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes),
        );
        Ok(Self {
            source: BufReader::with_capacity(1 << 16, text),
            gzipped,
            line: Vec::new(),
            number: 0,
            after_carriage_return: false,
        })
    }

    /// The next line's number, from 1, and its bytes without the line end.
    pub fn next_line(&mut self) -> Result<Option<(u64, &[u8])>, TextError> {
        self.line.clear();
        self.number += 1;
        loop {
            let buffer = match self.source.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(None),
                Ok([]) => break,
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) if self.gzipped => return Err(TextError::Gzip(error)),
                Err(error) => return Err(TextError::Io(error)),
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let length = memchr::memchr3(b'\n', b'\r', 0, buffer).unwrap_or(buffer.len());
            let end = buffer.get(length).copied();
            self.line.extend_from_slice(&buffer[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            self.after_carriage_return = end == Some(b'\r');
            match end {
                Some(0) => return Err(TextError::Binary { line: self.number }),
                _ if self.line.len() > MAX_LINE_BYTES => {
                    return Err(TextError::LineTooLong { line: self.number });
                }
                Some(_) => break,
                None => {}
            }
        }
        // Joined files carry their marks into the middle of the text.
        let line = self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line);
        Ok(Some((self.number, line)))
    }
}
