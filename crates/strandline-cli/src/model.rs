//! The model options, and the model and alignment that they lead to.

use std::fmt::Display;
use std::str::FromStr;

use clap::Args;
use strandline::align::{Alphabet, MultipleAlignment, Name, Record, Sequence};
use strandline::models::{MAX_DISTANCE, Model, ModelError, ModelSpec};
use strandline::phylo::default_model;
use strandline::ppv::Tkf91;

use crate::failure::Failure;
use crate::input::{AlphabetName, Sequences, Source};
use crate::terminal::{Progress, note};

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

/// The help of `--model`, whose default differs between commands.
pub(crate) fn model_help(default: &str) -> String {
    format!(
        "JC, K80, F81, HKY, TN93, GTR, LG, WAG, JTT, Dayhoff or a PAML file, with +F, +G or +I. Braces \
         fix values, as in 'HKY{{4}}+G4{{0.5}}', and the rest is estimated [default: {default}]"
    )
}

#[derive(Args)]
#[group(id = "modelling")]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelOptions {
    #[arg(long, short, help = model_help("HKY or LG"))]
    model: Option<ModelArgument>,
    /// The kind of sequences [default: that of the model, else guessed from the letters]
    #[arg(long, ignore_case = true)]
    alphabet: Option<AlphabetName>,
}

impl ModelOptions {
    /// Reads the alignment, and fills in the model from it.
    pub(crate) fn apply(&self, source: &Source) -> Result<(Model, MultipleAlignment), Failure> {
        let sequences = Sequences::read([source])?;
        let choice = self.choose(&sequences)?;
        let alignment = sequences.into_alignment(choice.alphabet())?;
        Ok((choice.fit(&alignment, source)?, alignment))
    }

    /// The records of each file, and the model that is still to be filled in from them.
    pub(crate) fn read_unaligned(
        &self,
        sequences: Sequences,
    ) -> Result<(ModelChoice, Vec<Vec<Record>>), Failure> {
        let choice = self.choose(&sequences)?;
        let files = sequences.into_records(choice.alphabet())?;
        Ok((choice, files))
    }

    pub(crate) fn choose(&self, sequences: &Sequences) -> Result<ModelChoice, Failure> {
        let given = self.model.as_ref().map(ModelArgument::load).transpose()?;
        let implied = given.as_ref().map(ModelSpec::alphabet);
        let alphabet = sequences
            .alphabet(self.alphabet, implied.as_ref().map(|alphabet| (alphabet, "the model")))?;
        let default = if alphabet == Alphabet::dna() { "HKY" } else { "LG" };
        let spec = given.unwrap_or_else(|| default.parse().expect("these models exist"));
        Ok(ModelChoice { spec, alphabet, is_default: self.model.is_none() })
    }
}

/// The model as it was asked for, with values still open.
pub(crate) struct ModelChoice {
    spec: ModelSpec,
    alphabet: Alphabet,
    is_default: bool,
}

impl ModelChoice {
    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// A likelihood on a tree can afford a richer default than distances have.
    pub(crate) fn for_likelihood(&self) -> ModelSpec {
        if self.is_default { default_model(&self.alphabet) } else { self.spec.clone() }
    }

    pub(crate) fn is_default(&self) -> bool {
        self.is_default
    }

    pub(crate) fn fit(
        &self,
        alignment: &MultipleAlignment,
        input: impl Display,
    ) -> Result<Model, Failure> {
        let model = self
            .spec
            .fit(alignment, Progress::new("steps").callback())
            .map_err(|error| Failure::about(input, error))?;
        Ok(self.noted(model))
    }

    /// As [`fit`](Self::fit), from sequences that are not aligned.
    pub(crate) fn complete(
        &self,
        sequences: &[impl AsRef<Sequence>],
        input: &str,
    ) -> Result<Model, Failure> {
        let model = Tkf91::complete_model(&self.spec, sequences)
            .map_err(|error| Failure::about(input, error))?;
        Ok(self.noted(model))
    }

    fn noted(&self, model: Model) -> Model {
        if self.is_default || !self.spec.missing().is_empty() {
            note(format_args!("using the model {model:.4}"));
        }
        model
    }
}

pub(crate) fn note_saturated(
    names: &[Name],
    count: usize,
    first: Option<(usize, usize)>,
    is_search: bool,
) {
    let Some((a, b)) = first.map(|(a, b)| (&names[a], &names[b])) else { return };
    let pairs = if count == 1 { "pair is" } else { "pairs are" };
    let outcome = match is_search {
        true => "which makes branches and their support less certain".into(),
        false => format!("and set to the distance {MAX_DISTANCE}"),
    };
    note(format_args!(
        "{count} {pairs} saturated or without shared sites, {outcome}; the first is {a:?} and {b:?}"
    ));
}
