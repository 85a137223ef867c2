//! The likelihood over all sizes of a tree and shapes of its rates, from a few passes.
//!
//! With the proportions of the lengths held, both only choose the rates at which a pattern's likelihood
//! is taken. That is a smooth function of the log of the rate, so a table of it serves them all.

use mutation_models::{Model, RateClass};
use rayon::prelude::*;

use super::climb::{Climb, Estimate};
use super::error::Result;
use super::process::Process;
use super::tables::{Tables, Walker};
use super::up_down::Blanks;

/// The passes are at so many log rates, from the lowest and a step apart.
const KNOTS: usize = 24;
const LOWEST: f64 = -7.5;
const STEP: f64 = 0.5;
/// Between the middle two of each six knots, a polynomial gives so many values.
const STENCIL: usize = 6;
const FINE: usize = 20;
const PLACES: usize = (KNOTS + 1 - STENCIL) * FINE;
/// Patterns are summed in parts of this size, alike for any number of threads.
const PART: usize = 256;

/// The place of a rate among the fine values. That of zero comes after them.
fn place(rate: f64) -> usize {
    let knots = (rate.ln() - LOWEST) / STEP - (STENCIL / 2 - 1) as f64;
    if rate > 0.0 { ((knots * FINE as f64).round() as usize).min(PLACES - 1) } else { PLACES }
}

/// Lagrange's weights of six knots, at each fine place between the middle two.
fn stencils() -> [[f64; STENCIL]; FINE] {
    std::array::from_fn(|fine| {
        let at = (STENCIL / 2 - 1) as f64 + fine as f64 / FINE as f64;
        std::array::from_fn(|knot| {
            let others = (0..STENCIL).filter(|&other| other != knot).map(|other| other as f64);
            others.map(|other| (at - other) / (knot as f64 - other)).product()
        })
    })
}

impl Climb<'_> {
    /// About the log-likelihood of each model's rates, with a factor on the estimate's lengths.
    pub(super) fn survey<const N: usize>(
        &self,
        at: &Estimate,
        choices: &[(&Model, f64)],
    ) -> Result<Vec<f64>> {
        let mut walker =
            Walker::<N>::new(self.shape, self.patterns, 1, Blanks::Skipped, self.level)?;
        let mut process = Process::<N>::new(&at.model, self.level);
        let pass = |rate: f64| {
            process.classes = vec![RateClass { rate, weight: 1.0 }];
            let values = walker.ln_likelihoods(&Tables::of(&process, &at.lengths));
            values.into_iter().flat_map(|lanes| lanes.0).collect::<Vec<_>>()
        };
        let rates = (0..KNOTS).map(|knot| (LOWEST + STEP * knot as f64).exp());
        let by_rate: Vec<_> = rates.chain([0.0]).map(pass).collect();

        let mixture = |&(model, factor): &(&Model, f64)| {
            let classes =
                model.rate_classes().iter().map(|class| (place(class.rate * factor), class.weight));
            classes.chain([(PLACES, model.invariant_share())]).collect::<Vec<_>>()
        };
        let (mixtures, stencils): (Vec<_>, _) = (choices.iter().map(mixture).collect(), stencils());
        let counts: Vec<_> =
            self.patterns.weights.iter().flat_map(|lanes| lanes.0).enumerate().collect();
        let sum_part = |counts: &[(usize, f64)]| {
            let mut sums = vec![0.0; choices.len()];
            for &(pattern, count) in counts.iter().filter(|(_, count)| *count > 0.0) {
                let logs: Vec<_> = by_rate.iter().map(|values| values[pattern]).collect();
                let top = logs.iter().copied().fold(f64::MIN, f64::max);
                let between = logs[..KNOTS].windows(STENCIL).flat_map(|knots| {
                    stencils
                        .map(|weights| weights.iter().zip(knots).map(|(a, b)| a * b).sum::<f64>())
                });
                let chances: Vec<_> =
                    between.chain([logs[KNOTS]]).map(|log| (log - top).exp()).collect();
                for (sum, mixture) in sums.iter_mut().zip(&mixtures) {
                    let chance: f64 =
                        mixture.iter().map(|&(place, weight)| weight * chances[place]).sum();
                    *sum += count * (chance.ln() + top);
                }
            }
            sums
        };
        let parts: Vec<_> = counts.par_chunks(PART).map(sum_part).collect();
        Ok((0..choices.len()).map(|choice| parts.iter().map(|sums| sums[choice]).sum()).collect())
    }
}
