//! Estimating a model's open values without a tree.

mod census;
mod choice;
mod open;
mod star;
mod triplets;

use seqalign_core::MultipleAlignment;

pub use self::open::OpenModel;
use self::triplets::Sample;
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
        let open = self.opened(alignment)?;
        let start = vec![0.0; open.coordinates().len()];
        if start.is_empty() {
            return open.at(&start);
        }
        let sample = Sample::of(alignment);
        let height = |point: &[f64]| {
            let prior: f64 = point.iter().map(|x| -0.5 * (x / PRIOR_SPREAD).powi(2)).sum();
            open.at(point).map_or(f64::NEG_INFINITY, |model| sample.ln_likelihood(&model) + prior)
        };
        let gradient = |point: &[f64], value| optimise::numerical_gradient(height, point, value);
        open.at(&optimise::bfgs(height, gradient, &start, 1e-3).at)
    }
}
