//! Keeps a slip on the command line from destroying a file.
//!
//! In `--svg *.fa`, the shell hands the first of the user's files to `--svg`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use strandline::align::StandardMatrix;
use strandline::align::io::{Lines, ReadError, SequenceFile};
use strandline::fingerprint::masses::Peaks;
use strandline::fingerprint::paternity::{Case, Columns, TableError};
use strandline::phylo::{AlignedBlocks, DistanceMatrix, ScoreTable};

use crate::failure::Failure;
use crate::input::Source;
use crate::{fingerprint, likelihood, paternity};

/// What a command reads. An output spares the kinds that an earlier run cannot have left there.
#[derive(Clone, Copy)]
pub(crate) enum Data {
    Sequences,
    /// Sequences of unequal lengths.
    Unaligned,
    /// Sequences that are not aligned two by two.
    Unpaired,
    /// Sequences other than inferred ancestors.
    Observed,
    Distances,
    Scores,
    Peaks,
    Genotypes,
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sequences | Self::Unaligned | Self::Unpaired | Self::Observed => "sequences",
            Self::Distances => "distances",
            Self::Scores => "scores",
            Self::Peaks => "peaks",
            Self::Genotypes => "genotypes",
        })
    }
}

impl Data {
    pub(crate) fn is_in(self, path: &Path) -> bool {
        let Ok(file) = File::open(path) else { return false };
        // Some results would pass for input.
        let opens_with = |own: &str| {
            let Ok(Ok(mut lines)) = File::open(path).map(Lines::new) else { return false };
            lines
                .next_line()
                .is_ok_and(|first| first.is_some_and(|(_, line)| line.ends_with(own.as_bytes())))
        };
        match self {
            Self::Sequences => match SequenceFile::read(file) {
                Err(ReadError::NoHeader { .. }) => {
                    File::open(path).is_ok_and(AlignedBlocks::is_maf)
                }
                Err(ReadError::Text(_) | ReadError::NoRecords | ReadError::Json(_)) => false,
                // Damaged sequences are worth keeping too.
                Ok(_) | Err(_) => true,
            },
            Self::Unaligned => SequenceFile::read(file).is_ok_and(|file| !file.is_aligned()),
            Self::Unpaired => SequenceFile::read(file).is_ok_and(|file| {
                let lengths: Vec<_> = file.lengths().collect();
                !lengths.chunks(2).all(|pair| matches!(pair, [a, b] if a == b))
            }),
            Self::Observed => {
                !opens_with(&format!(">{}1", likelihood::ANCESTOR)) && Self::Sequences.is_in(path)
            }
            Self::Distances => DistanceMatrix::read_phylip(file).is_ok(),
            // A lone cluster of three numbers reads as one pair.
            Self::Scores => ScoreTable::read(file).is_ok_and(|table| table.names().len() > 2),
            Self::Peaks => !opens_with(fingerprint::COLUMNS) && Peaks::read(file).is_ok(),
            Self::Genotypes => {
                let case = Case::read(file, &Columns::default());
                !opens_with(paternity::COLUMNS)
                    && !matches!(case, Err(TableError::NoGenotypeHeader | TableError::Sheet(_)))
            }
        }
    }
}

/// `-o` may replace an input, and any other file that does not look like the first of a pattern's.
pub(super) fn check_main(path: &Path, spared: &[Data], inputs: &[Source]) -> Result<(), Failure> {
    let arguments: Vec<_> = env::args_os().map(PathBuf::from).collect();
    let is_alike = |next: &Path| {
        next.extension() == path.extension() && inputs.iter().any(|input| input.path() == next)
    };
    let leads_others = arguments.windows(2).any(|pair| pair[0] == path && is_alike(&pair[1]));
    if leads_others && !is_input(path, inputs) { check_data(path, spared) } else { Ok(()) }
}

pub(super) fn check_extra(path: &Path, spared: &[Data], inputs: &[Source]) -> Result<(), Failure> {
    // To `--matrix`, a standard name means no file.
    if is_input(path, inputs) && path.to_str().and_then(StandardMatrix::from_name).is_none() {
        return Err(refusal(path, "is an input"));
    }
    check_data(path, spared)
}

fn check_data(path: &Path, spared: &[Data]) -> Result<(), Failure> {
    let held = spared.iter().find(|data| plain_file(path).is_some() && data.is_in(path));
    held.map_or(Ok(()), |data| Err(refusal(path, format!("holds {data}"))))
}

fn is_input(path: &Path, inputs: &[Source]) -> bool {
    let mut files = inputs.iter().filter_map(|input| plain_file(input.path()));
    plain_file(path).is_some_and(|target| files.any(|file| file == target))
}

fn plain_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|file| path != Path::new("-") && file.is_file())
}

fn refusal(path: &Path, cause: impl fmt::Display) -> Failure {
    let path = path.display();
    Failure::Usage(format!(
        "{path} {cause}, but is named for an output; give the output a file of its own"
    ))
}
