//! The rates and lengths that make given counts likeliest. The cost does not depend on the columns.

use std::convert::Infallible;

use mutation_models::optimise::lbfgs;
use mutation_models::{ContextRates, ContextTable, opposite_pair};

use super::reading::Reading;
use super::slopes::Slopes;
use super::start::Start;
use super::{ContextModel, ContextPrior};
use crate::context::error::{ContextError, Result};
use crate::context::hmm::{LEAST_LENGTH, unit_length};

/// In log-probability.
const TOLERANCE: f64 = 1e-4;
const LONGEST: f64 = 5.0;
/// How many times as fast as the median pair a given one may change. Past that, rounding hides the slopes.
const MOST_UNEVEN: f64 = 1e6;
/// The prior's centre for the logarithm of a rate, which also keeps the rates' scale from drifting.
const USUAL_LOG_RATE: f64 = -1.3;
/// A tight prior on the contexts must not also make all changes alike.
const LEAST_SPREAD_OF_MEANS: f64 = 3.0;
const CG: (usize, usize) = (1, 2);
const CG_TO_CA: (usize, usize, usize) = (1, 2, 0);

/// Each change of a pair's right base, as (left, from, to). Those of one from and to come in a row.
fn changes() -> impl Iterator<Item = (usize, usize, usize)> {
    (0..64).map(|all| (all % 4, all / 16, all / 4 % 4)).filter(|(_, from, to)| from != to)
}

/// Coordinates for rates and lengths: first the logarithms of the rates, and then the logits of the lengths.
pub(super) struct RateSpace {
    /// The rates if they are not fitted, and else just their frequencies.
    given: ContextRates,
    /// For each of the [`changes`], its coordinate. Empty if the rates are not fitted.
    rate_places: Vec<usize>,
    /// For each branch, the coordinate of a length and the branch's share of it.
    length_places: Vec<(usize, f64)>,
    /// Given rates may be at any scale, and the lengths make up for it.
    unit: f64,
    /// For each of the [`changes`], that of the prior on the logarithm of its rate.
    precisions: Vec<f64>,
}

impl RateSpace {
    /// Also returns the coordinates of the start.
    pub(super) fn new(
        model: &ContextModel,
        start: &Start,
        prior: ContextPrior,
    ) -> Result<(Self, Vec<f64>)> {
        let (given, rate_places): (_, Vec<_>) = match model {
            ContextModel::Given(rates) => (rates, Vec::new()),
            ContextModel::Cpg => {
                let place = |(index, change)| if change == CG_TO_CA { 12 } else { index / 4 };
                (&start.rates, changes().enumerate().map(place).collect())
            }
            ContextModel::StrandSymmetric | ContextModel::FreeTables => {
                (&start.rates, (0..48).collect())
            }
        };
        let unit = if rate_places.is_empty() { unit_length(given) } else { 1.0 };
        if (0..16).any(|pair| -given.matrix()[pair][pair] * unit / 2.0 > MOST_UNEVEN) {
            return Err(ContextError::TooUneven);
        }
        let mut at = vec![0.0; rate_places.iter().max().map_or(0, |last| last + 1)];
        for (&place, (left, from, to)) in rate_places.iter().zip(changes()) {
            at[place] = given.matrix()[4 * left + from][4 * left + to].ln();
        }
        let mut length_places = vec![(0, 0.0); start.lengths.iter().map(|l| l.1.len()).sum()];
        for (length, shares) in &start.lengths {
            shares.iter().for_each(|&(branch, share)| length_places[branch] = (at.len(), share));
            at.push((length / (LONGEST - length)).ln());
        }
        let spread =
            |(left, from, _)| if (left, from) == CG { prior.cpg_spread } else { prior.spread };
        let precisions = changes().map(|change| spread(change).powi(-2)).collect();
        Ok((Self { given: given.clone(), rate_places, length_places, unit, precisions }, at))
    }

    pub(super) fn rates(&self, at: &[f64]) -> Result<ContextRates> {
        if self.rate_places.is_empty() {
            return Ok(self.given.clone());
        }
        let mut rates = [[[0.0; 4]; 4]; 4];
        for (&place, (left, from, to)) in self.rate_places.iter().zip(changes()) {
            rates[left][from][to] = at[place].clamp(-30.0, 15.0).exp();
        }
        let rates = ContextRates::strand_symmetric(|left, from, to| rates[left][from][to])?;
        Ok(rates.with_frequencies(*self.given.frequencies())?)
    }

    pub(super) fn lengths(&self, at: &[f64]) -> Vec<f64> {
        let length = |&(place, share): &(usize, f64)| {
            self.unit * (LEAST_LENGTH + share * LONGEST * logistic(at[place]))
        };
        self.length_places.iter().map(length).collect()
    }

