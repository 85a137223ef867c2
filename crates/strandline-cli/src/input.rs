//! Files in: sequences, and the alphabet that they are read in.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgMatches, ValueEnum};
use strandline::align::io::{ReadError, SequenceFile, guess_alphabet};
use strandline::align::{Alphabet, MultipleAlignment, Name, Record, RowsError};
use strandline::phylo::Tree;

use crate::failure::Failure;
use crate::output::Data;
use crate::terminal::note;

/// The help of an argument that is a file of sequences.
pub(crate) const FORMATS: &str =
    "FASTA, FASTQ, Clustal, PHYLIP, Stockholm or JSON, plain or gzipped; - is standard input";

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
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        static IS_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
        PathBufValueParser::new().map(Self).try_map(|source| {
            match source.is_standard_input() && IS_INPUT_TAKEN.swap(true, Relaxed) {
                true => Err("only one input can be '-', standard input"),
                false => Ok(source),
            }
        })
    }

    pub(crate) fn all_in(matches: &ArgMatches) -> Vec<Self> {
        let sources = |id: &clap::Id| matches.try_get_many::<Self>(id.as_str()).ok().flatten();
        matches.ids().filter_map(sources).flatten().cloned().collect()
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

    pub(crate) fn read_tree(&self) -> Result<Tree, Failure> {
        let mut trees = self.read(Tree::read_all_newick)?;
        if trees.len() > 1 {
            note(format_args!("{self} has {} trees; using the first", trees.len()));
        }
        Ok(trees.swap_remove(0))
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum AlphabetName {
    #[value(alias = "rna")]
    Dna,
    Protein,
}

impl From<AlphabetName> for Alphabet {
    fn from(name: AlphabetName) -> Self {
        match name {
            AlphabetName::Dna => Self::dna(),
            AlphabetName::Protein => Self::protein(),
        }
    }
}

/// Refuses an `--alphabet` that is not the one which `option` is for.
pub(crate) fn check_alphabet(
    given: &Alphabet,
    implied: &Alphabet,
    option: &str,
) -> Result<(), Failure> {
    if given != implied {
        return Err(Failure::Usage(format!(
            "--alphabet says {given}, but {option} is for {implied}"
        )));
    }
    Ok(())
}

/// Sequence files that have been read, but not yet put into an alphabet.
pub(crate) struct Sequences<'a>(Vec<(&'a Source, SequenceFile)>);

impl<'a> Sequences<'a> {
    pub(crate) fn read(sources: impl IntoIterator<Item = &'a Source>) -> Result<Self, Failure> {
        let read = |source: &'a Source| Ok((source, source.read(SequenceFile::read)?));
        sources.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    /// Reads a file that, with the `option`, could hold `other` data.
    pub(crate) fn read_unless(
        source: &'a Source,
        other: Data,
        option: &str,
    ) -> Result<Self, Failure> {
        Self::read([source]).map_err(|fault| {
            match source.path().is_file() && other.is_in(source.path()) {
                true => {
                    Failure::about(source, format!("holds {other}, not sequences; give {option}"))
                }
                false => fault,
            }
        })
    }

    pub(crate) fn of(source: &'a Source, file: SequenceFile) -> Self {
        Self(vec![(source, file)])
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

    pub(crate) fn are_aligned(&self) -> bool {
        self.0.iter().all(|(_, file)| file.is_aligned())
    }

    pub(crate) fn have_gaps(&self) -> bool {
        self.0.iter().any(|(_, file)| file.has_gaps())
    }

    /// The first file, and any others.
    pub(crate) fn split(mut self) -> (Self, Option<Self>) {
        let others = self.0.split_off(1);
        (self, (!others.is_empty()).then_some(Self(others)))
    }

    /// The alphabet that is `given`, or `implied` by the named option, or else guessed.
    pub(crate) fn alphabet(
        &self,
        given: Option<AlphabetName>,
        implied: Option<(&Alphabet, &str)>,
    ) -> Result<Alphabet, Failure> {
        match (given.map(Alphabet::from), implied) {
            (Some(given), Some((implied, option))) => {
                check_alphabet(&given, implied, option).map(|()| given)
            }
            (Some(given), None) => Ok(given),
            (None, _) => self.guess_alphabet(implied),
        }
    }

    /// The alphabet that the letters suggest, or the one `implied` by an option, if they allow it.
    fn guess_alphabet(&self, implied: Option<(&Alphabet, &str)>) -> Result<Alphabet, Failure> {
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
        let had_gaps = self.have_gaps();
        let encode = |(source, file): (_, SequenceFile)| {
            file.into_records(alphabet).map_err(|error| refusal(source, error))
        };
        let files: Vec<_> = self.0.into_iter().map(encode).collect::<Result<_, _>>()?;
        if had_gaps {
            note("removed the gaps ('-' and '.') from the input");
        }
        note_empty(
            files
                .iter()
                .flatten()
                .filter(|record| record.sequence.is_empty())
                .map(|record| &record.name),
        );
        Ok(files)
    }

    /// The first file as an alignment.
    pub(crate) fn into_alignment(self, alphabet: &Alphabet) -> Result<MultipleAlignment, Failure> {
        self.into_alignment_or(alphabet, "`strandline msa` aligns sequences")
    }

    /// The same, with the `advice` for rows of unequal lengths.
    pub(crate) fn into_alignment_or(
        mut self,
        alphabet: &Alphabet,
        advice: &str,
    ) -> Result<MultipleAlignment, Failure> {
        let (source, file) = self.0.remove(0);
        let alignment = file.into_alignment(alphabet).map_err(|error| match error {
            ReadError::Rows(RowsError::UnequalLengths { .. }) => {
                Failure::about(source, format!("{error}; {advice}"))
            }
            _ => refusal(source, error),
        })?;
        let empty = alignment
            .rows()
            .iter()
            .filter(|row| row.cells().iter().all(|cell| cell.letter().is_none()));
        note_empty(empty.map(|row| row.name()));
        Ok(alignment)
    }
}

fn refusal(source: &Source, error: ReadError) -> Failure {
    match &error {
        ReadError::ForeignLetter { character, .. } if character.is_ascii_alphabetic() => {
            Failure::about(source, format!("{error}; for protein, give --alphabet protein"))
        }
        _ => Failure::about(source, error),
    }
}

fn note_empty<'a>(mut names: impl Iterator<Item = &'a Name>) {
    match (names.next(), names.count()) {
        (None, _) => {}
        (Some(first), 0) => note(format_args!("record {first:?} has no letters")),
        (Some(first), others) => {
            note(format_args!("record {first:?} and {others} more have no letters"))
        }
    }
}
