//! Files in: sequences, and the alphabet that they are read in.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use strandline::align::io::{ReadError, SequenceFile, guess_alphabet};
use strandline::align::{Alphabet, Record};

use crate::failure::Failure;
use crate::terminal::note;

/// A file, or `-` for standard input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Source(PathBuf);

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_standard_input() {
            f.write_str("standard input")
        } else {
            self.0.display().fmt(f)
        }
    }
}

impl Source {
    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(Self)
    }

    pub(crate) fn is_standard_input(&self) -> bool {
        self.0 == Path::new("-")
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Runs a reader on the source, and puts the source's name on any error.
    pub(crate) fn read<T, E: fmt::Display>(
        &self,
        reader: impl FnOnce(Box<dyn Read>) -> Result<T, E>,
    ) -> Result<T, Failure> {
        let bytes: Box<dyn Read> = match self.is_standard_input() {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(&self.0).map_err(|error| Failure::about(self, error))?),
        };
        reader(bytes).map_err(|error| Failure::about(self, error))
    }
}

/// Sequence files that have been read, but not yet put into an alphabet.
pub(crate) struct Sequences<'a>(Vec<(&'a Source, SequenceFile)>);

impl<'a> Sequences<'a> {
    pub(crate) fn read(sources: impl IntoIterator<Item = &'a Source>) -> Result<Self, Failure> {
        let sources: Vec<_> = sources.into_iter().collect();
        if sources.iter().filter(|source| source.is_standard_input()).count() > 1 {
            return Err(Failure::Usage("only one input can be '-', standard input".into()));
        }
        let read = |source: &'a Source| Ok((source, source.read(SequenceFile::read)?));
        sources.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// The files' names, for messages about them all.
    pub(crate) fn label(&self) -> String {
        self.0.iter().map(|(source, _)| source.to_string()).collect::<Vec<_>>().join(" and ")
    }

    pub(crate) fn check_names(&self) -> Result<(), Failure> {
        let check = |(source, file): &(_, SequenceFile)| {
            file.check_names().map_err(|e| Failure::about(source, e))
        };
        self.0.iter().try_for_each(check)
    }

    /// The alphabet that the letters suggest, or the one `implied` by an option, if they allow it.
    pub(crate) fn guess_alphabet(
        &self,
        implied: Option<(&Alphabet, &str)>,
    ) -> Result<Alphabet, Failure> {
        let refuse = |cause| {
            Failure::about(self.label(), format!("{cause}; --alphabet overrides this check"))
        };
        let guess = guess_alphabet(self.0.iter().map(|(_, file)| file))
            .map_err(|error| refuse(error.to_string()))?;
        match (implied, guess.evidence) {
            (Some((alphabet, option)), Some(record)) if *alphabet != guess.alphabet => Err(refuse(
                format!("record {record:?} is {}, but {option} is for {alphabet}", guess.alphabet),
            )),
            (Some((alphabet, _)), _) => Ok(alphabet.clone()),
            (None, _) => {
                note(format_args!(
                    "reading the sequences as {}; --alphabet overrides the guess",
                    guess.alphabet
                ));
                Ok(guess.alphabet)
            }
        }
    }

    /// The records of each file, ready to be aligned.
    pub(crate) fn into_records(self, alphabet: &Alphabet) -> Result<Vec<Vec<Record>>, Failure> {
        let had_gaps = self.0.iter().any(|(_, file)| file.has_gaps());
        let encode = |(source, file): (_, SequenceFile)| {
            file.into_records(alphabet).map_err(|error| match &error {
                ReadError::ForeignLetter { character, .. } if character.is_ascii_alphabetic() => {
                    Failure::about(source, format!("{error}; for protein, give --alphabet protein"))
                }
                _ => Failure::about(source, error),
            })
        };
        let files: Vec<_> = self.0.into_iter().map(encode).collect::<Result<_, _>>()?;
        if had_gaps {
            note("removed the gaps ('-' and '.') from the input before aligning");
        }
        let mut empty = files.iter().flatten().filter(|record| record.sequence.is_empty());
        if let Some(first) = empty.next() {
            match empty.count() {
                0 => note(format_args!("record {:?} has no letters", first.name)),
                others => {
                    note(format_args!("record {:?} and {others} more have no letters", first.name))
                }
            }
        }
        Ok(files)
    }
}
