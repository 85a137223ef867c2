//! Conjugate gradients for the free lengths, and block pivoting to find those that stay at zero.

use std::ops::ControlFlow;

use seqalign_core::Cancelled;

use super::LeastSquaresError;
use super::equations::Equations;
use super::preconditioner::Preconditioner;
use crate::NegativeLengths;

/// In units of the largest distance. Rough fits find nearly all the zeros, in few steps.
const PRECISIONS: [f64; 3] = [1e-6, 1e-9, 1e-14];
/// A length is taken to be right within this many times the precision of its fit.
const DOUBT: f64 = 100.0;
/// How many exchanges may fail to make headway before they are made one branch at a time.
const PATIENCE: u32 = 10;
const MOST_STEPS: u64 = 1_000_000;

struct Solver<'a> {
    equations: &'a Equations<'a>,
    lengths: Vec<f64>,
    is_free: Vec<bool>,
    steps: u64,
    progress: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
}

pub(super) fn solve(
    equations: &Equations,
    negative: NegativeLengths,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<f64>, LeastSquaresError> {
    let branches = equations.branches;
    let is_free = (0..branches.count()).map(|branch| branches.is_unknown(branch)).collect();
    let lengths = vec![0.0; branches.count()];
    let mut solver = Solver { equations, lengths, is_free, steps: 0, progress };
    let [.., finest] = PRECISIONS;
    match negative {
        NegativeLengths::Keep => drop(solver.fit_free(finest)?),
        NegativeLengths::Zero => {
            PRECISIONS.into_iter().try_for_each(|precision| solver.fit_non_negative(precision))?;
        }
    }
    let tidy = |length: f64| if length.abs() <= DOUBT * finest { 0.0 } else { length };
    Ok(solver.lengths.into_iter().map(tidy).collect())
}

impl Solver<'_> {
    /// Holds negative lengths at zero and frees held ones that would grow, until there are none.
    fn fit_non_negative(&mut self, precision: f64) -> Result<(), LeastSquaresError> {
        let (branches, weights) = (self.equations.branches, &self.equations.weight_sums.across);
        let (mut fewest, mut failures, doubt) = (usize::MAX, 0, DOUBT * precision);
        let rounding = self.equations.rounding();
        loop {
            let residual = self.fit_free(precision)?;
            let is_wrong = |&branch: &usize| match self.is_free[branch] {
                true => self.lengths[branch] < -doubt,
                false => {
                    branches.is_unknown(branch)
                        && residual[branch] > doubt * weights[branch] + rounding[branch]
                }
            };
            let mut wrong: Vec<_> = (0..branches.count()).filter(is_wrong).collect();
            if wrong.is_empty() {
                return Ok(());
            }
            failures = if wrong.len() < fewest { 0 } else { failures + 1 };
            fewest = fewest.min(wrong.len());
            if failures > PATIENCE {
                // Exchanging only the first cannot go round in circles.
                wrong.truncate(1);
            }
            for branch in wrong {
                (self.is_free[branch], self.lengths[branch]) = (!self.is_free[branch], 0.0);
            }
        }
    }

    /// Fits the free lengths, and returns what remains of the right-hand side.
    fn fit_free(&mut self, precision: f64) -> Result<Vec<f64>, LeastSquaresError> {
        let preconditioner = Preconditioner::new(self.equations, &self.is_free);
        let mut residual = self.equations.observed.clone();
        self.count_step()?;
        add_scaled(&mut residual, -1.0, &self.equations.predict(&self.lengths));
        let (mut direction, mut last_size) = (vec![0.0; residual.len()], f64::INFINITY);
        loop {
            let mut change = preconditioner.change(&residual);
            if change.iter().all(|change| change.abs() <= precision) {
                return Ok(residual);
            }
            self.count_step()?;
            let size = dot(&change, &residual);
            add_scaled(&mut change, size / last_size, &direction);
            (direction, last_size) = (change, size);
            let effect = self.equations.predict(&direction);
            let stride = size / dot(&direction, &effect);
            add_scaled(&mut self.lengths, stride, &direction);
            add_scaled(&mut residual, -stride, &effect);
        }
    }

    fn count_step(&mut self) -> Result<(), LeastSquaresError> {
        if self.steps == MOST_STEPS || !self.lengths.iter().all(|length| length.is_finite()) {
            return Err(LeastSquaresError::Unsettled(self.steps));
        }
        (self.progress)(self.steps, self.steps + 1).continue_value().ok_or(Cancelled)?;
        self.steps += 1;
        Ok(())
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(values: &mut [f64], factor: f64, others: &[f64]) {
    values.iter_mut().zip(others).for_each(|(value, other)| *value += factor * other);
}
