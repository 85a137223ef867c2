//! The part of a pair's likelihood curve that is worth seeing.

use std::ops::Range;

use mutation_models::{MAX_DISTANCE, PairLikelihood};

use crate::canvas::Point;

/// How far below its peak the curve is followed: four standard errors, if it is a parabola.
const DEPTH: f64 = 8.0;
/// Half the 95% quantile of chi-square with one degree of freedom.
const CONFIDENCE_DEPTH: f64 = 1.920_729_4;
const SEGMENTS: u32 = 240;

/// Points are (distance, log-likelihood).
pub(super) struct Curve {
    pub(super) peak: Point,
    pub(super) points: Vec<Point>,
    pub(super) distances: Range<f64>,
    /// The distances that a likelihood-ratio test at 5% accepts.
    pub(super) confidence: Range<f64>,
}

impl Curve {
    pub(super) fn of(pair: &PairLikelihood) -> Self {
        let height = |distance| pair.ln_likelihood(distance).unwrap_or(f64::NEG_INFINITY);
        let best = pair.estimate().distance;
        let peak = (best, height(best));
        let within = |depth: f64| {
            let is_high = |distance| height(distance) >= peak.1 - depth;
            last_inside(best, 0.0, is_high)..last_inside(best, MAX_DISTANCE, is_high)
        };
        let distances = within(DEPTH);
        // Closer together at short distances, where the curve bends most.
        let share = |step| (f64::from(step) / f64::from(SEGMENTS)).powi(2);
        let at = |step| distances.start + share(step) * (distances.end - distances.start);
        let points = (0..=SEGMENTS).map(at).map(|distance| (distance, height(distance)));
        let points = points.filter(|point| point.1.is_finite()).collect();
        Self { peak, points, distances, confidence: within(CONFIDENCE_DEPTH) }
    }

    pub(super) fn heights(&self) -> Range<f64> {
        let heights = self.points.iter().map(|point| point.1);
        heights.fold(self.peak.1 - 1.0, f64::min)..self.peak.1
    }
}

/// How far from `inside` towards `limit` a condition holds.
fn last_inside(mut inside: f64, mut limit: f64, holds: impl Fn(f64) -> bool) -> f64 {
    if holds(limit) {
        return limit;
    }
    for _ in 0..60 {
        let middle = inside.midpoint(limit);
        *(if holds(middle) { &mut inside } else { &mut limit }) = middle;
    }
    inside
}
