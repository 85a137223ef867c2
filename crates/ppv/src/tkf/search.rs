//! Maximising a likelihood over the parameters that are not known.

use std::ops::RangeInclusive;

use mutation_models::nalgebra::{DMatrix, DVector};
use mutation_models::{MAX_DISTANCE, optimise};
use rayon::prelude::*;
use seqalign_core::Progress;

use super::{Fitted, Parameters};
use crate::error::Result;

/// Times, each with the deletions in it, to start from. The second finds a relation that lies behind
/// long end gaps, where the first is drawn to none at all.
pub(super) const STARTS: [(f64, f64); 2] = [(0.5, 0.03), (0.03, 0.4)];
/// In log-likelihood.
const TOLERANCE: f64 = 1e-9;
/// For second derivatives.
const STEP: f64 = 5e-3;
/// With less, a coordinate's logarithm is uncertain by more than 5.
const LEAST_INFORMATION: f64 = 0.04;

/// The logarithms of the time, of the deletions in that time, and of the mean length, as far as they
/// are free. The data tell these apart far better than lambda from mu.
pub(super) struct Space {
    known: Parameters<Option<f64>>,
    bounds: Vec<RangeInclusive<f64>>,
    pub(super) point: Vec<f64>,
}

impl Space {
    /// Starts from a time with its deletions, and the sequences' mean length.
    pub(super) fn new(
        known: Parameters<Option<f64>>,
        (time, deletions): (f64, f64),
        mean_length: f64,
    ) -> Result<Self> {
        known.check()?;
        let coordinates = [
            (known.time.is_none(), time, 1e-6..=MAX_DISTANCE),
            (known.lambda.or(known.mu).is_none(), deletions, 1e-8..=20.0),
            (known.lambda.and(known.mu).is_none(), mean_length.max(1.0), 1e-2..=1e9),
        ];
        let free = coordinates.into_iter().filter(|&(is_free, ..)| is_free);
        let (point, bounds) = free
            .map(|(_, start, range)| (f64::ln(start), range.start().ln()..=range.end().ln()))
            .unzip();
        Ok(Self { known, bounds, point })
    }

    pub(super) fn parameters(&self) -> Parameters {
        self.at(&self.point)
    }

    fn at(&self, point: &[f64]) -> Parameters {
        let mut coordinates = point.iter().map(|x| x.exp());
        let mut next = || coordinates.next().expect("each free value has a coordinate");
        let time = self.known.time.unwrap_or_else(&mut next);
        let ratio = |mean_length: f64| mean_length / (1.0 + mean_length);
        let (lambda, mu) = match (self.known.lambda, self.known.mu) {
            (Some(lambda), Some(mu)) => (lambda, mu),
            (Some(lambda), None) => (lambda, lambda / ratio(next())),
            (None, mu) => {
                let mu = mu.unwrap_or_else(|| next() / time);
                (mu * ratio(next()), mu)
            }
        };
        Parameters { lambda, mu, time }
    }

    /// Moves to a maximum, and returns its height.
    pub(super) fn climb(
        &mut self,
        height: impl Fn(Parameters) -> f64 + Sync,
        progress: &mut Progress,
    ) -> Result<f64> {
        // Through a sine, a bound becomes an ordinary maximum, at which the search cannot get stuck.
        let frames: Vec<_> = (self.bounds.iter())
            .map(|range| {
                (range.start().midpoint(*range.end()), (range.end() - range.start()) / 2.0)
            })
            .collect();
        let bend = |straight: &[f64]| -> Vec<f64> {
            straight
                .iter()
                .zip(&frames)
                .map(|(x, (middle, half))| middle + half * (x / half).sin())
                .collect()
        };
        let straighten = |(x, (middle, half)): (&f64, &(f64, f64))| {
            half * ((x - middle) / half).clamp(-0.99, 0.99).asin()
        };
        let start: Vec<_> = self.point.iter().zip(&frames).map(straighten).collect();

        let function = |straight: &[f64]| height(self.at(&bend(straight)));
        let gradient = |straight: &[f64], value| {
            progress.advance(0).map(|()| optimise::numerical_gradient(function, straight, value))
        };
        let top = optimise::bfgs(function, gradient, &start, TOLERANCE)?;
        self.point = bend(&top.at);
        Ok(top.value)
    }

    fn is_inside(&self, axis: usize) -> bool {
        let (x, range) = (self.point[axis], &self.bounds[axis]);
        (x - range.start()).min(range.end() - x) > 10.0 * STEP
    }

    pub(super) fn result<M, L>(
        &self,
        tkf: M,
        likelihood: L,
        height: impl Fn(Parameters) -> f64 + Sync,
    ) -> Fitted<M, L> {
        let standard_errors = self.standard_errors(height);
        Fitted {
            tkf,
            likelihood,
            standard_errors,
            is_determined: !self.known.leaves_open(standard_errors),
        }
    }

    /// From the curvature at the maximum. `None` for a value that is known, or that the data leave open.
    fn standard_errors(
        &self,
        height: impl Fn(Parameters) -> f64 + Sync,
    ) -> Parameters<Option<f64>> {
        let moved = |moves: &[(usize, f64)]| {
            let mut point = self.point.clone();
            moves.iter().for_each(|&(axis, sign)| point[axis] += sign * STEP);
            self.at(&point)
        };
        let size = self.point.len();
        let information = |entry: usize| {
            let (first, second) = (entry / size, entry % size);
            let corner = |x: f64, y: f64| x * y * height(moved(&[(first, x), (second, y)]));
            let sum =
                || corner(1.0, 1.0) + corner(1.0, -1.0) + corner(-1.0, 1.0) + corner(-1.0, -1.0);
            // Only the lower triangle is read.
            if first <= second { -sum() / (4.0 * STEP * STEP) } else { 0.0 }
        };
        let information = DMatrix::from_vec(
            size,
            size,
            (0..size * size).into_par_iter().map(information).collect(),
        );
        let is_settled =
            |&axis: &usize| self.is_inside(axis) && information[(axis, axis)] > LEAST_INFORMATION;
        let (settled, open): (Vec<_>, Vec<_>) = (0..size).partition(is_settled);
        let factors = information.select_rows(&settled).select_columns(&settled).cholesky();
        let error = |value: fn(Parameters) -> f64| {
            let slope = |&axis: &usize| {
                (value(moved(&[(axis, 1.0)])) - value(moved(&[(axis, -1.0)]))) / (2.0 * STEP)
            };
            let slopes = DVector::from_iterator(settled.len(), settled.iter().map(slope));
            let variance = slopes.dot(&factors.as_ref()?.solve(&slopes));
            (variance > 0.0 && open.iter().all(|axis| slope(axis) == 0.0)).then(|| variance.sqrt())
        };
        Parameters { lambda: error(|p| p.lambda), mu: error(|p| p.mu), time: error(|p| p.time) }
    }
}
