//! Substitution models: a rate matrix, and how the rate varies among sites.

mod error;
mod family;
mod fit;
mod paml;
mod spec;
mod syntax;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub use error::{ModelError, Parameter};
use family::Family;
pub use fit::OpenModel;
pub use paml::PamlError;
use seqalign_core::Alphabet;
pub use spec::ModelSpec;
use spec::{Frequencies, Value};

use crate::distance::Tables;
use crate::matrix::{changes, check_distance};
use crate::{MutationMatrix, RateClass, RateError, RateMatrix, gamma};

/// A substitution model with every value known. Distances are in substitutions per site.
///
/// It comes from text with all its braces, from a [`ModelSpec`], or from a [`RateMatrix`].
///
/// ```
/// use mutation_models::Model;
///
/// let model: Model = "K80{4}+I{0.2}+G4{0.5}".parse()?;
/// for class in model.rate_classes() {
///     let branch = model.rate_matrix().at(0.1 * class.rate)?;
///     assert!(branch.probabilities()[(0, 2)] > branch.probabilities()[(0, 1)]); // A to G, A to C
/// }
/// assert_eq!(model.to_string().parse::<Model>()?, model);
/// # Ok::<(), mutation_models::ModelError>(())
/// ```
#[derive(Clone)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "ModelSpec", try_from = "ModelSpec")
)]
pub struct Model {
    spec: ModelSpec,
    rates: RateMatrix,
    classes: Vec<RateClass>,
    /// Filled by the first distances, and shared with every clone.
    tables: Arc<OnceLock<Tables>>,
}

impl Model {
    /// From a checked specification in which nothing is missing.
    fn new(spec: ModelSpec) -> Result<Self, ModelError> {
        let frequencies = match &spec.frequencies {
            Frequencies::Given(frequencies) => frequencies.clone(),
            _ => spec.family.own_frequencies(),
        };
        let changes = spec.family.changes(spec.rates.as_deref().unwrap_or_default(), &frequencies);
        let rates = RateMatrix::from_changes(&spec.alphabet(), changes)?.per_substitution()?;

        let varying = 1.0 - spec.invariant.and_then(Value::fixed).unwrap_or(0.0);
        let means = (spec.gamma)
            .and_then(|gamma| Some(gamma::slice_means(gamma.shape.fixed()?, gamma.classes)))
            .unwrap_or(vec![1.0]);
        let weight = varying / means.len() as f64;
        let classes = means.iter().map(|mean| RateClass { rate: mean / varying, weight }).collect();
        Ok(Self { spec, rates, classes, tables: Arc::default() })
    }

    /// The model of any rate matrix for DNA or protein, written as `UNREST{...}` or `NONREV{...}`.
    ///
    /// Divide its distances by [`RateMatrix::substitution_rate`] for the matrix's own unit.
    pub fn from_rate_matrix(matrix: &RateMatrix) -> Result<Self, ModelError> {
        let alphabet = matrix.alphabet();
        let family = ([Family::Unrest, Family::Nonrev].into_iter())
            .find(|family| family.alphabet() == *alphabet)
            .ok_or_else(|| ModelError::CustomAlphabet(alphabet.clone()))?;
        let relative = matrix.rates() / matrix.rates().amax();
        let rates = changes(alphabet.states()).map(|change| relative[change]).collect();
        Self::new(ModelSpec::plain(family, Some(rates)).checked()?)
    }

    /// The model as a specification, to which suffixes can be added.
    pub fn spec(&self) -> &ModelSpec {
        &self.spec
    }

    /// DNA or protein.
    pub fn alphabet(&self) -> &Alphabet {
        self.rates.alphabet()
    }

    /// The stationary frequencies of the unambiguous letters.
    pub fn frequencies(&self) -> &[f64] {
        self.rates.frequencies()
    }

    /// The rates, scaled to one substitution per site in a unit of distance.
    pub fn rate_matrix(&self) -> &RateMatrix {
        &self.rates
    }

    /// The classes of sites that change: one, or those of `+G`.
    ///
    /// Their weights sum to 1 less the invariant share, and weight times rate sums to 1.
    pub fn rate_classes(&self) -> &[RateClass] {
        &self.classes
    }

    /// The share of sites that never change: zero without `+I`.
    pub fn invariant_share(&self) -> f64 {
        self.spec.invariant.and_then(Value::fixed).unwrap_or(0.0)
    }

    /// The shape of `+G`.
    pub fn gamma_shape(&self) -> Option<f64> {
        self.spec.gamma?.shape.fixed()
    }

    /// The mutation matrix of a pair at `distance`: the mean over classes and invariant sites.
    ///
    /// On a tree a site keeps its class, so use [`RateMatrix::at`] for each class there.
    pub fn at(&self, distance: f64) -> Result<MutationMatrix, RateError> {
        let probabilities = self.rates.mixture(&self.classes, check_distance(distance)?);
        Ok(MutationMatrix { alphabet: self.alphabet().clone(), probabilities })
    }

    pub(crate) fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(self, self.alphabet().letters().len()))
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec
    }
}

impl FromStr for Model {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        text.parse::<ModelSpec>()?.to_model()
    }
}

/// As [`ModelSpec`] is written.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(f)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({self})")
    }
}

impl From<Model> for ModelSpec {
    fn from(model: Model) -> Self {
        model.spec
    }
}

impl TryFrom<ModelSpec> for Model {
    type Error = ModelError;

    fn try_from(spec: ModelSpec) -> Result<Self, ModelError> {
        spec.to_model()
    }
}
