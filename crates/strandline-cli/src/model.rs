//! The model options, and the model and alignment that they lead to.

use std::str::FromStr;

use clap::Args;
use strandline::align::{Alphabet, MultipleAlignment};
use strandline::models::{MAX_DISTANCE, Model, ModelError, ModelSpec};

use crate::failure::Failure;
use crate::input::{AlphabetName, Sequences, Source};
use crate::terminal::note;

/// The value of `--model`: IQ-TREE's syntax, whose base may be a file in PAML's format.
#[derive(Clone)]
pub(crate) enum ModelArgument {
    Named(Box<ModelSpec>),
    File { source: Source, suffixes: String },
}

impl FromStr for ModelArgument {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let error = match text.parse() {
            Ok(spec) => return Ok(Self::Named(Box::new(spec))),
            Err(error) => error,
        };
        // A path may have a plus sign of its own, so the longest that exists is taken.
        let mut ends =
            [text.len()].into_iter().chain(text.rmatch_indices('+').map(|(index, _)| index));
        let (path, suffixes) = ends
            .find(|&end| Source::new(&text[..end]).path().exists())
            .map(|end| text.split_at(end))
            .ok_or(error)?;
        Ok(Self::File { source: Source::new(path), suffixes: suffixes.into() })
    }
}

impl ModelArgument {
    pub(crate) fn load(&self) -> Result<ModelSpec, Failure> {
        match self {
            Self::Named(spec) => Ok(*spec.clone()),
            Self::File { source, suffixes } => {
                let spec = source.read(ModelSpec::read_paml)?;
                spec.with_suffixes(suffixes)
                    .map_err(|error| Failure::Usage(format!("--model: {error}")))
            }
        }
    }
}

#[derive(Args)]
#[group(id = "modelling")]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelOptions {
    /// JC, K80, F81, HKY, TN93, GTR, LG, WAG, JTT, Dayhoff or a PAML file, with +F, +G or +I. Braces
    /// fix values, as in 'HKY{4}+G4{0.5}', and the rest is estimated [default: HKY for DNA, LG for protein]
    #[arg(long, short)]
    model: Option<ModelArgument>,
    /// The kind of sequences [default: that of the model, else guessed from the letters]
    #[arg(long, ignore_case = true)]
    alphabet: Option<AlphabetName>,
}

impl ModelOptions {
    /// Reads the alignment, and fills in the model from it.
    pub(crate) fn apply(&self, source: &Source) -> Result<(Model, MultipleAlignment), Failure> {
        let given = self.model.as_ref().map(ModelArgument::load).transpose()?;
        let sequences = Sequences::read([source])?;
        let implied = given.as_ref().map(ModelSpec::alphabet);
        let alphabet = sequences
            .alphabet(self.alphabet, implied.as_ref().map(|alphabet| (alphabet, "the model")))?;
        let alignment = sequences.into_alignment(&alphabet)?;

        let default = if alphabet == Alphabet::dna() { "HKY" } else { "LG" };
        let spec = given.unwrap_or_else(|| default.parse().expect("these models exist"));
        let model = spec.fit(&alignment).map_err(|error| Failure::about(source, error))?;
        if self.model.is_none() || !spec.missing().is_empty() {
            note(format_args!("using the model {model:.4}"));
        }
        Ok((model, alignment))
    }
}

pub(crate) fn note_saturated(
    alignment: &MultipleAlignment,
    count: usize,
    first: Option<(usize, usize)>,
) {
    if let Some((a, b)) = first {
        let (a, b) = (alignment.rows()[a].name(), alignment.rows()[b].name());
        let pairs = if count == 1 { "pair is" } else { "pairs are" };
        note(format_args!(
            "{count} {pairs} saturated or without shared sites, and set to the distance {MAX_DISTANCE}; the first is {a:?} and {b:?}"
        ));
    }
}
