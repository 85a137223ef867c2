//! Small maximisers, shared by everything that fits a likelihood.
//!
//! Each finds a local maximum in a bounded number of steps, whatever the function returns.
//!
//! ```
//! use mutation_models::optimise;
//!
//! let peak = optimise::brent(|x| x.ln() - x / 3.0, 0.1..=10.0, 1e-8);
//! assert!((peak.at - 3.0).abs() < 1e-6);
//! ```

mod limited_memory;

use std::ops::RangeInclusive;

pub use limited_memory::lbfgs;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

const MAX_STEPS: usize = 500;

/// Where a function is highest, and how high.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Maximum<T> {
    /// The argument.
    pub at: T,
    /// The function's value there.
    pub value: f64,
}

/// Brent's method, for a function without derivatives. The argument is found to about `tolerance`.
pub fn brent(
    mut function: impl FnMut(f64) -> f64,
    range: RangeInclusive<f64>,
    tolerance: f64,
) -> Maximum<f64> {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let mut probe = |at| Maximum { at, value: function(at) };
    let (mut low, mut high) = range.into_inner();
    let mut best = probe(low + GOLDEN * (high - low));
    let (mut second, mut third) = (best, best);
    let (mut step, mut earlier_step) = (0.0_f64, 0.0_f64);
    for _ in 0..MAX_STEPS {
        let least_step = tolerance / 2.0 + f64::EPSILON * best.at.abs();
        if (best.at - low).max(high - best.at) <= 2.0 * least_step {
            break;
        }
        let wider_side = if best.at < low.midpoint(high) { high } else { low } - best.at;
        let jump = parabola_step(best, second, third);
        let is_inside = (low + least_step..high - least_step).contains(&(best.at + jump));
        (earlier_step, step) = if is_inside && jump.abs() < earlier_step.abs() / 2.0 {
            (step, jump)
        } else {
            (wider_side, GOLDEN * wider_side)
        };
        let new = probe(best.at + step.abs().max(least_step).copysign(step));
        if new.value >= best.value {
            *(if new.at < best.at { &mut high } else { &mut low }) = best.at;
            (best, second, third) = (new, best, second);
        } else {
            *(if new.at < best.at { &mut low } else { &mut high }) = new.at;
            if new.value >= second.value || second == best {
                (second, third) = (new, second);
            } else if new.value >= third.value || third == best || third == second {
                third = new;
            }
        }
    }
    best
}

/// From `a` to the vertex of the parabola through three points. Not finite if there is none.
fn parabola_step(a: Maximum<f64>, b: Maximum<f64>, c: Maximum<f64>) -> f64 {
    let (r, q) = ((a.at - b.at) * (a.value - c.value), (a.at - c.at) * (a.value - b.value));
    ((a.at - c.at) * q - (a.at - b.at) * r) / (2.0 * (r - q))
}

/// Newton's method, given the first and second derivative. It stops at a step below `tolerance`.
///
/// It bisects where a step would leave the bracket, so it ends next to an end of the range if the
/// function still rises there.
#[inline]
pub fn newton(
    mut derivatives: impl FnMut(f64) -> (f64, f64),
    start: f64,
    range: RangeInclusive<f64>,
    tolerance: f64,
) -> f64 {
    let (mut low, mut high) = range.into_inner();
    let mut at = start.max(low).min(high);
    for _ in 0..MAX_STEPS {
        let (slope, curvature) = derivatives(at);
        *(if slope > 0.0 { &mut low } else { &mut high }) = at;
        let jump = at - slope / curvature;
        let is_usable = curvature < 0.0 && (low..=high).contains(&jump);
        let previous =
            std::mem::replace(&mut at, if is_usable { jump } else { low.midpoint(high) });
        if (at - previous).abs() <= tolerance {
            break;
        }
    }
    at
}

/// The quasi-Newton method BFGS, for up to some hundreds of unbounded arguments.
///
/// No argument moves by more than 1 in a step, which suits logarithms. It stops when a step gains,
/// and the next promises, less than `tolerance`. `gradient` is also told the function's value,
/// and can end the search with an error.
pub fn bfgs<E>(
    function: impl Fn(&[f64]) -> f64,
    mut gradient: impl FnMut(&[f64], f64) -> Result<Vec<f64>, E>,
    start: &[f64],
    tolerance: f64,
) -> Result<Maximum<Vec<f64>>, E> {
    let size = start.len();
    let mut slope_at = |at: &DVector<f64>, value| {
        Ok(DVector::from_vec(gradient(at.as_slice(), value)?).resize_vertically(size, 0.0))
    };
    let (mut at, mut value) = (DVector::from_column_slice(start), function(start));
    let mut slope = slope_at(&at, value)?;
    let mut inverse_curvature = DMatrix::identity(size, size);
    let mut gain = f64::INFINITY;
    for round in 0..MAX_STEPS {
        let direction = &inverse_curvature * &slope;
        let promise = direction.dot(&slope);
        if promise.is_nan() || promise <= 0.0 || promise.max(gain) < tolerance {
            break;
        }
        let longest = direction.amax().max(1.0).recip();
        let rising = (0..20).map(|cuts| longest * 0.3_f64.powi(cuts)).find_map(|length| {
            let step = length * &direction;
            let new_value = function((&at + &step).as_slice());
            (new_value >= value + 1e-4 * length * promise).then_some((step, new_value))
        });
        let Some((step, new_value)) = rising else { break };
        (at, gain, value) = (at + &step, new_value - value, new_value);
        let new_slope = slope_at(&at, value)?;
        let fall = std::mem::replace(&mut slope, new_slope) - &slope;
        let bend = step.dot(&fall);
        if bend > 0.0 {
            if round == 0 {
                inverse_curvature *= bend / fall.norm_squared();
            }
            let pull = &inverse_curvature * &fall / bend;
            inverse_curvature += (1.0 + pull.dot(&fall)) / bend * &step * step.transpose()
                - &pull * step.transpose()
                - &step * pull.transpose();
        }
    }
    Ok(Maximum { at: at.data.into(), value })
}

/// The gradient by forward differences in parallel, for arguments of a scale near 1. `value` is `function(at)`.
pub fn numerical_gradient(
    function: impl Fn(&[f64]) -> f64 + Sync,
    at: &[f64],
    value: f64,
) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let slope = |index: usize| {
        let mut moved = at.to_vec();
        moved[index] += STEP;
        (function(&moved) - value) / STEP
    };
    (0..at.len()).into_par_iter().map(slope).collect()
}
