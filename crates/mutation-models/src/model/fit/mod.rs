//! Estimating a model's open values without a tree.

mod census;
mod choice;
mod star;
mod triplets;

use seqalign_core::MultipleAlignment;

use self::census::Census;
use self::triplets::Sample;
use super::spec::{Frequencies, Value};
use super::{Model, ModelError, ModelSpec};
use crate::optimise;

/// The standard deviation of a normal prior on each coordinate. It settles what the data leave open.
const PRIOR_SPREAD: f64 = 3.0;

impl ModelSpec {
    /// The model with `+F` counted, and all else that has no braces estimated.
    ///
    /// It maximises the composite likelihood of up to 128 triplets of rows, chosen without chance.
    /// Three rows need no tree, and unlike two they show how rates vary among sites. The estimates
    /// are consistent for reversible models, but less precise than those on a tree.
    pub fn fit(&self, alignment: &MultipleAlignment) -> Result<Model, ModelError> {
        self.check_alphabet(alignment.alphabet())?;
        if self.missing().is_empty() {
            return self.to_model();
        }
        let census = Census::of(alignment);
        let mut start = Vec::new();
        let first_guess = self.filled(&census, || {
            start.push(0.0);
            0.0
        })?;
        if start.is_empty() {
            return Ok(first_guess);
        }
        let model_at = |point: &[f64]| {
            let mut coordinates = point.iter().copied();
            self.filled(&census, || coordinates.next().unwrap_or_default())
        };
        let sample = Sample::of(alignment);
        let height = |point: &[f64]| {
            let prior: f64 = point.iter().map(|x| -0.5 * (x / PRIOR_SPREAD).powi(2)).sum();
            model_at(point).map_or(f64::NEG_INFINITY, |model| sample.ln_likelihood(&model) + prior)
        };
        let gradient = |point: &[f64], value| optimise::numerical_gradient(height, point, value);
        model_at(&optimise::bfgs(height, gradient, &start, 1e-3).at)
    }

    /// The model whose open values come from unbounded coordinates. Zero is a neutral guess.
    fn filled(&self, census: &Census, mut next: impl FnMut() -> f64) -> Result<Model, ModelError> {
        let mut factor = |low, high| next().exp().clamp(low, high);
        let mut spec = self.clone();
        let rates = 0..self.family.free_rates();
        spec.rates.get_or_insert_with(|| rates.map(|_| factor(1e-4, 1e4)).collect());
        if matches!(spec.frequencies, Frequencies::Counted | Frequencies::Estimated) {
            let mut weights = census.frequencies.clone();
            if spec.frequencies == Frequencies::Estimated {
                weights.iter_mut().for_each(|weight| *weight *= factor(1e-2, 1e2));
            }
            let total: f64 = weights.iter().sum();
            spec.frequencies = Frequencies::Given(weights.iter().map(|w| w / total).collect());
        }
        if let Some(share @ Value::Free) = &mut spec.invariant {
            // Only a column that is constant in all rows can be invariant, which triplets cannot see.
            let odds = factor(1e-6, 1e3);
            *share = Value::Fixed(census.constant_share * odds / (1.0 + odds));
        }
        if let Some(shape @ Value::Free) = spec.gamma.as_mut().map(|gamma| &mut gamma.shape) {
            *shape = Value::Fixed(factor(0.02, 1000.0));
        }
        Model::new(spec)
    }
}
