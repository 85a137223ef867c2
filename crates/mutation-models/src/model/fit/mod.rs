//! Estimating a model's open values without a tree.

mod census;
mod choice;
mod open;
mod star;
mod triplets;

use std::ops::ControlFlow;

use seqalign_core::MultipleAlignment;

pub use self::open::OpenModel;
use self::triplets::Sample;
use super::{Model, ModelError, ModelSpec};
use crate::optimise;

/// The standard deviation of a normal prior on each coordinate. It settles what the data leave open.
const PRIOR_SPREAD: f64 = 3.0;
const USUAL_STEPS: u64 = 20;

impl ModelSpec {
    /// The model with `+F` counted, and all else that has no braces estimated.
    ///
    /// It maximises the composite likelihood of up to 128 triplets of rows, chosen without chance.
    /// Three rows need no tree, and unlike two they show how rates vary among sites. The estimates
    /// are consistent for reversible models, but less precise than those on a tree. `progress`
    /// hears of the steps, out of a total that grows.
    pub fn fit(
        &self,
        alignment: &MultipleAlignment,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Model, ModelError> {
        self.estimate(alignment, &mut progress)
    }

    fn estimate(
        &self,
        alignment: &MultipleAlignment,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Model, ModelError> {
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
        let mut steps = 0;
        let gradient = |point: &[f64], value| {
            steps += 1;
            progress(steps, USUAL_STEPS.max(steps + 1))
                .continue_value()
                .ok_or(ModelError::Cancelled)?;
            Ok::<_, ModelError>(optimise::numerical_gradient(height, point, value))
        };
        open.at(&optimise::bfgs(height, gradient, &start, 1e-3)?.at)
    }
}
