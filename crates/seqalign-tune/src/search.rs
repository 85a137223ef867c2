//! Tuning an aligner that can only be run and scored.

use std::collections::HashMap;
use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{DEFAULT_SEED, Decimal, Progress};

use crate::error::{Result, TuneError};
use crate::{Complexity, Parameter, Trained};

/// Tunes any function from parameters to accuracy, such as a multiple aligner on some families.
///
/// It is a pattern search on a grid. From the usual values it strides along each parameter, and
/// halves the strides when none gains. Then it starts again from random points. No point is tried
/// twice, and the result is never worse than the usual values.
///
/// ```
/// use seqalign_core::{Decimal, no_progress};
/// use seqalign_tune::{Parameter, PatternSearch, TuneError};
///
/// let search = PatternSearch::default().with_parameter(Parameter::new("gap", 0..=30, 11)?, "0.5".parse()?)?;
/// let accuracy = |values: &[Decimal]| Ok::<_, TuneError>(1.0 / (1.0 + (f64::from(values[0]) - 7.5).abs()));
/// assert_eq!(search.run(accuracy, no_progress)?.values[0].to_string(), "7.5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct PatternSearch {
    axes: Vec<Axis>,
    evaluations: usize,
    seed: u64,
}

/// The values of a parameter that are whole steps from its usual one.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "(Parameter, Decimal)")
)]
struct Axis(Parameter, Decimal);

impl TryFrom<(Parameter, Decimal)> for Axis {
    type Error = TuneError;

    fn try_from((parameter, step): (Parameter, Decimal)) -> Result<Self> {
        if step <= 0.into() {
            return Err(TuneError::Step(parameter.name().into()));
        }
        Ok(Self(parameter, step))
    }
}

impl Axis {
    /// The least and the greatest number of steps.
    fn ends(&self) -> [i64; 2] {
        [self.0.low(), self.0.high()]
            .map(|end| (end - self.0.usual()).millionths() / self.1.millionths())
    }

    fn count(&self) -> i64 {
        self.ends()[1] - self.ends()[0] + 1
    }

    fn value(&self, steps: i64) -> Decimal {
        self.0.usual() + Decimal::from_millionths(steps * self.1.millionths())
    }
}

impl Default for PatternSearch {
    fn default() -> Self {
        Self { axes: Vec::new(), evaluations: 200, seed: DEFAULT_SEED }
    }
}

impl PatternSearch {
    /// Adds a parameter, whose values are whole steps from its usual one.
    pub fn with_parameter(mut self, parameter: Parameter, step: Decimal) -> Result<Self> {
        self.axes.push((parameter, step).try_into()?);
        Ok(self)
    }

    /// The most calls of the function, 200 by default. There is always one.
    pub fn with_evaluations(self, evaluations: usize) -> Self {
        Self { evaluations, ..self }
    }

    /// Another seed than 1.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// That of the grid, which holds whatever the aligner does.
    pub fn complexity(&self) -> Complexity {
        Complexity::of_settings(self.axes.iter().map(|axis| (axis.count() as f64).ln()).sum())
    }

    /// Maximises `accuracy`, which gets a value for each parameter, on the caller's thread.
    ///
    /// It may return negative infinity for values that make no sense together. The result is exact
    /// if every point of the grid was tried.
    pub fn run<E: From<TuneError>>(
        &self,
        mut accuracy: impl FnMut(&[Decimal]) -> Result<f64, E>,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Trained, E> {
        let values = |point: &[i64]| -> Vec<_> {
            self.axes.iter().zip(point).map(|(axis, &steps)| axis.value(steps)).collect()
        };
        let grid =
            self.axes.iter().fold(1_usize, |grid, axis| grid.saturating_mul(axis.count() as usize));
        let budget = self.evaluations.clamp(1, grid);
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let (mut tried, mut start) = (HashMap::new(), vec![0; self.axes.len()]);
        let mut best = (start.clone(), f64::NEG_INFINITY);
        let mut progress = Progress::new(budget as u64, &mut progress);
        while tried.len() < budget {
            self.climb(start, |point| {
                if !tried.contains_key(point) && tried.len() < budget {
                    let found = accuracy(&values(point))?;
                    if found.is_nan() {
                        return Err(TuneError::NotANumber.into());
                    }
                    if found > best.1 {
                        best = (point.to_vec(), found);
                    }
                    tried.insert(point.to_vec(), found);
                    progress.advance(1).map_err(TuneError::from)?;
                }
                Ok::<_, E>(tried.get(point).copied().unwrap_or(f64::NEG_INFINITY))
            })?;
            start = self
                .axes
                .iter()
                .map(Axis::ends)
                .map(|[low, high]| random.random_range(low..=high))
                .collect();
        }
        Ok(Trained { values: values(&best.0), accuracy: best.1, is_exact: budget == grid })
    }

    fn climb<E>(
        &self,
        mut point: Vec<i64>,
        mut accuracy: impl FnMut(&[i64]) -> Result<f64, E>,
    ) -> Result<(), E> {
        let mut height = accuracy(&point)?;
        let mut strides: Vec<_> = self.axes.iter().map(|axis| (axis.count() / 4).max(1)).collect();
        loop {
            let before = height;
            for (index, (axis, &stride)) in self.axes.iter().zip(&strides).enumerate() {
                for stride in [stride, -stride] {
                    let (mut trial, [low, high]) = (point.clone(), axis.ends());
                    trial[index] = (point[index] + stride).clamp(low, high);
                    let found = accuracy(&trial)?;
                    if found > height {
                        (point, height) = (trial, found);
                    }
                }
            }
            if height == before {
                if strides.iter().all(|&stride| stride == 1) {
                    return Ok(());
                }
                strides.iter_mut().for_each(|stride| *stride = (*stride / 2).max(1));
            }
        }
    }
}