    /// The rates and lengths, with fitted rates scaled to one substitution a site.
    pub(super) fn per_substitution(&self, at: &[f64]) -> Result<(ContextRates, Vec<f64>)> {
        let (rates, lengths) = (self.rates(at)?, self.lengths(at));
        let scale = if self.rate_places.is_empty() { 1.0 } else { rates.substitution_rate() };
        let scaled = ContextRates::new(&rates.matrix().map(|row| row.map(|rate| rate / scale)))?;
        let lengths = lengths.iter().map(|length| length * scale).collect();
        Ok((scaled.with_frequencies(*rates.frequencies())?, lengths))
    }

    /// Up to a constant that makes it 0 at best.
    pub(super) fn ln_prior(&self, at: &[f64]) -> f64 {
        self.add_prior(at, &mut vec![0.0; at.len()])
    }

    /// A change's four rates lie about their mean, in which each weighs by its precision, and that about the usual rate.
    fn add_prior(&self, at: &[f64], gradient: &mut [f64]) -> f64 {
        let mut value = 0.0;
        for (places, precisions) in self.rate_places.chunks(4).zip(self.precisions.chunks(4)) {
            let (contexts, total) = (places.iter().zip(precisions), precisions.iter().sum::<f64>());
            if total == 0.0 {
                continue;
            }
            let mean =
                contexts.clone().map(|(&place, weight)| weight * at[place]).sum::<f64>() / total;
            let pull = (total / 4.0).min(LEAST_SPREAD_OF_MEANS.powi(-2)) * (mean - USUAL_LOG_RATE);
            value -= pull * (mean - USUAL_LOG_RATE) / 2.0;
            for (&place, precision) in contexts {
                value -= precision * (at[place] - mean).powi(2) / 2.0;
                gradient[place] -= precision * (at[place] - mean + pull / total);
            }
        }
        value
    }

    /// The log-probability of the counts plus the log prior, and its gradient.
    fn evaluate(
        &self,
        reading: Reading,
        at: &[f64],
        counts: &[ContextTable],
    ) -> Option<(f64, Vec<f64>)> {
        let (rates, mut gradient) = (self.rates(at).ok()?, vec![0.0; at.len()]);
        let Slopes { value, by_rate, by_length } =
            Slopes::new(reading, &rates, &self.lengths(at), counts);
        for (&place, (left, from, to)) in self.rate_places.iter().zip(changes()) {
            let (from, to) = (4 * left + from, 4 * left + to);
            let mirrored = by_rate[opposite_pair(from)][opposite_pair(to)];
            gradient[place] += rates.matrix()[from][to] * (by_rate[from][to] + mirrored);
        }
        for (&(place, share), slope) in self.length_places.iter().zip(by_length) {
            let bend = logistic(at[place]) * logistic(-at[place]);
            gradient[place] += slope * self.unit * share * LONGEST * bend;
        }
        Some((value + self.add_prior(at, &mut gradient), gradient))
    }

    /// The standard error of each coordinate, roughly: it goes by the changes that bear on it.
    fn scales(&self, coordinates: usize, counts: &[ContextTable]) -> Vec<f64> {
        let mut events = vec![1.0; coordinates];
        for (&(length_place, _), counts) in self.length_places.iter().zip(counts) {
            for (index, (left, from, to)) in changes().enumerate() {
                let count =
                    counts.next[4 * left + from][4 * left + to] + counts.first[from][to] / 4.0;
                events[length_place] += count;
                self.rate_places.get(index).into_iter().for_each(|&place| events[place] += count);
            }
        }
        events.into_iter().map(|events: f64| events.sqrt().recip()).collect()
    }

    /// The best coordinates that a climb from `start` finds. They are never worse than it.
    pub(super) fn maximise(
        &self,
        reading: Reading,
        start: &[f64],
        counts: &[ContextTable],
    ) -> Vec<f64> {
        let scales = self.scales(start.len(), counts);
        let moved = |steps: &[f64]| -> Vec<f64> {
            (0..start.len()).map(|place| start[place] + steps[place] * scales[place]).collect()
        };
        let function = |steps: &[f64]| {
            let (value, gradient) =
                self.evaluate(reading, &moved(steps), counts).unwrap_or((f64::NAN, vec![]));
            let by_step = gradient.iter().zip(&scales).map(|(slope, scale)| slope * scale);
            Ok::<_, Infallible>((value, by_step.collect()))
        };
        let reach: Vec<_> = scales.iter().map(|scale| scale.recip()).collect();
        let Ok(best) = lbfgs(function, &vec![0.0; start.len()], &reach, TOLERANCE);
        moved(&best.at)
    }
}

fn logistic(logit: f64) -> f64 {
    (1.0 + (-logit).exp()).recip()
}
