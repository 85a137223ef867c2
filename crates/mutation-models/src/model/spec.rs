//! A model whose values may still be open.

use std::ops::RangeInclusive;

use seqalign_core::Alphabet;

use super::family::Family;
use super::{Model, ModelError, Parameter};

/// A model in IQ-TREE's syntax, such as `HKY+G` or `GTR{1,4,1,1,4}+F{0.3,0.2,0.2,0.3}+I+G4{0.5}`.
///
/// Braces fix a value. What has none is estimated from an alignment, but `+F` is counted.
///
/// ```
/// use mutation_models::{ModelSpec, Parameter};
///
/// let spec: ModelSpec = "hky85{4}+g".parse()?;
/// assert_eq!(spec.to_string(), "HKY{4}+F+G4");
/// assert_eq!(spec.missing(), [Parameter::Frequencies, Parameter::Shape]);
/// assert!(spec.with_suffixes("+FQ+G4{0.5}")?.to_model().is_ok());
/// # Ok::<(), mutation_models::ModelError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub struct ModelSpec {
    pub(super) family: Family,
    /// `None` if they are to be estimated.
    pub(super) rates: Option<Vec<f64>>,
    pub(super) frequencies: Frequencies,
    pub(super) invariant: Option<Value>,
    pub(super) gamma: Option<Gamma>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Frequencies {
    /// Those that come with the family.
    Own,
    Counted,
    Estimated,
    Given(Vec<f64>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Value {
    Free,
    Fixed(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Gamma {
    pub(super) classes: usize,
    pub(super) shape: Value,
}

impl Value {
    pub(super) fn fixed(self) -> Option<f64> {
        match self {
            Self::Free => None,
            Self::Fixed(value) => Some(value),
        }
    }
}

impl ModelSpec {
    pub(super) fn plain(family: Family, rates: Option<Vec<f64>>) -> Self {
        let rates = rates.or((family.free_rates() == 0).then(Vec::new));
        let frequencies = family.default_frequencies();
        Self { family, rates, frequencies, invariant: None, gamma: None }
    }

    /// DNA or protein.
    pub fn alphabet(&self) -> Alphabet {
        self.family.alphabet()
    }

    pub(crate) fn check_alphabet(&self, data: &Alphabet) -> Result<(), ModelError> {
        match self.alphabet() {
            model if model == *data => Ok(()),
            model => Err(ModelError::WrongAlphabet { model, data: data.clone() }),
        }
    }

    /// The parts that need data to get their values.
    pub fn missing(&self) -> Vec<Parameter> {
        let frequencies = matches!(self.frequencies, Frequencies::Counted | Frequencies::Estimated);
        let parts = [
            (Parameter::Rates, self.rates.is_none()),
            (Parameter::Frequencies, frequencies),
            (Parameter::InvariantShare, self.invariant == Some(Value::Free)),
            (Parameter::Shape, self.gamma.is_some_and(|gamma| gamma.shape == Value::Free)),
        ];
        parts.into_iter().filter_map(|(part, is_missing)| is_missing.then_some(part)).collect()
    }

    /// The model, if no value is [`missing`](Self::missing).
    pub fn to_model(&self) -> Result<Model, ModelError> {
        match self.missing() {
            missing if missing.is_empty() => Model::new(self.clone()),
            missing => Err(ModelError::Incomplete(missing)),
        }
    }

    /// Checks the number and the range of all values.
    pub(super) fn checked(self) -> Result<Self, ModelError> {
        let (family, expected) = (self.family, self.family.free_rates());
        let rates = self.rates.as_deref().unwrap_or_default();
        let has_last = family.lists_every_rate() && rates.len() == expected + 1;
        if rates.len() != expected && !has_last && (self.rates.is_some() || family.needs_rates()) {
            let term = family.name().into();
            return Err(ModelError::ValueCount { term, expected, found: rates.len() });
        }
        check_range(Parameter::Rates, rates, 0.0..=1e9)?;
        if !family.is_reversible() && self.frequencies != Frequencies::Own {
            return Err(ModelError::ImpliedFrequencies(family.name()));
        }
        if let Frequencies::Given(frequencies) = &self.frequencies {
            let (expected, found) = (self.alphabet().states(), frequencies.len());
            if found != expected {
                return Err(ModelError::ValueCount { term: "F".into(), expected, found });
            }
            check_range(Parameter::Frequencies, frequencies, 1e-9..=1.0)?;
            let sum: f64 = frequencies.iter().sum();
            if (sum - 1.0).abs() > 0.015 {
                return Err(ModelError::FrequencySum(sum));
            }
        }
        let invariant = self.invariant.and_then(Value::fixed);
        check_range(Parameter::InvariantShare, invariant.as_slice(), 0.0..=0.9999)?;
        let shape = self.gamma.and_then(|gamma| gamma.shape.fixed());
        check_range(Parameter::Shape, shape.as_slice(), 0.01..=1e4)?;
        Ok(self)
    }
}

fn check_range(
    parameter: Parameter,
    values: &[f64],
    range: RangeInclusive<f64>,
) -> Result<(), ModelError> {
    let outlier = values.iter().find(|value| !range.contains(value));
    let (low, high) = range.into_inner();
    outlier.map_or(Ok(()), |&value| Err(ModelError::OutOfRange { parameter, value, low, high }))
}
