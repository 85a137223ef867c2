//! The best lengths of a few branches, with the rest of the tree held still.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::kernels::{Kernels, fill, sum};
use super::partials::{Closed, Message, Side, Units, open_vectors};
use crate::likelihood::climb::LONGEST_BRANCH;
use crate::likelihood::lanes::{Lanes, align, dot, ln, product, splats, store, zeros};

/// While the search runs. Such a branch can still carry a change, at a high cost.
pub(super) const SHORTEST_BRANCH: f64 = 1e-7;
const MOST_STEPS: usize = 12;
/// In log-likelihood.
const TOLERANCE: f64 = 0.01;

/// The likelihood as a function of one branch's length.
///
/// In each unit, a state holds the factor of `exp(eigenvalue * distance) - 1`, and the exponent's place
/// holds the likelihood at length zero. That form loses no digits on a short branch.
pub(super) struct Curve<'k, const N: usize> {
    kernels: &'k Kernels<'k, N>,
    /// The vectors that bear on the length. Each has a term for each class, and an exponent.
    open: Vec<usize>,
    terms: Units<'k, N>,
    exponents: Vec<Lanes>,
    closed: Vec<Closed>,
}

impl<'k, const N: usize> Curve<'k, N> {
    pub(super) fn new(kernels: &'k Kernels<'k, N>, one: &Side<N>, other: &Side<N>) -> Self {
        let (process, classes) = (&kernels.process, kernels.classes());
        let inverse = &process.eigen.as_ref().expect("a search is reversible").inverse;
        let row_sums = inverse.map(|row| row.iter().sum());
        let ((leaves, mut closed), (_, more)) = (kernels.coverage(one), kernels.coverage(other));
        closed.extend(more);
        // What is open on one side has letters on the other.
        let open = open_vectors(&leaves);
        let (mut terms, mut exponents) =
            (kernels.pool.take(open.len() * classes), vec![Lanes::default(); open.len()]);
        let mut results: Vec<_> = terms.all.chunks_exact_mut(classes).zip(&mut exponents).collect();
        fill(&open, (&mut results, 1), |vectors, results| {
            dispatch!(process.level, simd => {
                let frequencies = splats(simd, &process.frequencies);
                let mut sizes = vec![(frequencies[0], frequencies[0]); classes];
                let [mut left_scratch, mut right_scratch] = [[Lanes::default(); N]; 2];
                for (&vector, (units, common)) in vectors.iter().zip(results) {
                    let (one, other) = (one.at(vector), other.at(vector));
                    for (class, (unit, size)) in units.iter_mut().zip(&mut sizes).enumerate() {
                        let (left, left_exponent) = one.unit(simd, class, &mut left_scratch);
                        let (right, right_exponent) = other.unit(simd, class, &mut right_scratch);
                        let unchanged = dot(product(left.load(simd), right.load(simd)), frequencies);
                        let left = left.through_table(simd, inverse, &row_sums);
                        store(product(left, right.through_table(simd, inverse, &row_sums)), &mut unit.states);
                        unit.exponent = unchanged.into();
                        *size = (unchanged + process.classes[class].rate, left_exponent + right_exponent);
                    }
                    **common = align(&mut sizes).into();
                    for ((unit, (_, factor)), class) in units.iter_mut().zip(&sizes).zip(&process.classes) {
                        let factor = *factor * class.weight;
                        for term in &mut unit.states {
                            *term = (term.load(simd) * factor).into();
                        }
                        unit.exponent = (unit.exponent.load(simd) * factor).into();
                    }
                }
            });
        });
        Self { kernels, open, terms, exponents, closed }
    }

    /// For each class and eigenvalue, what its term is multiplied by in the likelihood and its two derivatives.
    fn factors(&self, length: f64) -> Vec<[[f64; 3]; N]> {
        let values = self.kernels.process.eigen.as_ref().expect("a search is reversible").values;
        let factors = |rate: f64| {
            let change = (rate * length).exp_m1();
            [change, rate * (1.0 + change), rate * rate * (1.0 + change)]
        };
        self.kernels
            .process
            .classes
            .iter()
            .map(|class| values.map(|value| factors(value * class.rate)))
            .collect()
    }

