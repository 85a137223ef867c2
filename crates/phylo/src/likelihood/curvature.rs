//! How sharply the data fix each branch length, so that a fit can scale its steps.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::lanes::{Lanes, dot};
use super::operand::{Operand, Operands};
use super::process::Process;
use super::square::{Square, multiply};
use super::tables::{Tables, Walker};
use super::up_down::{Observer, Slots};

/// Sums each column's slope by each length, and its square.
struct Scores<'a, const N: usize> {
    /// The derivative of each table by its branch's length.
    derivatives: &'a [Square<N>],
    classes: usize,
    block: usize,
    weights: &'a [Lanes],
    first_vector: usize,
    /// For each branch, the weighted slopes of the block's patterns over the classes so far.
    pending: Vec<Lanes>,
    sums: Vec<[f64; 2]>,
}

impl<const N: usize> Observer<N> for Scores<'_, N> {
    fn node<S: Simd>(&mut self, _: S, _: usize, _: usize, first_vector: usize, _: &[[Lanes; N]]) {
        self.first_vector = first_vector;
    }

    #[inline(always)]
    fn branch<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        class: usize,
        (above, slots): (&[[Lanes; N]], Slots),
        below: Operands<N>,
    ) {
        let (derivative, zero) =
            (&self.derivatives[node * self.classes + class], f64x8::splat(simd, 0.0));
        let (mut slopes, mut squares) = (zero, zero);
        for slot in slots {
            let (above, weight) = (&above[slot], &self.weights[self.first_vector + slot]);
            let pending = &mut self.pending[node * self.block + slot];
            let moved = below.at(slot).through_table(simd, derivative, &[0.0; N]);
            let slope = dot(Operand::Stored(above).load(simd), moved)
                + if class == 0 { zero } else { pending.load(simd) };
            (*pending, slopes) = (slope.into(), slopes + slope);
            squares += slope * slope / weight.load(simd).max(1.0);
        }
        if class + 1 == self.classes {
            self.sums[node][0] += slopes.as_slice().iter().sum::<f64>();
            self.sums[node][1] += squares.as_slice().iter().sum::<f64>();
        }
    }
}

/// About minus the second derivative of the log-likelihood by the square root of each length.
pub(super) fn curvatures<const N: usize>(
    walker: &mut Walker<N>,
    process: &Process<N>,
    lengths: &[f64],
) -> Vec<f64> {
    let (tables, classes, weights) =
        (Tables::of(process, lengths), process.classes.len(), &walker.patterns.weights);
    let derivative = |(table, class): (&Square<N>, &mutation_models::RateClass)| {
        dispatch!(process.level, simd => multiply(simd, &process.rates, table))
            .map(|row| row.map(|entry| entry * class.rate))
    };
    let derivatives: Vec<_> =
        tables.branches.iter().zip(process.classes.iter().cycle()).map(derivative).collect();
    let (mut sums, block) = (vec![[0.0; 2]; lengths.len()], walker.block);
    let scores = |_| {
        let (pending, sums) =
            (vec![Lanes::default(); lengths.len() * block], vec![[0.0; 2]; lengths.len()]);
        Some(Scores {
            derivatives: &derivatives,
            classes,
            block,
            weights,
            first_vector: 0,
            pending,
            sums,
        })
    };
    walker.walk(&tables, scores, |share| super::slopes::add(&mut sums, &share.sums));
    sums.iter()
        .zip(lengths)
        .map(|([slope, squares], length)| 4.0 * length * squares + 2.0 * slope.abs())
        .collect()
}
