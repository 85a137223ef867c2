//! Exact line searches with restarts, for more free parameters than a plane has.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Decimal, Progress};

use super::exact::{self, Measured};
use crate::decimals::{STEPS, round};
use crate::error::{Result, TuneError};
use crate::geometry::Slice;
use crate::progress::next_of;
use crate::{MAX_VALUE, Objective, References};

/// A climb ends after so many sweeps over the directions, or after one that gains nothing.
const SWEEPS: usize = 8;
/// Random values may have gap costs that no aligner takes, and are drawn again so often.
const DRAWS: usize = 100;

pub(super) struct Climber<'a> {
    pub(super) objective: &'a Objective,
    pub(super) references: &'a References,
}

impl Climber<'_> {
    pub(super) fn best(
        &self,
        start: Measured,
        (restarts, seed): (usize, u64),
        mut progress: Progress,
    ) -> Result<Measured> {
        let mut best = start.clone();
        for restart in 0..=restarts {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(restart as u64);
            let from = if restart == 0 {
                start.clone()
            } else {
                self.near(&start, &mut random, &mut progress)?
            };
            let top =
                self.climb(from, &mut random, next_of(&mut progress, restarts + 1 - restart))?;
            if top.total() > best.total() {
                best = top;
            }
        }
        Ok(best)
    }

    /// A random point, up to a few times smaller or larger in each parameter.
    fn near(
        &self,
        start: &Measured,
        random: &mut ChaCha8Rng,
        progress: &mut Progress,
    ) -> Result<Measured> {
        for _ in 0..DRAWS {
            let shaken =
                start.values.iter().zip(self.objective.parameters()).map(|(&value, range)| {
                    let value = (f64::from(value).asinh() + random.random_range(-1.0..1.0)).sinh();
                    range.clamp(round(value, STEPS[2]))
                });
            match Measured::at(shaken.collect(), self.objective, self.references, progress) {
                Err(TuneError::NoGapCosts) => {}
                result => return result,
            }
        }
        Ok(start.clone())
    }

    /// Each sweep searches along every axis, and along as many random directions.
    fn climb(
        &self,
        mut at: Measured,
        random: &mut ChaCha8Rng,
        mut progress: Progress,
    ) -> Result<Measured> {
        let free = self.objective.free();
        for sweep in 0..SWEEPS {
            let before = at.total();
            for line in 0..2 * free.len() {
                let mut direction = vec![Decimal::default(); at.values.len()];
                let axis = free[line % free.len()];
                if line >= free.len() {
                    free.iter().for_each(|&i| direction[i] = random.random_range(-2..=2).into());
                }
                direction[axis] = 1.into();
                let lines = 2 * free.len();
                let progress = next_of(&mut progress, (SWEEPS - sweep) * lines - line);
                at = self.along(at, axis, direction, progress)?;
            }
            if at.total() == before {
                break;
            }
        }
        Ok(at)
    }

    /// The direction is 1 along `axis`.
    fn along(
        &self,
        at: Measured,
        axis: usize,
        direction: Vec<Decimal>,
        progress: Progress,
    ) -> Result<Measured> {
        // From this origin the step is the axis's own value, which a short step keeps short.
        let back = |(&value, by): (&Decimal, &Decimal)| {
            let by = by.to_integer().unwrap_or(0);
            value - Decimal::from_millionths(by * at.values[axis].millionths())
        };
        let origin = at.values.iter().zip(&direction).map(back).collect();
        let steps = [-MAX_VALUE, MAX_VALUE].map(Decimal::from);
        match Slice::new(self.objective, origin, vec![(direction, steps)]) {
            Ok(slice) => exact::best(self.objective, self.references, &slice, at, progress),
            // The line only touches the ranges, or passes far outside them.
            Err(TuneError::NoGapCosts | TuneError::TooLarge(_)) => Ok(at),
            Err(error) => Err(error),
        }
    }
}
