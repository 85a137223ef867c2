//! The likelihood of three rows that hang from one centre.

use nalgebra::{DMatrix, Matrix3, Vector3};

use crate::Model;
use crate::matrix::product;

/// The state of each row, and the number of columns that have them.
pub(super) type Pattern = ([usize; 3], u32);

/// Less than this is rounding, and its square would underflow.
const LEAST_CHANCE: f64 = 1e-100;

/// The log-likelihood at the best branch lengths, by one step of Fisher scoring from close ones.
///
/// Without the step, the noise in `branches` would favour models with less variation of rates.
pub(super) fn best_ln_likelihood(
    model: &Model,
    patterns: &[Pattern],
    branches: Vector3<f64>,
) -> f64 {
    let (mut height, mut slope, mut information) = (0.0, Vector3::zeros(), Matrix3::zeros());
    for ((chance, slopes), &(_, sites)) in
        chances(model, patterns, branches).into_iter().zip(patterns)
    {
        let (sites, score) = (f64::from(sites), slopes / chance);
        height += sites * chance.ln();
        slope += sites * score;
        information += sites * score * score.transpose();
    }
    // One branch at a time, since none may become negative.
    let mut step = Vector3::zeros();
    for leaf in (0..3).cycle().take(60).filter(|&leaf| information[(leaf, leaf)] > 0.0) {
        let rest = slope[leaf] - information.column(leaf).dot(&step);
        step[leaf] = f64::max(step[leaf] + rest / information[(leaf, leaf)], -branches[leaf]);
    }
    height + step.dot(&(slope - information * step / 2.0))
}

/// The chance of each pattern, and its derivative by each branch length.
fn chances(
    model: &Model,
    patterns: &[Pattern],
    branches: Vector3<f64>,
) -> Vec<(f64, Vector3<f64>)> {
    let (rates, frequencies) = (model.rate_matrix(), model.frequencies());
    let without_change = |&([a, b, c], _): &Pattern| {
        let invariant = if a == b && b == c { model.invariant_share() } else { 0.0 };
        (LEAST_CHANCE + invariant * frequencies[a], Vector3::zeros())
    };
    let mut chances: Vec<_> = patterns.iter().map(without_change).collect();
    for class in model.rate_classes() {
        let steps = [0, 1, 2].map(|leaf| rates.exponential(class.rate * branches[leaf]));
        let derivatives = steps.each_ref().map(|step| product(rates.rates(), step));
        for ((chance, slopes), &(states, _)) in chances.iter_mut().zip(patterns) {
            let ([a, b, c], [da, db, dc]) =
                (arriving(&steps, states), arriving(&derivatives, states));
            for (x, frequency) in frequencies.iter().enumerate() {
                let weight = class.weight * frequency;
                *chance += weight * a[x] * b[x] * c[x];
                let by_leaf = [da[x] * b[x] * c[x], a[x] * db[x] * c[x], a[x] * b[x] * dc[x]];
                (0..3).for_each(|leaf| slopes[leaf] += weight * class.rate * by_leaf[leaf]);
            }
        }
    }
    chances
}

/// For each leaf, the column of its state.
fn arriving(matrices: &[DMatrix<f64>; 3], states: [usize; 3]) -> [&[f64]; 3] {
    let size = matrices[0].nrows();
    [0, 1, 2].map(|leaf| &matrices[leaf].as_slice()[states[leaf] * size..][..size])
}
