//! The records of a file, before their alphabet is known.

use std::collections::HashMap;
use std::io::Read;

use super::blocks::{self, Dialect};
use super::phylip::{self, Heading};
use super::{Lines, Place, ReadError, fasta, fastq};
use crate::multiple::is_gap;
use crate::sequence::first_character;
use crate::{Alphabet, MAX_LENGTH, MultipleAlignment, Name, Record, RowsError};

const KNOWN_STARTS: &str = "a header ('>' in FASTA, '@' in FASTQ) or the first line of a Clustal, PHYLIP or Stockholm file";

/// The named texts of a FASTA, FASTQ, Clustal, PHYLIP or Stockholm file or, with
/// the `json` feature, of a JSON object.
///
/// A record's name is the first word of its header. If two headers share that word and differ
/// later, every record's name is its whole header.
#[derive(Debug, Clone)]
pub struct SequenceFile {
    pub(super) entries: Vec<Entry>,
    /// For each ASCII character, where it first occurs among the letters.
    first_uses: Box<[Option<FirstUse>; 128]>,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    place: Place,
    pub(super) name: Name,
    header: Name,
    /// Letters and gaps, without blanks.
    pub(super) text: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FirstUse {
    entry: usize,
    place: Place,
    column: usize,
}

impl SequenceFile {
    /// Reads a file whose first line says what format it has. See [`Lines`] for encodings.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let mut file = Self { entries: Vec::new(), first_uses: Box::new([None; 128]) };
        let mut lines = Lines::new(source)?;
        while let Some((line, text)) = lines.next_line()? {
            match text.trim_ascii() {
                [] | [b';', ..] => continue,
                [b'>', header @ ..] => {
                    file.begin(Place::Line(line), header);
                    fasta::read_rest(&mut lines, &mut file)?;
                }
                [b'@', header @ ..] => {
                    file.begin(Place::Line(line), header);
                    fastq::read_rest(&mut lines, &mut file, line)?;
                }
                #[cfg(feature = "json")]
                [b'{', ..] => {
                    let opening = [&vec![b'\n'; line as usize - 1], text].concat();
                    super::json::read_rest(&mut lines, &mut file, opening)?;
                    file.name_by_headers();
                }
                text => match (Dialect::announced_by(text), Heading::parse(text)) {
                    (Some(dialect), _) => blocks::read_rest(&mut lines, &mut file, dialect)?,
                    (_, Some(heading)) => phylip::read_rest(&mut lines, &mut file, heading)?,
                    _ => return Err(ReadError::no_header(line, KNOWN_STARTS, text)),
                },
            }
            break;
        }
        if file.entries.is_empty() {
            return Err(ReadError::NoRecords);
        }
        let mut headers = HashMap::with_capacity(file.entries.len());
        if file
            .entries
            .iter()
            .any(|entry| *headers.entry(&entry.name).or_insert(&entry.header) != &entry.header)
        {
            file.name_by_headers();
        }
        Ok(file)
    }

    /// Tabs and line ends become spaces, so that a name fits in one field of a table.
    pub(super) fn name_by_headers(&mut self) {
        let plain = |&byte: &u8| if byte.is_ascii_whitespace() { b' ' } else { byte };
        for entry in &mut self.entries {
            entry.name = entry.header.as_bytes().iter().map(plain).collect::<Vec<_>>().into();
        }
    }

    /// Starts a record.
    pub(super) fn begin(&mut self, place: Place, header: &[u8]) {
        let header = header.trim_ascii();
        let name = header.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        self.entries.push(Entry {
            place,
            name: name.into(),
            header: header.into(),
            text: Vec::new(),
        });
    }

    /// The record that was started last.
    pub(super) fn current(&self) -> &Entry {
        &self.entries[self.entries.len() - 1]
    }

    /// Adds a line of letters to the current record.
    pub(super) fn extend(&mut self, place: Place, line: &[u8]) -> Result<(), ReadError> {
        self.extend_record(self.entries.len() - 1, place, 0, line)
    }

