//! The open values of a model, as coordinates for a maximiser.

use seqalign_core::MultipleAlignment;

use super::census::Census;
use crate::model::spec::{Frequencies, Value};
use crate::{Model, ModelError, ModelSpec, Parameter};

/// A model with an unbounded coordinate for each value that is to be estimated.
///
/// The coordinates are logarithms, and zero is a neutral guess. `+F` is counted and has none.
///
/// ```
/// use mutation_models::{ModelSpec, Parameter};
/// use seqalign_core::{Alphabet, MultipleAlignment};
///
/// let rows = MultipleAlignment::new(&Alphabet::dna(), [("s", "ACGT"), ("t", "ACGA")])?;
/// let open = "K80+G4".parse::<ModelSpec>()?.opened(&rows)?;
/// assert_eq!(open.coordinates(), [Parameter::Rates, Parameter::Shape]);
/// assert_eq!(open.at(&[0.0, 0.0])?.gamma_shape(), Some(1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct OpenModel {
    spec: ModelSpec,
    census: Census,
}

impl ModelSpec {
    /// The model, ready to be fitted to an alignment.
    #[doc(hidden)]
    pub fn opened(&self, alignment: &MultipleAlignment) -> Result<OpenModel, ModelError> {
        self.check_alphabet(alignment.alphabet())?;
        Ok(OpenModel { spec: self.clone(), census: Census::of(alignment) })
    }
}

impl OpenModel {
    /// What each coordinate sets.
    pub fn coordinates(&self) -> Vec<Parameter> {
        let count = |part| match part {
            Parameter::Rates => self.spec.family.free_rates(),
            Parameter::Frequencies if self.spec.frequencies == Frequencies::Counted => 0,
            Parameter::Frequencies => self.census.frequencies.len(),
            _ => 1,
        };
        self.spec.missing().into_iter().flat_map(|part| vec![part; count(part)]).collect()
    }

    /// How many independent values come from the data, counted ones included.
    pub fn degrees_of_freedom(&self) -> usize {
        let others = self.coordinates().into_iter().filter(|&part| part != Parameter::Frequencies);
        let has_frequencies = self.spec.missing().contains(&Parameter::Frequencies);
        others.count() + usize::from(has_frequencies) * (self.census.frequencies.len() - 1)
    }

    /// The model at a point. Coordinates that are left out are zero.
    pub fn at(&self, point: &[f64]) -> Result<Model, ModelError> {
        let (mut spec, mut point) = (self.spec.clone(), point.iter());
        let mut factor = |low, high| point.next().map_or(1.0, |x| x.exp()).clamp(low, high);
        let rates = 0..spec.family.free_rates();
        spec.rates.get_or_insert_with(|| rates.map(|_| factor(1e-4, 1e4)).collect());
        if matches!(spec.frequencies, Frequencies::Counted | Frequencies::Estimated) {
            let mut weights = self.census.frequencies.clone();
            if spec.frequencies == Frequencies::Estimated {
                weights.iter_mut().for_each(|weight| *weight *= factor(1e-2, 1e2));
            }
            let total: f64 = weights.iter().sum();
            spec.frequencies = Frequencies::Given(weights.iter().map(|w| w / total).collect());
        }
        if let Some(share @ Value::Free) = &mut spec.invariant {
            // Only a column that is constant in all rows can be invariant.
            let odds = factor(1e-6, 1e3);
            *share = Value::Fixed(self.census.constant_share * odds / (1.0 + odds));
        }
        if let Some(shape @ Value::Free) = spec.gamma.as_mut().map(|gamma| &mut gamma.shape) {
            *shape = Value::Fixed(factor(0.02, 1000.0));
        }
        Model::new(spec.checked()?)
    }
}
