//! From the slopes by the tables to those by lengths and by the model.

use fearless_simd::dispatch;
use mutation_models::nalgebra::DMatrix;
use rayon::prelude::*;

use super::process::{Eigen, Process};
use super::slopes::{Slopes, add};
use super::square::{Square, multiply, square, transposed};
use super::tables::{Tables, Walker};

/// A change on a branch of length zero has a slope, though no chance. This length shows it.
const SHORTEST: f64 = 1e-30;

/// The log-likelihood and its derivatives.
pub(super) struct Gradient<const N: usize> {
    pub(super) ln_likelihood: f64,
    pub(super) by_length: Vec<f64>,
    by_class_rate: Vec<f64>,
    by_rate: Square<N>,
    root_counts: Vec<[f64; N]>,
}

#[inline(always)]
fn inner<const N: usize>(left: &Square<N>, right: &Square<N>) -> f64 {
    let mut sums = [0.0; N];
    for (left, right) in left.iter().zip(right) {
        for (sum, (left, right)) in sums.iter_mut().zip(left.iter().zip(right)) {
            *sum += left * right;
        }
    }
    sums.iter().sum()
}

impl<const N: usize> Gradient<N> {
    /// The slope by the rate matrix is left at zero unless it `is_needed`.
    pub(super) fn new(
        walker: &mut Walker<N>,
        process: &Process<N>,
        lengths: &[f64],
        is_needed: bool,
    ) -> Self {
        let lengths: Vec<_> = lengths.iter().map(|length| length.max(SHORTEST)).collect();
        let tables = Tables::of(process, &lengths);
        let (ln_likelihoods, Slopes { root_counts, branches, .. }) = walker.slopes(&tables);
        let by_distance = |(slopes, table): (&Square<N>, &Square<N>)| dispatch!(process.level, simd => inner(slopes, &multiply(simd, &process.rates, table)));
        let by_distance: Vec<_> = branches
            .par_iter()
            .zip(&tables.branches)
            .with_min_len(16_384 / (N * N))
            .map(by_distance)
            .collect();

        let classes = &process.classes;
        let (mut by_length, mut by_class_rate) =
            (vec![0.0; lengths.len()], vec![0.0; classes.len()]);
        for (entry, slope) in by_distance.into_iter().enumerate() {
            let (branch, class) = (entry / classes.len(), entry % classes.len());
            by_length[branch] += slope * classes[class].rate;
            by_class_rate[class] += slope * lengths[branch];
        }
        let distances =
            lengths.iter().flat_map(|length| classes.iter().map(move |class| length * class.rate));
        let by_rate = if is_needed {
            slope_by_rates(process, branches.iter().zip(distances))
        } else {
            [[0.0; N]; N]
        };
        Self {
            ln_likelihood: walker.patterns.total(&ln_likelihoods),
            by_length,
            by_class_rate,
            by_rate,
            root_counts,
        }
    }

    /// How much the log-likelihood changes, to first order, from one model to another close by.
    pub(super) fn change(&self, from: &Process<N>, to: &Process<N>) -> f64 {
        let mut change = inner(&self.by_rate, &to.rates) - inner(&self.by_rate, &from.rates);
        for (class, (old, new)) in from.classes.iter().zip(&to.classes).enumerate() {
            change += self.by_class_rate[class] * (new.rate - old.rate);
            for (state, count) in self.root_counts[class].iter().enumerate() {
                change += count
                    * (new.weight * to.frequencies[state] / (old.weight * from.frequencies[state]))
                        .ln();
            }
        }
        change
    }
}

/// The slope by each entry of the rate matrix, from those by its exponentials at some distances.
pub(super) fn slope_by_rates<'a, const N: usize>(
    process: &Process<N>,
    slopes: impl Iterator<Item = (&'a Square<N>, f64)>,
) -> Square<N> {
    let mut sum = [[0.0; N]; N];
    let Some(eigen) = &process.eigen else {
        slopes.for_each(|(slopes, distance)| {
            add(&mut sum, &without_eigenbasis(&process.rates, slopes, distance))
        });
        return sum;
    };
    let (left, right) = (transposed(&eigen.vectors), transposed(&eigen.inverse));
    dispatch!(process.level, simd => {
        for (slopes, distance) in slopes {
            add_in_eigenbasis(&mut sum, eigen, &multiply(simd, &multiply(simd, &left, slopes), &right), distance);
        }
        multiply(simd, &multiply(simd, &right, &sum), &left)
    })
}

/// There each entry is weighted by the divided difference of the exponential at two eigenvalues.
#[inline(always)]
fn add_in_eigenbasis<const N: usize>(
    sum: &mut Square<N>,
    eigen: &Eigen<N>,
    slopes: &Square<N>,
    distance: f64,
) {
    let changes = eigen.values.map(|value| (value * distance).exp_m1());
    for (i, (sums, slopes)) in sum.iter_mut().zip(slopes).enumerate() {
        for (j, (sum, slope)) in sums.iter_mut().zip(slopes).enumerate() {
            let apart = eigen.values[i] - eigen.values[j];
            let midway = distance * (1.0 + changes[i].midpoint(changes[j]));
            *sum += slope
                * if (apart * distance).abs() < 1e-5 {
                    midway
                } else {
                    (changes[i] - changes[j]) / apart
                };
        }
    }
}

/// Van Loan's block matrix, whose exponential has the integral in its corner.
fn without_eigenbasis<const N: usize>(
    rates: &Square<N>,
    slopes: &Square<N>,
    distance: f64,
) -> Square<N> {
    let size = slopes.as_flattened().iter().copied().fold(1.0, f64::max);
    let block = DMatrix::from_fn(2 * N, 2 * N, |row, column| match (row / N, column / N) {
        (0, 1) => distance * slopes[row][column - N] / size,
        (1, 0) => 0.0,
        _ => distance * rates[column % N][row % N],
    });
    square(&(block.exp().view((0, N), (N, N)) * size))
}