    /// The likelihood of an open vector in units of its exponent, and as many derivatives as fill `K`.
    #[inline(always)]
    fn at<S: Simd, const K: usize>(
        &self,
        simd: S,
        factors: &[[[f64; 3]; N]],
        slot: usize,
    ) -> [f64x8<S>; K] {
        let mut sums = zeros::<S, K>(simd);
        for (unit, factors) in self.terms.all[slot * factors.len()..].iter().zip(factors) {
            let mut own = zeros::<S, K>(simd);
            own[0] = unit.exponent.load(simd);
            for (term, factors) in unit.states.iter().zip(factors) {
                for (sum, &factor) in own.iter_mut().zip(factors) {
                    *sum = term.load(simd).mul_add(factor, *sum);
                }
            }
            for (sum, &own) in sums.iter_mut().zip(&own) {
                *sum += own;
            }
        }
        sums[0] = sums[0].max(1e-100);
        sums
    }

    /// The log-likelihood of each pattern.
    pub(super) fn by_pattern(&self, length: f64) -> Vec<Lanes> {
        let (factors, mut values) = (self.factors(length), self.exponents.clone());
        let slots: Vec<_> = (0..self.open.len()).collect();
        fill(&slots, (&mut values, 1), |slots, values| {
            dispatch!(self.kernels.process.level, simd => {
                for (&slot, value) in slots.iter().zip(values) {
                    *value = ln(self.at::<_, 1>(simd, &factors, slot)[0], value.load(simd)).into();
                }
            });
        });
        let mut all = vec![Lanes::default(); self.kernels.patterns.vectors()];
        for (vector, values) in
            self.open.iter().copied().zip(values).chain(self.closed.iter().copied())
        {
            all[vector] = values;
        }
        all
    }

    /// The first two derivatives of the log-likelihood.
    fn derivatives(&self, length: f64) -> [f64; 2] {
        let factors = self.factors(length);
        sum(self.open.len(), |slots| {
            dispatch!(self.kernels.process.level, simd => {
                let [mut slope, mut curvature] = zeros(simd);
                for slot in slots {
                    let [likelihood, first, second] = self.at(simd, &factors, slot);
                    let weight = self.kernels.patterns.weights[self.open[slot]].load(simd);
                    let share = f64x8::splat(simd, 1.0) / likelihood;
                    let first = first * share;
                    slope = weight.mul_add(first, slope);
                    curvature = weight.mul_add(second * share - first * first, curvature);
                }
                [slope.as_slice().iter().sum(), curvature.as_slice().iter().sum()]
            })
        })
    }

    /// Each step goes to the top of `k ln t - n t`, which is far closer to the truth than a parabola.
    pub(super) fn best_length(&self, mut length: f64) -> f64 {
        for _ in 0..MOST_STEPS {
            let [slope, curvature] = self.derivatives(length);
            let changes = -curvature * length * length;
            let factor = match changes - slope * length {
                rest if changes > 0.0 && rest > 0.0 => (changes / rest).min(1e6),
                _ if slope > 0.0 => 4.0,
                _ => 0.25,
            };
            let next =
                (length * factor).min(2.0 * length + 0.1).clamp(SHORTEST_BRANCH, LONGEST_BRANCH);
            let step = next - std::mem::replace(&mut length, next);
            if step * slope < TOLERANCE && factor < 2.0 {
                break;
            }
        }
        length
    }

    pub(super) fn ln_likelihood(&self, length: f64) -> f64 {
        self.kernels.patterns.total(&self.by_pattern(length))
    }
}

/// A subtree at the far end of a branch.
#[derive(Clone)]
pub(super) struct Arm<'k, const N: usize> {
    pub(super) side: Side<'k, N>,
    pub(super) length: f64,
    /// At this length, once it is needed.
    pub(super) message: Option<Arc<Message<'k, N>>>,
}

impl<'k, const N: usize> Arm<'k, N> {
    pub(super) fn new(side: Side<'k, N>, length: f64) -> Self {
        Self { side, length, message: None }
    }
}

impl<'k, const N: usize> Kernels<'k, N> {
    /// The subtree whose root has these two arms.
    pub(super) fn join(&'k self, arms: [&mut Arm<'k, N>; 2]) -> Side<'k, N> {
        Side::Pair(arms.map(|Arm { side, length, message }| {
            message.get_or_insert_with(|| self.carry(side, &self.tables(*length))).clone()
        }))
    }

    /// Gives an arm its best length where it meets two others, and returns its curve.
    pub(super) fn settle(
        &'k self,
        arm: &mut Arm<'k, N>,
        others: [&mut Arm<'k, N>; 2],
    ) -> Curve<'k, N> {
        let curve = Curve::new(self, &arm.side, &self.join(others));
        let length = curve.best_length(arm.length);
        if length != arm.length {
            (arm.length, arm.message) = (length, None);
        }
        curve
    }
}
