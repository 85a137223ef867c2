//! BFGS in limited memory.

use std::collections::VecDeque;

use nalgebra::DVector;

use super::Maximum;

const MAX_STEPS: usize = 2000;
const REMEMBERED_STEPS: usize = 20;
/// One small gain can be bad luck.
const SMALL_GAINS: usize = 2;

/// A step, how much the slope fell along it, and the product of the two.
type Secant = (DVector<f64>, DVector<f64>, f64);

/// L-BFGS, for any number of unbounded arguments, each scaled to a curvature of about 1.
///
/// `function` gives its value and gradient, or an error that ends the search. No argument moves by
/// more than its `reach` in a step. It stops when two steps in a row gain less than `tolerance`.
pub fn lbfgs<E>(
    mut function: impl FnMut(&[f64]) -> Result<(f64, Vec<f64>), E>,
    start: &[f64],
    reach: &[f64],
    tolerance: f64,
) -> Result<Maximum<Vec<f64>>, E> {
    let mut evaluate = |at: &DVector<f64>| {
        let (value, slope) = function(at.as_slice())?;
        Ok((value, DVector::from_vec(slope).resize_vertically(start.len(), 0.0)))
    };
    let mut at = DVector::from_column_slice(start);
    let (mut value, mut slope) = evaluate(&at)?;
    let (mut secants, mut small_gains) = (VecDeque::<Secant>::new(), 0);
    'steps: for _ in 0..MAX_STEPS {
        let direction = uphill(&secants, slope.clone());
        let promise = direction.dot(&slope);
        if promise.is_nan() || promise <= tolerance * 1e-3 || small_gains == SMALL_GAINS {
            break;
        }
        let mut length =
            direction.iter().zip(reach).map(|(x, reach)| reach / x.abs()).fold(1.0, f64::min);
        for _ in 0..12 {
            let step = length * &direction;
            let (new_value, new_slope) = evaluate(&(&at + &step))?;
            let gain = new_value - value;
            if gain >= 1e-4 * length * promise {
                small_gains = if gain < tolerance { small_gains + 1 } else { 0 };
                let fall = &slope - &new_slope;
                (at, value, slope) = (at + &step, new_value, new_slope);
                let bend = step.dot(&fall);
                secants.extend((bend > 0.0).then_some((step, fall, bend)));
                secants.drain(..secants.len().saturating_sub(REMEMBERED_STEPS));
                continue 'steps;
            }
            // To the top of the parabola through what is known. NaN takes the deepest cut.
            let share = 0.5 * length * promise / (length * promise - gain);
            length *= if share > 0.1 { share.min(0.5) } else { 0.1 };
        }
        break;
    }
    Ok(Maximum { at: at.data.into(), value })
}

/// The slope times the inverse curvature that the secants imply.
fn uphill(secants: &VecDeque<Secant>, mut direction: DVector<f64>) -> DVector<f64> {
    let mut shares = Vec::new();
    for (step, fall, bend) in secants.iter().rev() {
        shares.push(step.dot(&direction) / bend);
        direction.axpy(-shares[shares.len() - 1], fall, 1.0);
    }
    if let Some((_, fall, bend)) = secants.back() {
        direction *= bend / fall.norm_squared();
    }
    for ((step, fall, bend), share) in secants.iter().zip(shares.into_iter().rev()) {
        direction.axpy(share - fall.dot(&direction) / bend, step, 1.0);
    }
    direction
}
