//! How well a pruned subtree fits on a branch, with no length fitted.
//!
//! A pattern's likelihood with the subtree halfway along is, to first order in the branch's length, the
//! mean of those with it at the two ends. Each end serves three branches, and needs no table.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::kernels::{Kernels, fill, sum};
use super::partials::{Message, Piece, Side, open_vectors};
use crate::likelihood::lanes::{Lanes, align, aligned_sum, dot, ln, product, splats};

pub(super) struct Graft<'k, const N: usize> {
    kernels: &'k Kernels<'k, N>,
    message: Arc<Message<'k, N>>,
    /// The vectors that are open in it. The others are the same at every place.
    open: Vec<usize>,
}

/// For each open vector of a graft, the likelihoods and their exponents with it at one node.
pub(super) struct Station(Vec<[Lanes; 2]>);

impl<'k, const N: usize> Graft<'k, N> {
    pub(super) fn new(kernels: &'k Kernels<'k, N>, message: Arc<Message<'k, N>>) -> Self {
        Self { kernels, open: open_vectors(&message.leaves), message }
    }

    /// At the root of a side, where the rest of the tree sends a message.
    pub(super) fn station(&self, behind: &Message<N>, ahead: &Side<N>) -> Station {
        let (process, mut station) =
            (&self.kernels.process, vec![[Lanes::default(); 2]; self.open.len()]);
        fill(&self.open, (&mut station, 1), |vectors, station| {
            dispatch!(process.level, simd => {
                let mut terms = vec![(f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0)); process.classes.len()];
                for (&vector, likelihoods) in vectors.iter().zip(station) {
                    let (rest, ahead) = (Piece::of([self.message.at(vector), behind.at(vector)]), ahead.at(vector));
                    for (index, (term, class)) in terms.iter_mut().zip(&process.classes).enumerate() {
                        let (rest, ahead) = (rest.unscaled(simd, index), ahead.unscaled(simd, index));
                        let sum = dot(product(rest.0, ahead.0), splats(simd, &process.frequencies));
                        *term = (sum * class.weight, rest.1 + ahead.1);
                    }
                    let exponent = align(&mut terms);
                    *likelihoods = [aligned_sum(&terms).into(), exponent.into()];
                }
            });
        });
        Station(station)
    }

    /// About the log-likelihood on the branch between two nodes, less what is the same for all branches.
    pub(super) fn score_between(&self, one: &Station, other: &Station) -> f64 {
        let [score] = sum(self.open.len(), |slots| {
            dispatch!(self.kernels.process.level, simd => {
                let mut sum = f64x8::splat(simd, 0.0);
                for slot in slots {
                    let ([a, a_exponent], [b, b_exponent]) = (&one.0[slot], &other.0[slot]);
                    let mut terms = [(a.load(simd), a_exponent.load(simd)), (b.load(simd), b_exponent.load(simd))];
                    let (exponent, weights) = (align(&mut terms), &self.kernels.patterns.weights[self.open[slot]]);
                    sum = ln(aligned_sum(&terms), exponent).mul_add(weights.load(simd), sum);
                }
                [sum.as_slice().iter().sum()]
            })
        });
        score
    }
}