    /// Adds to a record the letters that follow the first `skipped` bytes of a line.
    pub(super) fn extend_record(
        &mut self,
        index: usize,
        place: Place,
        skipped: usize,
        line: &[u8],
    ) -> Result<(), ReadError> {
        let entry = &mut self.entries[index];
        let used = |byte: u8| matches!(self.first_uses.get(usize::from(byte)), Some(Some(_)));
        if line.iter().all(|&byte| used(byte)) {
            entry.text.extend_from_slice(line);
        } else {
            for (column, &byte) in
                (skipped + 1..).zip(line).filter(|(_, byte)| !byte.is_ascii_whitespace())
            {
                if !byte.is_ascii_graphic() {
                    let (record, character) =
                        (entry.name.clone(), first_character(&line[column - skipped - 1..]));
                    return Err(ReadError::NotALetter { place, column, record, character });
                }
                self.first_uses[usize::from(byte)].get_or_insert(FirstUse {
                    entry: index,
                    place,
                    column,
                });
                entry.text.push(byte);
            }
        }
        if entry.text.len() > MAX_LENGTH {
            return Err(ReadError::TooLong { place: entry.place, record: entry.name.clone() });
        }
        Ok(())
    }

    /// Whether a record has `-` or `.`, which [`into_records`](Self::into_records) leaves out.
    pub fn has_gaps(&self) -> bool {
        (0..).zip(self.first_uses.iter()).any(|(byte, used)| is_gap(byte) && used.is_some())
    }

    /// Checks that the names can identify the records, as trees and matrices need.
    pub fn check_names(&self) -> Result<(), ReadError> {
        let mut places = HashMap::with_capacity(self.entries.len());
        for &Entry { place, ref name, .. } in &self.entries {
            if name.as_bytes().is_empty() {
                return Err(ReadError::MissingName { place });
            }
            if let Some(first) = places.insert(name, place) {
                return Err(ReadError::RepeatedName { place, name: name.clone(), first });
            }
        }
        Ok(())
    }

    /// The length of each record, gaps included.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.text.len())
    }

    /// Whether the records that have any text are equally long, as those of an alignment are.
    pub fn is_aligned(&self) -> bool {
        let mut lengths = self.lengths().filter(|&length| length > 0);
        lengths.next().is_none_or(|first| lengths.all(|length| length == first))
    }

    /// In a format that holds only alignments, unequal rows mean a damaged file.
    pub(super) fn check_rectangular(&self) -> Result<(), ReadError> {
        let Some((first, others)) = self.entries.split_first() else { return Ok(()) };
        others.iter().find(|entry| entry.text.len() != first.text.len()).map_or(Ok(()), |other| {
            let (first_length, other_length) = (first.text.len(), other.text.len());
            let (first, other) = (first.name.clone(), other.name.clone());
            Err(RowsError::UnequalLengths { first, first_length, other, other_length }.into())
        })
    }

    /// Fails at the first character that is neither in `alphabet` nor a gap nor one of `others`.
    fn check_letters(&self, alphabet: &Alphabet, others: &[u8]) -> Result<(), ReadError> {
        let uses =
            (0..).zip(self.first_uses.iter()).filter_map(|(byte, used)| Some(((*used)?, byte)));
        let foreign = uses.filter(|&(_, byte)| {
            !is_gap(byte) && !others.contains(&byte) && alphabet.letter(byte).is_none()
        });
        if let Some((FirstUse { entry, place, column }, byte)) = foreign.min() {
            let (record, alphabet) = (self.entries[entry].name.clone(), alphabet.clone());
            return Err(ReadError::ForeignLetter {
                place,
                column,
                record,
                character: byte.into(),
                alphabet,
            });
        }
        Ok(())
    }

    /// The records as the rows of an alignment. They need different names and equal lengths.
    pub fn into_alignment(self, alphabet: &Alphabet) -> Result<MultipleAlignment, ReadError> {
        self.check_names()?;
        self.check_letters(alphabet, b"?")?;
        let rows = self.entries.into_iter().map(|entry| (entry.name, entry.header, entry.text));
        Ok(MultipleAlignment::from_headers(alphabet, rows)?)
    }

    /// The records in order, without gaps. Fails at the first letter that `alphabet` lacks.
    pub fn into_records(self, alphabet: &Alphabet) -> Result<Vec<Record>, ReadError> {
        self.check_letters(alphabet, b"")?;
        let has_gaps = self.has_gaps();
        let record = |Entry { name, header, mut text, .. }| {
            if has_gaps {
                text.retain(|&byte| !is_gap(byte));
            }
            Record {
                name,
                header,
                sequence: alphabet.encode(text).expect("every letter was checked"),
            }
        };
        Ok(self.entries.into_iter().map(record).collect())
    }
}
