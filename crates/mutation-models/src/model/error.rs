//! Why a model is refused.

use std::fmt;

use seqalign_core::Alphabet;

use super::family::Family;
use crate::RateError;

/// A part of a model that has values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    /// Kappa, or the rates of TN and GTR.
    Rates,
    /// The letters' frequencies.
    Frequencies,
    /// The share of sites that never change.
    InvariantShare,
    /// The shape of the gamma distribution of rates.
    Shape,
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rates => "the rates",
            Self::Frequencies => "the frequencies (+F)",
            Self::InvariantShare => "the invariant share (+I)",
            Self::Shape => "the gamma shape (+G)",
        })
    }
}

/// Why a model cannot be read, completed or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum ModelError {
    #[error("unknown model {0:?}: the models are {names}", names = Family::names())]
    UnknownName(String),
    #[error("unknown suffix +{0}: the suffixes are +F, +FO, +FQ, +I, +G and +G1 to +G64")]
    UnknownSuffix(String),
    #[error("cannot read {0:?}: values are numbers in braces, as in HKY{{4.0}}+G4{{0.5}}")]
    Syntax(String),
    #[error("{0} must be given only once")]
    Repeated(Parameter),
    #[error("{term} takes {expected} value(s) in braces, but has {found}")]
    ValueCount { term: String, expected: usize, found: usize },
    #[error("{parameter} must lie between {low} and {high}, but {} does not", crate::Compact(*.value))]
    OutOfRange { parameter: Parameter, value: f64, low: f64, high: f64 },
    #[error("the frequencies sum to {0}, not 1")]
    FrequencySum(f64),
    #[error("{0} takes no +F: its frequencies follow from its rates")]
    ImpliedFrequencies(&'static str),
    #[error("with no data to estimate from, give values in braces for {}", list(.0))]
    Incomplete(Vec<Parameter>),
    #[error("the model is for {model}, but the sequences are {data}")]
    WrongAlphabet { model: Alphabet, data: Alphabet },
    #[error("models are for DNA or protein, not {0}")]
    CustomAlphabet(Alphabet),
    #[error(transparent)]
    Rates(#[from] RateError),
    #[error("cancelled")]
    Cancelled,
}

fn list(parameters: &[Parameter]) -> String {
    parameters.iter().map(Parameter::to_string).collect::<Vec<_>>().join(" and ")
}
